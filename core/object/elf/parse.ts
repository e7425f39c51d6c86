/** Splits an ELF file into its tables, checking every offset. */
import { messageOf, UserError } from '../../support/errors';
import { decodeText } from '../../support/files';
import { alignUp, viewOf } from '../bytes';
import { MAX_IMAGE_BYTES } from '../layout';
import type { Note, Section } from '../module';
import {
  CLASS_64,
  COMPRESSION_HEADER,
  ELF_MAGIC,
  FILE_HEADER,
  LITTLE_ENDIAN,
  MACHINE_AMDGPU,
  NOTE_HEADER,
  RELOCATION,
  SECTION_HEADER,
  SectionFlag,
  SectionType,
  SYMBOL,
} from './format';

export interface ElfFile {
  readonly header: ReturnType<typeof FILE_HEADER.read>;
  readonly sections: readonly ElfSection[];
}

export interface ElfSection extends Section {
  readonly link: number;
  readonly info: number;
}

export interface ElfSymbol {
  readonly name: string;
  readonly info: number;
  readonly visibility: number;
  readonly section: number;
  readonly value: bigint;
  readonly size: number;
}

export interface ElfRelocation {
  readonly offset: number;
  readonly type: number;
  readonly symbol: number;
  /** Absent where it is stored in the relocated bytes. */
  readonly addend: bigint | undefined;
}

const ZLIB = 1;
const SYMBOL_VALUE_OFFSET = 8;
const RELOCATION_ADDEND_OFFSET = 16;

export function hasElfMagic(bytes: Uint8Array): boolean {
  return bytes.length >= 4 && viewOf(bytes).getUint32(0, true) === ELF_MAGIC;
}

export function parseElf(bytes: Uint8Array): ElfFile {
  if (!hasElfMagic(bytes)) throw new UserError("this is not a code object: it doesn't start like an ELF file");
  const header = FILE_HEADER.read(viewOf(slice(bytes, 0, FILE_HEADER.size, 'the ELF header')), 0);
  if (header.wordClass !== CLASS_64 || header.byteOrder !== LITTLE_ENDIAN || header.machine !== MACHINE_AMDGPU) {
    throw new UserError(`this ELF file is not AMDGPU code (its machine is number ${header.machine})`);
  }
  if (header.sectionHeaderOffset === 0) throw new UserError('a code object without a section table is not supported');
  // ELF then keeps the count, and the section numbers of symbols, in other places.
  if (header.sectionCount === 0) throw new UserError('a code object with 65,280 sections or more is not supported');

  const tableSize = header.sectionCount * SECTION_HEADER.size;
  const table = viewOf(slice(bytes, header.sectionHeaderOffset, tableSize, 'the section table'));
  const sections = Array.from({ length: header.sectionCount }, (_, index) => {
    const record = SECTION_HEADER.read(table, index * SECTION_HEADER.size);
    const fileSize = record.type === SectionType.nobits ? 0 : record.size;
    return { ...record, bytes: slice(bytes, fileSize > 0 ? record.offset : 0, fileSize, `section ${index}`) };
  });
  const names = sections[header.sectionNamesIndex]?.bytes ?? new Uint8Array();
  return {
    header: { ...header, abiVersion: header.abiVersion % 256 },
    sections: sections.map((section) =>
      inflated({ ...section, name: stringAt(names, section.name), alignment: Math.max(1, section.alignment) }),
    ),
  };
}

export function parseSymbols(file: ElfFile, table: ElfSection): ElfSymbol[] {
  const names = file.sections[table.link]?.bytes ?? new Uint8Array();
  const view = viewOf(table.bytes);
  return offsetsOfRecords(table, SYMBOL.size).map((offset) => {
    const record = SYMBOL.read(view, offset);
    const value = view.getBigUint64(offset + SYMBOL_VALUE_OFFSET, true);
    return { ...record, name: stringAt(names, record.name), value };
  });
}

export function parseRelocations(table: ElfSection): ElfRelocation[] {
  const view = viewOf(table.bytes);
  const hasAddends = table.type === SectionType.rela;
  return offsetsOfRecords(table, hasAddends ? RELOCATION.size : RELOCATION_ADDEND_OFFSET).map((offset) => ({
    offset: Number(view.getBigUint64(offset, true)),
    type: view.getUint32(offset + 8, true),
    symbol: view.getUint32(offset + 12, true),
    addend: hasAddends ? view.getBigInt64(offset + RELOCATION_ADDEND_OFFSET, true) : undefined,
  }));
}

export function parseNotes(bytes: Uint8Array): Note[] {
  const notes: Note[] = [];
  for (let offset = 0; offset + NOTE_HEADER.size <= bytes.length; ) {
    const { nameSize, dataSize, type } = NOTE_HEADER.read(viewOf(bytes), offset);
    const nameOffset = offset + NOTE_HEADER.size;
    const dataOffset = alignUp(nameOffset + nameSize, 4);
    const owner = stringAt(slice(bytes, nameOffset, nameSize, 'a note'), 0);
    notes.push({ owner, type, bytes: slice(bytes, dataOffset, dataSize, 'a note') });
    offset = alignUp(dataOffset + dataSize, 4);
  }
  return notes;
}

/** A part of the file, or an error that says what is missing. */
export function slice(bytes: Uint8Array, offset: number, size: number, what: string): Uint8Array {
  if (offset + size > bytes.length) {
    throw new UserError(`the code object is truncated: ${what} ends at byte ${offset + size} of ${bytes.length}`);
  }
  return new Uint8Array(bytes.buffer, bytes.byteOffset + offset, size);
}

/** A section that zlib has compressed, as it was before. Any other stays as it is. */
function inflated(section: ElfSection): ElfSection {
  if ((section.flags & SectionFlag.compressed) === 0) return section;
  const header = slice(section.bytes, 0, COMPRESSION_HEADER.size, section.name);
  const { type, size } = COMPRESSION_HEADER.read(viewOf(header), 0);
  if (type !== ZLIB) return section;
  try {
    // Loading zlib takes a millisecond, and few files need it.
    const { inflateSync } = process.getBuiltinModule('node:zlib');
    const maxOutputLength = Math.max(1, Math.min(size, MAX_IMAGE_BYTES));
    const bytes = new Uint8Array(inflateSync(section.bytes.subarray(header.length), { maxOutputLength }));
    return { ...section, flags: section.flags & ~SectionFlag.compressed, size: bytes.length, bytes };
  } catch (error) {
    throw new UserError(`the code object is damaged: ${section.name} can't be inflated: ${messageOf(error)}`);
  }
}

function offsetsOfRecords(table: ElfSection, recordSize: number): number[] {
  return Array.from({ length: Math.floor(table.bytes.length / recordSize) }, (_, index) => index * recordSize);
}

function stringAt(table: Uint8Array, offset: number): string {
  const end = table.indexOf(0, offset);
  return decodeText(table.subarray(offset, end < 0 ? table.length : end));
}
