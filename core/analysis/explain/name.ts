import type { MacroDefinition, SourceSymbol } from '../../assembler/assembly';
import type { SourceRange } from '../../support/diagnostic';
import { hexDigits } from '../../support/wording';
import { describeCounts, describeOccupancy } from '../resources/describe';
import { resourcesOf } from '../resources/resources';
import type { Routine } from '../routine';
import { demangle } from '../source/demangle';
import type { Entity } from '../source/names';
import type { Cursor } from '../source/source-model';
import { type Explanation, heading, link, type Passage, paragraph } from './explanation';
import { describeKeyword } from './glossary/keywords';
import { describeInteger } from './number';

const LONGEST_COMMENT = 12;
const MOST_VALUES = 8;
const MOST_INSTRUCTIONS = 5000;

const KIND_NAMES = { local: 'local name', parameter: 'parameter', define: 'preprocessor macro' };

export function explainName(cursor: Cursor, entity: Entity): Explanation {
  if (entity.kind === 'macro') return explainMacro(cursor, entity.macro);
  if (entity.kind === 'symbol') return explainSymbol(cursor, entity.symbol);
  const { declaration } = entity;
  const { symbols, visibleSymbols } = cursor.model.assembly;
  const symbol = symbols.get(entity.name);
  const isSame = symbol?.range?.file === declaration.file && symbol.range.line === declaration.line;
  if (isSame) return explainSymbol(cursor, symbol);
  const seen = instructionsSeenBy(cursor).map((index) =>
    valueSeen(visibleSymbols?.findDeclared(entity.name, index, declaration), index),
  );
  return [heading(entity.name, describeValues(seen) ?? KIND_NAMES[entity.kind]), ...definedAt(cursor, declaration)];
}

function explainMacro(cursor: Cursor, { name, range }: MacroDefinition): Explanation {
  return [heading(name, cursor.file.dialect === 'sp3' ? 'function' : 'macro'), ...definedAt(cursor, range)];
}

function explainSymbol(cursor: Cursor, symbol: SourceSymbol): Explanation {
  const { program } = cursor.model;
  const routine = symbol.instructionIndex === undefined ? undefined : program.routineAt(symbol.instructionIndex);
  if (routine?.source.name === symbol.name) return explainRoutine(cursor, routine);
  const definition = symbol.range === undefined ? describePredefined(cursor, symbol) : definedAt(cursor, symbol.range);
  if (symbol.kind === 'variable') return [heading(symbol.name, describeValue(cursor, symbol)), ...definition];

  const offset =
    symbol.value === undefined || routine === undefined ? undefined : symbol.value - BigInt(routine.source.address);
  const place = offset === undefined ? [] : [`${routine?.source.name || 'start'} + 0x${hexDigits(offset)}`];
  return [heading(symbol.name, 'label', ...place), ...definition];
}

/** A symbol can be set again and again, so its value is the one that the line saw. */
function describeValue(cursor: Cursor, symbol: SourceSymbol): string {
  const indexes = instructionsSeenBy(cursor);
  const { visibleSymbols } = cursor.model.assembly;
  // Each SP3 shader has its own run of the top level, and its own `s_tgid_x`.
  const instanceAt = (index: number): SourceSymbol | undefined =>
    symbol.range
      ? visibleSymbols?.findDeclared(symbol.name, index, symbol.range)
      : visibleSymbols?.find(symbol.name, index);
  const seen = indexes.map((index) => valueSeen(instanceAt(index) ?? symbol, index));
  return describeValues(indexes.length > 0 ? seen : [valueSeen(symbol, Infinity)]) ?? 'symbol';
}

function valueSeen(symbol: SourceSymbol | undefined, index: number): bigint | string | undefined {
  return symbol?.valueAt(index) ?? symbol?.textAt?.(index);
}

function describeValues(seen: readonly (bigint | string | undefined)[]): string | undefined {
  const values = [...new Set(seen)].filter((value) => value !== undefined);
  if (values.length <= 1) return typeof values[0] === 'bigint' ? describeInteger(values[0]) : values[0];
  return `in turn ${values.slice(0, MOST_VALUES).join(', ')}${values.length > MOST_VALUES ? ', …' : ''}`;
}

/** Those of the cursor's line, or else of the next line that has any. */
function instructionsSeenBy({ model, file, line }: Cursor): readonly number[] {
  for (let later = line; later < file.lines.length; later++) {
    const indexes = model.instructionsAt(file.path, later);
    // In SP3, a declaration runs again for each round of its loop and each call of its function.
    const takesAll = later === line || file.dialect === 'sp3';
    if (indexes.length > 0) return indexes.slice(0, takesAll ? MOST_INSTRUCTIONS : 1);
  }
  return [];
}

function describePredefined({ file }: Cursor, { name }: SourceSymbol): Passage[] {
  const description = describeKeyword(name, file.dialect);
  return description === undefined ? [] : [paragraph(description)];
}

function explainRoutine({ model, file }: Cursor, routine: Routine): Explanation {
  const { kind, size } = routine.source;
  const { name, parameters } = demangle(routine.source.name);
  const resources = resourcesOf(model.program, routine);
  const { ldsBytes, scratchBytes } = resources;
  const items = [
    [`Uses ${describeCounts(resources)}`],
    [`Peak: ${describeCounts(routine.pressure.peak)} live, on `, link(routine.peakSite, file.path)],
    ...(kind === 'kernel' ? [[`LDS: ${ldsBytes} bytes; scratch: ${scratchBytes} bytes for each work-item`]] : []),
    ...(kind === 'function' ? [] : [[`Occupancy: ${describeOccupancy(resources)}`]]),
  ];
  return [heading(name + parameters, kind === 'bare' ? 'code' : kind, `${size} bytes`), { kind: 'list', items }];
}

/** The defining line, under the comment that stands above it. */
function definedAt({ model, file, line }: Cursor, range: SourceRange): Passage[] {
  const home = model.file(range.file);
  if (home === undefined || (home === file && range.line === line)) return [];
  const isComment = (above: number): boolean => home.lines[above]?.trim() !== '' && home.tokens(above).length === 0;
  let first = range.line;
  while (first > Math.max(0, range.line - LONGEST_COMMENT) && isComment(first - 1)) first--;
  const lines = home.lines.slice(first, range.line + 1).map((text) => text.trim());
  return [
    { kind: 'listing', language: home.dialect === 'sp3' ? 'sp3' : 'amdgpu', lines },
    paragraph('Defined on ', link(range, file.path), '.'),
  ];
}
