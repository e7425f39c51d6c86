/** Reading a source: constants, DPP, SDWA, halves and packed elements, `abs` and `neg`. */
import type { OperandRole, SpecialOperand } from '../../instruction';
import { modifierNamed } from '../../opcode';
import { opcodeOf } from '../../opcodes';
import { Aperture, Scalar } from '../../registers';
import { b32, type DataType } from '../values/data-types';
import { Float } from '../values/float';
import { Int, int, intOf, pair } from '../values/int';
import { apply, type Formula, type Value } from '../values/value';
import { loadLdsDirect } from './access';
import { constantBits } from './constants';
import { type Frame, scalarRegister } from './frame';
import { sdwaField } from './sdwa';

export type Half = 'low' | 'high';

/** Each operand's bit in `op_sel`, `op_sel_hi`, `neg_lo` and `neg_hi`. */
const SELECT_BITS: Partial<Record<OperandRole, number>> = { src0: 0, src1: 1, src2: 2, vdst: 3 };

export function readSource<V extends Value>(frame: Frame, role: OperandRole, type: DataType<V>): V {
  const { abs, neg } = frame.operand(role);
  const value = type.decode(selectedBits(frame, role, type), frame.rules);
  return withSignModifiers(value, type, abs, neg);
}

/** The element of a packed source that goes into one half of the result. */
export function readPacked<V extends Value>(frame: Frame, role: OperandRole, type: DataType<V>, half: Half): V {
  const isHigh = isHighElement(frame, role, half);
  const bits = packedElement(frame, role, type, isHigh).shownAs(`${role}.${isHigh ? 'hi' : 'lo'}.${type.name}`);
  const negates = isSelected(frame, half === 'low' ? 'neg_lo' : 'neg_hi', role);
  return withSignModifiers(type.decode(bits, frame.rules), type, false, negates);
}

/** Whether a modifier with a bit for each operand has this operand's bit set. */
export function isSelected(frame: Frame, modifier: string, role: OperandRole): boolean {
  const bit = SELECT_BITS[role];
  return bit !== undefined && ((frame.modifier(modifier) >> bit) & 1) === 1;
}

/** Whether a 16-bit operand lives in bits 31:16. */
export function isHighHalf(frame: Frame, role: OperandRole): boolean {
  const { value } = frame.operand(role);
  return (value.kind === 'vector' && value.half === 'high') || isSelected(frame, 'op_sel', role);
}

function selectedBits(frame: Frame, role: OperandRole, type: DataType): Int {
  const bits = operandBits(frame, role, type);
  const typed = (name: Formula): Formula => ({ operator: '.', args: [name, type.name] });
  const field = sdwaField(frame.instruction, role);
  if (field) {
    const { low, width } = field;
    const part = frame.operand(role).sext ? bits.signedField(low, width) : bits.field(low, width);
    return part.shownAs(typed(part.formula));
  }
  if (type.bits === 16 && isHighHalf(frame, role)) return bits.shr(16).shownAs(typed(apply('.', bits, 'hi')));
  return bits.shownAs(typed(bits.formula));
}

/** 64 bits for a 64-bit type, otherwise 32. */
function operandBits(frame: Frame, role: OperandRole, type: DataType): Int {
  const operand = frame.operand(role);
  const constant = constantBits(operand, type);
  if (constant !== undefined) return constant.shownAs(role);
  if (operand.value.kind === 'special') {
    const bits = specialBits(frame, operand.value.name);
    return (type.bits === 64 ? bits.wide : bits.low).shownAs(role);
  }
  const exchange = role === 'src0' ? frame.exchange : undefined;
  const word = (position: number): Int => exchange?.fetch(frame.word(role, position)) ?? frame.word(role, position);
  return (type.bits === 64 ? pair(word(0), word(1)) : word(0)).shownAs(exchange ? apply('dpp', role) : role);
}

function specialBits(frame: Frame, name: SpecialOperand): Int {
  const isEmpty = (index: number): Int => {
    const low = scalarRegister(index);
    return intOf((frame.context.waveSize === 64 ? low.or(scalarRegister(index + 1)) : low).eq(0));
  };
  switch (name) {
    case 'src_scc':
      return scalarRegister(Scalar.scc);
    case 'src_vccz':
      return isEmpty(Scalar.vccLo);
    case 'src_execz':
      return isEmpty(Scalar.execLo);
    case 'src_shared_base':
      return pair(int(0), int(Aperture.shared));
    case 'src_shared_limit':
      return pair(int(-1), int(Aperture.shared));
    case 'src_private_base':
      return pair(int(0), int(Aperture.private));
    case 'src_private_limit':
      return pair(int(-1), int(Aperture.private));
    case 'src_lds_direct':
      return loadLdsDirect(frame, frame.active);
    case 'src_pops_exiting_wave_id':
    case 'null':
      return int(0);
  }
}

/** From gfx942 on, CDNA's dot products are VOP3P but have no `op_sel` and `op_sel_hi`. */
function hasSelectors({ instruction, context }: Frame): boolean {
  if (instruction.format !== 'VOP3P') return false;
  return modifierNamed(opcodeOf(instruction, context.target), 'op_sel_hi') !== undefined;
}

function isHighElement(frame: Frame, role: OperandRole, half: Half): boolean {
  if (hasSelectors(frame)) return isSelected(frame, half === 'low' ? 'op_sel' : 'op_sel_hi', role);
  // Other encodings have no selectors. From gfx11 on, they repeat an inline constant in both halves.
  const { generation } = frame.context.target;
  const isRepeated = frame.operand(role).value.kind.startsWith('inline') && ['gfx11', 'gfx12'].includes(generation);
  return half === 'high' && !isRepeated;
}

/** A constant fills both elements of a pair of words. */
function packedElement(frame: Frame, role: OperandRole, type: DataType, isHigh: boolean): Int {
  if (type.bits === 16) return operandBits(frame, role, b32).shr(isHigh ? 16 : 0);
  return isHigh && frame.registerCount(role) > 1 ? frame.word(role, 1) : operandBits(frame, role, b32);
}

/** On an integer, as in `v_mov_b32` and `v_cndmask_b32`, they act on the bit that would be a float's sign. */
export function withSignModifiers<V extends Value>(value: V, type: DataType, abs: boolean, neg: boolean): V {
  if (value instanceof Float) {
    const size = abs ? value.abs() : value;
    return neg ? size.neg() : size;
  }
  if (!(value instanceof Int) || !(abs || neg)) return value;
  const sign = value.constant(1n << BigInt(type.bits - 1));
  const size = abs ? value.and(sign.not()) : value;
  return neg ? size.xor(sign) : size;
}
