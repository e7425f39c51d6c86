/** Exact arithmetic for the rounding modes that WebAssembly lacks. Compiled code calls it for each lane. */
import {
  DOUBLE,
  doubleBits,
  type Exact,
  exactMagnitude,
  type FloatFormat,
  largestFinite,
  Rounding,
  SINGLE,
} from './float-format';

/** `a * b + c`, all finite, rounded once, in any of the four ways, to a float of `bits` bits. */
export function directedFma(a: number, b: number, c: number, bits: number, rounding: number): number {
  const [x, y, z] = [exact(a), exact(b), exact(c)];
  const sum = add({ significand: x.significand * y.significand, exponent: x.exponent + y.exponent }, z);
  if (sum.significand !== 0n) return round(sum, bits === 64 ? DOUBLE : SINGLE, rounding);
  // Terms that cancel give -0 when rounding down, and +0 otherwise.
  return rounding === Rounding.down ? -(-a * b - c) : a * b + c;
}

function exact(value: number): Exact {
  const { significand, exponent } = exactMagnitude(doubleBits(value));
  return { significand: value < 0 ? -significand : significand, exponent };
}

function add(a: Exact, b: Exact): Exact {
  const exponent = Math.min(a.exponent, b.exponent);
  const aligned = (term: Exact): bigint => term.significand << BigInt(term.exponent - exponent);
  return { significand: aligned(a) + aligned(b), exponent };
}

function round({ significand, exponent }: Exact, format: FloatFormat, rounding: number): number {
  const isNegative = significand < 0n;
  const magnitude = isNegative ? -significand : significand;
  const awayFromZero = rounding === (isNegative ? Rounding.down : Rounding.up);
  const leadingExponent = exponent + magnitude.toString(2).length - 1;
  const lastPlace = Math.max(leadingExponent, 1 - format.bias) - format.fractionBits;
  const dropped = BigInt(lastPlace - exponent);
  const kept = magnitude >> dropped;
  const rest = dropped > 0n ? magnitude - (kept << dropped) : 0n;
  const isNearest = rounding === Rounding.nearestEven;
  const goesUp = rest !== 0n && (isNearest ? 2n * rest + (kept & 1n) > 1n << dropped : awayFromZero);
  let result = Number(goesUp ? kept + 1n : kept) * 2 ** lastPlace;
  if (result > largestFinite(format)) result = isNearest || awayFromZero ? Infinity : largestFinite(format);
  return isNegative ? -result : result;
}
