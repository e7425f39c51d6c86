/** The sections that a loader reads: notes, exported symbols, their hash table, and load-time relocations. */
import type { LoadRelocation } from '../code-object';
import { endOfImage, isLoaded, placeAfter } from '../layout';
import type { LinkedImage, ModuleSymbol, Section } from '../module';
import { RelocationType } from '../relocations';
import { DYNAMIC_ENTRY, RELOCATION, SectionFlag, SectionType, SYMBOL } from './format';
import { hashTable, noteTable, StringTable, symbolTable } from './tables';

export interface OutputSection extends Section {
  readonly linked?: OutputSection;
  readonly info?: number;
  readonly entrySize?: number;
}

const DynamicTag = {
  end: 0,
  hash: 4,
  strings: 5,
  symbols: 6,
  relocations: 7,
  relocationsSize: 8,
  relocationSize: 9,
  stringsSize: 10,
  symbolSize: 11,
} as const;

export function outputSection(
  name: string,
  type: number,
  bytes: Uint8Array,
  more: Partial<OutputSection> = {},
): OutputSection {
  return { name, type, flags: 0, alignment: 1, size: bytes.length, address: 0, bytes, ...more };
}

export function isExported(symbol: ModuleSymbol): boolean {
  const isVisible = symbol.visibility === 'default' || symbol.visibility === 'protected';
  return symbol.section === 'undefined' || (symbol.binding !== 'local' && isVisible);
}

/** They are placed after the image. */
export function dynamicSections(
  image: LinkedImage,
  sectionNumber: (section: ModuleSymbol['section']) => number,
): OutputSection[] {
  const anchor = image.relocations.some(needsAnchor) ? image.sections.find(isLoaded) : undefined;
  const anchors = anchor === undefined ? [] : [sectionSymbol(anchor)];
  const exported = [...anchors, ...image.symbols.filter(isExported)];
  const names = new StringTable();
  const symbolBytes = symbolTable(exported, names, sectionNumber);

  const loaded = { flags: SectionFlag.alloc, alignment: 8 };
  const notes = outputSection('.note', SectionType.note, noteTable(image.notes), { ...loaded, alignment: 4 });
  const strings = outputSection('.dynstr', SectionType.strtab, names.bytes(), loaded);
  const symbols = outputSection('.dynsym', SectionType.dynsym, symbolBytes, {
    ...loaded,
    linked: strings,
    info: 1 + anchors.length,
    entrySize: SYMBOL.size,
  });
  const hash = outputSection('.hash', SectionType.hash, hashTable(exported), {
    ...loaded,
    linked: symbols,
    entrySize: 4,
  });
  const relocationBytes = relocationTable(image.relocations, exported, anchor?.address ?? 0);
  const relocations = outputSection('.rela.dyn', SectionType.rela, relocationBytes, {
    ...loaded,
    linked: symbols,
    entrySize: RELOCATION.size,
  });
  const tables = [notes, symbols, hash, strings, relocations].filter((section) => section.size > 0);
  placeAfter(endOfImage(image.sections), tables);

  const relocationEntries = [
    { tag: DynamicTag.relocations, value: relocations.address },
    { tag: DynamicTag.relocationsSize, value: relocations.size },
    { tag: DynamicTag.relocationSize, value: RELOCATION.size },
  ];
  const entries = DYNAMIC_ENTRY.write([
    ...(relocations.size > 0 ? relocationEntries : []),
    { tag: DynamicTag.symbols, value: symbols.address },
    { tag: DynamicTag.symbolSize, value: SYMBOL.size },
    { tag: DynamicTag.strings, value: strings.address },
    { tag: DynamicTag.stringsSize, value: strings.size },
    { tag: DynamicTag.hash, value: hash.address },
    { tag: DynamicTag.end },
  ]);
  const dynamic = outputSection('.dynamic', SectionType.dynamic, entries, {
    ...loaded,
    flags: SectionFlag.alloc | SectionFlag.write,
    linked: strings,
    entrySize: DYNAMIC_ENTRY.size,
  });
  placeAfter(endOfImage(tables), [dynamic]);
  return [...tables, dynamic];
}

/** Only a whole pointer can be relocated by the image's base alone; half of one needs a symbol to start from. */
function needsAnchor(relocation: LoadRelocation): boolean {
  return relocation.undefinedSymbol === undefined && relocation.type !== RelocationType.abs64;
}

function sectionSymbol(section: Section): ModuleSymbol {
  return { name: '', section, value: 0n, size: 0, type: 'section', binding: 'local', visibility: 'default' };
}

function relocationTable(
  relocations: readonly LoadRelocation[],
  symbols: readonly ModuleSymbol[],
  anchorAddress: number,
): Uint8Array {
  const numbers = new Map(symbols.map((symbol, index) => [symbol.name, index + 1]));
  return RELOCATION.write(
    relocations.map((relocation) => {
      const { address: offset, type, undefinedSymbol, addend } = relocation;
      if (undefinedSymbol !== undefined) return { offset, type, symbol: numbers.get(undefinedSymbol), addend };
      if (needsAnchor(relocation)) return { offset, type, symbol: 1, addend: addend - BigInt(anchorAddress) };
      return { offset, type: RelocationType.relative64, addend };
    }),
  );
}
