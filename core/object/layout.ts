/** Where sections go in the image. Addresses depend on nothing but the sections' sizes, so an editor can know them. */
import { alignUp } from './bytes';
import { PAGE_SIZE, SectionFlag, SectionType } from './elf/format';
import type { SectionShape } from './module';

/** The most address space that an image may take. */
export const MAX_IMAGE_BYTES = 2 ** 31;

/** The linker's table of addresses. It comes last, so that adding it moves nothing. */
export const ADDRESS_TABLE = '.got';

/** Code comes first, then constants, variables and zeros. The first page is left for the file's headers. */
export function placeSections(sections: readonly SectionShape[]): void {
  const loaded = sections.filter(isLoaded).sort((a, b) => groupOf(a) - groupOf(b));
  placeAfter(PAGE_SIZE, loaded);

  const ends = new Map<string, number>();
  for (const section of sections.filter((candidate) => !isLoaded(candidate))) {
    section.address = ends.get(section.name) ?? 0;
    ends.set(section.name, section.address + section.size);
  }
}

/** Places sections in their order, with a new page for each segment. */
export function placeAfter(start: number, sections: readonly SectionShape[]): void {
  let address = start;
  sections.forEach((section, index) => {
    if (startsSegment(sections[index - 1], section)) address = alignUp(address, PAGE_SIZE);
    section.address = alignUp(address, section.alignment);
    address = section.address + section.size;
  });
}

/** A segment has one set of permissions, and no bytes after its zeros. */
export function startsSegment(previous: SectionShape | undefined, section: SectionShape): boolean {
  if (previous === undefined || permissionsOf(previous) !== permissionsOf(section)) return true;
  return previous.type === SectionType.nobits && section.type !== SectionType.nobits;
}

export function endOfImage(sections: readonly SectionShape[]): number {
  return sections.filter(isLoaded).reduce((end, section) => Math.max(end, section.address + section.size), PAGE_SIZE);
}

export function isLoaded(section: SectionShape): boolean {
  return (section.flags & SectionFlag.alloc) !== 0;
}

export function isExecutable(section: SectionShape): boolean {
  return (section.flags & SectionFlag.execute) !== 0;
}

export function isWritable(section: SectionShape): boolean {
  return (section.flags & SectionFlag.write) !== 0;
}

function permissionsOf(section: SectionShape): number {
  return section.flags & (SectionFlag.write | SectionFlag.execute);
}

function groupOf(section: SectionShape): number {
  if (section.name === ADDRESS_TABLE) return 4;
  if (section.type === SectionType.nobits) return 3;
  if (isExecutable(section)) return 0;
  return isWritable(section) ? 2 : 1;
}
