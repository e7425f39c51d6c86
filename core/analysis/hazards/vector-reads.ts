/** Which pairs of SGPRs a vector instruction has read so far. On gfx12 that makes their later values hazardous. */
import { accumulate } from '../flow/accumulate';
import { blockAt, type FlowGraph } from '../flow/flow-graph';
import {
  FIRST_SCALAR_SLOT,
  NO_REGISTERS,
  type RegisterRange,
  type RegisterSet,
  type Slot,
} from '../registers/register-set';
import type { Step } from './step';

interface Reads {
  readonly beforeBlock: readonly (RegisterSet | undefined)[];
  /** For each block, the first instruction that reads each pair. */
  readonly inBlock: readonly ReadonlyMap<Slot, number>[];
}

export class VectorReads {
  private reads: Reads | undefined;

  constructor(
    private readonly graph: FlowGraph,
    private readonly steps: readonly (Step | undefined)[],
  ) {}

  /** Whether the pair of `registers` is read on some path up to and including instruction `index`. */
  precede(index: number, registers: RegisterRange): boolean {
    this.reads ??= this.collect();
    const id = blockAt(this.graph, index)?.id ?? 0;
    const pair = pairOf(registers.index);
    return this.reads.beforeBlock[id]?.has(pair) || (this.reads.inBlock[id]?.get(pair) ?? Infinity) <= index;
  }

  private collect(): Reads {
    const inBlock = this.graph.blocks.map(({ first, end }) => {
      const readers = new Map<Slot, number>();
      for (let index = end - 1; index >= first; index--) {
        const step = this.steps[index];
        if (step?.kind.unit !== 'valu') continue;
        for (const read of step.accesses.reads) if (read.file === 'scalar') readers.set(pairOf(read.index), index);
      }
      return readers;
    });
    const added = inBlock.map((readers) => {
      const pairs = NO_REGISTERS.copy();
      for (const pair of readers.keys()) pairs.add(pair);
      return pairs;
    });
    return { inBlock, beforeBlock: accumulate(this.graph, added) };
  }
}

function pairOf(sgpr: number): Slot {
  return FIRST_SCALAR_SLOT + sgpr - (sgpr % 2);
}
