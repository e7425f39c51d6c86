/** C's `printf` formats, with OpenCL's vectors. Strings have a character for each byte. */
import { hex } from '../../support/wording';
import { formatMagnitude } from './printf-floats';

/** Reads a C string from device memory, but no more than `most` bytes. */
export type StringReader = (address: bigint, most?: number) => string;

interface Conversion {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  /** Of an integer argument. */
  readonly bits: number;
  readonly letter: string;
}

/** Zeros that fill the width go between the two. */
interface Field {
  readonly prefix: string;
  readonly body: string;
  readonly takesZeros: boolean;
}

const CONVERSION = /%([-+ #0']*)(\*|\d*)(?:\.(\*|\d*))?(?:v(\d+))?(hh|hl|ll|[hljztL])?([diouxXfFeEgGaAcsp%])/g;

const INTEGER_BITS: Readonly<Record<string, number>> = { hh: 8, h: 16, hl: 32, l: 64, ll: 64, j: 64, z: 64, t: 64 };
const RADIXES: Readonly<Record<string, number>> = { d: 10, i: 10, u: 10, o: 8, x: 16, X: 16 };

/** A width or precision from an uninitialised variable must not exhaust memory. */
const WIDEST_FIELD = 1 << 16;

/**
 * Each value holds 64 bits: an integer, a pointer or a double. A vector is one value for each element.
 * A conversion that is unknown, or has no value left, is printed as it is written.
 */
export function formatPrintf(format: string, values: readonly bigint[], readString: StringReader): string {
  let used = 0;
  const take = (): bigint => values[used++] ?? 0n;
  const numberOf = (text: string): number => {
    const number = text === '*' ? Number(BigInt.asIntN(32, take())) : Number(text);
    return Math.max(-WIDEST_FIELD, Math.min(number, WIDEST_FIELD));
  };
  return format.replaceAll(CONVERSION, (written: string, ...groups: (string | undefined)[]) => {
    const [flags = '', widthText = '', precisionText, elementCount = '1', length = '', letter = ''] = groups;
    if (letter === '%') return '%';
    const width = numberOf(widthText);
    const precision = precisionText === undefined ? -1 : numberOf(precisionText);
    if (used + Number(elementCount) > values.length) return written;
    const conversion: Conversion = {
      flags: width < 0 ? `${flags}-` : flags,
      width: Math.abs(width),
      precision: precision < 0 ? undefined : precision,
      bits: INTEGER_BITS[length] ?? 32,
      letter,
    };
    const elements = Array.from({ length: Number(elementCount) }, take);
    return elements.map((value) => pad(fieldOf(conversion, value, readString), conversion)).join(',');
  });
}

function fieldOf(conversion: Conversion, value: bigint, readString: StringReader): Field {
  const text = (body: string): Field => ({ prefix: '', body, takesZeros: false });
  const { letter, precision } = conversion;
  if (letter === 'c') return text(String.fromCharCode(Number(value & 0xffn)));
  if (letter === 's') return text(value === 0n ? '(null)' : readString(value, precision));
  if (letter === 'p') return text(value === 0n ? '(nil)' : hex(value));
  const radix = RADIXES[letter];
  const field = radix === undefined ? floatField(conversion, value) : integerField(conversion, value, radix);
  if (letter === letter.toLowerCase()) return field;
  return { ...field, prefix: field.prefix.toUpperCase(), body: field.body.toUpperCase() };
}

function integerField({ flags, precision, bits, letter }: Conversion, raw: bigint, radix: number): Field {
  const isSigned = letter === 'd' || letter === 'i';
  const value = isSigned ? BigInt.asIntN(bits, raw) : BigInt.asUintN(bits, raw);
  const digits = value === 0n ? '' : (value < 0n ? -value : value).toString(radix);
  const isMarked = flags.includes('#');
  const body = (isMarked && radix === 8 ? `0${digits}` : digits).padStart(precision ?? 1, '0');
  const mark = isMarked && radix === 16 && value !== 0n ? '0x' : '';
  return { prefix: isSigned ? signOf(value < 0n, flags) : mark, body, takesZeros: precision === undefined };
}

function floatField({ flags, precision, letter }: Conversion, bits: bigint): Field {
  const [value = 0] = new Float64Array(BigUint64Array.of(bits).buffer);
  const sign = signOf(bits >> 63n === 1n, flags);
  if (!Number.isFinite(value)) return { prefix: sign, body: Number.isNaN(value) ? 'nan' : 'inf', takesZeros: false };
  const style = letter.toLowerCase();
  const body = formatMagnitude(bits, style, precision, flags.includes('#'));
  return { prefix: style === 'a' ? `${sign}0x` : sign, body, takesZeros: true };
}

function signOf(isBelowZero: boolean, flags: string): string {
  if (isBelowZero) return '-';
  return ['+', ' '].find((flag) => flags.includes(flag)) ?? '';
}

function pad({ prefix, body, takesZeros }: Field, { flags, width }: Conversion): string {
  if (flags.includes('-')) return (prefix + body).padEnd(width);
  if (takesZeros && flags.includes('0')) return prefix + body.padStart(width - prefix.length, '0');
  return (prefix + body).padStart(width);
}
