/** Writes a linked image as an ELF shared object, the form that the ROCm runtime loads. */
import { alignUp } from '../bytes';
import { isExecutable, isLoaded, isWritable, startsSegment } from '../layout';
import type { LinkedImage, ModuleSymbol } from '../module';
import { dynamicSections, isExported, type OutputSection, outputSection } from './dynamic';
import {
  CLASS_64,
  ELF_MAGIC,
  FILE_HEADER,
  FileType,
  LITTLE_ENDIAN,
  MACHINE_AMDGPU,
  PAGE_SIZE,
  PROGRAM_HEADER,
  SECTION_HEADER,
  SectionType,
  SpecialSection,
  SYMBOL,
} from './format';
import { encodeIdentity } from './identity';
import { StringTable, symbolTable } from './tables';

type ProgramHeader = Parameters<typeof PROGRAM_HEADER.write>[0][number];
type Offsets = ReadonlyMap<OutputSection, number>;

const SegmentType = { load: 1, dynamic: 2, note: 4, programHeaders: 6 } as const;
const SegmentFlag = { execute: 1, write: 2, read: 4 } as const;

export function writeElf(image: LinkedImage): Uint8Array {
  const { sections, names } = allSections(image);
  const runs = loadRuns(sections);
  const { offsets, end } = placeInFile(runs, sections);
  const programHeaders = describeSegments(runs, offsets);
  const sectionHeaders = SECTION_HEADER.write([
    {},
    ...sections.map((section) => ({
      ...section,
      name: names.add(section.name),
      address: isLoaded(section) ? section.address : 0,
      offset: offsets.get(section),
      link: section.linked === undefined ? 0 : sections.indexOf(section.linked) + 1,
    })),
  ]);

  const sectionHeaderOffset = alignUp(end, 8);
  const header = FILE_HEADER.write([
    {
      ...encodeIdentity(image.identity),
      magic: ELF_MAGIC,
      wordClass: CLASS_64,
      byteOrder: LITTLE_ENDIAN,
      identVersion: 1,
      type: FileType.shared,
      machine: MACHINE_AMDGPU,
      version: 1,
      programHeaderOffset: FILE_HEADER.size,
      sectionHeaderOffset,
      headerSize: FILE_HEADER.size,
      programHeaderSize: PROGRAM_HEADER.size,
      programHeaderCount: programHeaders.length,
      sectionHeaderSize: SECTION_HEADER.size,
      sectionCount: sections.length + 1,
      sectionNamesIndex: sections.length,
    },
  ]);

  const file = new Uint8Array(sectionHeaderOffset + sectionHeaders.length);
  file.set(header);
  file.set(PROGRAM_HEADER.write(programHeaders), FILE_HEADER.size);
  for (const [section, offset] of offsets) file.set(section.bytes, offset);
  file.set(sectionHeaders, sectionHeaderOffset);
  return file;
}

/** In the order of the section table, which ends with the table of their names. */
function allSections(image: LinkedImage): { sections: OutputSection[]; names: StringTable } {
  const program = [
    ...image.sections.filter(isLoaded).sort((a, b) => a.address - b.address),
    ...image.sections.filter((section) => !isLoaded(section)),
  ];
  const numbers = new Map<ModuleSymbol['section'], number>(program.map((section, index) => [section, index + 1]));
  numbers.set('absolute', SpecialSection.absolute);
  const sectionNumber = (section: ModuleSymbol['section']): number => numbers.get(section) ?? SpecialSection.undefined;

  const locals = image.symbols
    .filter((symbol) => !isExported(symbol))
    .map((symbol) => ({ ...symbol, binding: 'local' as const }));
  const symbolNames = new StringTable();
  const symbolBytes = symbolTable([...locals, ...image.symbols.filter(isExported)], symbolNames, sectionNumber);
  const strings = outputSection('.strtab', SectionType.strtab, symbolNames.bytes());
  const symbols = outputSection('.symtab', SectionType.symtab, symbolBytes, {
    alignment: 8,
    linked: strings,
    info: locals.length + 1,
    entrySize: SYMBOL.size,
  });

  const sections = [...program, ...dynamicSections(image, sectionNumber), symbols, strings];
  const names = new StringTable();
  for (const name of [...sections.map((section) => section.name), '.shstrtab']) names.add(name);
  return { sections: [...sections, outputSection('.shstrtab', SectionType.strtab, names.bytes())], names };
}

/** The loaded sections, by segment. */
function loadRuns(sections: readonly OutputSection[]): OutputSection[][] {
  const runs: OutputSection[][] = [];
  let previous: OutputSection | undefined;
  for (const section of sections.filter(isLoaded)) {
    if (startsSegment(previous, section)) runs.push([]);
    runs.at(-1)?.push(section);
    previous = section;
  }
  return runs;
}

function placeInFile(
  runs: readonly OutputSection[][],
  sections: readonly OutputSection[],
): { offsets: Offsets; end: number } {
  const offsets = new Map<OutputSection, number>();
  let end = PAGE_SIZE;
  for (const run of runs) {
    // A segment lies at the same place within a page in the file as in memory.
    const address = run[0]?.address ?? 0;
    const start = alignUp(end - (address % PAGE_SIZE), PAGE_SIZE) + (address % PAGE_SIZE);
    end = start;
    for (const section of run) {
      const takesRoom = section.type !== SectionType.nobits;
      offsets.set(section, takesRoom ? start + section.address - address : end);
      if (takesRoom) end = start + section.address - address + section.size;
    }
  }
  for (const section of sections.filter((candidate) => !isLoaded(candidate))) {
    const offset = alignUp(end, section.alignment);
    offsets.set(section, offset);
    end = offset + section.bytes.length;
  }
  return { offsets, end };
}

function describeSegments(runs: readonly OutputSection[][], offsets: Offsets): ProgramHeader[] {
  const special = (segmentType: number, sectionType: number): ProgramHeader[] => {
    const section = runs.flat().findLast((candidate) => candidate.type === sectionType);
    return section === undefined ? [] : describeSegment(segmentType, [section], offsets);
  };
  const segments = [
    ...runs.flatMap((run) => describeSegment(SegmentType.load, run, offsets)),
    ...special(SegmentType.dynamic, SectionType.dynamic),
    ...special(SegmentType.note, SectionType.note),
  ];
  const tableSize = (segments.length + 2) * PROGRAM_HEADER.size;
  const inHeaderPage = (type: number, offset: number, size: number, alignment: number): ProgramHeader => {
    const place = { offset, address: offset, physicalAddress: offset };
    return { type, flags: SegmentFlag.read, ...place, fileSize: size, memorySize: size, alignment };
  };
  return [
    inHeaderPage(SegmentType.programHeaders, FILE_HEADER.size, tableSize, 8),
    inHeaderPage(SegmentType.load, 0, FILE_HEADER.size + tableSize, PAGE_SIZE),
    ...segments,
  ];
}

/** An empty run needs no segment. */
function describeSegment(type: number, run: readonly OutputSection[], offsets: Offsets): ProgramHeader[] {
  const [first] = run;
  if (first === undefined || run.every((section) => section.size === 0)) return [];
  const extentTo = (last: OutputSection | undefined): number => (last ? last.address + last.size - first.address : 0);
  return [
    {
      type,
      flags:
        SegmentFlag.read |
        (isWritable(first) ? SegmentFlag.write : 0) |
        (isExecutable(first) ? SegmentFlag.execute : 0),
      offset: offsets.get(first),
      address: first.address,
      physicalAddress: first.address,
      fileSize: extentTo(run.findLast((section) => section.type !== SectionType.nobits)),
      memorySize: extentTo(run.at(-1)),
      alignment: type === SegmentType.load ? PAGE_SIZE : first.alignment,
    },
  ];
}
