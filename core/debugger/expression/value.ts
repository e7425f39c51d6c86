/** What expressions evaluate to, and where such values are kept. */
import { ELEMENT_TYPES, type ElementTypeName } from '../../launch/data/element-types';
import { UserError } from '../../support/errors';
import type { Style } from './format';

/** As ROCgdb names them. */
export const MEMORY_SPACES = ['global', 'generic', 'local', 'private_lane'] as const;
export type MemorySpace = (typeof MEMORY_SPACES)[number];

/** Where bytes are, as one wave sees them. A register file is a space too, with four bytes to a register. */
export interface Location {
  readonly space: MemorySpace | 'scalar' | 'vector';
  readonly address: bigint;
  /** In the spaces where each lane has its own. */
  readonly lane?: number;
}

export type Value = NumberValue | TextValue | PointerValue | ArrayValue | RecordValue | TypedValue;

export interface NumberValue {
  readonly kind: 'number';
  readonly type: ElementTypeName;
  /** A bigint exactly if the type is an integer. */
  readonly value: bigint | number;
  readonly location?: Location;
  /** What untyped bits are known to be, which decides how they are shown. */
  readonly role?: 'register' | 'word' | 'laneMask' | 'address' | 'bits';
}

export interface TextValue {
  readonly kind: 'text';
  readonly text: string;
}

export interface PointerValue {
  readonly kind: 'pointer';
  readonly type: ElementTypeName;
  readonly target: Location;
}

/** Its elements are read only when they are asked for. */
export interface ArrayValue {
  readonly kind: 'array';
  readonly type: ElementTypeName;
  readonly length: number;
  readonly location: Location;
  readonly role?: 'register' | 'word';
}

export interface RecordValue {
  readonly kind: 'record';
  readonly fields: ReadonlyMap<string, Value>;
}

/** A variable of the source program, or something made from one. It has a type of that program. */
export interface TypedValue {
  readonly kind: 'typed';
  readonly typeName: string;
  readonly size: number;
  /** Unless it is an array, a struct or the like. */
  readonly numberType: ElementTypeName | undefined;
  readonly extent: Extent | undefined;
  /** Whether it has the same extent in every lane of every wave that comes to this place with this stack. */
  readonly isFixed: boolean;
  /** Whether it is a number that is the same in all of those. */
  readonly isConstant: boolean;
  /** For a pointer or an array, its first element. */
  readonly target: { readonly location: Location; readonly stride: number } | undefined;
  /** What it opens to: the names of members, or a number of elements. */
  readonly parts: readonly string[] | number | undefined;
  format(style: Style): string;
  toNumber(): NumberValue;
  memberNames(): string[];
  member(name: string): TypedValue | undefined;
  element(index: number, last?: number): TypedValue;
  address(): TypedValue;
  movedBy(elements: bigint): TypedValue;
  bytesToAssign(value: Value): { location: Location; bytes: Uint8Array };
}

export interface Extent {
  readonly location: Location;
  readonly bytes: number;
}

export interface Storage {
  /** Throws if there is nothing at the location. */
  read(location: Location, bytes: number): Uint8Array;
}

const scratchBytes = new Uint8Array(8);
const scratch = new DataView(scratchBytes.buffer);

export function isFloat(type: ElementTypeName): boolean {
  return type.includes('f');
}

export function isSigned(type: ElementTypeName): boolean {
  return type.startsWith('i');
}

export function sizeOf(type: ElementTypeName): number {
  return ELEMENT_TYPES[type].bytes;
}

/** Converts as a C cast does. */
export function numberOf(type: ElementTypeName, value: bigint | number): NumberValue {
  if (isFloat(type)) {
    ELEMENT_TYPES[type].write(scratch, 0, Number(value));
    return { kind: 'number', type, value: ELEMENT_TYPES[type].read(scratch, 0) };
  }
  if (typeof value === 'number' && !Number.isFinite(value)) throw new UserError(`${value} has no value as ${type}`);
  const whole = typeof value === 'bigint' ? value : BigInt(Math.trunc(value));
  const bits = sizeOf(type) * 8;
  return { kind: 'number', type, value: isSigned(type) ? BigInt.asIntN(bits, whole) : BigInt.asUintN(bits, whole) };
}

/** The value in the first of `types` that holds it. */
export function smallestInteger(value: bigint, types: readonly ElementTypeName[] = ['i32', 'u32', 'i64']): NumberValue {
  return numberOf(types.find((type) => numberOf(type, value).value === value) ?? 'u64', value);
}

export function numberFromBytes(type: ElementTypeName, bytes: Uint8Array): NumberValue {
  scratchBytes.set(bytes);
  const value = ELEMENT_TYPES[type].read(scratch, 0);
  return { kind: 'number', type, value: isFloat(type) ? value : BigInt(value) };
}

export function bytesOfNumber({ type, value }: NumberValue): Uint8Array {
  ELEMENT_TYPES[type].write(scratch, 0, value);
  return scratchBytes.slice(0, sizeOf(type));
}

export function load(
  storage: Storage,
  type: ElementTypeName,
  location: Location,
  role?: NumberValue['role'],
): NumberValue {
  const { value } = numberFromBytes(type, storage.read(location, sizeOf(type)));
  return { kind: 'number', type, value, location, role };
}

export function elementOf(storage: Storage, array: ArrayValue, index: number): NumberValue {
  if (index < 0 || index >= array.length) throw new UserError(`index ${index} is outside 0 to ${array.length - 1}`);
  return load(storage, array.type, offsetBy(array.location, index * sizeOf(array.type)), array.role);
}

export function offsetBy(location: Location, bytes: number | bigint): Location {
  return { ...location, address: BigInt.asUintN(64, location.address + BigInt(bytes)) };
}

export function isRegister(location: Location): boolean {
  return location.space === 'scalar' || location.space === 'vector';
}

/** The bytes that hold a value, if it is kept anywhere. */
export function extentOf(value: Value): Extent | undefined {
  if (value.kind === 'typed') return value.extent;
  if (value.kind === 'array') return { location: value.location, bytes: value.length * sizeOf(value.type) };
  if (value.kind === 'number' && value.location) return { location: value.location, bytes: sizeOf(value.type) };
  return undefined;
}
