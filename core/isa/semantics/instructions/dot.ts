/** Dot products of the elements of two registers, added to a third value. */
import type { OperandRole } from '../../instruction';
import type { Define, Definition } from '../definition';
import { isSelected, readPacked, withSignModifiers } from '../operands/sources';
import type { Step } from '../step';
import {
  b32,
  bf16,
  type FloatType,
  f16,
  f32,
  type IntType,
  i16,
  i32,
  overriding,
  u16,
  u32,
} from '../values/data-types';
import type { Float } from '../values/float';
import { BRAIN, DOUBLE, HALF, Rounding } from '../values/float-format';
import { type Int, long } from '../values/int';
import { IEEE_RULES } from '../values/mode';
import { type SmallFormatName, smallFormat, widenSmall } from '../values/small-floats';
import { apply } from '../values/value';

type Elements<V> = (step: Step, role: OperandRole) => V[];

const HALVES = ['low', 'high'] as const;

export function defineDotProducts(define: Define): void {
  for (const type of [f16, bf16]) {
    const names = ['v_dot2', 'v_dot2c', 'v_dot2acc'].map((stem) => `${stem}_f32_${type.name}`);
    define(names.join(' '), floatDot(f32, floatHalves(type)));
    define(`v_dot2_${type.name}_${type.name}`, floatDot(type, floatHalves(type)));
  }
  for (const first of ['fp8', 'bf8'] as const) {
    for (const second of ['fp8', 'bf8'] as const) {
      define(`v_dot4_f32_${first}_${second}`, floatDot(f32, floatBytes(first), floatBytes(second)));
    }
  }
  define('v_dot2_i32_i16 v_dot2c_i32_i16', integerDot(i32, integerHalves(i16)));
  define('v_dot2_u32_u16', integerDot(u32, integerHalves(u16)));
  for (const width of [8, 4]) {
    const stem = `v_dot${32 / width}`;
    define(`${stem}_i32_i${width} ${stem}c_i32_i${width}`, integerDot(i32, integerFields(width, 'signed')));
    define(`${stem}_u32_u${width}`, integerDot(u32, integerFields(width, 'unsigned')));
    define(`${stem}_i32_iu${width}`, integerDot(i32, integerFields(width, 'chosenByNeg')));
  }
}

/** The accumulating forms have no third source. */
function addendRole(step: Step): OperandRole {
  return step.has('src2') ? 'src2' : 'vdst';
}

/** Hardware adds the exact products with a few spare bits and rounds once, to nearest. An f64 does as well. */
function floatDot(result: FloatType, first: Elements<Float>, second = first): Definition {
  return (step) => {
    const type = withDotRules(step, result);
    const wide = (value: Float): Float => value.to(DOUBLE, IEEE_RULES);
    const right = second(step, 'src1').map(wide);
    const products = first(step, 'src0').map((value, index) => wide(value).mul(right[index] ?? 0));
    const sum = [...products, wide(floatAddend(step, type))].reduce((a, b) => a.add(b));
    step.write(type, sum.to(type.format, type.rules(step.rules)));
  };
}

/** Dot products ignore MODE. Which denormals they keep depends on the hardware. */
function withDotRules({ context: { target } }: Step, type: FloatType): FloatType {
  const keepsAll = target.generation === 'gfx12';
  const flushes = type.format === HALF ? target.features.has('flushingDots') : !keepsAll;
  return overriding(type, { rounding: Rounding.nearestEven, flushesInputs: flushes, flushesResults: flushes });
}

function floatAddend(step: Step, type: FloatType): Float {
  const role = addendRole(step);
  const value = step.read(role, type);
  if (role === 'vdst') return value;
  const takesAbsolute = isSelected(step, 'neg_hi', role) && step.instruction.mnemonic.endsWith('8');
  return withSignModifiers(value, type, takesAbsolute, isSelected(step, 'neg_lo', role));
}

function floatHalves(plainType: FloatType): Elements<Float> {
  return (step, role) => {
    const type = withDotRules(step, plainType);
    const { value, abs, neg } = step.operand(role);
    if (value.kind.startsWith('inline') && repeatsConstants(step, type)) {
      const constant = readPacked(step, role, type, 'low');
      const hasOneSign = isSelected(step, 'neg_lo', role) === isSelected(step, 'neg_hi', role);
      return [constant, hasOneSign ? constant : constant.neg()];
    }
    return HALVES.map((half) => {
      const element = readPacked(step, role, type, half);
      // gfx9's accumulating forms take the two sign modifiers for one negation of each half.
      if (step.context.target.generation === 'gfx9') return (half === 'low' ? neg : abs) ? element.neg() : element;
      return withSignModifiers(element, type, abs, neg);
    });
  };
}

/** Whether an inline constant fills both halves even though the instruction has selectors. */
function repeatsConstants({ context: { target }, instruction }: Step, type: FloatType): boolean {
  const repeats = target.generation === 'gfx12' || (target.generation === 'gfx11' && type.format === BRAIN);
  return repeats && instruction.format === 'VOP3P';
}

function floatBytes(name: SmallFormatName): Elements<Float> {
  return (step, role) => {
    const word = step.read(role, b32).shownAs(role);
    return [0, 8, 16, 24].map((low) => widenSmall(word.field(low, 8), smallFormat(name, step.context.target)));
  };
}

function integerDot(result: IntType, elements: Elements<Int>): Definition {
  return (step) => {
    const right = elements(step, 'src1');
    const products = elements(step, 'src0').map((value, index) => value.mul(right[index] ?? 0));
    const terms = [...products, step.read(addendRole(step), result)];
    step.write(result, step.clamps ? saturatedSum(result, terms) : terms.reduce((a, b) => a.add(b)));
  };
}

function saturatedSum(type: IntType, terms: readonly Int[]): Int {
  const sum = terms.map((term) => (type.isSigned ? term.signed : term.unsigned).wide).reduce((a, b) => a.add(b));
  const [smallest, largest] = type.isSigned ? [-(2 ** 31), 2 ** 31 - 1] : [0, 2 ** 32 - 1];
  const limited = sum.signed.max(long(smallest)).min(long(largest));
  return limited.low.shownAs(apply(`saturate_${type.name}`, sum));
}

function integerHalves(type: IntType): Elements<Int> {
  return (step, role) => HALVES.map((half) => readPacked(step, role, type, half));
}

function integerFields(width: number, sign: 'signed' | 'unsigned' | 'chosenByNeg'): Elements<Int> {
  return (step, role) => {
    const word = step.read(role, b32);
    const isSigned = sign === 'chosenByNeg' ? isSelected(step, 'neg_lo', role) : sign === 'signed';
    return Array.from({ length: 32 / width }, (_, index) => {
      const element = isSigned ? word.signedField(index * width, width) : word.field(index * width, width);
      return element.shownAs(`${role}.${isSigned ? 'i' : 'u'}${width}[${index}]`);
    });
  };
}
