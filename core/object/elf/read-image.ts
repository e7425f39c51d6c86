/** Turns an ELF file into a linked image; a relocatable file is laid out and linked first. */
import { UserError } from '../../support/errors';
import { alignUp, viewOf } from '../bytes';
import type { LoadRelocation } from '../code-object';
import { endOfImage, isLoaded, MAX_IMAGE_BYTES, placeSections } from '../layout';
import { deferred, link } from '../link';
import type { LinkedImage, ModuleSymbol, Relocation, Section } from '../module';
import { targetInNotes } from '../notes';
import { RelocationType, relocationRule } from '../relocations';
import {
  FileType,
  nameOfCode,
  PACKED_RELOCATIONS,
  SectionFlag,
  SectionType,
  SpecialSection,
  SYMBOL_BINDINGS,
  SYMBOL_TYPES,
  SYMBOL_VISIBILITIES,
} from './format';
import { decodeIdentity } from './identity';
import {
  type ElfFile,
  type ElfSection,
  type ElfSymbol,
  parseElf,
  parseNotes,
  parseRelocations,
  parseSymbols,
  slice,
} from './parse';

type Contents = Pick<LinkedImage, 'sections' | 'symbols' | 'relocations'>;

const CONTENT_TYPES: readonly number[] = [
  SectionType.progbits,
  SectionType.nobits,
  SectionType.init_array,
  SectionType.fini_array,
  SectionType.preinit_array,
];

export function readImage(bytes: Uint8Array): LinkedImage {
  const file = parseElf(bytes);
  const notes = sectionsOfType(file, SectionType.note).flatMap((section) => parseNotes(section.bytes));
  const identity = decodeIdentity(file.header, targetInNotes(notes));
  checkRelocationForms(file);
  if (file.header.type !== FileType.relocatable) return { identity, notes, ...readLinked(file) };
  return link({ identity, notes, ...readRelocatable(file) });
}

/** To skip relocations would leave wrong addresses behind. */
function checkRelocationForms({ sections }: ElfFile): void {
  for (const section of sections) {
    const form = section.type === SectionType.rel && isLoaded(section) ? 'REL' : PACKED_RELOCATIONS.get(section.type);
    if (form === undefined) continue;
    throw new UserError(`relocations in ${form} form are not supported: build with the default, RELA`);
  }
}

function readLinked(file: ElfFile): Contents {
  const sections = file.sections.filter(hasContent);
  checkSize(sections);
  const symbolsOf = (table: ElfSection | undefined): ModuleSymbol[] =>
    (table === undefined ? [] : parseSymbols(file, table)).map((raw) => {
      const symbol = symbolFrom(file, raw);
      return typeof symbol.section === 'string'
        ? symbol
        : { ...symbol, value: raw.value - BigInt(symbol.section.address) };
    });

  const relocations = sectionsOfType(file, SectionType.rela)
    .filter(isLoaded)
    .flatMap((table) => readLoadRelocations(table, symbolsOf(file.sections[table.link])));
  const [table] = [...sectionsOfType(file, SectionType.symtab), ...sectionsOfType(file, SectionType.dynsym)];
  return { sections, symbols: symbolsOf(table), relocations };
}

function readLoadRelocations(table: ElfSection, symbols: readonly ModuleSymbol[]): LoadRelocation[] {
  return parseRelocations(table)
    .filter(({ type }) => type !== RelocationType.none)
    .map(({ offset: address, type, symbol: index, addend = 0n }) => {
      if (type === RelocationType.relative64) {
        return { address, type: RelocationType.abs64, undefinedSymbol: undefined, addend };
      }
      return deferred(address, type, symbolAt(symbols, index), addend);
    });
}

function readRelocatable(original: ElfFile): Omit<Contents, 'relocations'> & { relocations: Relocation[] } {
  // Linking writes into the sections, and the caller's bytes must stay as they are.
  const copy = (section: ElfSection): ElfSection =>
    hasContent(section) ? { ...section, bytes: section.bytes.slice() } : section;
  const file = { ...original, sections: original.sections.map(copy) };
  const [table] = sectionsOfType(file, SectionType.symtab);
  const { symbols, commons } = readUnlinkedSymbols(file, table === undefined ? [] : parseSymbols(file, table));
  const sections = [...file.sections.filter(hasContent), ...(commons.size > 0 ? [commons] : [])];
  placeSections(sections);
  checkSize(sections);

  const relocations = [...sectionsOfType(file, SectionType.rela), ...sectionsOfType(file, SectionType.rel)].flatMap(
    (records) => {
      const section = file.sections[records.info];
      if (section === undefined || !hasContent(section)) return [];
      return parseRelocations(records)
        .filter(({ type }) => type !== RelocationType.none)
        .map(({ offset, type, symbol, addend }) => ({
          section,
          offset,
          type,
          symbol: symbolAt(symbols, symbol),
          addend: addend ?? storedAddend(section, offset, type),
        }));
    },
  );
  return { sections, symbols, relocations };
}

/** Common symbols state only a size and an alignment, so they get a section of zeros. */
function readUnlinkedSymbols(file: ElfFile, raws: readonly ElfSymbol[]): { symbols: ModuleSymbol[]; commons: Section } {
  const flags = SectionFlag.alloc | SectionFlag.write;
  const bytes = new Uint8Array();
  const commons = { name: '.bss', type: SectionType.nobits, flags, alignment: 1, size: 0, address: 0, bytes };
  const symbols = raws.map((raw) => {
    if (raw.section !== SpecialSection.common) return symbolFrom(file, raw);
    const alignment = Math.max(1, Number(raw.value));
    const offset = alignUp(commons.size, alignment);
    commons.size = offset + raw.size;
    commons.alignment = Math.max(commons.alignment, alignment);
    return { ...symbolFrom(file, raw), section: commons, value: BigInt(offset) };
  });
  return { symbols, commons };
}

function storedAddend(section: Section, offset: number, type: number): bigint {
  const { size } = relocationRule(type);
  const view = viewOf(slice(section.bytes, offset, size, 'a relocation'));
  if (size === 8) return view.getBigInt64(0, true);
  return size === 4 ? BigInt(view.getInt32(0, true)) : 0n;
}

function symbolFrom(file: ElfFile, { name, info, visibility, section, value, size }: ElfSymbol): ModuleSymbol {
  const isInSection = section !== SpecialSection.undefined && section < SpecialSection.firstReserved;
  const home = isInSection ? file.sections[section] : undefined;
  return {
    name,
    section: home ?? (section === SpecialSection.absolute || name === '' ? 'absolute' : 'undefined'),
    value,
    size,
    type: nameOfCode(SYMBOL_TYPES, info & 0xf) ?? 'none',
    binding: nameOfCode(SYMBOL_BINDINGS, info >> 4) ?? 'global',
    visibility: nameOfCode(SYMBOL_VISIBILITIES, visibility & 3) ?? 'default',
  };
}

function symbolAt(symbols: readonly ModuleSymbol[], index: number): ModuleSymbol {
  const symbol = symbols[index];
  if (symbol === undefined) throw new UserError('the code object is damaged: a relocation names a missing symbol');
  return symbol;
}

function sectionsOfType(file: ElfFile, type: number): ElfSection[] {
  return file.sections.filter((section) => section.type === type);
}

/** Debug sections that are still compressed are left out: their readers then find no debug information. */
function hasContent(section: ElfSection): boolean {
  return CONTENT_TYPES.includes(section.type) && (section.flags & SectionFlag.compressed) === 0;
}

function checkSize(sections: readonly Section[]): void {
  const sizes = sections.map((section) => section.size);
  if (endOfImage(sections) > MAX_IMAGE_BYTES || sizes.some((size) => size > MAX_IMAGE_BYTES)) {
    throw new UserError(`the code object needs more than the limit of ${MAX_IMAGE_BYTES / 2 ** 30} GiB`);
  }
}
