/** Which source line each address of a code object was compiled from. */
import { memoizeWeakly } from '../../support/memoize';
import { partitionPoint } from '../../support/partition-point';
import type { CodeObject } from '../code-object';
import { Attribute } from './constants';
import { Cursor } from './cursor';
import { type LineProgram, readLineProgram } from './line-program';
import { readUnits, type Unit } from './units';

/** The code from `address` up to `end`, which may be none. Lines count from 1; 0 is for code of no line. */
export interface LineSpan {
  readonly address: number;
  readonly end: number;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly isStatement: boolean;
  readonly endsPrologue: boolean;
}

/** Empty if the object has no line table. Throws a `DwarfError` if it is damaged. */
export const sourceLinesOf = memoizeWeakly((object: CodeObject) => new SourceLines(object));

export class SourceLines {
  /** In address order. */
  readonly spans: readonly LineSpan[];
  private readonly programs = new Map<number, LineProgram>();

  constructor(object: CodeObject) {
    const sections = object.otherSections;
    let units: readonly Unit[] | undefined;
    for (const cursor = Cursor.in(sections, '.debug_line'); !cursor.isAtEnd; ) {
      const { offset } = cursor;
      const compilationFolder = (): string => {
        units ??= readUnits(sections);
        const unit = units.find(({ root }) => root.number(Attribute.lineTable) === offset);
        return unit?.root.text(Attribute.compilationFolder) ?? '';
      };
      this.programs.set(offset, readLineProgram(sections, cursor, compilationFolder));
    }
    this.spans = [...this.programs.values()]
      .flatMap((program) => spansOf(program, object))
      .sort((left, right) => left.address - right.address);
  }

  /** The position in `spans` of the one that holds an address, or -1. */
  indexAt(address: number): number {
    const index = partitionPoint(this.spans.length, (at) => (this.spans[at]?.address ?? 0) <= address) - 1;
    return address < (this.spans[index]?.end ?? 0) ? index : -1;
  }

  spanAt(address: number): LineSpan | undefined {
    return this.spans[this.indexAt(address)];
  }

  /** The file that an attribute of a unit's entry names by its number. */
  fileOf(unit: Unit, number: number | undefined): string | undefined {
    return this.programs.get(unit.root.number(Attribute.lineTable) ?? -1)?.files[number ?? -1];
  }
}

/** The linker leaves the rows of the functions that it dropped, at an address outside the code. */
export function isCodeAddress({ segments }: CodeObject, address: number): boolean {
  return segments.some(
    (segment) => segment.executable && segment.address <= address && address < segment.address + segment.size,
  );
}

function spansOf({ files, sequences }: LineProgram, object: CodeObject): LineSpan[] {
  return sequences
    .filter(({ rows }) => isCodeAddress(object, rows[0]?.address ?? -1))
    .flatMap(({ rows, endAddress }) =>
      rows.flatMap(({ address, fileNumber, line, column, isStatement, endsPrologue }, index) => {
        const end = rows[index + 1]?.address ?? endAddress;
        const file = files[fileNumber] ?? '';
        return address < endAddress ? { address, end, file, line, column, isStatement, endsPrologue } : [];
      }),
    );
}
