/** Bessel functions of integer order. Near the zeros of J and Y, only the absolute error is small. */
import { EULER_CONSTANT } from './gamma';

/** From here on, Hankel's expansions of orders 0 and 1 are as exact as a double. */
const LARGE = 25;
const HANKEL_TERMS = 24;

/** Below this, the first term of each series is enough. */
const TINY = 1e-9;

/** The work grows with the order, so a higher one gives NaN. */
const HIGHEST_ORDER = 10_000;

export function besselJ(order: number, x: number): number {
  if (Number.isNaN(x) || Math.abs(order) > HIGHEST_ORDER) return Number.NaN;
  if (order < 0 || x < 0) return (order < 0 !== x < 0 ? (-1) ** order : 1) * besselJ(Math.abs(order), Math.abs(x));
  if (x === Number.POSITIVE_INFINITY) return 0;
  if (x >= LARGE && x > order) return climb(order, x, hankel(0, x).first, hankel(1, x).first);
  return firstKinds(order, x)[order] ?? 0;
}

export function besselY(order: number, x: number): number {
  if (!(x >= 0) || Math.abs(order) > HIGHEST_ORDER) return Number.NaN;
  if (order < 0) return (-1) ** order * besselY(-order, x);
  if (x === 0) return Number.NEGATIVE_INFINITY;
  if (x === Number.POSITIVE_INFINITY) return 0;
  if (x >= LARGE) return climb(order, x, hankel(0, x).second, hankel(1, x).second);

  // Neumann's series, and its derivative.
  const values = firstKinds(1, x);
  const at = (index: number): number => values[index] ?? 0;
  const logarithm = Math.log(x) - Math.LN2 + EULER_CONSTANT;
  let zeroth = logarithm * at(0);
  let first = logarithm * at(1) - at(0) / x;
  for (let k = values.length >> 1; k >= 1; k--) {
    zeroth -= (2 * (-1) ** k * at(2 * k)) / k;
    first += ((-1) ** k * (at(2 * k - 1) - at(2 * k + 1))) / k;
  }
  return climb(order, x, (2 / Math.PI) * zeroth, (2 / Math.PI) * first);
}

/** The modified function of the first kind, for order 0 or 1. */
export function besselI(order: number, x: number): number {
  let term = (x / 2) ** order;
  let sum = Number.isNaN(x) ? x : term;
  for (let k = 1; Math.abs(term) > Math.abs(sum) * Number.EPSILON ** 2; k++) {
    term *= (x * x) / (4 * k * (k + order));
    sum += term;
  }
  return sum;
}

/** Goes up from orders 0 and 1. */
function climb(order: number, x: number, zeroth: number, first: number): number {
  let [current, next] = [zeroth, first];
  for (let n = 1; n <= order && Number.isFinite(current); n++) [current, next] = [next, ((2 * n) / x) * next - current];
  return current;
}

/** J of each order, up to where it is negligible beside that of `order`. Miller's method, on ratios of neighbours. */
function firstKinds(order: number, x: number): number[] {
  const reach = Math.max(order, x);
  const count = x < TINY ? order + 1 : Math.ceil(reach + 20 + 10 * Math.cbrt(reach));
  const ratios = Array.from({ length: count + 1 }, () => 0);
  for (let n = count - 1; n >= 1; n--) ratios[n] = x / (2 * n - x * (ratios[n + 1] ?? 0) || Number.EPSILON);
  let product = 1;
  const values = ratios.map((ratio, n) => (n === 0 ? 1 : (product *= ratio)));
  const total = values.reduceRight((sum, value, n) => (n > 0 && n % 2 === 0 ? sum + 2 * value : sum), 0) + 1;
  return values.map((value) => value / total);
}

function hankel(order: 0 | 1, x: number): { first: number; second: number } {
  let [term, even, odd] = [1, 1, 0];
  for (let k = 1; k < HANKEL_TERMS; k++) {
    term *= ((k % 2 === 0 ? -1 : 1) * (4 * order - (2 * k - 1) ** 2)) / (8 * k * x);
    if (k % 2 === 0) even += term;
    else odd += term;
  }
  // The phase is x less π/4 or 3π/4, which is too inexact to subtract from a large x.
  const [sum, difference] = [Math.sin(x) + Math.cos(x), Math.sin(x) - Math.cos(x)];
  const [cosine, sine] = order === 0 ? [sum, difference] : [difference, -sum];
  const scale = Math.sqrt(Math.PI) * Math.sqrt(x);
  return { first: (even * cosine - odd * sine) / scale, second: (even * sine + odd * cosine) / scale };
}
