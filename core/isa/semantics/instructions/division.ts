/**
 * The helpers around a correctly rounded division. `div_scale` moves the operands away from the ends of
 * the range, Newton-Raphson steps follow, `div_fmas` is the last of them and undoes the scaling, and
 * `div_fixup` settles the special cases.
 */
import { type Define, operation } from '../definition';
import type { Primitive } from '../primitive';
import { f16, f32, f64, overriding } from '../values/data-types';
import type { Float } from '../values/float';
import { DOUBLE, largestFinite, Rounding, smallestNormal } from '../values/float-format';
import { reciprocal } from '../values/float-functions';
import { isPlainIeee } from '../values/mode';
import { apply, type Bool, named } from '../values/value';

export function defineDivision(define: Define): void {
  for (const type of [f32, f64]) {
    define(`v_div_scale_${type.name}`, type, [type, type, type], (value, denominator, numerator, step) => {
      step.writeLaneBit(isQuotientExtreme(denominator, numerator));
      return scaleForDivision(value, denominator, numerator);
    });
    const unflushed = overriding(type, { flushesInputs: false });
    define(`v_div_fmas_${type.name}`, unflushed, [unflushed, unflushed, unflushed], (a, b, c, step) => {
      return lastStep(a, b, c, step.vcc.ownBit);
    });
  }
  for (const type of [f16, f32, f64]) {
    const fixup = operation(type, [type, type, type], (a, b, c) => finishDivision(a, b, c));
    define(`v_div_fixup_${type.name} v_div_fixup_legacy_${type.name}`, fixup);
  }
}

/** After the steps that compilers emit, the result is the correctly rounded quotient, which the host has at once. */
function finishDivision(quotient: Float, denominator: Float, numerator: Float): Float {
  const fixed = fixQuotient(quotient, denominator, numerator);
  if (quotient.format.bits === 16 || !isPlainIeee(quotient.rules)) return fixed;
  const quick = (): Primitive => {
    const exact = numerator.div(denominator);
    return exact.except(exact.isNaN(), fixQuotient(exact, denominator, numerator)).primitive;
  };
  const usual = (): Primitive => usualQuotient(denominator, numerator).primitive;
  const { type } = fixed.primitive;
  return fixed.derive(
    { op: 'shortcut', type, general: fixed.primitive, given: quotient.primitive, usual, quick },
    fixed.formula,
  );
}

/** What `div_fixup` is given at the end of LLVM's division sequence. */
function usualQuotient(denominator: Float, numerator: Float): Float {
  const divisor = scaleForDivision(denominator, denominator, numerator);
  const dividend = scaleForDivision(numerator, denominator, numerator);
  const remainder = (estimate: Float, goal: Float): Float => divisor.neg().fma(estimate, goal);
  const refined = (inverse: Float): Float => inverse.fma(remainder(inverse, divisor.constant(1)), inverse);
  const isDouble = divisor.format === DOUBLE;
  const inverse = refined(isDouble ? refined(reciprocal(divisor)) : reciprocal(divisor.flushed).flushed);
  const rough = dividend.mul(inverse);
  const estimate = isDouble ? rough : remainder(rough, dividend).fma(inverse, rough);
  return lastStep(remainder(estimate, dividend), inverse, estimate, isQuotientExtreme(denominator, numerator));
}

function lastStep(a: Float, b: Float, c: Float, wasScaled: Bool): Float {
  return a.fma(b, c).except(wasScaled, rescaledFma(a, b, c));
}

function scaleFactor(like: Float): number {
  return like.format === DOUBLE ? 2 ** 128 : 2 ** 64;
}

/** If so, only one of the operands is scaled, and the quotient must be scaled back. */
const isQuotientExtreme = named('isQuotientExtreme', (denominator: Float, numerator: Float): Bool => {
  const limit = (3 * (denominator.format.bias + 1)) / 4;
  const gap = numerator.biasedExponent.sub(denominator.biasedExponent);
  return gap.add(limit - 1).unsigned.gt(2 * (limit - 1));
});

const scaleForDivision = named('scaleForDivision', (value: Float, denominator: Float, numerator: Float): Float => {
  const { bias, fractionBits } = value.format;
  const [up, down] = [value.mul(scaleFactor(value)), value.mul(1 / scaleFactor(value))];
  const isExtreme = isQuotientExtreme(denominator, numerator);
  const hasDenormalReciprocal = denominator.biasedExponent.ge(2 * bias - 1);
  const hasTinyOperand = denominator.biasedExponent.eq(0).or(numerator.biasedExponent.le(fractionBits));

  const isDenominator = value.bits.eq(denominator.bits);
  const forHugeQuotient = isDenominator.choose(up, value);
  const forTinyQuotient = hasDenormalReciprocal.choose(
    isDenominator.choose(down, value),
    isDenominator.choose(value, up),
  );
  const oneScaled = numerator.biasedExponent.gt(denominator.biasedExponent).choose(forHugeQuotient, forTinyQuotient);
  const scaled = isExtreme.choose(oneScaled, hasDenormalReciprocal.choose(down, up));
  const special = denominator.eq(0).or(numerator.eq(0)).choose(value.defaultNaN, scaled);
  return value.except(isExtreme.or(hasDenormalReciprocal).or(hasTinyOperand), special);
});

/** `a * b + c` scaled back, up if the estimate `c` is large and otherwise down, with a single rounding. */
function rescaledFma(a: Float, b: Float, c: Float): Float {
  const factor = scaleFactor(c);
  const unscaled = a.fma(b, c);
  let shrunk = unscaled.mul(1 / factor);
  if (c.rules.rounding === Rounding.nearestEven) {
    // The first rounding may have landed just between two denormals. Then what it dropped breaks the tie.
    const excess = unscaled.sub(shrunk.mul(factor));
    const dropped = a.fma(b, c.sub(unscaled));
    const isTie = excess.abs().eq(smallestNormal(c.format) * factor * 2 ** -(c.format.fractionBits + 1));
    const wentWrongWay = isTie.and(dropped.ne(0)).and(dropped.hasSignBit().xor(excess.hasSignBit()).not());
    shrunk = wentWrongWay.choose(unscaled.add(excess).mul(1 / factor), shrunk);
  }
  return c.abs().ge(2).choose(unscaled.mul(factor), shrunk).shownAs(apply('scaleBack', unscaled));
}

const fixQuotient = named('fixQuotient', (quotient: Float, denominator: Float, numerator: Float): Float => {
  const { format } = quotient;
  const isNegative = denominator.topWord.xor(numerator.topWord).signed.lt(0);
  const signed = (size: Float): Float => isNegative.choose(size.neg(), size);
  const isOrdinary = (value: Float): Bool => value.abs().gt(0).and(value.isFinite());

  // Rounding modes decide what a result beyond either end of the range becomes.
  const overflow = signed(quotient.constant(largestFinite(format))).mul(2 ** format.bias);
  const underflow = signed(quotient.constant(smallestNormal(format))).mul(smallestNormal(format));
  const gap = numerator.biasedExponent.sub(denominator.biasedExponent);
  const isTooSmall = gap.lt(-(format.bias + format.fractionBits));
  const hasOrdinaryOperands = isOrdinary(denominator).and(isOrdinary(numerator));

  // Among zeros and infinities, a plain division gives the exact answer.
  const exact = numerator.div(denominator);
  const nan = numerator.isNaN().choose(numerator, denominator.isNaN().choose(denominator, quotient.defaultNaN)).quieted;
  const special = hasOrdinaryOperands.choose(isTooSmall.choose(underflow, overflow), exact.isNaN().choose(nan, exact));
  const isSpecial = hasOrdinaryOperands.and(quotient.isFinite()).not();
  return signed(quotient.abs()).except(format.bits === 16 ? isSpecial : isSpecial.or(isTooSmall), special);
});
