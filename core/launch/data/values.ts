/** Turns the values that a launch writes into bytes. `where` is the path of the key, for messages. */
import { viewOf, writeInteger } from '../../object/bytes';
import { UsageError } from '../../support/errors';
import { didYouMean } from '../../support/suggest';
import { ELEMENT_TYPE_NAMES } from './element-type-names';
import { ELEMENT_TYPES, type ElementTypeName } from './element-types';
import type { Scalar } from '../schema';

/** The device address of each buffer. */
export type BufferAddresses = ReadonlyMap<string, bigint>;

export type TypedValue = Partial<Record<ElementTypeName, Scalar | Scalar[] | undefined>>;

export const ADDRESS_BYTES = 8;

const INTEGER = /^([+-]?)\s*(0x[\da-f]+|0b[01]+|\d+)$/i;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const SPECIAL_FLOAT = /^([+-]?)(nan|inf|infinity)$/i;
const ADDRESS = /^&\s*(\w+)\s*([+-].*)?$/;

export function isAddress(value: unknown): value is `${string}&${string}` {
  return typeof value === 'string' && value.trimStart().startsWith('&');
}

/** `&x`, or `&x+16` with an offset in bytes. */
function parseAddress(text: string, addresses: BufferAddresses, where: string): bigint {
  const [, name, offset] = ADDRESS.exec(text.trim()) ?? [];
  if (name === undefined) throw new UsageError(`${where}: expected "&buffer" or "&buffer+bytes", not "${text}"`);
  const address = addresses.get(name);
  if (address === undefined) {
    throw new UsageError(`${where}: no buffer is named ${name}${didYouMean(name, [...addresses.keys()])}`);
  }
  return address + (offset === undefined ? 0n : parseInteger(offset, ADDRESS_BYTES, where));
}

/** Either signed or unsigned, so that -1 and 0xff are the same byte. */
export function parseInteger(value: Scalar, bytes: number, where: string): bigint {
  const integer = typeof value === 'number' ? integerOfNumber(value, where) : integerOfText(value, where);
  const bits = bytes * 8;
  if (BigInt.asUintN(bits, integer) !== integer && BigInt.asIntN(bits, integer) !== integer) {
    throw new UsageError(`${where}: ${value} does not fit in ${bits} bits`);
  }
  return integer;
}

/** How many bytes `encodeElements` gives. */
export function sizeOfElements(typeName: ElementTypeName, values: readonly Scalar[]): number {
  const { bytes } = ELEMENT_TYPES[typeName];
  return values.reduce<number>((size, value) => size + (isAddress(value) ? ADDRESS_BYTES : bytes), 0);
}

export function encodeElements(
  typeName: ElementTypeName,
  values: Scalar | readonly Scalar[],
  addresses: BufferAddresses,
  where: string,
): Uint8Array {
  const type = ELEMENT_TYPES[typeName];
  const list = typeof values === 'object' ? values : [values];
  const bytes = new Uint8Array(sizeOfElements(typeName, list));
  const view = viewOf(bytes);
  let offset = 0;
  for (const [index, value] of list.entries()) {
    const place = list === values ? `${where}[${index}]` : where;
    if (type.precision !== undefined) type.write(view, offset, parseFloatValue(value, place));
    else if (isAddress(value)) writeInteger(bytes, offset, ADDRESS_BYTES, parseAddress(value, addresses, place));
    else type.write(view, offset, parseInteger(value, type.bytes, place));
    offset += isAddress(value) ? ADDRESS_BYTES : type.bytes;
  }
  return bytes;
}

/** Encodes `{"f32": 2}` or `{"u32": [1, 2]}`. */
export function encodeTypedValue(
  value: TypedValue,
  addresses: BufferAddresses,
  where: string,
): { readonly bytes: Uint8Array; readonly type: ElementTypeName } {
  const type = ELEMENT_TYPE_NAMES.find((name) => value[name] !== undefined);
  if (type === undefined || Object.keys(value).length > 1) {
    throw new UsageError(`${where}: expected one type and its value, such as {"u32": 256}`);
  }
  return { bytes: encodeElements(type, value[type] ?? [], addresses, `${where}.${type}`), type };
}

function integerOfNumber(value: number, where: string): bigint {
  if (Number.isSafeInteger(value)) return BigInt(value);
  if (!Number.isInteger(value)) throw new UsageError(`${where}: expected an integer, not ${value}`);
  throw new UsageError(`${where}: JSON cannot hold a number as large as ${value} exactly; write it in quotes`);
}

function integerOfText(text: string, where: string): bigint {
  const [, sign, digits] = INTEGER.exec(text.trim()) ?? [];
  if (digits === undefined) throw new UsageError(`${where}: expected an integer, not "${text}"`);
  return sign === '-' ? -BigInt(digits) : BigInt(digits);
}

function parseFloatValue(value: Scalar, where: string): number {
  if (typeof value === 'number') return value;
  const text = value.trim();
  if (DECIMAL.test(text)) return Number(text);
  const [, sign, special] = SPECIAL_FLOAT.exec(text) ?? [];
  if (special?.toLowerCase() === 'nan') return Number.NaN;
  if (special !== undefined) return sign === '-' ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY;
  const hint = INTEGER.test(text) || isAddress(text) ? '; bit patterns and addresses need an integer type' : '';
  throw new UsageError(`${where}: expected a decimal number, "inf" or "nan", not "${value}"${hint}`);
}
