/** Float functions that several instructions share. */
import type { Float } from './float';
import { smallestNormal } from './float-format';
import { type Int, int } from './int';
import { named } from './value';

/** The smaller number. NaN loses against a number, unless it signals and MODE.IEEE is set. */
export const minNumber = named('min', (a: Float, b: Float): Float => preferNumber(a.min(b), a, b));
export const maxNumber = named('max', (a: Float, b: Float): Float => preferNumber(a.max(b), a, b));

/** The smaller number, or NaN if either is one. */
export const minimum = named('minimum', (a: Float, b: Float): Float => preferNaN(a.min(b), a, b));
export const maximum = named('maximum', (a: Float, b: Float): Float => preferNaN(a.max(b), a, b));

/** `value * 2 ** exponent`, rounded once. */
export const ldexp = named('ldexp', (value: Float, exponent: Int): Float => {
  const { bias } = value.carrier;
  const limited = (wanted: Int): Int => wanted.signed.max(1 - bias).min(bias);
  const last = limited(exponent);
  const middle = limited(exponent.sub(last));
  const first = limited(exponent.sub(last).sub(middle));
  // If an early step loses bits, then the last one makes the result zero or infinite anyway.
  const prescaled = value.mul(powerOfTwo(value, first)).mul(powerOfTwo(value, middle));
  return value.except(exponent.ne(last), prescaled).mul(powerOfTwo(value, last));
});

/** The `m` of `m * 2 ** e` with `m` in [0.5, 1). Zero, infinity and NaN stay as they are. */
export const mantissaOf = named('mantissa', (value: Float): Float => {
  const normal = normalized(value);
  const { exponentShift, carrier } = value;
  const word = normal.topWord.withField(exponentShift, 31 - exponentShift, int(carrier.bias - 1));
  return normal.withTopWord(word).except(value.eq(0).or(value.isFinite().not()), quietedIfNaN(value));
});

/** The `e` of `m * 2 ** e` with `m` in [0.5, 1), or 0 for zero, infinity and NaN. */
export const exponentOf = named('exponent', (value: Float): Int => {
  const { bias, bits } = value.carrier;
  const isDenormal = value.abs().lt(smallestNormal(value.carrier));
  const offset = isDenormal.choose(int(bias - 1 + bits), bias - 1);
  return value.ne(0).and(value.isFinite()).choose(normalized(value).biasedExponent.sub(offset), 0);
});

/** To [0, 1]. */
export const clampToUnit = named('clamp', (value: Float): Float => {
  const clamped = value.gt(0).choose(value.lt(1).choose(value, 1), 0);
  return value.rules.clampsNaN ? clamped : clamped.except(value.isNaN(), value);
});

export function reciprocal(a: Float): Float {
  return a.constant(1).div(a);
}

export function quietedIfNaN(value: Float): Float {
  return value.except(value.isNaN(), value.quieted).shownAs(value.formula);
}

/** In the format of `like`, for an exponent of a normal number. */
function powerOfTwo(like: Float, exponent: Int): Float {
  return like.constant(0).withTopWord(exponent.add(like.carrier.bias).shl(like.exponentShift));
}

/** A denormal of the carrier is scaled up by 2 to the carrier's width. */
function normalized(value: Float): Float {
  return value.except(value.abs().lt(smallestNormal(value.carrier)), value.mul(2 ** value.carrier.bits));
}

function preferNumber(ordered: Float, a: Float, b: Float): Float {
  const number = a.isNaN().choose(b.isNaN().choose(a.quieted, b), a);
  const result = a.rules.propagatesSignalingNaN ? preferSignalingNaN(number, a, b) : number;
  return ordered.except(ordered.isNaN(), result);
}

function preferNaN(ordered: Float, a: Float, b: Float): Float {
  return ordered.except(ordered.isNaN(), preferSignalingNaN(a.isNaN().choose(a, b), a, b));
}

function preferSignalingNaN(otherwise: Float, a: Float, b: Float): Float {
  return a.isSignalingNaN().choose(a.quieted, b.isSignalingNaN().choose(b.quieted, otherwise));
}
