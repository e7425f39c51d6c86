/** Writing a result: `omod` and `clamp`, SDWA, halves and packed elements. */
import type { OperandRole } from '../../instruction';
import type { DataType } from '../values/data-types';
import { Float } from '../values/float';
import { clampToUnit } from '../values/float-functions';
import { type Int, pack } from '../values/int';
import type { Value } from '../values/value';
import type { Frame } from './frame';
import { placeInField, sdwaField, Unused } from './sdwa';
import { isHighHalf } from './sources';

/** By the value of `omod`. */
const OUTPUT_FACTORS = [1, 2, 4, 0.5];

/** On gfx9, a 16-bit result clears bits 31:16, except with these instructions, which came with `op_sel`. */
const KEEPS_OTHER_HALF = /^v_((mad|fma|div_fixup|min3|max3|med3|bitop3)_.16|(add|sub)_i16|ashr_pk_.*|cvt_sr_.*)$/;

export function writeResult<V extends Value>(frame: Frame, role: OperandRole, type: DataType<V>, value: V): void {
  const bits = type.encode(withOutputModifiers(frame, value));
  const field = sdwaField(frame.instruction, role);
  const narrow = type.bits === 16 ? bits.field(0, 16) : bits;
  if (field) {
    const unused = frame.modifier('dst_unused');
    if (unused === Unused.preserve) frame.setField(role, 0, field.low, field.width, narrow);
    else frame.setWord(role, 0, placeInField(narrow, field, unused));
    frame.show(`${role}[${field.low + field.width - 1}:${field.low}].${type.name}`, bits);
  } else if (type.bits === 16 && keepsOtherHalf(frame, role)) {
    const isHigh = isHighHalf(frame, role);
    frame.setField(role, 0, isHigh ? 16 : 0, 16, bits);
    frame.show(`${role}.${isHigh ? 'hi' : 'lo'}.${type.name}`, bits);
  } else {
    frame.setWords(role, narrow.words);
    frame.show(`${role}.${type.name}`, bits);
  }
}

/** Two 16-bit elements in one register, or two 32-bit elements in a pair. */
export function writePacked<V extends Value>(frame: Frame, role: OperandRole, type: DataType<V>, pair: [V, V]): void {
  const elements = pair.map((value, index): Int => {
    const bits = type.encode(withClamp(frame, value));
    frame.show(`${role}.${index === 0 ? 'lo' : 'hi'}.${type.name}`, bits);
    return bits;
  });
  frame.setWords(role, type.bits === 16 ? [pack(16, elements)] : elements);
}

/** Integer results are clamped by their definitions, which know the exact value. */
export function withClamp<V extends Value>(frame: Frame, value: V): V {
  if (!(value instanceof Float) || !frame.modifier('clamp')) return value;
  const { primitive, formula } = clampToUnit(value);
  return value.derive(primitive, formula);
}

function withOutputModifiers<V extends Value>(frame: Frame, value: V): V {
  const factor = OUTPUT_FACTORS[frame.modifier('omod')] ?? 1;
  if (factor === 1 || !(value instanceof Float) || !value.rules.allowsOutputModifier) return withClamp(frame, value);
  const scaled = value.mul(factor);
  // Scaling flushes denormals, and leaves no -0.
  return withClamp(frame, scaled.flushed.ne(0).choose(scaled, 0).shownAs(scaled.formula));
}

function keepsOtherHalf(frame: Frame, role: OperandRole): boolean {
  const { instruction, context } = frame;
  if (frame.operand(role).value.kind !== 'vector' || instruction.extension === 'sdwa') return false;
  return context.target.generation !== 'gfx9' || KEEPS_OTHER_HALF.test(instruction.mnemonic) || isHighHalf(frame, role);
}
