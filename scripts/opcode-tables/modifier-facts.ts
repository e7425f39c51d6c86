/** Learns which modifiers a specimen takes, and which bits LLVM sets when none is written. */
import { type Field, readField } from '../../core/isa/formats/field';
import { BIT_LIST_MODIFIERS, modifierOfField, modifierSpelled } from '../../core/isa/modifiers/names';
import type { OperandFacts } from './operand-facts';
import { assembleLine, changed, disassembleLine, type Line, roundTrip, type Specimen } from './specimen';

interface Modifier {
  readonly field: Field;
  /** As it stands in a signature. */
  readonly word: string;
}

/** Some opcodes exist only with one of these set. */
const SOMETIMES_REQUIRED = ['gds', 'lds', 'glc', 'sc0', 'th'];

/** These start at 6, and 7 crashes LLVM, so their second bit is the one to flip. */
const SDWA_SELECT = /^(dst|src\d)_sel$/;

/** Fields that the encoder computes from operands. */
const DERIVED_FIELDS = ['op', 'imm', 'en', 'nsa', 'vaddr1', 'vaddr2', 'vaddr3', 'vaddr4'];

/** Words of a signature: `clamp`, `gds!`, `op_sel[0,1,3]`, and then defaults such as `row_mask=15`. */
export async function modifierFacts(specimen: Specimen, operands: readonly OperandFacts[]): Promise<string[]> {
  const fields = [...specimen.format.fields.values()].filter((field) => modifierOfField(field.name) !== undefined);
  const described = await Promise.all(
    fields.map(async (field) => ({ field, word: await describeModifier(specimen, field) })),
  );
  const taken = described.flatMap(({ field, word }) => (word === undefined ? [] : [{ field, word }]));
  const defaults = await defaultsOf(
    specimen,
    operands,
    taken.map(({ field }) => field),
  );
  return [...(await inPrintedOrder(specimen, taken)), ...defaults];
}

/** Nearly always the format's order. To find the exceptions, all the modifiers are set at once. */
async function inPrintedOrder(specimen: Specimen, modifiers: readonly Modifier[]): Promise<string[]> {
  const unprinted = modifiers.filter(({ field, word }) => !textOf(specimen.line, field) && !word.includes('[-'));
  const allSet = unprinted.reduce(
    (words, { field }) => changed(words, field, readField(field, words) ^ 1),
    specimen.words,
  );
  const line = await disassembleLine(specimen, allSet);
  const position = ({ field }: Modifier): number => line?.modifiers.indexOf(textOf(line, field) ?? '') ?? -1;
  const printed = modifiers.filter((modifier) => position(modifier) >= 0).sort((a, b) => position(a) - position(b));
  return modifiers.map((modifier) => (position(modifier) < 0 ? modifier : (printed.shift() ?? modifier)).word);
}

function textOf(line: Line | undefined, field: Field): string | undefined {
  return line?.modifiers.find((text) => modifierSpelled(text.replace(/:.*/, '')) === modifierOfField(field.name));
}

function flip(specimen: Specimen, field: Field, bit: number): Promise<Line | undefined> {
  return roundTrip(specimen, changed(specimen.words, field, readField(field, specimen.words) ^ (1 << bit)), field);
}

async function describeModifier(specimen: Specimen, field: Field): Promise<string | undefined> {
  if (BIT_LIST_MODIFIERS.includes(field.name)) return describeBitList(specimen, field);
  const flipped = await flip(specimen, field, SDWA_SELECT.test(field.name) ? 1 : 0);
  if (textOf(specimen.line, field) !== undefined) {
    return flipped === undefined && SOMETIMES_REQUIRED.includes(field.name) ? `${field.name}!` : field.name;
  }
  if (textOf(flipped, field) !== undefined) return field.name;
  // Bit 0 of `th` asks an atomic for its result, which not all of them can give.
  return field.name === 'th' && textOf(await flip(specimen, field, 1), field) !== undefined ? field.name : undefined;
}

/** Says which bit of the field each entry of the list sets; `-` marks an entry that must keep its default. */
async function describeBitList(specimen: Specimen, field: Field): Promise<string | undefined> {
  const entriesOf = (line: Line | undefined): string[] | undefined =>
    textOf(line, field)?.match(/\b[01]\b/g) ?? undefined;
  const lines = await Promise.all(Array.from({ length: field.width }, (_, bit) => flip(specimen, field, bit)));
  const length = Math.max(0, ...lines.map((line) => entriesOf(line)?.length ?? 0));
  const current = readField(field, specimen.words);
  const bits = Array.from({ length }, () => '-');
  lines.forEach((line, bit) => {
    const before = entriesOf(specimen.line) ?? bits.map(() => String((current >> bit) & 1));
    const after = entriesOf(line) ?? (line === undefined ? before : bits.map(() => String(~(current >> bit) & 1)));
    if (entriesOf(line) === undefined && entriesOf(specimen.line) === undefined) return;
    after.forEach((digit, entry) => {
      if (digit !== before[entry]) bits[entry] = String(bit);
    });
  });
  if (bits.some((bit) => bit !== '-')) return `${field.name}[${bits.join()}]`;

  // Some instructions take the list only while it is all zeros.
  const { line } = specimen;
  const zeroed = await assembleLine(specimen, { ...line, modifiers: [`${field.name}:[0]`, ...line.modifiers] });
  return typeof zeroed === 'string' || zeroed.join() !== specimen.words.join() ? undefined : `${field.name}[-,-,-]`;
}

async function defaultsOf(
  specimen: Specimen,
  operands: readonly OperandFacts[],
  modifierFields: readonly Field[],
): Promise<string[]> {
  const { line, format } = specimen;
  const without = await Promise.all(
    line.modifiers.map((_, index) =>
      assembleLine(specimen, { ...line, modifiers: line.modifiers.toSpliced(index, 1) }),
    ),
  );
  const needed = { ...line, modifiers: line.modifiers.filter((_, index) => typeof without[index] === 'string') };
  let words = await assembleLine(specimen, needed);
  if (typeof words === 'string') throw new Error(`${line.name} without its optional modifiers: ${words}`);

  for (const field of format.fields.values()) {
    const isExplained =
      field.constant !== undefined ||
      DERIVED_FIELDS.includes(field.name) ||
      (format.name === 'SMEM' && field.name === 'offset') ||
      textOf(needed, field) !== undefined ||
      operands.some((operand) => belongsTo(field, operand));
    if (isExplained) words = changed(words, field, -field.bias);
  }

  const defaults: string[] = [];
  for (const field of [...modifierFields, ...format.fields.values()]) {
    const value = readField(field, words);
    if (value <= 0) continue;
    defaults.push(`${field.name}=${value}`);
    words = changed(words, field, 0);
  }
  const isFullyExplained = format.name === 'VOPD' || words.slice(0, format.wordCount).every((word) => word === 0);
  if (!isFullyExplained) throw new Error(`${line.name} sets bits outside the fields of ${format.name}`);
  return defaults;
}

function belongsTo(field: Field, operand: OperandFacts): boolean {
  if (field.name === `${operand.field}.acc`) return operand.accepts.startsWith('va');
  return field.name === operand.field || field.name === `${operand.field}.enable`;
}
