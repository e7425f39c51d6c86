/** The bits of 16-bit floats, to and from the f32 that carries them. */
import { type Float, float, floatOfInt } from './float';
import { HALF, type NarrowFormat, Rounding, SINGLE, singleBits, smallestNormal } from './float-format';
import { type Int, int } from './int';
import { IEEE_RULES } from './mode';
import { type Bool, bool } from './value';

const SIGN = 0x8000;
const INFINITY = 0x7c00;
const SMALLEST_NORMAL = 0x0400;
const QUIET_NAN = 0x7e00;
const DENORMAL_UNIT = 2 ** -24;
/** How many more fraction bits an f32 has. */
const EXTRA_BITS = SINGLE.fractionBits - HALF.fractionBits;
const REBIAS = rebiasOf(HALF);

/** The f32 bits of the f16 in the low 16 bits. A signalling NaN stays one. */
export function widenHalf(half: Int): Int {
  const magnitude = half.and(SIGN - 1).signed;
  const normal = magnitude.shl(EXTRA_BITS).add(magnitude.lt(INFINITY).choose(int(REBIAS), 2 * REBIAS));
  const denormal = floatOfInt(magnitude, SINGLE, IEEE_RULES).mul(DENORMAL_UNIT).bits;
  return magnitude.lt(SMALLEST_NORMAL).choose(denormal, normal).or(half.and(SIGN).shl(16));
}

/** The f16 bits of a value in an f32 carrier, rounded and flushed by its rules. */
export function narrowToHalf(value: Float): Int {
  const { rounding, flushesResults, saturatesHalves } = value.rules;
  const size = value.withRules(IEEE_RULES).abs();
  let half =
    rounding === Rounding.nearestEven
      ? nearestMagnitude(size, HALF).min(INFINITY)
      : directedMagnitude(size, roundsAway(value));
  if (saturatesHalves) half = half.min(INFINITY - 1);
  if (flushesResults) half = half.ge(SMALLEST_NORMAL).choose(half, 0);
  const special = size.isNaN().choose(size.bits.field(EXTRA_BITS, HALF.fractionBits).or(QUIET_NAN), INFINITY);
  return half.except(size.isFinite().not(), special).or(value.bits.shr(16).and(SIGN));
}

/** The bf16 bits of a value in an f32 carrier, rounded to nearest. */
export function narrowToBrain(value: Float): Int {
  return shiftRoundingToEven(value.bits, 16).except(value.isNaN(), value.quieted.bits.shr(16));
}

/** What turns a format's exponent into an f32's, once it is in an f32's place. */
export function rebiasOf(format: NarrowFormat): number {
  return (SINGLE.bias - format.bias) << SINGLE.fractionBits;
}

/** The bits of a number that is not negative, rounded to nearest. One that is too large runs on past the last code. */
export function nearestMagnitude(size: Float, format: NarrowFormat): Int {
  const extraBits = SINGLE.fractionBits - format.fractionBits;
  const normal = shiftRoundingToEven(size.bits.sub(rebiasOf(format)), extraBits);
  // The last place of this number is the unit of the format's denormals, so the addition does the rounding.
  const anchor = smallestNormal(format) * 2 ** extraBits;
  const denormal = size.add(anchor).bits.sub(singleBits(anchor));
  return size.lt(smallestNormal(format)).choose(denormal, normal);
}

function directedMagnitude(size: Float, away: Bool): Int {
  const increment = away.choose(int(2 ** EXTRA_BITS - 1), 0);
  const limit = away.choose(int(INFINITY), INFINITY - 1);
  const normal = size.bits.sub(REBIAS).add(increment).shr(EXTRA_BITS).min(limit);
  const units = size.mul(float(1 / DENORMAL_UNIT, SINGLE, IEEE_RULES));
  return size.lt(smallestNormal(HALF)).choose(away.choose(units.ceil(), units).toInt().unsigned, normal);
}

function roundsAway(value: Float): Bool {
  if (value.rules.rounding === Rounding.towardZero) return bool(false);
  return value.rules.rounding === Rounding.down ? value.hasSignBit() : value.hasSignBit().not();
}

function shiftRoundingToEven(bits: Int, count: number): Int {
  return bits
    .add(2 ** (count - 1) - 1)
    .add(bits.field(count, 1))
    .shr(count);
}
