/** The arithmetic of a matrix product, on vectors of f32 or f64. */
import { type ElementFormat, isInteger, type MatrixProduct } from '../../../isa/semantics/matrix/product';
import { largestFinite, SINGLE, singleBits } from '../../../isa/semantics/values/float-format';
import { fusedMultiplyAdd32, fusedMultiplyAdd64 } from '../emit/exact-fma';
import type { Code } from '../wasm/code';
import { call } from '../wasm/control';
import { f32x4, f64x2, i32, i32x4, v128 } from '../wasm/instructions';
import { shiftLeft, shiftRight } from './elements';
import { indicesTo, type RoutineContext, splat, withVector } from './routine-context';

const NAN_SCALE = 0xff;
const LARGEST_INTEGER = 0x7fff_ffff;

/** `a * b + sum`, rounded once, for factors that came from `element`. */
export function multiplyAdd(context: RoutineContext, element: ElementFormat, a: Code, b: Code, sum: Code): Code {
  const isDouble = element.bits === 64;
  const shape = isDouble ? f64x2 : f32x4;
  if (context.isRelaxed) return shape.fma(a, b, sum);
  if (element.bits < 32) return f32x4.add(f32x4.mul(a, b), sum);
  const type = isDouble ? 'f64' : 'f32';
  const fused = context.module.import(isDouble ? fusedMultiplyAdd64 : fusedMultiplyAdd32, [type, type, type], [type]);
  return indicesTo(isDouble ? 2 : 4).reduce((vector: Code, lane) => {
    return shape.replaceLane(vector, lane, call(fused, ...[a, b, sum].map((term) => shape.extractLane(term, lane))));
  }, sum);
}

/** Multiplies by two biased exponents. Their total is applied in halves, so that a large and a small one cancel. */
export function scale(context: RoutineContext, sum: Code, first: Code, second: Code): Code {
  const isNaN = i32x4.eq(i32x4.maxU(first, second), splat(context, NAN_SCALE));
  return withVector(context, i32x4.add(first, second), (total) => {
    const half = shiftRight(total, 1);
    const power = (exponent: Code): Code => shiftLeft(exponent, SINGLE.fractionBits);
    return v128.or(f32x4.mul(f32x4.mul(sum, power(half)), power(i32x4.sub(total, half))), isNaN);
  });
}

/** The result so far, after one more sum of products. A chain has `previous` in it already. */
export function addToResult(
  context: RoutineContext,
  { d: { element }, saturates }: MatrixProduct,
  previous: Code,
  sum: Code,
  isChain: boolean,
): Code {
  if (isInteger(element)) {
    // The sums stay below 2^24, so f32 holds them exactly.
    const whole = i32x4.truncSatF32S(sum);
    return saturates ? saturatingAdd(context, previous, whole) : i32x4.add(previous, whole);
  }
  const result = isChain ? sum : f32x4.add(previous, sum);
  if (!saturates) return result;
  const largest = largestFinite(element);
  const limited = f32x4.max(
    f32x4.min(result, splat(context, singleBits(largest))),
    splat(context, singleBits(-largest)),
  );
  // An infinite addend is no overflow.
  return v128.bitSelect(result, limited, f32x4.eq(f32x4.abs(previous), splat(context, singleBits(Infinity))));
}

function saturatingAdd(context: RoutineContext, first: Code, second: Code): Code {
  const signOf = (vector: Code): Code => i32x4.shrS(vector, i32.const(31));
  return withVector(context, i32x4.add(first, second), (sum) => {
    const overflows = signOf(v128.and(v128.xor(first, sum), v128.xor(second, sum)));
    return v128.bitSelect(v128.xor(signOf(first), splat(context, LARGEST_INTEGER)), sum, overflows);
  });
}
