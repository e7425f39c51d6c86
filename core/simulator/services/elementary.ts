/** Elementary functions that JavaScript lacks, or defines otherwise than C. */

const QUOTIENT_MODULUS = 128;

export function power(base: number, exponent: number): number {
  if (base === 1 || (base === -1 && Math.abs(exponent) === Number.POSITIVE_INFINITY)) return 1;
  return base ** exponent;
}

/** `degree` is an integer. */
export function root(x: number, degree: number): number {
  const isOdd = degree % 2 !== 0;
  if (degree === 0 || (x < 0 && !isOdd)) return Number.NaN;
  const magnitude = Math.abs(x);
  const rough = magnitude ** (1 / degree);
  // One step of Newton's method makes up for the rounding of the exponent.
  const correction = (rough * (magnitude / rough ** degree - 1)) / degree;
  const result = Number.isFinite(correction) ? rough + correction : rough;
  return isOdd && isNegative(x) ? -result : result;
}

/** Several times quicker than `Math.hypot`, which is needed only where the squares leave the range. */
export function hypotenuse(x: number, y: number): number {
  const sum = x * x + y * y;
  return sum > 1e-280 && sum < 1e280 ? Math.sqrt(sum) : Math.hypot(x, y);
}

/** Arguments are reduced exactly, before they are multiplied by π. */
export function sinPi(x: number): number {
  if (Number.isInteger(x)) return isNegative(x) ? -0 : 0;
  const turn = remainder(x, 2);
  const magnitude = Math.min(Math.abs(turn), 1 - Math.abs(turn));
  return Math.sign(turn) * (magnitude <= 0.25 ? Math.sin(Math.PI * magnitude) : Math.cos(Math.PI * (0.5 - magnitude)));
}

export function cosPi(x: number): number {
  const turn = Math.abs(remainder(x, 2));
  return turn <= 0.25 ? Math.cos(Math.PI * turn) : sinPi(0.5 - turn);
}

export function tanPi(x: number): number {
  return sinPi(x) / cosPi(x);
}

/** What is left of x after the nearest multiple of y; of two such multiples, the even one. */
export function remainder(x: number, y: number): number {
  const { rest } = divideToNearest(Math.abs(x), Math.abs(y));
  return isNegative(x) ? -rest : rest;
}

/** The sign and the low seven bits of that multiple, as `remquo` gives them. */
export function remainderQuotient(x: number, y: number): number {
  const quotient = divideToNearest(Math.abs(x), Math.abs(y)).quotient % QUOTIENT_MODULUS;
  return x < 0 !== y < 0 ? -quotient : quotient;
}

function isNegative(x: number): boolean {
  return x < 0 || Object.is(x, -0);
}

function divideToNearest(dividend: number, divisor: number): { quotient: number; rest: number } {
  const reduced = dividend % (divisor * QUOTIENT_MODULUS);
  const rest = reduced % divisor;
  const quotient = Math.round((reduced - rest) / divisor);
  const roundsUp = rest > divisor - rest || (rest === divisor - rest && quotient % 2 === 1);
  return roundsUp ? { quotient: quotient + 1, rest: rest - divisor } : { quotient, rest };
}
