/** Machine code to instructions. */
import { memoize } from '../support/memoize';
import { presentOperands, registerCount } from './families/families';
import { hasMergedOffset, hasNumberOffset } from './families/scalar-memory';
import { type Field, readField, signExtend } from './formats/field';
import { extensionWithCode, fieldNamed, type Format, hasFormat } from './formats/format';
import { formatsOf } from './formats/formats';
import { SECOND_DUAL_FORMAT } from './formats/vector-formats';
import type { Instruction, Operand, OperandValue } from './instruction';
import { classOfSpecial, type Encoding, type Opcode, type OperandSpec, takesVectors } from './opcode';
import { FIRST_VECTOR_CODE, HIGH_HALF_BIT, LITERAL_CODE, scalarWithCode } from './operand-codes';
import { registerExists } from './register-names';
import { FIRST_AGPR, Scalar, VECTOR_REGISTER_COUNT } from './registers';
import { opcodesOfRow, secondHalfOfRow, tableOf } from './tables/table';
import type { Generation, Machine, Target } from './target';

/** No format's prefix is longer than this. */
const PREFIX_BITS = 9;

const OFF: OperandValue = { kind: 'off' };

/** For each value of a word's leading bits, the formats that it may have, those with longer prefixes first. */
const formatsByPrefix = memoize((generation: Generation): readonly (readonly Format[])[] => {
  const formats = formatsOf(generation).toSorted((a, b) => b.prefix.width - a.prefix.width);
  return Array.from({ length: 2 ** PREFIX_BITS }, (_, bits) =>
    formats.filter(({ prefix }) => bits >> (PREFIX_BITS - prefix.width) === prefix.constant),
  );
});

/** Instructions share their register operands, which would otherwise be most of a long program's memory. */
const plainRegistersOf = memoize((_spec: OperandSpec) => new Map<number, Operand>());

/** The instruction that starts at `words[index]`, or nothing if those words are none or are cut short. */
export function decode(machine: Machine, words: ArrayLike<number>, index: number): Instruction | undefined {
  const opcode = findOpcode(machine.target, words, index);
  if (opcode === undefined) return undefined;

  const own = opcode.defaults.map((_, position) => words[index + position] ?? 0);
  const encoding = readModifiers(opcode, machine, own);
  for (let left = opcode.family.extraWords?.(encoding) ?? 0; left > 0; left--) own.push(words[index + own.length] ?? 0);

  const literal = words[index + own.length] ?? 0;
  const dual = opcode.format === 'VOPD' ? decodeSecondHalf(encoding, literal) : undefined;
  const instruction = readInstruction(encoding, literal, dual);
  if (instruction === undefined || (opcode.format === 'VOPD' && dual === undefined)) return undefined;
  if (hasLiteral(instruction)) own.push(literal);
  return index + own.length <= words.length ? instruction : undefined;
}

export function hasLiteral({ operands, dual }: Instruction): boolean {
  return operands.some(({ value }) => value.kind === 'literal') || (dual !== undefined && hasLiteral(dual));
}

function findOpcode(target: Target, words: ArrayLike<number>, index: number): Opcode | undefined {
  const first = words[index];
  if (first === undefined) return undefined;
  const { rowsByFormat } = tableOf(target);
  for (const format of formatsByPrefix(target.generation)[first >>> (32 - PREFIX_BITS)] ?? []) {
    const row = rowsByFormat.get(format)?.[readField(format.opcode, words, index)];
    if (row === undefined || !hasFormat(format, words, index)) continue;
    const source = format.extended.size > 0 ? readField(fieldNamed(format, 'src0'), words, index) : 0;
    const extension = extensionWithCode(source);
    return opcodesOfRow(row).find((opcode) => opcode.extension === extension);
  }
  return undefined;
}

function readModifiers(opcode: Opcode, machine: Machine, words: number[]): Encoding {
  const modifiers: Encoding['modifiers'] = {};
  const encoding = { opcode, machine, words, modifiers };
  for (const { name, field } of opcode.modifiers) {
    const value = name === 'offset' ? readOffset(encoding, field) : readField(field, words);
    if (value !== 0) modifiers[name] = value;
  }
  return encoding;
}

function readOffset(encoding: Encoding, field: Field): number {
  const { opcode, machine, words } = encoding;
  const stored = readField(field, words);
  if (hasMergedOffset(opcode) && !hasNumberOffset(encoding)) return 0;
  const lowest = opcode.family.offsetRange?.(opcode, machine.target)[0] ?? 0;
  return lowest < 0 ? signExtend(stored, field.width) : stored;
}

function decodeSecondHalf({ opcode, machine, words }: Encoding, literal: number): Instruction | undefined {
  const row = tableOf(machine.target).rowsByFormat.get(opcode.layout)?.[readField(SECOND_DUAL_FORMAT.opcode, words)];
  const half = row && readInstruction(readModifiers(secondHalfOfRow(row), machine, words), literal, undefined);
  if (half === undefined) return undefined;
  const lowestBit = ~readField(fieldNamed(opcode.layout, 'vdst'), words) & 1;
  const operands = half.operands.map((operand) =>
    operand.role === 'vdst' && operand.value.kind === 'vector'
      ? { ...operand, value: { ...operand.value, index: operand.value.index | lowestBit } }
      : operand,
  );
  return { ...half, operands };
}

function readInstruction(encoding: Encoding, literal: number, dual: Instruction | undefined): Instruction | undefined {
  const { opcode, words, modifiers } = encoding;
  const operands: Operand[] = [];
  for (const spec of presentOperands(encoding)) {
    const value = readValue(spec, encoding, literal);
    if (value === OFF && spec.role === 'soffset') continue;
    const operand = value && operandOf(spec, value, encoding);
    if (operand === undefined) return undefined;
    operands.push(operand);
  }
  const { mnemonic, format, extension } = opcode;
  // An array that has grown keeps room for more, and a copy doesn't.
  return { mnemonic, format, extension, words, operands: operands.slice(), modifiers, dual };
}

function operandOf(spec: OperandSpec, value: OperandValue, { words, machine }: Encoding): Operand | undefined {
  const { role, type, notation, flags } = spec;
  const neg = isSet(flags.neg, words);
  const abs = isSet(flags.abs, words);
  const sext = isSet(flags.sext, words);
  const key = neg || abs || sext ? undefined : keyOfRegister(value);
  const known = key === undefined ? undefined : plainRegistersOf(spec).get(key);
  if (known !== undefined || !isPossible(value, spec, machine.target)) return known;
  const operand = { role, type, value, neg, abs, sext, notation };
  if (key !== undefined) plainRegistersOf(spec).set(key, operand);
  return operand;
}

function keyOfRegister(value: OperandValue): number | undefined {
  if (value.kind !== 'scalar' && (value.kind !== 'vector' || value.half !== undefined)) return undefined;
  const key = value.count * VECTOR_REGISTER_COUNT + value.index;
  return value.kind === 'scalar' ? -key : key;
}

function isSet(flag: Field | undefined, words: readonly number[]): boolean {
  return flag !== undefined && readField(flag, words) === 1;
}

function readValue(spec: OperandSpec, encoding: Encoding, literal: number): OperandValue | undefined {
  const { place, flags } = spec;
  const { words, opcode, machine } = encoding;
  if (place === 'literal') return { kind: 'literal', value: literal };
  const count = registerCount(spec, encoding);
  if (place === 'vcc' || (spec.role === 'sdst' && flags.enable !== undefined && !isSet(flags.enable, words))) {
    return { kind: 'scalar', index: Scalar.vccLo, count };
  }
  const stored = readField(place, words);
  if (spec.notation !== undefined) return { kind: 'immediate', value: stored };
  if (count === 0) return OFF;

  const special = opcode.family.read?.(spec, encoding);
  if (special !== undefined) return special;
  const holdsVectorNumber = place.width < 9 && takesVectors(spec) && !isSet(flags.scalar, words);
  if (holdsVectorNumber || stored >= FIRST_VECTOR_CODE) {
    return readVector(spec, stored % FIRST_VECTOR_CODE, count, words);
  }
  return stored === LITERAL_CODE ? { kind: 'literal', value: literal } : scalarWithCode(stored, count, machine.target);
}

function readVector(spec: OperandSpec, number: number, count: number, words: readonly number[]): OperandValue {
  if (spec.halves === 'none') {
    const isAgpr = spec.accepts.has('vgpr') ? isSet(spec.flags.acc, words) : spec.accepts.has('agpr');
    return { kind: 'vector', index: number + (isAgpr ? FIRST_AGPR : 0), count };
  }
  if (spec.flags.half !== undefined) {
    return { kind: 'vector', index: number, count, half: isSet(spec.flags.half, words) ? 'high' : 'low' };
  }
  return { kind: 'vector', index: number % HIGH_HALF_BIT, count, half: number >= HIGH_HALF_BIT ? 'high' : 'low' };
}

/** Later stages may rely on a decoded operand being of a kind that its instruction takes. */
function isPossible(value: OperandValue, spec: OperandSpec, target: Target): boolean {
  switch (value.kind) {
    case 'vector':
      return takesVectors(spec) && registerExists(value, target);
    case 'scalar':
      return (spec.accepts.has('sgpr') || spec.accepts.has('m0')) && registerExists(value, target);
    case 'vectorList':
      return value.registers.every((register) => registerExists({ kind: 'vector', ...register }, target));
    case 'literal':
      return spec.accepts.has('literal');
    case 'inlineInteger':
    case 'inlineFloat':
      return spec.accepts.has('inline');
    case 'special':
      return spec.accepts.has(classOfSpecial(value.name));
    default:
      return true;
  }
}
