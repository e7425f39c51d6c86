import type { Assembly } from '../assembler/assembly';
import { partitionPoint } from '../support/partition-point';
import { type Memo, Routine } from './routine';

/** What one version of a file leaves for the next, by the routine's name. */
export type Memos = ReadonlyMap<string, Memo>;

/** An assembled file, ready to be analysed. */
export class Program {
  /** In address order. */
  readonly routines: readonly Routine[];
  readonly memos: Memos;

  /** Routines that are the same as in the `previous` version of the file aren't analysed again. */
  constructor(
    readonly assembly: Assembly,
    previous?: Memos,
  ) {
    const memos = new Map<string, Memo>();
    this.memos = memos;
    this.routines = assembly.functions.map((source) => {
      const memo = previous?.get(source.name) ?? {};
      memos.set(source.name, memo);
      return new Routine(assembly, source, memo);
    });
  }

  /** The routine that holds `assembly.instructions[index]`. */
  routineAt(index: number): Routine | undefined {
    const { routines } = this;
    return routines[partitionPoint(routines.length, (position) => (routines[position]?.source.end ?? 0) <= index)];
  }
}
