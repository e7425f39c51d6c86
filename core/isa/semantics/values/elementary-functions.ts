/**
 * exp2, log2, sine and cosine of an f32 or f16, as series in f64. They are good to about 40 bits, so nearly every
 * result is the correctly rounded one, and unlike the host's functions they work on several lanes at once.
 */
import { type Float, floatOfInt } from './float';
import { DOUBLE, SINGLE } from './float-format';
import { int, pair } from './int';
import { IEEE_RULES } from './mode';
import { named } from './value';

/** Beyond this, an f32 power of two has long been zero or infinite. */
const EXPONENT_LIMIT = 200;

/** The top word of the f64 nearest to the root of 1/2. */
const ROOT_OF_HALF = 0x3fe6_a09e;

const factorial = (n: number): number => (n === 0 ? 1 : n * factorial(n - 1));
const terms = (length: number, term: (index: number) => number): number[] =>
  Array.from({ length }, (_, index) => term(index));

/** 2^x for |x| <= 1/2. */
const EXP2_SERIES = terms(11, (n) => Math.LN2 ** n / factorial(n));
/** log2((1 + s) / (1 - s)) / s, in powers of s², for |s| < 0.172. */
const LOG2_SERIES = terms(8, (n) => 2 / Math.LN2 / (2 * n + 1));
/** sin(2πx) / x, in powers of x², for |x| <= 1/4. */
const SINE_SERIES = terms(9, (n) => ((-1) ** n * (2 * Math.PI) ** (2 * n + 1)) / factorial(2 * n + 1));

export const exp2 = inDouble('exp2', (a) => {
  const limited = a
    .lt(-EXPONENT_LIMIT)
    .choose(a.constant(-EXPONENT_LIMIT), a.gt(EXPONENT_LIMIT).choose(a.constant(EXPONENT_LIMIT), a));
  const whole = limited.roundToEven();
  const power = polynomial(widened(limited.sub(whole)), EXP2_SERIES);
  return power.mul(power.withBits(pair(int(0), whole.toInt().add(DOUBLE.bias).shl(power.exponentShift))));
});

export const log2 = inDouble('log2', (a) => {
  const x = widened(a);
  const exponent = x.topWord.sub(ROOT_OF_HALF).signed.shr(x.exponentShift);
  const mantissa = x.withTopWord(x.topWord.sub(exponent.shl(x.exponentShift)));
  const s = mantissa.sub(1).div(mantissa.add(1));
  const result = floatOfInt(exponent, DOUBLE, IEEE_RULES).add(s.mul(polynomial(s.mul(s), LOG2_SERIES)));
  const special = x.eq(0).choose(x.constant(-Infinity), x.gt(0).choose(x, x.defaultNaN));
  return result.except(a.gt(0).and(a.isFinite()).not(), special);
});

/** Angles are reduced exactly, so that multiples of a quarter turn give exact results. */
export const sinOfTurns = inDouble('sinOfTurns', (turns) => {
  const reduced = turns.eq(0).choose(turns, withinHalfTurn(turns));
  const halfTurn = reduced.lt(0).choose(reduced.constant(-0.5), reduced.constant(0.5));
  return sineWithinQuarter(widened(reduced.abs().gt(0.25).choose(halfTurn.sub(reduced), reduced)));
});

export const cosOfTurns = inDouble('cosOfTurns', (turns) => {
  const size = widened(withinHalfTurn(turns).abs());
  return sineWithinQuarter(size.constant(0.25).sub(size));
});

/** `compute` takes an f32 and gives an f64, which is rounded to nearest whatever MODE says. */
function inDouble(name: string, compute: (a: Float) => Float): (a: Float) => Float {
  return named(name, (a: Float) => {
    const result = a.derive(compute(a.to(SINGLE, IEEE_RULES)).to(SINGLE, IEEE_RULES).primitive, a.formula);
    return result.except(result.isNaN(), a.isNaN().choose(a.quieted, a.defaultNaN));
  });
}

const widened = (a: Float): Float => a.to(DOUBLE, IEEE_RULES);

const withinHalfTurn = (turns: Float): Float => turns.sub(turns.roundToEven());

const sineWithinQuarter = (turns: Float): Float => turns.mul(polynomial(turns.mul(turns), SINE_SERIES));

/** With no fused multiply-add, which some hosts have to emulate. */
function polynomial(x: Float, coefficients: readonly number[]): Float {
  return coefficients.map((coefficient) => x.constant(coefficient)).reduceRight((sum, lower) => sum.mul(x).add(lower));
}
