/** For one opcode number, finds an instruction that LLVM disassembles and assembles, and where its operands lie. */
import { type Field, readField, writeField } from '../../core/isa/formats/field';
import { blankWords, fieldNamed, type Format } from '../../core/isa/formats/format';
import { FLAG_MODIFIERS } from '../../core/isa/modifiers/names';
import { FIRST_VECTOR_CODE } from '../../core/isa/operand-codes';
import type { LlvmMc } from './llvm-mc';
import { startingPoints } from './starting-points';

export interface Specimen {
  readonly llvm: LlvmMc;
  readonly format: Format;
  readonly number: number;
  /** As LLVM assembles `line`. */
  readonly words: readonly number[];
  readonly line: Line;
  /** For each operand of `line`, the field that holds it. */
  readonly fields: readonly (Field | undefined)[];
}

/** An instruction's text, taken apart. */
export interface Line {
  /** With its encoding suffix. */
  readonly name: string;
  readonly operands: readonly string[];
  readonly modifiers: readonly string[];
}

interface Place {
  readonly field: Field;
  readonly index: number;
  readonly value: number;
}

/** Follows every probe, for opcodes that always have a literal. */
export const PROBE_LITERAL = 0x1234;

/** Where two fields overlap, the earlier one claims the operand. */
const OPERAND_FIELDS = [
  ['attr', 'target', 'simm16', 'vdst', 'sdst', 'sdata', 'vdata', 'sbase', 'srsrc', 'ssamp', 'saddr', 'soffset'],
  ['src0', 'src1', 'vsrc1', 'src2', 'ssrc0', 'ssrc1', 'vsrc', 'vsrc0', 'vsrc2', 'vsrc3', 'scale_src0', 'scale_src1'],
  ['addr', 'vaddr', 'data', 'data0', 'data1', 'offset'],
].flat();

/** Far enough apart for the widest matrix operands, and low enough to have 16-bit halves. */
const PROBE_REGISTERS: Partial<Record<string, number>> = { vdst: 32, src0: 64, src1: 96, vsrc1: 96, src2: 112 };
const PROBE_SGPR = 16;
/** Not 16, because `a16` is also a modifier. */
const OTHER_PROBE_REGISTER = 20;
const NULL_CODE = 124;
export const INLINE_ONE_CODE = 129;

/** The X half that stands before every probed Y half. It reads no register, so no bank can conflict. */
const DUAL_PREFIX = 'v_dual_mov_b32 v1, 1 :: ';
const DUAL_PREFIX_WORDS = [(8 << 22) | INLINE_ONE_CODE, 1 << 24];

const REGISTER = /^(?:[vsa]|ttmp)\[?(\d+)/;
const COMPLAINT = /\/\*|invalid/i;

export async function findSpecimen(llvm: LlvmMc, format: Format, number: number): Promise<Specimen | undefined> {
  for (const settings of startingPoints(format)) {
    let words = blankWords(format, number);
    if (format.name === 'VOPD') words = words.map((word, index) => (word | (DUAL_PREFIX_WORDS[index] ?? 0)) >>> 0);
    for (const [name, value] of Object.entries(settings)) words = changed(words, fieldNamed(format, name), value);
    const line = await disassembleLine({ llvm, format }, words);
    const specimen = line && (await fillOperands({ llvm, format, number, words, line, fields: [] }));
    if (specimen !== undefined) return specimen;
  }
  return undefined;
}

export function changed(words: readonly number[], field: Field, value: number): number[] {
  const copy = [...words];
  writeField(field, copy, value);
  return copy;
}

export async function disassembleLine(
  { llvm, format }: Pick<Specimen, 'llvm' | 'format'>,
  words: readonly number[],
): Promise<Line | undefined> {
  const text = await llvm.disassemble([...words.slice(0, format.wordCount), PROBE_LITERAL]);
  return text === undefined ? undefined : parseLine(text.replace(DUAL_PREFIX, ''), format);
}

/** The words of `line` if it is this same opcode, else LLVM's complaint. */
export async function assembleLine(specimen: Specimen, line: Line): Promise<readonly number[] | string> {
  const { llvm, format, number } = specimen;
  const { words, error } = await llvm.assemble((format.name === 'VOPD' ? DUAL_PREFIX : '') + joinLine(line));
  if (words === undefined) return error;
  const isSameFormat = format.constants.every(
    (field) =>
      (format.extension === 'dpp8' && field.name === 'extension') || readField(field, words) === field.constant,
  );
  const isSame = isSameFormat && words.length >= format.wordCount && readField(format.opcode, words) === number;
  return isSame ? words : 'another opcode';
}

/** The text that `words` have, if assembling it gives them back. */
export async function roundTrip(specimen: Specimen, words: readonly number[], field: Field): Promise<Line | undefined> {
  const line = await disassembleLine(specimen, words);
  if (line?.name !== specimen.line.name) return undefined;
  const again = await assembleLine(specimen, line);
  return typeof again !== 'string' && readField(field, again) === readField(field, words) ? line : undefined;
}

export function joinLine({ name, operands, modifiers }: Line): string {
  const list = operands.join(', ');
  return [name, name.startsWith('exp') ? list.replace(',', '') : list, ...modifiers].join(' ');
}

function parseLine(text: string, format: Format): Line {
  const [printedName = '', ...tokens] = text.match(/(?:\/\*.*?\*\/|\[(?:\[.*?]|.)*?]|\(.*?\)|[^\s,])+/g) ?? [];
  // LLVM prints the long forms of `v_nop` and its like without the suffix that selects them.
  const isBareLongForm = tokens.length === 0 && (format.name === 'VOP3' || format.extension === 'sdwa');
  const name = isBareLongForm ? `${printedName}_${format.extension ?? 'e64'}` : printedName;
  // Lists of counters have blanks inside one operand.
  if (format.name === 'SOPP') return { name, operands: tokens.length > 0 ? [tokens.join(' ')] : [], modifiers: [] };
  const isModifier = (token: string): boolean => /^\w+:/.test(token) || FLAG_MODIFIERS.includes(token);
  return { name, operands: tokens.filter((token) => !isModifier(token)), modifiers: tokens.filter(isModifier) };
}

async function fillOperands(start: Specimen): Promise<Specimen | undefined> {
  const candidates = OPERAND_FIELDS.flatMap((name) => start.format.fields.get(name) ?? []);
  const places = (await Promise.all(candidates.map((field) => locateOperand(start, field)))).flat();
  const fields = start.line.operands.map((_, index) => places.find((place) => place.index === index)?.field);
  const usable = places.filter((place) => fields[place.index] === place.field);
  const put = (words: readonly number[], place: Place): number[] => changed(words, place.field, place.value);
  const preferred = usable.reduceRight(put, start.words);

  // The disassembler shows some values that the assembler refuses, so one operand may need its second choice.
  const others = usable.filter((place) => readField(place.field, preferred) !== place.value);
  for (const filled of [preferred, ...others.map((place) => put(preferred, place))]) {
    const line = await disassembleLine(start, filled);
    if (line === undefined || COMPLAINT.test(joinLine(line))) continue;
    const words = await assembleLine(start, line);
    if (typeof words !== 'string') return { ...start, words, line, fields };
  }
  return undefined;
}

/** Which operand a field holds, and the values that suit it: a VGPR first, then an SGPR, then a constant. */
async function locateOperand(start: Specimen, field: Field): Promise<Place[]> {
  const register = PROBE_REGISTERS[field.name] ?? OTHER_PROBE_REGISTER;
  const isAnySource = field.width === 9 && field.name.includes('src') && field.name !== 'srsrc';
  const values = isAnySource ? [FIRST_VECTOR_CODE + register, PROBE_SGPR] : [register];
  if (field.name === 'sdst' && start.format.name === 'SOPK') values.push(NULL_CODE);
  if (field.name === 'ssrc0') values.push(INLINE_ONE_CODE);
  if (/^(simm16|ssrc1|vsrc|src1|target)$/.test(field.name)) values.push(2);

  const lines = await Promise.all(values.map((value) => disassembleLine(start, changed(start.words, field, value))));
  return values.flatMap((value, attempt) => {
    const line = lines[attempt];
    if (line?.name !== start.line.name || line.operands.length !== start.line.operands.length) return [];
    const index = line.operands.findIndex((text, position) => text !== start.line.operands[position]);
    const text = line.operands[index];
    if (text === undefined || COMPLAINT.test(text) || text.startsWith('attr') !== (field.name === 'attr')) return [];
    const shown = REGISTER.exec(text)?.[1];
    const isPlausible =
      shown === undefined
        ? text === 'null' || !field.name.endsWith('dst')
        : Number(shown) === value % FIRST_VECTOR_CODE;
    return isPlausible ? [{ field, index, value }] : [];
  });
}
