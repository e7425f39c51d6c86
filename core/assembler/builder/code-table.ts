/**
 * The instructions of one section, a row for each. It is filled anew after every keystroke, and a row of numbers
 * costs the garbage collector nothing, where an object for each instruction took most of the time.
 */
import type { Instruction } from '../../isa/instruction';
import { partitionPoint } from '../../support/partition-point';
import type { HighLevelPlace, MacroCall } from '../assembly';
import type { Place } from './place';
import type { ProgramSymbol } from './symbol';

/** What long runs of instructions have in common. */
export interface CodeContext {
  readonly file: string;
  readonly call: MacroCall | undefined;
  readonly origin: HighLevelPlace | undefined;
}

/** `sequence` is the instruction's number in the order of assembly. */
export const Column = { offset: 0, size: 1, line: 2, column: 3, endColumn: 4, sequence: 5, context: 6 } as const;

const ROW_LENGTH = Object.keys(Column).length;
const SPARE_ROWS = 32;
const NO_CONTEXT: CodeContext = { file: '', call: undefined, origin: undefined };

export class CodeTable {
  /** `stale` once a fixup has changed the words; absent where nothing is known. */
  readonly instructions: (Instruction | 'stale' | undefined)[] = [];
  /** What the fixups refer to, by row. */
  readonly symbols = new Map<number, ProgramSymbol>();
  private readonly contexts: CodeContext[] = [];
  private context = NO_CONTEXT;
  private cells = new Int32Array(0);

  /** `expectedRows` saves growing by steps, each of which would leave a copy for the collector. */
  constructor(private readonly expectedRows: number) {}

  get length(): number {
    return this.instructions.length;
  }

  /** Returns the row. */
  add(
    instruction: Instruction | undefined,
    offset: number,
    size: number,
    place: Place,
    origin: HighLevelPlace | undefined,
    sequence: number,
  ): number {
    const row = this.instructions.push(instruction) - 1;
    const start = row * ROW_LENGTH;
    if (start >= this.cells.length) this.makeRoom();
    const { cells, context } = this;
    if (
      context.call !== place.call ||
      context.origin !== origin ||
      context.file !== place.file ||
      context === NO_CONTEXT
    ) {
      this.context = { file: place.file, call: place.call, origin };
      this.contexts.push(this.context);
    }
    cells[start + Column.offset] = offset;
    cells[start + Column.size] = size;
    cells[start + Column.line] = place.line;
    cells[start + Column.column] = place.column;
    cells[start + Column.endColumn] = place.endColumn;
    cells[start + Column.sequence] = sequence;
    cells[start + Column.context] = this.contexts.length - 1;
    return row;
  }

  cell(row: number, column: number): number {
    return this.cells[row * ROW_LENGTH + column] ?? 0;
  }

  contextOf(row: number): CodeContext {
    return this.contexts[this.cell(row, Column.context)] ?? NO_CONTEXT;
  }

  /** The first row at this offset. */
  rowAt(offset: number): number | undefined {
    const row = partitionPoint(this.length, (candidate) => this.cell(candidate, Column.offset) < offset);
    return row < this.length && this.cell(row, Column.offset) === offset ? row : undefined;
  }

  private makeRoom(): void {
    const larger = new Int32Array(Math.max(this.cells.length * 2, ROW_LENGTH * (this.expectedRows + SPARE_ROWS)));
    larger.set(this.cells);
    this.cells = larger;
  }
}
