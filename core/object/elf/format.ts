/** The numbers and record layouts of 64-bit little-endian ELF, with AMDGPU's additions. */
import { writeInteger } from '../bytes';

export const ELF_MAGIC = 0x464c457f;
export const CLASS_64 = 2;
export const LITTLE_ENDIAN = 1;
export const MACHINE_AMDGPU = 224;
export const PAGE_SIZE = 4096;

export const FileType = { relocatable: 1, shared: 3 } as const;

export const SectionType = {
  progbits: 1,
  symtab: 2,
  strtab: 3,
  rela: 4,
  hash: 5,
  dynamic: 6,
  note: 7,
  nobits: 8,
  rel: 9,
  dynsym: 11,
  init_array: 14,
  fini_array: 15,
  preinit_array: 16,
} as const;

/** By the types of their sections: the compact ways of storing relocations, which we don't read. */
export const PACKED_RELOCATIONS: ReadonlyMap<number, string> = new Map([
  [19, 'RELR'],
  [0x4000_0014, 'CREL'],
  [0x6000_0001, "Android's"],
  [0x6000_0002, "Android's"],
  [0x6fff_ff00, "Android's"],
]);

export const SectionFlag = { write: 1, alloc: 2, execute: 4, compressed: 0x800 } as const;

/** Section numbers of symbols that lie in no section. */
export const SpecialSection = { undefined: 0, firstReserved: 0xff00, absolute: 0xfff1, common: 0xfff2 } as const;

export const SYMBOL_TYPES = { none: 0, object: 1, function: 2, section: 3, kernelCode: 10 } as const;
export const SYMBOL_BINDINGS = { local: 0, global: 1, weak: 2 } as const;
export const SYMBOL_VISIBILITIES = { default: 0, internal: 1, hidden: 2, protected: 3 } as const;

/** The name that `codes` gives to a number. */
export function nameOfCode<Name extends string>(codes: Readonly<Record<Name, number>>, code: number): Name | undefined {
  for (const name in codes) if (codes[name] === code) return name;
  return undefined;
}

/** A record whose fields follow each other with no gaps, each with its size in bytes. */
export class RecordLayout<Field extends string> {
  readonly size: number;

  constructor(private readonly fields: Readonly<Record<Field, 1 | 2 | 4 | 8>>) {
    this.size = Object.values<number>(fields).reduce((sum, size) => sum + size, 0);
  }

  /** Eight-byte fields lose their low bits above 2^53, where no offset or size is valid anyway. */
  read(view: DataView, offset: number): Record<Field, number> {
    const record = {} as Record<Field, number>;
    let position = offset;
    for (const field in this.fields) {
      record[field] = readUnsigned(view, position, this.fields[field]);
      position += this.fields[field];
    }
    return record;
  }

  /** Fields that a record leaves out are 0. */
  write(records: readonly Partial<Record<Field, number | bigint>>[]): Uint8Array {
    const bytes = new Uint8Array(records.length * this.size);
    let position = 0;
    for (const record of records) {
      for (const field in this.fields) {
        writeInteger(bytes, position, this.fields[field], record[field] ?? 0);
        position += this.fields[field];
      }
    }
    return bytes;
  }
}

export const FILE_HEADER = new RecordLayout({
  magic: 4,
  wordClass: 1,
  byteOrder: 1,
  identVersion: 1,
  osAbi: 1,
  abiVersion: 8,
  type: 2,
  machine: 2,
  version: 4,
  entry: 8,
  programHeaderOffset: 8,
  sectionHeaderOffset: 8,
  flags: 4,
  headerSize: 2,
  programHeaderSize: 2,
  programHeaderCount: 2,
  sectionHeaderSize: 2,
  sectionCount: 2,
  sectionNamesIndex: 2,
});

export const PROGRAM_HEADER = new RecordLayout({
  type: 4,
  flags: 4,
  offset: 8,
  address: 8,
  physicalAddress: 8,
  fileSize: 8,
  memorySize: 8,
  alignment: 8,
});

export const SECTION_HEADER = new RecordLayout({
  name: 4,
  type: 4,
  flags: 8,
  address: 8,
  offset: 8,
  size: 8,
  link: 4,
  info: 4,
  alignment: 8,
  entrySize: 8,
});

export const COMPRESSION_HEADER = new RecordLayout({ type: 4, reserved: 4, size: 8, alignment: 8 });
export const SYMBOL = new RecordLayout({ name: 4, info: 1, visibility: 1, section: 2, value: 8, size: 8 });
export const RELOCATION = new RecordLayout({ offset: 8, type: 4, symbol: 4, addend: 8 });
export const DYNAMIC_ENTRY = new RecordLayout({ tag: 8, value: 8 });
export const NOTE_HEADER = new RecordLayout({ nameSize: 4, dataSize: 4, type: 4 });

function readUnsigned(view: DataView, offset: number, size: number): number {
  if (size === 1) return view.getUint8(offset);
  if (size === 2) return view.getUint16(offset, true);
  const low = view.getUint32(offset, true);
  return size === 4 ? low : low + view.getUint32(offset + 4, true) * 2 ** 32;
}
