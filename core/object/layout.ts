/** Where sections go in the image. Addresses depend on nothing but the sections' sizes, so an editor can know them. */
import { alignUp } from './bytes';
import { PAGE_SIZE, SectionFlag, SectionType } from './elf/format';
import type { SectionShape } from './module';

/** The most address space that an image may take. */
export const MAX_IMAGE_BYTES = 2 ** 31;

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

/** Places sections in their order, on a new page wherever the permissions change. */
export function placeAfter(start: number, sections: readonly SectionShape[]): void {
  let address = start;
  let permissions: number | undefined;
  for (const section of sections) {
    if (permissionsOf(section) !== permissions) address = alignUp(address, PAGE_SIZE);
    permissions = permissionsOf(section);
    section.address = alignUp(address, section.alignment);
    address = section.address + section.size;
  }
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

export function permissionsOf(section: SectionShape): number {
  return section.flags & (SectionFlag.write | SectionFlag.execute);
}

function groupOf(section: SectionShape): number {
  if (section.type === SectionType.nobits) return 3;
  if (isExecutable(section)) return 0;
  return isWritable(section) ? 2 : 1;
}
