/** The digits of `%f`, `%e`, `%g` and `%a`. JavaScript's own round ties up and stop at 100 digits; C's do neither. */
import { DOUBLE, type Exact, exactMagnitude } from '../../isa/semantics/values/float-format';

const FRACTION_BITS = DOUBLE.fractionBits;
const DEFAULT_PRECISION = 6;

/** `bits` are those of a finite double, whose sign is ignored. `keepsPoint` is the flag `#`. */
export function formatMagnitude(
  bits: bigint,
  style: string,
  precision: number | undefined,
  keepsPoint: boolean,
): string {
  const value = exactMagnitude(bits);
  if (style === 'a') return hexadecimal(value, precision, keepsPoint);
  const places = precision ?? DEFAULT_PRECISION;
  if (style === 'f') return withPoint(scaledDigits(value, places), places, keepsPoint);

  const significant = style === 'e' ? places + 1 : Math.max(places, 1);
  const { digits, exponent } = leadingDigits(value, significant);
  const isFixed = style === 'g' && exponent >= -4 && exponent < significant;
  const number = withPoint(digits, significant - 1 - (isFixed ? exponent : 0), keepsPoint);
  const shown = style === 'g' && !keepsPoint ? withoutTrailingZeros(number) : number;
  return isFixed ? shown : `${shown}e${signed(exponent, 2)}`;
}

function hexadecimal({ significand, exponent }: Exact, precision: number | undefined, keepsPoint: boolean): string {
  const places = precision ?? FRACTION_BITS / 4;
  const digits = divideToEven(significand << BigInt(places * 4), 1n << BigInt(FRACTION_BITS)).toString(16);
  const number = withPoint(digits, places, keepsPoint);
  const shown = precision === undefined ? withoutTrailingZeros(number) : number;
  const point = keepsPoint && !shown.includes('.') ? '.' : '';
  return `${shown}${point}p${signed(significand === 0n ? 0 : exponent + FRACTION_BITS, 1)}`;
}

/** The value rounded to `count` digits, and the power of ten of the first. */
function leadingDigits(value: Exact, count: number): { digits: string; exponent: number } {
  if (value.significand === 0n) return { digits: '0', exponent: 0 };
  const tooLow = Math.floor(Math.log10(Number(value.significand)) + value.exponent * Math.log10(2)) - 1;
  for (let exponent = tooLow; ; exponent++) {
    const digits = scaledDigits(value, count - 1 - exponent);
    if (digits.length <= count) return { digits, exponent };
  }
}

/** The integer nearest to `value · 10^places`. */
function scaledDigits({ significand, exponent }: Exact, places: number): string {
  const scale = (twos: number, tens: number): bigint => (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  return divideToEven(significand * scale(exponent, places), scale(-exponent, -places)).toString();
}

function divideToEven(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  const excess = 2n * (dividend % divisor) - divisor;
  return excess > 0n || (excess === 0n && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

function withPoint(digits: string, places: number, keepsPoint: boolean): string {
  if (places === 0) return keepsPoint ? `${digits}.` : digits;
  const padded = digits.padStart(places + 1, '0');
  return `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

function withoutTrailingZeros(number: string): string {
  return number.includes('.') ? number.replace(/\.?0*$/, '') : number;
}

function signed(exponent: number, leastDigits: number): string {
  return (exponent < 0 ? '-' : '+') + String(Math.abs(exponent)).padStart(leastDigits, '0');
}
