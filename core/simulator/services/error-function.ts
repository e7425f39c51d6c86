/** The error function and its relatives. */

const TWO_OVER_ROOT_PI = 2 / Math.sqrt(Math.PI);

/** Of x² in erf(x)/x, highest power first. Enough for |x| < 1. */
const TAYLOR_COEFFICIENTS = Array.from({ length: 19 }, (_, n) => {
  let factorial = 1;
  for (let factor = 2; factor <= n; factor++) factorial *= factor;
  return ((n % 2 === 0 ? 1 : -1) * TWO_OVER_ROOT_PI) / (factorial * (2 * n + 1));
}).reverse();

/** The trapezoidal rule errs by exp(-π²/STEP²), which is below the precision of a double. */
const STEP = 0.5;
const NODES = Array.from({ length: 13 }, (_, index) => ((index + 1) * STEP) ** 2)
  .map((square) => ({ square, weight: Math.exp(-square) }))
  .reverse();

/** Beyond this, erfc is zero even as a denormal. */
const VANISHING_POINT = 28;
const NEWTON_STEPS = 8;

export function erf(x: number): number {
  if (Math.abs(x) >= 1) return Math.sign(x) * (1 - erfc(Math.abs(x)));
  const square = x * x;
  let sum = 0;
  for (const coefficient of TAYLOR_COEFFICIENTS) sum = sum * square + coefficient;
  return x * sum;
}

export function erfc(x: number): number {
  if (x > VANISHING_POINT) return 0;
  return x >= 0.5 ? scaledErfc(x) * exponentialOfSquare(x, -1) : 1 - erf(x);
}

/** exp(x²) erfc(x), from its integral over exp(-t²)/(t² + x²), with the share of the integrand's poles. */
export function scaledErfc(x: number): number {
  if (x < -VANISHING_POINT) return Number.POSITIVE_INFINITY;
  if (x < 0.5) return exponentialOfSquare(x, 1) * erfc(x);
  if (x > 1e8) return TWO_OVER_ROOT_PI / 2 / x;
  let sum = 0;
  for (const { square, weight } of NODES) sum += weight / (square + x * x);
  const poles = x < Math.PI / STEP ? (2 * Math.exp(x * x)) / Math.expm1((2 * Math.PI * x) / STEP) : 0;
  return (STEP * (2 * x * sum + 1 / x)) / Math.PI - poles;
}

export function normalDistribution(x: number): number {
  if (x > -1 || x < -2 * VANISHING_POINT) return erfc(-x * Math.SQRT1_2) / 2;
  // In the tail, the rounding of x/√2 must not reach the exponential.
  return (scaledErfc(-x * Math.SQRT1_2) / 2) * exponentialOfSquare(x, -0.5);
}

export function erfInverse(y: number): number {
  if (Math.abs(y) > 0.5) return Math.sign(y) * erfcInverse(1 - Math.abs(y));
  if (y === 0) return y;
  let x = y / TWO_OVER_ROOT_PI;
  for (let step = 0; step < NEWTON_STEPS; step++) x -= ((erf(x) - y) * Math.exp(x * x)) / TWO_OVER_ROOT_PI;
  return x;
}

export function erfcInverse(y: number): number {
  if (y > 1.5) return -erfcInverse(2 - y);
  if (y >= 0.5) return erfInverse(1 - y);
  if (y === 0) return Number.POSITIVE_INFINITY;
  // Newton's method on the logarithm, which is nearly a parabola.
  const logarithm = Math.log(y);
  let x = Math.sqrt(-logarithm);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const scaled = scaledErfc(x);
    x += ((Math.log(scaled) - x * x - logarithm) * scaled) / TWO_OVER_ROOT_PI;
  }
  return x;
}

/** exp(factor · x²), where the factor is a power of two. The square of a float is exact, and the rest is small. */
function exponentialOfSquare(x: number, factor: number): number {
  const head = Math.fround(x);
  return Math.exp(factor * head * head) * Math.exp(factor * (x - head) * (x + head));
}
