/** Makes the `.debug_line` section from the high-level places that instructions carry. */

import { type LineRow, type LineSequence, writeLineTable } from '../../object/dwarf/write-lines';
import { SectionType } from '../../object/elf/format';
import type { HighLevelPlace } from '../assembly';
import { Column } from './code-table';
import type { ProgramBuilder } from './program-builder';
import type { SectionBuffer } from './section';

/** Stands for a number that no `.file` uses, since an empty name would end the list. */
const UNNAMED = '?';

export function addLineTable(builder: ProgramBuilder): void {
  const { sourceFiles, compilationFolder } = builder;
  if (sourceFiles.size === 0) return;
  const count = [...sourceFiles.keys()].reduce((a, b) => Math.max(a, b)) + 1;
  const bytes = writeLineTable({
    version: sourceFiles.has(0) ? 5 : 4,
    compilationFolder,
    files: Array.from({ length: count }, (_, number) => sourceFiles.get(number) || UNNAMED),
    sequences: [...builder.sections.values()].map(sequenceOf).filter(({ rows }) => rows.length > 0),
  });
  const section = builder.sectionNamed('.debug_line', SectionType.progbits, 0);
  const offset = section.grow(bytes.length);
  if (!section.holdsOnlyZeros) section.bytes.set(bytes, offset);
}

function sequenceOf({ code, address, size }: SectionBuffer): LineSequence {
  const rows: LineRow[] = [];
  let last: HighLevelPlace | undefined;
  for (let row = 0; row < code.length; row++) {
    const { origin } = code.contextOf(row);
    if (origin !== undefined && origin !== last)
      rows.push({ ...origin, address: address + code.cell(row, Column.offset) });
    last = origin;
  }
  return { rows, endAddress: address + size };
}
