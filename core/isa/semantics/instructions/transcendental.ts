/** The approximate instructions. Each result here lies within the error that hardware allows itself. */
import type { Define } from '../definition';
import { f16, f32, f64, flushing, overriding, u32 } from '../values/data-types';
import { cosOfTurns, exp2, log2, sinOfTurns } from '../values/elementary-functions';
import type { Float } from '../values/float';
import { DOUBLE, SINGLE, smallestNormal } from '../values/float-format';
import { reciprocal } from '../values/float-functions';
import { IEEE_RULES } from '../values/mode';
import { apply } from '../values/value';
import { unary } from './float';

export function defineTranscendentals(define: Define): void {
  for (const type of [f16, flushing(f32), f64]) {
    const family = (name: string, compute: (a: Float) => Float): void => {
      define(`v_${name}_${type.name} v_s_${name}_${type.name}`, unary(type, compute));
    };
    family('rcp', reciprocal);
    family('sqrt', (a) => a.sqrt());
    family('rsq', reciprocalRoot);
    family('exp', exp2);
    family('log', log2);
  }
  define('v_rcp_iflag_f32', unary(flushing(f32), reciprocal));
  define('v_exp_legacy_f32', unary(flushing(f32), exp2));
  define('v_log_legacy_f32', unary(flushing(f32), log2));
  for (const type of [f16, f32]) {
    define(`v_sin_${type.name}`, unary(type, sinOfTurns));
    define(`v_cos_${type.name}`, unary(type, cosOfTurns));
  }
  define('v_trig_preop_f64', f64, [overriding(f64, { flushesInputs: false }), u32], (angle, segment) => {
    const bits = angle.throughHost(twoOverPiSegment, angle.biasedExponent, segment.field(0, 5));
    return bits.shownAs(apply('segmentOfTwoOverPi', angle, segment));
  });
}

function reciprocalRoot(a: Float): Float {
  const plain = reciprocal(a.sqrt());
  if (a.format !== SINGLE) return plain;
  // Taking the root last halves the division's error, which keeps the total within one unit.
  const hasNormalReciprocal = a.ge(smallestNormal(SINGLE)).and(a.le(1 / smallestNormal(SINGLE)));
  const widened = reciprocal(a.to(DOUBLE, IEEE_RULES).sqrt()).to(SINGLE, IEEE_RULES);
  return reciprocal(a).sqrt().except(hasNormalReciprocal.not(), widened).shownAs(plain.formula);
}

const SEGMENT_BITS = 53;
/** Hardware holds this many bits of 2/π. */
const TABLE_BITS = 1201;
/** Above this biased exponent, the leading bits of 2/π add only whole turns and are skipped. */
const SKIPPING_EXPONENT = 1077;
/** From this biased exponent on, the result is scaled up to stay normal. */
const SCALING_EXPONENT = 1968;

let twoOverPi: bigint | undefined;

/** 53 bits of 2/π, for reducing a large angle. */
function twoOverPiSegment(_angle: number, exponent: number, segment: number): number {
  twoOverPi ??= computeTwoOverPi();
  const skipped = segment * SEGMENT_BITS + Math.max(0, exponent - SKIPPING_EXPONENT);
  const bits = BigInt.asUintN(SEGMENT_BITS, twoOverPi >> BigInt(TABLE_BITS - SEGMENT_BITS - skipped));
  const scale = (exponent >= SCALING_EXPONENT ? 128 : 0) - SEGMENT_BITS - skipped;
  // Two steps, since the scale alone may be too small for an f64.
  return Number(bits) * 2 ** Math.ceil(scale / 2) * 2 ** Math.floor(scale / 2);
}

/** By Machin's formula: π = 16 atan(1/5) - 4 atan(1/239). */
function computeTwoOverPi(): bigint {
  const one = 1n << BigInt(TABLE_BITS + 64);
  const arctanOfInverse = (x: bigint): bigint => {
    let sum = 0n;
    for (let power = one / x, divisor = 1n; power !== 0n; power /= -x * x, divisor += 2n) sum += power / divisor;
    return sum;
  };
  const pi = 16n * arctanOfInverse(5n) - 4n * arctanOfInverse(239n);
  return ((2n * one) << BigInt(TABLE_BITS)) / pi;
}
