/** The ways in which an attribute's value is stored. */
import { hex } from '../../support/wording';
import { Cursor, type Sections } from './cursor';

/** What a unit's header says about the sizes of things. */
export interface Format {
  readonly version: number;
  readonly offsetSize: number;
  readonly addressSize: number;
}

export type FormValue =
  | { readonly kind: NumberKind; readonly value: number }
  /** These keep their bits, since only the attribute knows whether they have a sign. */
  | { readonly kind: 'data' | 'block'; readonly bytes: Uint8Array }
  | { readonly kind: 'integer'; readonly value: bigint }
  | { readonly kind: 'text'; readonly text: string };

type NumberKind =
  | 'address'
  | 'addressIndex'
  | 'stringOffset'
  | 'lineStringOffset'
  | 'stringIndex'
  | 'unitReference'
  | 'sectionReference'
  | 'sectionOffset'
  | 'listIndex'
  /** It leads to another file, or to a type unit. */
  | 'foreign';

type Reader = (cursor: Cursor, format: Format) => FormValue;
type Size = number | 'leb128' | 'offsetSize' | 'addressSize';

/** Its value is in the abbreviation. */
export const IMPLICIT_CONSTANT = 0x21;
const INDIRECT = 0x16;

const FORMS = {
  addr: [0x01, numbered('address', 'addressSize')],
  block2: [0x03, block(2)],
  block4: [0x04, block(4)],
  data2: [0x05, data(2)],
  data4: [0x06, data(4)],
  data8: [0x07, data(8)],
  string: [0x08, (cursor) => ({ kind: 'text', text: cursor.text() })],
  block: [0x09, block('leb128')],
  block1: [0x0a, block(1)],
  data1: [0x0b, data(1)],
  flag: [0x0c, data(1)],
  sdata: [0x0d, (cursor) => ({ kind: 'integer', value: cursor.bigLeb128('signed') })],
  strp: [0x0e, numbered('stringOffset', 'offsetSize')],
  udata: [0x0f, (cursor) => ({ kind: 'integer', value: cursor.bigLeb128('unsigned') })],
  refAddr: [0x10, readSectionReference],
  ref1: [0x11, numbered('unitReference', 1)],
  ref2: [0x12, numbered('unitReference', 2)],
  ref4: [0x13, numbered('unitReference', 4)],
  ref8: [0x14, numbered('unitReference', 8)],
  refUdata: [0x15, numbered('unitReference', 'leb128')],
  secOffset: [0x17, numbered('sectionOffset', 'offsetSize')],
  exprloc: [0x18, block('leb128')],
  flagPresent: [0x19, () => ({ kind: 'integer', value: 1n })],
  strx: [0x1a, numbered('stringIndex', 'leb128')],
  addrx: [0x1b, numbered('addressIndex', 'leb128')],
  refSup4: [0x1c, numbered('foreign', 4)],
  strpSup: [0x1d, numbered('foreign', 'offsetSize')],
  data16: [0x1e, data(16)],
  lineStrp: [0x1f, numbered('lineStringOffset', 'offsetSize')],
  refSig8: [0x20, numbered('foreign', 8)],
  loclistx: [0x22, numbered('listIndex', 'leb128')],
  rnglistx: [0x23, numbered('listIndex', 'leb128')],
  refSup8: [0x24, numbered('foreign', 8)],
  strx1: [0x25, numbered('stringIndex', 1)],
  strx2: [0x26, numbered('stringIndex', 2)],
  strx3: [0x27, numbered('stringIndex', 3)],
  strx4: [0x28, numbered('stringIndex', 4)],
  addrx1: [0x29, numbered('addressIndex', 1)],
  addrx2: [0x2a, numbered('addressIndex', 2)],
  addrx3: [0x2b, numbered('addressIndex', 3)],
  addrx4: [0x2c, numbered('addressIndex', 4)],
} satisfies Record<string, [code: number, Reader]>;

const READERS = new Map<number, Reader>(Object.values(FORMS));

export function readForm(cursor: Cursor, form: number, format: Format): FormValue {
  const code = form === INDIRECT ? cursor.uleb128() : form;
  const read = READERS.get(code) ?? cursor.fail(`unknown form ${hex(code)}`);
  return read(cursor, format);
}

/** The value of a constant without a sign, an offset, an index or an address. */
export function numberOfForm(value: FormValue | undefined): number | undefined {
  if (value === undefined || value.kind === 'text' || value.kind === 'block') return undefined;
  return 'bytes' in value ? value.bytes.reduceRight((sum, byte) => sum * 256 + byte, 0) : Number(value.value);
}

/** The value of a string that is stored in place or by its offset. */
export function textOfForm(sections: Sections, value: FormValue | undefined): string | undefined {
  if (value?.kind === 'stringOffset') return Cursor.in(sections, '.debug_str', value.value).text();
  if (value?.kind === 'lineStringOffset') return Cursor.in(sections, '.debug_line_str', value.value).text();
  return value?.kind === 'text' ? value.text : undefined;
}

function numbered(kind: NumberKind, size: Size): Reader {
  return (cursor, format) => ({ kind, value: readSized(cursor, size, format) });
}

function readSectionReference(cursor: Cursor, { version, addressSize, offsetSize }: Format): FormValue {
  return { kind: 'sectionReference', value: cursor.unsigned(version === 2 ? addressSize : offsetSize) };
}

function block(lengthSize: Size): Reader {
  return (cursor, format) => ({ kind: 'block', bytes: cursor.bytes(readSized(cursor, lengthSize, format)) });
}

function data(size: number): Reader {
  return (cursor) => ({ kind: 'data', bytes: cursor.bytes(size) });
}

function readSized(cursor: Cursor, size: Size, format: Format): number {
  if (size === 'leb128') return cursor.uleb128();
  return cursor.unsigned(typeof size === 'number' ? size : format[size]);
}
