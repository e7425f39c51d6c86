/** What can be written at the cursor. The editor filters by what has been typed. */
import type { Opcode } from '../../isa/opcode';
import { mnemonicsOf, opcodesNamed } from '../../isa/opcodes';
import { namedRegister } from '../../isa/register-names';
import { summaryOf } from '../../isa/summaries/summary';
import type { Target } from '../../isa/target';
import { descriptorFieldsOf } from '../../object/descriptor-fields';
import type { SourceRange } from '../../support/diagnostic';
import { DESCRIPTOR_DIRECTIVES, DIRECTIVES, SP3_KEYWORDS } from '../explain/glossary/keywords';
import { describeModifier } from '../explain/glossary/modifiers';
import { describeSpecialRegister, SPECIAL_REGISTERS } from '../explain/glossary/registers';
import { describeInteger } from '../explain/number';
import { declarationsIn } from '../source/names';
import { regionsAround } from '../source/regions';
import type { Cursor } from '../source/source-model';
import { headAt, type Token, tokenize } from '../source/tokens';
import { callArguments, modifierValues, modifierWords, notationWords } from './operand-words';

export interface Completion {
  readonly text: string;
  readonly kind: 'instruction' | 'keyword' | 'macro' | 'label' | 'variable' | 'register' | 'modifier' | 'value';
  readonly description?: string;
}

export interface Completions {
  /** The part of the word that has been typed. */
  readonly range: SourceRange;
  readonly items: readonly Completion[];
}

/** Stands in for the word that is being typed, so that the tokenizer says what kind of word it is. */
const PLACEHOLDER = 'x';

const instructionsByTarget = new WeakMap<Target, Completion[]>();

export function completionsAt(cursor: Cursor): Completions | undefined {
  const { file, line, column } = cursor;
  const before = (file.code[line] ?? '').slice(0, column);
  const start = before.length - (/(?<![\w.$])#?[\w.$]*$/.exec(before)?.[0].length ?? 0);
  const isInComment =
    before !== file.lines[line]?.slice(0, column) && /^\s*$/.test(file.code[line]?.slice(column - 1, column + 1) ?? '');
  const tokens = tokenize(before.slice(0, start) + PLACEHOLDER, file.dialect);
  const token = tokens.at(-1);
  if (isInComment || token?.end !== start + 1 || token.kind === 'string' || /^\d/.test(before.slice(start)))
    return undefined;

  const items = itemsFor(cursor, tokens, token);
  const unique = [...new Map(items.map((item) => [item.text, item])).values()];
  return { range: file.rangeOf(line, { start, end: column }), items: unique };
}

function itemsFor(cursor: Cursor, tokens: readonly Token[], token: Token): Completion[] {
  if (token.kind === 'parameter') return localNames(cursor);
  if (token.kind === 'head') return statementStarts(cursor);
  const { machine } = cursor.model.assembly;
  const head = headAt(tokens, token.start);
  const opcodes = opcodesNamed(machine.target, head?.text.toLowerCase() ?? '');
  const fixed = fixedValues(cursor, tokens, opcodes);
  if (fixed.length > 0) return fixed.map((text) => ({ text, kind: 'value' }));

  const isBranch = opcodes.some(({ operands }) => operands.some(({ notation }) => notation === 'branch'));
  const names = [
    ...symbols(cursor),
    ...(cursor.file.dialect === 'sp3' ? [...localNames(cursor), ...macros(cursor)] : []),
  ];
  if (isBranch)
    return [
      ...names.filter(({ kind }) => kind === 'label' || cursor.file.dialect === 'sp3'),
      ...operandWords(opcodes, machine.target),
    ];
  const isInExpression = token.depth > 0 || tokens.at(-2)?.text === ':';
  return isInExpression ? names : [...names, ...operandWords(opcodes, machine.target)];
}

/** After `scope:` or inside `hwreg(`. */
function fixedValues({ model }: Cursor, tokens: readonly Token[], opcodes: readonly Opcode[]): string[] {
  const { machine } = model.assembly;
  const [name = '', punctuation] = tokens.slice(-3).map(({ text }) => text);
  if (punctuation === ':') return opcodes.flatMap((opcode) => modifierValues(name, opcode, machine));
  if (punctuation !== '(') return [];
  const notations = opcodes.flatMap(({ operands }) => operands.flatMap(({ notation }) => notation ?? []));
  return notations.flatMap((notation) => callArguments(name, notation, machine.target));
}

function statementStarts(cursor: Cursor): Completion[] {
  const { model, file, line } = cursor;
  const { target } = model.assembly.machine;
  const keywords = (words: Iterable<[string, string]>): Completion[] =>
    [...words].map(([text, description]) => ({ text, kind: 'keyword', description }));
  if (file.dialect === 'sp3') {
    const variables = [...symbols(cursor), ...localNames(cursor)].filter(({ kind }) => kind === 'variable');
    return [...instructionsOf(target), ...macros(cursor), ...variables, ...keywords(SP3_KEYWORDS)];
  }
  const around = regionsAround(file.regions, line).filter(({ firstLine }) => firstLine < line);
  if (around.some(({ keyword }) => keyword.endsWith('_metadata'))) return [];
  if (around.some(({ keyword }) => keyword === '.amdhsa_kernel')) {
    const fields = [...DESCRIPTOR_DIRECTIVES].filter(([name]) => hasDescriptorField(name, target));
    return keywords([...fields, ...[...DIRECTIVES].filter(([name]) => name === '.end_amdhsa_kernel')]);
  }
  return [...instructionsOf(target), ...macros(cursor), ...keywords(DIRECTIVES)];
}

/** Register counts and reservations are no bit field of their own. */
function hasDescriptorField(directive: string, target: Target): boolean {
  const name = directive.replace('.amdhsa_', '');
  if (name === 'accum_offset') return target.features.has('unifiedVectorFile');
  if (name === 'reserve_flat_scratch') return !target.features.has('architectedFlatScratch');
  if (name === 'reserve_xnack_mask') return target.features.has('xnack');
  return descriptorFieldsOf(target).has(name) || /^(next_free|reserve)_/.test(name);
}

function instructionsOf(target: Target): Completion[] {
  const items =
    instructionsByTarget.get(target) ??
    mnemonicsOf(target).map((text): Completion => ({ text, kind: 'instruction', description: summaryOf(text) }));
  instructionsByTarget.set(target, items);
  return items;
}

function macros({ model }: Cursor): Completion[] {
  return model.assembly.macros.map(({ name, parameters }) => ({
    text: name,
    kind: 'macro',
    description: parameters.join(', '),
  }));
}

function symbols({ model }: Cursor): Completion[] {
  const defines = model.allFiles.flatMap((file) => [...file.defines.keys()]);
  const assembled = [...model.assembly.symbols.values()].map(({ name, kind, value }) => ({
    text: name,
    kind,
    description: kind === 'variable' && value !== undefined ? describeInteger(value) : undefined,
  }));
  return [...assembled, ...defines.map((text): Completion => ({ text, kind: 'variable' }))];
}

function localNames({ file, line }: Cursor): Completion[] {
  const names = regionsAround(file.regions, line).flatMap((region) => [...declarationsIn(file, region).keys()]);
  return names.map((text) => ({ text, kind: 'variable' }));
}

function operandWords(opcodes: readonly Opcode[], target: Target): Completion[] {
  const operands = opcodes.flatMap((opcode) => opcode.operands);
  const notations = new Set(operands.flatMap(({ notation }) => notation ?? []));
  const words = [
    ...[...notations].flatMap((notation) => notationWords(notation, target)),
    ...opcodes.flatMap(modifierWords),
    ...(operands.some(({ role }) => role === 'saddr' || role === 'vaddr') ? ['off'] : []),
  ];
  const modifiers = words.map(
    (text): Completion => ({ text, kind: 'modifier', description: describeModifier(text.replace(':', '')) }),
  );
  return operands.some(({ accepts }) => accepts.has('sgpr')) ? [...modifiers, ...specialRegisters(target)] : modifiers;
}

function specialRegisters(target: Target): Completion[] {
  return [...SPECIAL_REGISTERS.keys()]
    .flatMap((name) => [name, `${name}_lo`, `${name}_hi`])
    .filter((name) => namedRegister(name, target) !== undefined)
    .map((text) => ({ text, kind: 'register', description: describeSpecialRegister(text) }));
}
