/** Float arithmetic, scalar and vector. */
import type { OperandRole } from '../../instruction';
import { accumulating, type Define, type Definition, type Operation, operation, packed, reversed } from '../definition';
import { withClamp } from '../operands/results';
import { isSelected } from '../operands/sources';
import type { Step } from '../step';
import { f16, f32, f64, type FloatType, flushing, i16, i32 } from '../values/data-types';
import type { Float } from '../values/float';
import { largestFinite, SINGLE } from '../values/float-format';
import { exponentOf, ldexp, mantissaOf, maximum, maxNumber, minimum, minNumber } from '../values/float-functions';
import { apply, named } from '../values/value';
import { recognisingRoot } from './square-root';

type Binary = (a: Float, b: Float) => Float;
type Ternary = (a: Float, b: Float, c: Float) => Float;

export function defineFloatArithmetic(define: Define): void {
  for (const type of [f16, f32, f64]) {
    defineBasics(define, type);
    defineExtremes(define, type);
    defineParts(define, type);
  }
  defineUnfused(define);
  defineMixed(define);
  defineGraphics(define);
}

export function unary(type: FloatType, compute: (a: Float) => Float): Operation {
  return operation(type, [type], (a) => compute(a));
}

function binary(type: FloatType, compute: Binary): Operation {
  return operation(type, [type, type], (a, b) => compute(a, b));
}

function ternary(type: FloatType, compute: Ternary): Operation {
  return operation(type, [type, type, type], (a, b, c) => compute(a, b, c));
}

/** Defines the vector, scalar and packed forms of each name; targets have only some of them. */
function defineForms(define: Define, names: string, type: FloatType, definition: Operation): void {
  for (const name of names.split(' ')) {
    define(`v_${name}_${type.name} s_${name}_${type.name}`, definition);
    if (type !== f64) define(`v_pk_${name}_${type.name}`, packed(definition));
  }
}

function defineBasics(define: Define, type: FloatType): void {
  const sub = binary(type, (a, b) => a.sub(b));
  const fma = ternary(type, (a, b, c) => a.fma(b, c));
  const add = binary(type, (a, b) => a.add(b));
  const mul = binary(type, (a, b) => a.mul(b));
  defineForms(define, 'add', type, add);
  defineForms(define, 'sub', type, sub);
  defineForms(define, 'subrev', type, reversed(sub));
  defineForms(define, 'mul', type, mul);
  defineForms(define, 'fma fmaak fmamk', type, fma);
  defineForms(define, 'fmac', type, accumulating(fma));
  if (type === f16) define('v_fma_legacy_f16', fma);
}

function defineExtremes(define: Define, type: FloatType): void {
  const extreme = (names: string, first: Binary, second?: Binary): void => {
    const definition = second ? ternary(type, (a, b, c) => second(first(a, b), c)) : binary(type, first);
    defineForms(define, names, type, definition);
  };
  extreme('min min_num', minNumber);
  extreme('max max_num', maxNumber);
  extreme('min3 min3_num', minNumber, minNumber);
  extreme('max3 max3_num', maxNumber, maxNumber);
  extreme('minmax minmax_num', minNumber, maxNumber);
  extreme('maxmin maxmin_num', maxNumber, minNumber);
  extreme('minimum', minimum);
  extreme('maximum', maximum);
  extreme('minimum3', minimum, minimum);
  extreme('maximum3', maximum, maximum);
  extreme('minimummaximum', minimum, maximum);
  extreme('maximumminimum', maximum, minimum);
  defineForms(define, 'med3 med3_num', type, ternary(type, median));
}

/** With a NaN among the three, it is their minimum. */
const median = named('median', (a: Float, b: Float, c: Float): Float => {
  const middle = a.min(b).max(a.max(b).min(c));
  return middle.except(middle.isNaN(), minNumber(minNumber(a, b), c));
});

/** Whole parts, fractions, mantissas and exponents. */
function defineParts(define: Define, type: FloatType): void {
  const rounding = (name: string, round: (a: Float) => Float): void =>
    defineForms(define, name, type, unary(type, round));
  rounding('floor', (a) => a.floor());
  rounding('ceil', (a) => a.ceil());
  rounding('trunc', (a) => a.trunc());
  rounding('rndne', (a) => a.roundToEven());
  const justBelowOne = 1 - 2 ** -(type.format.fractionBits + 1);
  define(`v_fract_${type.name}`, type, [type], (a) => {
    const fraction = a.sub(a.floor());
    return fraction.except(fraction.gt(justBelowOne), justBelowOne).shownAs(apply('min', fraction, '1 - ulp'));
  });
  const exponentType = type === f16 ? i16 : i32;
  define(`v_ldexp_${type.name}`, type, [type, exponentType], (a, exponent) => ldexp(recognisingRoot(a), exponent));
  define(`v_frexp_mant_${type.name}`, type, [type], mantissaOf);
  define(`v_frexp_exp_${exponentType.name}_${type.name}`, exponentType, [type], (a) => exponentOf(a));
}

/** Multiply-adds that round their product, and know no denormals. */
function defineUnfused(define: Define): void {
  for (const type of [f16, f32]) {
    const flushed = flushing(type);
    const mad = operation(flushed, [flushed, flushed, flushed], (a, b, c, step) => {
      return flushed.decode(flushed.encode(a.mul(b)), step.rules).add(c);
    });
    define(`v_mad_${type.name} v_madak_${type.name} v_madmk_${type.name}`, mad);
    define(`v_mac_${type.name}`, accumulating(mad));
    if (type === f16) define('v_mad_legacy_f16', mad);
  }
}

/** Multiply-adds in f32 whose sources may each be an f16, as `op_sel_hi` says. */
function defineMixed(define: Define): void {
  const family = (name: string, type: FloatType, compute: Ternary): void => {
    const result = (step: Step): Float => {
      const source = (role: OperandRole): Float => {
        return isSelected(step, 'op_sel_hi', role) ? step.convert(step.read(role, f16), type) : step.read(role, type);
      };
      return compute(source('src0'), source('src1'), source('src2'));
    };
    const intoHalf = (half: string, low: number): Definition => {
      return (step) => {
        const bits = f16.encode(withClamp(step, step.convert(result(step), f16)));
        step.setField('vdst', 0, low, 16, bits);
        step.show(`vdst.${half}.f16`, bits);
      };
    };
    define(`v_${name}_mix_f32`, (step) => step.write(type, result(step)));
    define(`v_${name}_mixlo_f16`, intoHalf('lo', 0));
    define(`v_${name}_mixhi_f16`, intoHalf('hi', 16));
  };
  family('fma', f32, (a, b, c) => a.fma(b, c));
  family('mad', flushing(f32), (a, b, c) => a.mul(b).flushed.add(c));
}

function defineGraphics(define: Define): void {
  const flushed = flushing(f32);
  // In Direct3D 9, zero times anything is zero, even infinity and NaN.
  const product: Binary = (a, b) => a.ne(0).and(b.ne(0)).choose(a.mul(b), 0);
  const mad = ternary(flushed, (a, b, c) => product(a, b).flushed.add(c));
  const fma = ternary(flushed, (a, b, c) => a.ne(0).and(b.ne(0)).choose(a.fma(b, c), c));
  define('v_mul_legacy_f32 v_mul_dx9_zero_f32', f32, [f32, f32], product);
  define('v_mad_legacy_f32', mad);
  define('v_mac_legacy_f32', accumulating(mad));
  define('v_fma_legacy_f32 v_fma_dx9_zero_f32', fma);
  define('v_fmac_legacy_f32 v_fmac_dx9_zero_f32', accumulating(fma));

  const lowest = -largestFinite(SINGLE);
  define('v_mullit_f32', f32, [f32, f32, f32], (a, b, c) => b.gt(lowest).and(c.gt(0)).choose(product(a, b), lowest));

  // The face of a cube map that the vector (x, y, z) points at is that of its longest axis.
  const cube = (name: string, byAxis: (x: Float, y: Float, z: Float) => [Float, Float, Float]): void => {
    define(name, flushed, [flushed, flushed, flushed], (x, y, z) => {
      const [ifX, ifY, ifZ] = byAxis(x, y, z);
      const isZ = z.abs().ge(x.abs()).and(z.abs().ge(y.abs()));
      return isZ.choose(ifZ, y.abs().ge(x.abs()).choose(ifY, ifX));
    });
  };
  const face = (axis: Float, positive: number): Float => axis.lt(0).choose(axis.constant(positive + 1), positive);
  const mirrored = (axis: Float, value: Float): Float => axis.lt(0).choose(value.neg(), value);
  cube('v_cubeid_f32', (x, y, z) => [face(x, 0), face(y, 2), face(z, 4)]);
  cube('v_cubesc_f32', (x, _, z) => [x.lt(0).choose(z, z.neg()), x, mirrored(z, x)]);
  cube('v_cubetc_f32', (_, y, z) => [y.neg(), mirrored(y, z), y.neg()]);
  cube('v_cubema_f32', (x, y, z) => [x.mul(2), y.mul(2), z.mul(2)]);
}
