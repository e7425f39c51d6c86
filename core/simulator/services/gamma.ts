/** The gamma function and its logarithm, mostly from Stirling's series. */
import { sinPi } from './elementary';

/** Of 1/x, 1/x³ and so on: B(2k) / (2k (2k - 1)), with the Bernoulli numbers. */
const STIRLING_COEFFICIENTS = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156, -3617 / 122400];

/** From here on, the series is as exact as a double. */
const LARGE = 10;
const LARGEST_EXACT_FACTORIAL = 22;
/** Beyond this, gamma overflows on one side and vanishes on the other. */
const LIMIT = 200;
const ROOT_OF_TWO_PI = Math.sqrt(2 * Math.PI);
export const EULER_CONSTANT = 0.5772156649015329;

/** Of t, t² and so on in log Γ(2 + t), for |t| ≤ 1/2. The series keeps its digits near the zeros at 1 and 2. */
const LOG_GAMMA_COEFFICIENTS = Array.from({ length: 28 }, (_, index) =>
  index === 0 ? 1 - EULER_CONSTANT : ((-1) ** (index + 1) * zetaMinusOne(index + 1)) / (index + 1),
);

export function gamma(x: number): number {
  if (x === 0) return 1 / x;
  if (x < 0 && (Number.isInteger(x) || !Number.isFinite(x))) return Number.NaN;
  if (x < -LIMIT) return sinPi(x) < 0 ? -0 : 0;
  if (x > LIMIT) return Number.POSITIVE_INFINITY;
  if (Number.isInteger(x) && x <= LARGEST_EXACT_FACTORIAL + 1) return risingProduct(1, x - 1);
  if (x <= -LARGE) {
    const [first, second] = gammaFactors(-x);
    return -Math.PI / (x * sinPi(x)) / first / second;
  }
  const steps = Math.max(0, Math.ceil(LARGE - x));
  const shifted = x + steps;
  const [first, second] = gammaFactors(shifted);
  // The slope of the logarithm makes up for the rounding of the shift.
  const correction = 1 + (x - (shifted - steps)) * Math.log(shifted - 0.5);
  return (first * second * correction) / risingProduct(x, steps);
}

export function logGamma(x: number): number {
  if (Math.abs(x) === Number.POSITIVE_INFINITY || (x <= 0 && Number.isInteger(x))) return Number.POSITIVE_INFINITY;
  if (x >= LARGE) return (x - 0.5) * (Math.log(x) - 1) + (Math.log(ROOT_OF_TWO_PI) - 0.5 + stirlingSeries(x));
  if (x <= -LARGE) return Math.log(Math.PI / Math.abs(x * sinPi(x))) - logGamma(-x);
  if (Math.abs(x) < Number.EPSILON) return -Math.log(Math.abs(x));
  if (x < 0) return Math.log(Math.abs(gamma(x)));
  const nearest = Math.round(x);
  const distance = x - nearest;
  const nearTwo = distance * LOG_GAMMA_COEFFICIENTS.reduceRight((sum, coefficient) => sum * distance + coefficient, 0);
  if (nearest >= 2) return nearTwo + Math.log(risingProduct(2 + distance, nearest - 2));
  return nearTwo - Math.log1p(distance) - (nearest === 0 ? Math.log(x) : 0);
}

/** ζ(k) - 1. Euler and Maclaurin's formula gives the tail of the sum. */
function zetaMinusOne(k: number): number {
  const tailStart = 2 * LARGE;
  let sum = tailStart ** (1 - k) / (k - 1) + tailStart ** -k / 2;
  for (const [index, coefficient] of STIRLING_COEFFICIENTS.entries()) {
    const order = 2 * index + 1;
    sum += (coefficient * risingProduct(k, order) * tailStart ** -(k + order)) / risingProduct(1, order - 1);
  }
  for (let base = tailStart - 1; base >= 2; base--) sum += base ** -k;
  return sum;
}

/** For a large x. Their product may overflow where its reciprocal is still wanted. */
function gammaFactors(x: number): [number, number] {
  const halfPower = x ** ((x - 0.5) / 2);
  return [halfPower * Math.exp(-x), halfPower * ROOT_OF_TWO_PI * Math.exp(stirlingSeries(x))];
}

function stirlingSeries(x: number): number {
  return STIRLING_COEFFICIENTS.reduceRight((sum, coefficient) => sum / (x * x) + coefficient, 0) / x;
}

/** x (x + 1) (x + 2) and so on. */
function risingProduct(x: number, count: number): number {
  let product = 1;
  for (let index = 0; index < count; index++) product *= x + index;
  return product;
}
