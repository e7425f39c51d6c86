/** A variable of the source program, or a part of one. Nothing is read until it is asked for. */
import type { ElementTypeName } from '../../launch/data/element-types';
import { integerBytes, integerOfBytes } from '../../object/bytes';
import { AddressSpace } from '../../object/dwarf/constants';
import { flatAddress } from '../../object/dwarf/locate';
import { inMemory, ofValue, type Piece, slicePieces, UNBOUNDED } from '../../object/dwarf/pieces';
import { arrayOf, type DataType, type Member, pointerTo } from '../../object/dwarf/types';
import { UserError } from '../../support/errors';
import { bytesFrom } from '../execution/storage';
import { bytesOfAssigned, checkFit } from '../expression/assign';
import type { Style } from '../expression/format';
import { isTrue, toNumber, truthValue } from '../expression/operators';
import {
  type Extent,
  type Location,
  type NumberValue,
  numberFromBytes,
  type TypedValue,
  type Value,
} from '../expression/value';
import type { WaveScope } from '../inspection/wave-scope';
import { extentOfPieces, readPieces } from './lane-storage';
import { print } from './print';

/** A bit-field within its bytes. */
interface Bits {
  readonly offset: number;
  readonly size: number;
}

const NUMBER_TYPES: Readonly<Record<string, Readonly<Record<number, ElementTypeName>>>> = {
  signed: { 1: 'i8', 2: 'i16', 4: 'i32', 8: 'i64' },
  unsigned: { 1: 'u8', 2: 'u16', 4: 'u32', 8: 'u64' },
  boolean: { 1: 'u8', 4: 'u32' },
  float: { 2: 'f16', 4: 'f32', 8: 'f64' },
  bfloat: { 2: 'bf16' },
};

const COMPONENTS = ['x', 'y', 'z', 'w'];

export class SourceValue implements TypedValue {
  readonly kind = 'typed';

  /** `pieces` start at the value's first byte, and may reach beyond its last. */
  constructor(
    readonly scope: WaveScope,
    readonly type: DataType,
    private readonly pieces: readonly Piece[],
    readonly isFixed = false,
    private readonly bits?: Bits,
  ) {}

  static of(scope: WaveScope, type: DataType, integer: bigint): SourceValue {
    return new SourceValue(scope, type, [ofValue(integerBytes(integer, type.size))]);
  }

  get typeName(): string {
    return this.type.name;
  }

  get size(): number {
    return this.referent.type.size;
  }

  get numberType(): ElementTypeName | undefined {
    return numberTypeOf(this.referent.type);
  }

  get isConstant(): boolean {
    return this.isFixed && this.numberType !== undefined && this.ownPieces.every(({ kind }) => kind === 'value');
  }

  get extent(): Extent | undefined {
    return extentOfPieces(this.scope, this.referent.ownPieces);
  }

  get target(): { readonly location: Location; readonly stride: number } | undefined {
    const element = this.referent.pointee();
    const location = element && extentOfPieces(this.scope, slicePieces(element.pieces, 0, 0))?.location;
    return location && { location, stride: element.type.size || 1 };
  }

  /** What a reference stands for; otherwise, and if the reference has no value, the value itself. */
  get referent(): SourceValue {
    return (isReference(this.type) ? this.pointee() : undefined) ?? this;
  }

  /** Set if no part of the value is to be had. */
  get whyAbsent(): string | undefined {
    const [first, ...rest] = this.ownPieces;
    return first?.kind === 'missing' && rest.every(({ kind }) => kind === 'missing') ? first.reason : undefined;
  }

  /** The value's bytes, or the reason why they are not to be had. */
  read(): Uint8Array | string {
    const bytes = readPieces(this.scope, this.ownPieces);
    if (typeof bytes === 'string' || !this.bits) return bytes;
    const field = BigInt.asUintN(this.bits.size, integerOfBytes(bytes) >> BigInt(this.bits.offset));
    const isSigned = numberTypeOf(this.type)?.startsWith('i');
    return integerBytes(isSigned ? BigInt.asIntN(this.bits.size, field) : field, this.type.size);
  }

  format(style: Style): string {
    return print(this, style);
  }

  toNumber(): NumberValue {
    const { referent } = this;
    if (referent.type.kind === 'array') return referent.flatPointer().toNumber();
    const type = numberTypeOf(referent.type);
    if (type) return numberFromBytes(type, referent.bytes());
    const members = referent.memberNames();
    throw new UserError(
      members.length > 0 ? `choose a member: ${members.join(', ')}` : `${this.typeName} is not a number`,
    );
  }

  /** Those of base classes and of unnamed members too. A pointer has those of its target. */
  memberNames(): string[] {
    const { type } = this.referent;
    return [...new Set(namedMembersOf(type.kind === 'pointer' ? type.target : type).flatMap(({ name }) => name ?? []))];
  }

  member(name: string): SourceValue | undefined {
    const { referent } = this;
    const { type } = referent;
    if (type.kind === 'array')
      return type.isVector && COMPONENTS.includes(name) ? referent.element(COMPONENTS.indexOf(name)) : undefined;
    const member = namedMembersOf(type.kind === 'pointer' ? type.target : type).findLast(
      (other) => other.name === name,
    );
    return member && (type.kind === 'pointer' ? referent.element(0) : referent).field(member);
  }

  field({ type, bitOffset, bitSize }: Member): SourceValue {
    const pieces = slicePieces(this.pieces, Math.floor(bitOffset / 8), UNBOUNDED);
    const bits = bitSize === undefined ? undefined : { offset: bitOffset % 8, size: bitSize };
    return new SourceValue(this.scope, type, pieces, this.isFixed && !bits && !isReference(type), bits);
  }

  /** With `last`, the elements up to it as an array. As in C, an index may leave an array that is in memory. */
  element(index: number, last?: number): SourceValue {
    const { referent } = this;
    if (referent.type.kind === 'pointer') referent.bytes();
    const first = referent.pointee();
    if (!first) throw new UserError(`${this.typeName} is neither an array nor a pointer`);
    if (first.type.kind === 'opaque') throw new UserError(`what ${this.typeName} points to is unknown; cast it`);
    const [piece] = first.pieces;
    const offset = index * first.type.size;
    const isInMemory = piece?.kind === 'memory' && piece.size === UNBOUNDED;
    if (!isInMemory && (offset < 0 || offset >= referent.type.size)) {
      throw new UserError(`index ${index} is outside ${this.typeName}`);
    }
    const pieces = isInMemory
      ? [inMemory(piece.space, piece.address + BigInt(offset))]
      : slicePieces(first.pieces, offset, UNBOUNDED);
    const type = last === undefined ? first.type : arrayOf(first.type, last - index + 1);
    return new SourceValue(this.scope, type, pieces, first.isFixed);
  }

  /** A pointer to a single object opens to its members. */
  get parts(): TypedValue['parts'] {
    const { type } = this.referent;
    if (this.referent.whyAbsent !== undefined) return undefined;
    const length = type.kind === 'array' || type.kind === 'pointer' ? this.length : 1;
    const names = length === 1 ? this.memberNames() : [];
    if (names.length > 0) return names;
    return length > 0 && (type.kind === 'array' || type.kind === 'pointer') ? length : undefined;
  }

  /** How many elements an array has, or how many there are from a pointer to the end of its buffer or of the LDS. */
  get length(): number {
    const { type } = this.referent;
    if (type.kind === 'array' && type.length !== undefined) return type.length;
    const { target } = this;
    if (!target || (type.kind === 'pointer' && type.target.kind === 'opaque')) return 0;
    const length = Math.floor(bytesFrom(this.scope.debuggee.dispatch, target.location) / target.stride);
    return target.location.space === 'private_lane' ? Math.min(length, 1) : length;
  }

  address(): SourceValue {
    const { pieces, type, bits } = this.referent;
    const [piece] = pieces;
    if (piece?.kind === 'missing') throw new UserError(piece.reason);
    if (piece?.kind !== 'memory' || bits) throw new UserError('only what is in memory has an address');
    return SourceValue.of(this.scope, pointerTo(type), flatAddress(piece.space, piece.address));
  }

  /** For an array or a pointer into any memory, the generic address. */
  flatPointer(): SourceValue {
    return (this.referent.pointee() ?? this).address();
  }

  movedBy(count: bigint): SourceValue {
    const { referent } = this;
    if (referent.type.kind !== 'pointer') return referent.element(Number(count)).address();
    const address = integerOfBytes(referent.bytes()) + count * BigInt(referent.type.target.size || 1);
    return SourceValue.of(this.scope, referent.type, address);
  }

  bytesToAssign(value: Value): { location: Location; bytes: Uint8Array } {
    const { referent, extent } = this;
    const { type, bits } = referent;
    const numberType = numberTypeOf(type);
    if (!numberType) throw new UserError('only a single value can be changed; choose a member or an element');
    referent.bytes();
    if (!extent) throw new UserError('the compiler keeps this value in no one place');
    const bytes = bytesOfAssigned(numberType, convertedFor(type, value));
    if (!bits) return { location: extent.location, bytes };
    const assigned = BigInt(numberFromBytes(numberType, bytes).value);
    checkFit(assigned, bits.size);
    const mask = BigInt.asUintN(bits.size, -1n) << BigInt(bits.offset);
    const others = integerOfBytes(this.scope.read(extent.location, extent.bytes)) & ~mask;
    return {
      location: extent.location,
      bytes: integerBytes(others | ((assigned << BigInt(bits.offset)) & mask), extent.bytes),
    };
  }

  private get ownPieces(): Piece[] {
    return slicePieces(this.pieces, 0, this.bits ? Math.ceil((this.bits.offset + this.bits.size) / 8) : this.type.size);
  }

  private bytes(): Uint8Array {
    const bytes = this.read();
    if (typeof bytes === 'string') throw new UserError(bytes);
    return bytes;
  }

  /** The first element of an array, or the target of a pointer that has a value. */
  private pointee(): SourceValue | undefined {
    const { type, scope } = this;
    if (type.kind === 'array') return new SourceValue(scope, type.element, this.pieces, this.isFixed);
    const address = type.kind === 'pointer' ? this.read() : undefined;
    if (type.kind !== 'pointer' || !(address instanceof Uint8Array)) return undefined;
    return new SourceValue(scope, type.target, [inMemory(type.addressSpace, integerOfBytes(address))]);
  }
}

export function isReference(type: DataType): boolean {
  return type.kind === 'pointer' && type.isReference;
}

export function numberTypeOf(type: DataType): ElementTypeName | undefined {
  if (type.kind === 'base') return NUMBER_TYPES[type.encoding]?.[type.size];
  if (type.kind !== 'enum' && type.kind !== 'pointer') return undefined;
  return NUMBER_TYPES[type.kind === 'enum' && type.isSigned ? 'signed' : 'unsigned']?.[type.size];
}

/** The conversions that C makes beyond those between numbers. */
export function convertedFor(type: DataType, value: Value): NumberValue {
  if (type.kind === 'base' && type.encoding === 'boolean') return truthValue(isTrue(value));
  const number = toNumber(value);
  const isNarrowPointer = type.kind === 'pointer' && type.addressSpace > AddressSpace.generic;
  return isNarrowPointer ? { ...number, value: BigInt.asUintN(32, BigInt(number.value)) } : number;
}

/** A member that hides another comes after it. Damage may have made a class its own base. */
function namedMembersOf(type: DataType, seen = new Set<unknown>()): Member[] {
  if (type.kind !== 'record' || seen.has(type.members)) return [];
  seen.add(type.members);
  return type.members().flatMap((member) => {
    if (member.name !== undefined) return member;
    return namedMembersOf(member.type, seen).map((inner) => ({
      ...inner,
      bitOffset: member.bitOffset + inner.bitOffset,
    }));
  });
}
