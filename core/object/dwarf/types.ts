/** The types of a program's variables. Typedefs and qualifiers change only a type's name. */
import { integerBytes } from '../bytes';
import { AddressSpace, Attribute, Encoding, Tag } from './constants';
import { Cursor, DwarfError } from './cursor';
import { qualifiedName } from './names';
import type { Entry, Unit } from './units';

export type DataType = BaseType | EnumType | PointerType | ArrayType | RecordType | OpaqueType;

interface Named {
  readonly name: string;
  /** In bytes. */
  readonly size: number;
  readonly isConst?: boolean;
  /** A typedef asks for an alignment, which may be more than the size. */
  readonly isAligned?: boolean;
}

export interface BaseType extends Named {
  readonly kind: 'base';
  readonly encoding: 'signed' | 'unsigned' | 'boolean' | 'float' | 'bfloat';
  readonly isCharacter?: boolean;
}

export interface EnumType extends Named {
  readonly kind: 'enum';
  readonly isSigned: boolean;
  readonly enumerators: readonly { readonly name: string; readonly value: bigint }[];
}

export interface PointerType extends Named {
  readonly kind: 'pointer';
  readonly target: DataType;
  readonly addressSpace: number;
  readonly isReference: boolean;
}

export interface ArrayType extends Named {
  readonly kind: 'array';
  readonly element: DataType;
  /** Absent where the type doesn't say. */
  readonly length: number | undefined;
  readonly isVector?: boolean;
}

export interface RecordType extends Named {
  readonly kind: 'record';
  /** Read on demand, since they may lead back to the type. */
  readonly members: () => readonly Member[];
}

/** `void`, a function, or a type that is only declared. */
interface OpaqueType extends Named {
  readonly kind: 'opaque';
}

export interface Member {
  /** Absent for a base class, and for a struct or union without a name. */
  readonly name: string | undefined;
  readonly isBase: boolean;
  readonly type: DataType;
  readonly bitOffset: number;
  /** Only a bit-field has one. */
  readonly bitSize: number | undefined;
}

export const VOID: OpaqueType = { kind: 'opaque', name: 'void', size: 0 };

const ENCODINGS: ReadonlyMap<number | undefined, Pick<BaseType, 'encoding' | 'isCharacter'>> = new Map([
  [Encoding.boolean, { encoding: 'boolean' }],
  [Encoding.float, { encoding: 'float' }],
  [Encoding.signed, { encoding: 'signed' }],
  [Encoding.unsigned, { encoding: 'unsigned' }],
  [Encoding.unicode, { encoding: 'unsigned' }],
  [Encoding.signedCharacter, { encoding: 'signed', isCharacter: true }],
  [Encoding.unsignedCharacter, { encoding: 'unsigned', isCharacter: true }],
] as const);

const SPACE_KEYWORDS: ReadonlyMap<number, string> = new Map([
  [AddressSpace.local, '__local '],
  [AddressSpace.lane, '__private '],
]);

/** Before this release, clang numbered a pointer's address space differently. */
const FIRST_CLANG_WITH_ADDRESS_SPACES = 22;
const OLD_ADDRESS_CLASSES = [AddressSpace.generic, AddressSpace.lane, AddressSpace.local];

/** In bytes. */
const WIDEST_NUMBER = 16;
const DEEPEST_TYPE = 100;
const PLUS_CONSTANT = 0x23;

const known = new WeakMap<Entry, DataType>();

/** The type that a variable, a member or another type refers to. */
export function typeOf(entry: Entry, depth = 0): DataType {
  const described = entry.holderOf(Attribute.type).reference(Attribute.type);
  return described ? describedType(described, depth + 1) : VOID;
}

export function describedType(entry: Entry, depth = 0): DataType {
  if (depth > DEEPEST_TYPE) throw new DwarfError('a type is defined by itself');
  const type = known.get(entry) ?? readType(entry, depth);
  known.set(entry, type);
  return type;
}

export function pointerTo(target: DataType, addressSpace: number = AddressSpace.generic, sign = '*'): PointerType {
  const keyword = SPACE_KEYWORDS.get(addressSpace);
  const name = target.name.includes('[')
    ? target.name.replace('[', ` (${sign})[`)
    : `${target.name}${target.name.endsWith('*') ? '' : ' '}${sign}`;
  const size = keyword ? 4 : 8;
  return { kind: 'pointer', name: `${keyword ?? ''}${name}`, size, target, addressSpace, isReference: sign !== '*' };
}

export function arrayOf(element: DataType, length: number | undefined): ArrayType {
  const name = element.name.replace(/\[|$/, (bracket) => `[${length ?? ''}]${bracket}`);
  return { kind: 'array', name, size: element.size * (length ?? 0), element, length };
}

/** The bytes of an entry's `DW_AT_const_value`. */
export function constantOf(entry: Entry, size: number): Uint8Array | undefined {
  const value = entry.holderOf(Attribute.constantValue).value(Attribute.constantValue);
  if (value?.kind === 'integer') return integerBytes(value.value, Math.min(size, WIDEST_NUMBER));
  return value && 'bytes' in value ? value.bytes : undefined;
}

function readType(entry: Entry, depth: number): DataType {
  const size = entry.number(Attribute.byteSize) ?? 0;
  switch (entry.tag) {
    case Tag.baseType:
      return readBaseType(entry, size);
    case Tag.typedef:
      return {
        ...typeOf(entry, depth),
        name: qualifiedName(entry),
        ...(entry.has(Attribute.alignment) && { isAligned: true }),
      };
    case Tag.constType:
      return { ...qualified(typeOf(entry, depth), 'const'), isConst: true };
    case Tag.volatileType:
      return qualified(typeOf(entry, depth), 'volatile');
    case Tag.restrictType:
    case Tag.atomicType:
      return typeOf(entry, depth);
    case Tag.pointerType:
      return pointerTo(typeOf(entry, depth), addressSpaceOf(entry));
    case Tag.referenceType:
    case Tag.rvalueReferenceType:
      return pointerTo(typeOf(entry, depth), addressSpaceOf(entry), entry.tag === Tag.referenceType ? '&' : '&&');
    case Tag.arrayType:
      return readArrayType(entry, typeOf(entry, depth), size);
    case Tag.enumerationType:
      return readEnumType(entry, typeOf(entry, depth), size);
    case Tag.structureType:
    case Tag.classType:
    case Tag.unionType:
      return readRecordType(entry, size);
    default:
      return { kind: 'opaque', name: entry.tag === Tag.subroutineType ? 'function' : qualifiedName(entry), size };
  }
}

function qualified(type: DataType, keyword: string): DataType {
  return { ...type, name: type.name.endsWith('*') ? `${type.name} ${keyword}` : `${keyword} ${type.name}` };
}

function readBaseType(entry: Entry, size: number): DataType {
  const name = entry.name ?? '';
  const encoding = ENCODINGS.get(entry.number(Attribute.encoding));
  if (!encoding || size > WIDEST_NUMBER) return { kind: 'opaque', name, size };
  return { kind: 'base', name, size, ...(name === '__bf16' ? { encoding: 'bfloat' } : encoding) };
}

function addressSpaceOf(entry: Entry): number {
  const stated = entry.number(Attribute.llvmAddressSpace);
  const addressClass = entry.number(Attribute.addressClass);
  if (stated !== undefined || addressClass === undefined) return stated ?? AddressSpace.generic;
  return hasOldAddressClasses(entry.unit) ? (OLD_ADDRESS_CLASSES[addressClass] ?? addressClass) : addressClass;
}

function hasOldAddressClasses({ root }: Unit): boolean {
  const version = /clang version (\d+)/.exec(root.text(Attribute.producer) ?? '')?.[1];
  return Number(version) < FIRST_CLANG_WITH_ADDRESS_SPACES;
}

/** A vector of three is padded to four, and states its size. */
function readArrayType(entry: Entry, element: DataType, size: number): DataType {
  const lengths = entry.children.filter(({ tag }) => tag === Tag.subrangeType).map(lengthOf);
  const type = lengths.reduceRight<DataType>((inner, length) => arrayOf(inner, length), element);
  const isVector = entry.has(Attribute.gnuVector);
  return type.kind === 'array' ? { ...type, size: size || type.size, isVector } : type;
}

function lengthOf(subrange: Entry): number | undefined {
  const attribute = subrange.has(Attribute.count) ? Attribute.count : Attribute.upperBound;
  const kind = subrange.value(attribute)?.kind;
  if (kind !== 'data' && kind !== 'integer') return undefined;
  return Math.max(0, (subrange.number(attribute) ?? 0) + (attribute === Attribute.count ? 0 : 1));
}

function readEnumType(entry: Entry, underlying: DataType, size: number): EnumType {
  const name = qualifiedName(entry);
  const prefix = entry.has(Attribute.enumClass) ? `${name}::` : name.slice(0, Math.max(0, name.lastIndexOf(':') + 1));
  const isSigned = underlying.kind !== 'base' || underlying.encoding === 'signed';
  const enumerators = entry.children
    .filter(({ tag }) => tag === Tag.enumerator)
    .map((child) => {
      const stated = child.value(Attribute.constantValue);
      const value = stated?.kind === 'integer' ? stated.value : BigInt(child.number(Attribute.constantValue) ?? 0);
      return { name: `${prefix}${child.name}`, value };
    });
  return { kind: 'enum', name, size: Math.min(size, WIDEST_NUMBER), isSigned, enumerators };
}

function readRecordType(entry: Entry, size: number): DataType {
  const name = qualifiedName(entry);
  if (entry.has(Attribute.declaration)) return { kind: 'opaque', name, size };
  let members: Member[] | undefined;
  return { kind: 'record', name, size, members: () => (members ??= entry.children.flatMap(readMember)) };
}

/** Static members and virtual bases have no fixed place in the object, and are left out. */
function readMember(entry: Entry): Member | [] {
  const isBase = entry.tag === Tag.inheritance;
  if ((!isBase && entry.tag !== Tag.member) || entry.has(Attribute.declaration)) return [];
  const offset = memberOffsetOf(entry);
  if (offset === undefined) return [];
  const type = typeOf(entry);
  const bitSize = entry.number(Attribute.bitSize);
  // The older attribute counts from the most significant bit of the storage unit.
  const fromTop = entry.number(Attribute.bitOffset);
  const unitBits = (entry.number(Attribute.byteSize) ?? type.size) * 8;
  const inUnit = fromTop === undefined ? 0 : unitBits - fromTop - (bitSize ?? 0);
  const bitOffset = entry.number(Attribute.dataBitOffset) ?? offset * 8 + inUnit;
  return { name: entry.name, isBase, type, bitOffset, bitSize };
}

function memberOffsetOf(entry: Entry): number | undefined {
  const value = entry.value(Attribute.memberLocation);
  if (value?.kind !== 'block') return entry.number(Attribute.memberLocation) ?? 0;
  const cursor = new Cursor("a member's location", value.bytes);
  return cursor.byte() === PLUS_CONSTANT ? cursor.uleb128() : undefined;
}
