/** What the names in a program stand for, and where else they are written. */
import type { MacroDefinition, SourceSymbol } from '../../assembler/assembly';
import { DESCRIPTOR_SUFFIX } from '../../object/describe';
import type { SourceRange } from '../../support/diagnostic';
import { type Region, regionsAround } from './regions';
import type { SourceFile } from './source-file';
import type { Cursor, SourceModel } from './source-model';
import { type Token, tokenAt } from './tokens';

export type Entity =
  | { readonly kind: 'symbol'; readonly name: string; readonly symbol: SourceSymbol }
  | { readonly kind: 'macro'; readonly name: string; readonly macro: MacroDefinition }
  /** A `local` is an SP3 variable or label of one block, and a `define` a preprocessor macro. */
  | { readonly kind: 'parameter' | 'local' | 'define'; readonly name: string; readonly declaration: SourceRange };

export interface NameUse {
  readonly entity: Entity;
  readonly range: SourceRange;
}

/** A token with its surroundings. */
export interface Word {
  readonly file: SourceFile;
  readonly line: number;
  readonly tokens: readonly Token[];
  readonly token: Token;
}

const NAME_KINDS: ReadonlySet<Token['kind']> = new Set(['label', 'head', 'name', 'parameter']);
const METADATA_ENTRY = /^\s*(?:-\s*)?(\.?[A-Za-z_]+):\s+\S/;

export function nameAt({ model, file, line, column }: Cursor): NameUse | undefined {
  const tokens = file.tokens(line);
  const token = tokenAt(tokens, column);
  return token && resolve(model, { file, line, tokens, token });
}

export function resolve(model: SourceModel, word: Word): NameUse | undefined {
  const { file, line, token } = word;
  if (!NAME_KINDS.has(token.kind)) return undefined;
  const entity = kernelOf(model, word) ?? (isInMetadata(word) ? undefined : entityOf(model, word));
  return entity && { entity, range: file.rangeOf(line, { start: token.start, end: token.start + entity.name.length }) };
}

export function definitionOf(entity: Entity): SourceRange | undefined {
  if (entity.kind === 'symbol') return entity.symbol.range;
  return entity.kind === 'macro' ? entity.macro.range : entity.declaration;
}

export function isDefinition(entity: Entity, range: SourceRange): boolean {
  const definition = definitionOf(entity);
  return definition?.file === range.file && definition.line === range.line && definition.column === range.column;
}

/** Every place where an entity's name is written, its definitions included. */
export function occurrencesOf(model: SourceModel, entity: Entity, files = model.allFiles): SourceRange[] {
  const ranges: SourceRange[] = [];
  // Far quicker than the tokens of a line that has the name only inside another, as `.long` has `long`.
  const asWord = new RegExp(`(?<![\\w.$])${entity.name.replace(/\W/g, '\\$&')}(?![\\w$])`);
  for (const file of files) {
    file.code.forEach((text, line) => {
      if (!text.includes(entity.name) || !asWord.test(text)) return;
      const tokens = file.tokens(line);
      for (const token of tokens) {
        if (token.text !== entity.name && token.text !== entity.name + DESCRIPTOR_SUFFIX) continue;
        const use = resolve(model, { file, line, tokens, token });
        if (use !== undefined && isSameEntity(use.entity, entity)) ranges.push(use.range);
      }
    });
  }
  return ranges;
}

function isSameEntity(one: Entity, other: Entity): boolean {
  if (one.kind !== other.kind || one.name !== other.name) return false;
  if (!('declaration' in one && 'declaration' in other)) return true;
  return one.declaration.file === other.declaration.file && one.declaration.line === other.declaration.line;
}

function isInMetadata({ file, line, token }: Word): boolean {
  if (token.kind === 'parameter' || !METADATA_ENTRY.test(file.code[line] ?? '')) return false;
  return regionsAround(file.regions, line).some(({ keyword }) => keyword.endsWith('_metadata'));
}

/** A kernel is also named by its descriptor's symbol, and in its metadata. */
function kernelOf(model: SourceModel, word: Word): Entity | undefined {
  const { text } = word.token;
  const namesDescriptor = text.endsWith(DESCRIPTOR_SUFFIX);
  if (!namesDescriptor && !isInMetadata(word)) return undefined;
  const name = namesDescriptor ? text.slice(0, -DESCRIPTOR_SUFFIX.length) : text;
  const symbol = model.assembly.symbols.get(name);
  const isKernel = symbol !== undefined && model.assembly.functions.some(({ kernel }) => kernel?.name === name);
  return isKernel ? { kind: 'symbol', name, symbol } : undefined;
}

/** The preprocessor sees a name first, and an inner scope hides an outer one. */
function entityOf(model: SourceModel, word: Word): Entity | undefined {
  const { text: name, kind } = word.token;
  const declaration =
    kind === 'parameter' ? undefined : model.allFiles.find(({ defines }) => defines.has(name))?.defines.get(name);
  return declaration === undefined
    ? (localOf(model, word) ?? globalOf(model, word))
    : { kind: 'define', name, declaration };
}

function globalOf(model: SourceModel, { file, line, tokens, token }: Word): Entity | undefined {
  if (token.kind === 'parameter') return undefined;
  const name = token.text;
  const symbol = model.assembly.symbols.get(name);
  const macro = model.macroNamed(name, { file: file.path, line });
  const previous = tokens[tokens.indexOf(token) - 1]?.text.toLowerCase();
  const prefersMacro = token.kind === 'head' || previous === '.macro' || previous === '.purgem';
  if (macro !== undefined && (prefersMacro || symbol === undefined)) return { kind: 'macro', name, macro };
  const isMnemonic = token.kind === 'head' && file.dialect === 'gas';
  return symbol === undefined || isMnemonic ? undefined : { kind: 'symbol', name, symbol };
}

function localOf(model: SourceModel, word: Word): Entity | undefined {
  const { file, line, token } = word;
  const keywordArgument = keywordArgumentOf(model, word);
  if (keywordArgument !== undefined) return keywordArgument;
  const mayBeLocal = file.dialect === 'sp3' || token.kind === 'parameter' || declaresParameters(word.tokens);
  if (!mayBeLocal) return undefined;

  for (const region of regionsAround(file.regions, line)) {
    const isVisible = file.dialect === 'sp3' || token.kind === 'parameter' || line === region.firstLine;
    const entity = isVisible ? declarationsIn(file, region).get(token.text) : undefined;
    const isDefaultValue =
      file.dialect === 'gas' &&
      token.kind !== 'parameter' &&
      entity !== undefined &&
      !isDefinition(entity, file.rangeOf(line, token));
    if (entity !== undefined && !isDefaultValue) return entity;
  }
  return undefined;
}

function declaresParameters(tokens: readonly Token[]): boolean {
  return /^\.(macro|irpc?)$/i.test(tokens[0]?.text ?? '');
}

/** The `count` of a call such as `fill count=4`. */
function keywordArgumentOf(model: SourceModel, { file, line, tokens, token }: Word): Entity | undefined {
  const head = tokens.find(({ kind }) => kind === 'head');
  if (head === undefined || file.dialect !== 'gas' || tokens[tokens.indexOf(token) + 1]?.text !== '=') return undefined;
  const definition = model.macroNamed(head.text, { file: file.path, line })?.range;
  const home = definition && model.file(definition.file);
  const region = home?.regions.find(({ firstLine }) => firstLine === definition?.line);
  return home && region && declarationsIn(home, region).get(token.text);
}

const declarationsByRegion = new WeakMap<Region, Map<string, Entity>>();

/** The names that belong to a region itself, and not to one inside it. */
export function declarationsIn(file: SourceFile, region: Region): ReadonlyMap<string, Entity> {
  const known = declarationsByRegion.get(region);
  if (known !== undefined) return known;

  const declarations = new Map<string, Entity>();
  const declare = (kind: 'parameter' | 'local', line: number, token: Token): void => {
    const entity = { kind, name: token.text, declaration: file.rangeOf(line, token) };
    if (!declarations.has(token.text)) declarations.set(token.text, entity);
  };
  for (const token of parametersOf(region, file.tokens(region.firstLine)))
    declare('parameter', region.firstLine, token);
  if (file.dialect === 'sp3' && !region.keyword.startsWith('#')) {
    for (const line of ownLines(file, region)) {
      for (const token of sp3Declarations(file.tokens(line), line === region.firstLine)) declare('local', line, token);
    }
    for (const { line, token } of undeclaredLabels(file, region)) declare('local', line, token);
  }
  declarationsByRegion.set(region, declarations);
  return declarations;
}

function parametersOf({ keyword }: Region, tokens: readonly Token[]): Token[] {
  if (keyword.startsWith('.irp')) return tokens.slice(1, 2);
  if (keyword !== '.macro' && keyword !== 'function') return [];
  // What follows an operator is part of a default value or a qualifier.
  const isDeclared = (token: Token, position: number): boolean =>
    position >= 2 && /^[\w.$,()"]/.test(tokens[position - 1]?.text ?? '') && token.kind === 'name';
  return tokens.filter(isDeclared);
}

function sp3Declarations(tokens: readonly Token[], opensRegion: boolean): Token[] {
  if (opensRegion && tokens[0]?.text !== 'for') return [];
  const isDeclaration = /^(var|label)$/.test(tokens[0]?.text ?? '');
  return tokens.filter((_token, position) => {
    const previous = tokens[position - 1];
    const continuesList = isDeclaration && previous?.text === ',' && previous.depth === 0;
    return /^(var|label)$/.test(previous?.text ?? '') || continuesList;
  });
}

/** They belong to the whole shader or function, whichever of its blocks marks them. */
function undeclaredLabels(
  file: SourceFile,
  { keyword, firstLine, lastLine }: Region,
): { line: number; token: Token }[] {
  if (keyword !== 'shader' && keyword !== 'function') return [];
  const marks = file.code.slice(firstLine, lastLine).flatMap((text, offset) => {
    const line = firstLine + offset;
    const tokens = /^\s*\w+\s*:/.test(text) ? file.tokens(line) : [];
    return tokens.filter(({ kind }) => kind === 'label').map((token) => ({ line, token }));
  });
  return marks.filter(({ token }) => !file.outermostLabels.has(token.text));
}

function ownLines(file: SourceFile, region: Region): number[] {
  const lastLineOf = new Map(
    file.regions
      .filter((inner) => inner !== region && !inner.keyword.startsWith('#'))
      .map(({ firstLine, lastLine }) => [firstLine, lastLine]),
  );
  const lines = [region.firstLine];
  for (let line = region.firstLine + 1; line < region.lastLine; ) {
    const innerEnd = lastLineOf.get(line);
    if (innerEnd === undefined) lines.push(line);
    line = Math.max(line + 1, innerEnd ?? 0);
  }
  return lines;
}
