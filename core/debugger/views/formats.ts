/** The formats of the rows of lanes. */
import type { Target } from '../../isa/target';
import type { ElementTypeName } from '../../launch/data/element-types';
import { UserError } from '../../support/errors';
import type { Scope } from '../expression/evaluate';
import { likelyFloat } from '../expression/format';
import { isTrue } from '../expression/operators';
import { isSigned, type Location, numberFromBytes } from '../expression/value';
import { type Element, elementNamed, hexElement, parseValue, plainElement, type Reading, read } from './elements';
import type { Format, MemoryType } from './model';

export interface Codec {
  /** How many bytes it takes. */
  readonly bytes: number;
  read(bytes: Uint8Array, lane: number): Reading;
  encode(text: string, place: { scope: Scope; location: Location; lane: number }): Uint8Array;
}

const PACKED = {
  f16x2: 'f16',
  bf16x2: 'bf16',
  i16x2: 'i16',
  u16x2: 'u16',
  fp8x4: 'fp8',
  bf8x4: 'bf8',
  i8x4: 'i8',
  u8x4: 'u8',
} as const satisfies Partial<Record<Format, MemoryType>>;

/** Integers beyond this are more likely addresses or bit patterns than counts. */
const LARGEST_LIKELY_COUNT = 2 ** 24;

/** For a value of `size` bytes. Several registers are read as a list. */
export function codecOf(format: Format, size: number, target: Target): Codec {
  if (format === 'mask') return maskCodec(size);
  const element = elementOf(format, size, target);
  const isList = isPacked(format) || size > 8 || (size === 8 && format === 'f32');
  const count = isList ? Math.max(1, Math.floor(size / element.bytes)) : 1;
  return {
    bytes: count * element.bytes,
    read(bytes) {
      const parts = Array.from({ length: count }, (_, index) => read(element, bytes, index));
      return { text: parts.map(({ text }) => text).join(', '), value: parts[0]?.value ?? Number.NaN };
    },
    encode(text, { scope, location }) {
      const parts = count === 1 ? [text] : text.split(',');
      if (parts.length !== count) throw new UserError(`give ${count} values with commas between, the lowest first`);
      return Buffer.concat(parts.map((part) => element.encode(parseValue(part, scope), location)));
    },
  };
}

export function formatOfType(type: ElementTypeName): Format {
  if (type === 'f16' || type === 'bf16' || type === 'f32' || type === 'f64') return type;
  return isSigned(type) ? 'signed' : 'unsigned';
}

/** The likeliest reading of untyped bits, from what all the lanes hold. */
export function guessFormat(samples: readonly Uint8Array[]): Format {
  const size = samples[0]?.length ?? 0;
  if (size > 8) return 'hex';
  const { signed, unsigned } = integerTypes(size);
  const nonZero = samples.filter((bytes) => bytes.some((byte) => byte !== 0));
  const numbers = nonZero.map((bytes) => numberFromBytes(signed, bytes).value);
  if (numbers.every((value) => Math.abs(Number(value)) <= LARGEST_LIKELY_COUNT)) {
    return numbers.some((value) => value < 0) ? 'signed' : 'unsigned';
  }
  const floats = nonZero.filter((bytes) => likelyFloat(numberFromBytes(unsigned, bytes)) !== undefined);
  if (floats.length * 2 <= nonZero.length) return 'hex';
  return size === 8 ? 'f64' : 'f32';
}

function isPacked(format: Format): format is keyof typeof PACKED {
  return format in PACKED;
}

function elementOf(format: Exclude<Format, 'mask'>, size: number, target: Target): Element {
  const types = integerTypes(size);
  if (format === 'hex') return hexElement(types.unsigned);
  if (format === 'signed' || format === 'unsigned') return plainElement(types[format], true);
  return elementNamed(isPacked(format) ? PACKED[format] : format, target);
}

function integerTypes(size: number): { signed: ElementTypeName; unsigned: ElementTypeName } {
  if (size === 1) return { signed: 'i8', unsigned: 'u8' };
  if (size === 2) return { signed: 'i16', unsigned: 'u16' };
  return size === 8 ? { signed: 'i64', unsigned: 'u64' } : { signed: 'i32', unsigned: 'u32' };
}

/** Each lane shows its own bit. */
function maskCodec(size: number): Codec {
  return {
    bytes: size,
    read(bytes, lane) {
      const value = ((bytes[lane >> 3] ?? 0) >> (lane & 7)) & 1;
      return { text: String(value), value };
    },
    encode(text, { scope, location, lane }) {
      const bit = 1 << (lane & 7);
      const wanted = isTrue(parseValue(text, scope)) ? bit : 0;
      return scope.read(location, size).map((byte, index) => (index === lane >> 3 ? (byte & ~bit) | wanted : byte));
    },
  };
}
