/** Values as text. A number's text starts with the number itself; other readings follow a space. */
import { formatElement } from '../../launch/data/element-types';
import { UserError } from '../../support/errors';
import { hex, hexDigits } from '../../support/wording';
import { countOnes } from './operators';
import {
  type ArrayValue,
  bytesOfNumber,
  elementOf,
  isRegister,
  type Location,
  type NumberValue,
  numberFromBytes,
  type Storage,
  sizeOf,
  type Value,
} from './value';

export interface Presenter extends Storage {
  /** Where an address points, such as `y+16`, if it points at anything. */
  describeAddress(address: bigint): string | undefined;
}

/** `brief` leaves out the other readings, and `hex` puts the hexadecimal one first. */
export type Style = 'full' | 'brief' | 'hex';

const PREVIEW_LENGTH = 8;
const LARGEST_COUNT = 2n ** 40n;

/** Bits that would be a float outside this range are far more likely an integer. */
const LIKELY_FLOATS = { least: 1e-12, most: 1e12 };

export function formatValue(value: Value, presenter: Presenter, style: Style = 'full'): string {
  switch (value.kind) {
    case 'number':
      return formatNumber(value, presenter, style);
    case 'typed':
      return value.format(style);
    case 'text':
      return `"${value.text}"`;
    case 'pointer':
      return withReadings(formatLocation(value.target), [presenter.describeAddress(value.target.address)], style);
    case 'array':
      return formatArray(value, presenter, style);
    case 'record': {
      const fields = [...value.fields].map(([name, field]) => `${name} = ${formatValue(field, presenter, style)}`);
      return `{${fields.join(', ')}}`;
    }
  }
}

/** What can't be read is shown as the reason, in angle brackets. */
export function textOrProblem(format: () => string): string {
  try {
    return format();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return `<${error.message}>`;
  }
}

export function typeName(value: Value): string | undefined {
  if (value.kind === 'typed') return value.typeName;
  if (value.kind === 'array') return `${value.type}[${value.length}]`;
  if (value.kind === 'pointer') return `${value.type}*`;
  return value.kind === 'number' ? value.type : undefined;
}

export function paddedHex(value: bigint | number, bytes: number): string {
  return `0x${hexDigits(value, bytes * 2)}`;
}

/** A memory location as an expression writes it. */
export function formatLocation({ space, address }: Location): string {
  return space === 'global' || space === 'generic' ? hex(address) : `${space}#${hex(address)}`;
}

function formatNumber(number: NumberValue, presenter: Presenter, style: Style): string {
  const { type, value, role } = number;
  if (typeof value === 'number') return formatElement(type, value);
  const bits = BigInt.asUintN(sizeOf(type) * 8, value);
  const padded = paddedHex(bits, sizeOf(type));
  const pointee = sizeOf(type) === 8 ? presenter.describeAddress(bits) : undefined;
  if (role === undefined && !pointee) return style === 'hex' ? hex(bits) : String(value);
  if (role === 'bits') return padded;
  if (role === 'laneMask') return withReadings(padded, [describeLanes(bits)], style);
  if (role === 'address' || pointee) return withReadings(hex(bits), [pointee], style);

  const signed = BigInt.asIntN(sizeOf(type) * 8, bits);
  const float = likelyFloat(number);
  const other = float ?? (signed < 0n ? String(signed) : undefined);
  // A float's bits mean nothing in decimal, and nor do those of packed data.
  const isPacked = type === 'u64' && (signed > LARGEST_COUNT || signed < -LARGEST_COUNT);
  if (isPacked && style === 'full') return withReadings(padded, [float], style);
  if (style === 'hex' || (float && style === 'full')) return withReadings(padded, [other], style);
  return withReadings(String(value), [value > 9n ? hex(bits) : undefined, other], style);
}

function withReadings(first: string, readings: readonly (string | undefined)[], style: Style): string {
  const others = readings.filter((reading) => reading !== undefined);
  return style === 'brief' || others.length === 0 ? first : `${first} (${others.join(', ')})`;
}

export function likelyFloat(number: NumberValue): string | undefined {
  if (sizeOf(number.type) < 4) return undefined;
  const type = sizeOf(number.type) === 4 ? 'f32' : 'f64';
  const { value } = numberFromBytes(type, bytesOfNumber(number));
  const size = Math.abs(Number(value));
  const isDefaultNan = type === 'f32' && (BigInt(number.value) & 0x7fffffffn) === 0x7fc00000n;
  const isLikely = (size >= LIKELY_FLOATS.least && size <= LIKELY_FLOATS.most) || size === Number.POSITIVE_INFINITY;
  return isLikely || isDefaultNan ? `${type} ${formatElement(type, value)}` : undefined;
}

/** `lanes 0-7, 12`, or just how many there are if they are scattered. */
function describeLanes(mask: bigint): string {
  const maxRuns = 4;
  const fromLaneZero = mask.toString(2).split('').reverse().join('');
  const runs = [...fromLaneZero.matchAll(/1+/g)].map(({ 0: run, index }) =>
    run.length === 1 ? `${index}` : `${index}-${index + run.length - 1}`,
  );
  if (runs.length === 0) return 'no lanes';
  if (runs.length > maxRuns) return `${countOnes(mask)} lanes`;
  return `${countOnes(mask) === 1 ? 'lane' : 'lanes'} ${runs.join(', ')}`;
}

function formatArray(array: ArrayValue, presenter: Presenter, style: Style): string {
  const shown = isRegister(array.location) ? array.length : Math.min(array.length, PREVIEW_LENGTH);
  const numbers = Array.from({ length: shown }, (_, index) => ({
    ...elementOf(presenter, array, index),
    role: undefined,
  }));
  // Memory without a type is shown as floats if it seems to hold nothing else.
  const holdsFloats =
    array.role === 'word' &&
    array.type === 'u32' &&
    style === 'full' &&
    numbers.every((one) => !one.value || likelyFloat(one));
  const elements = numbers.map((number) =>
    formatNumber(holdsFloats ? numberFromBytes('f32', bytesOfNumber(number)) : number, presenter, style),
  );
  return `{${elements.join(', ')}${shown < array.length ? ', …' : ''}}`;
}
