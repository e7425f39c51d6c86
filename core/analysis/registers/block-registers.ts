/** The registers that each block uses, gathered in one pass that several checks share. */
import { type Block, type FlowGraph, oncePerGraph } from '../flow/flow-graph';
import { NO_REGISTERS, type RegisterSet } from './register-set';

export interface BlockRegisters {
  readonly read: RegisterSet;
  readonly written: RegisterSet;
  /** Read before the block has written all of their bits. */
  readonly needed: RegisterSet;
  /** Written in all their bits. */
  readonly replaced: RegisterSet;
  /** It may use registers that aren't listed. */
  readonly isOpaque: boolean;
}

/** By the block's id. The sets are shared: copy them before changing them. */
export const registersByBlock = oncePerGraph((graph): readonly BlockRegisters[] =>
  graph.blocks.map((block) => gather(graph, block)),
);

/** All that the routine reads or writes. The editor's own thread needs this, and no sets for each block. */
export const registersOfRoutine = oncePerGraph((graph): RegisterSet => {
  const used = NO_REGISTERS.copy();
  for (const { reads, writes } of graph.footprints) {
    for (const slot of reads) used.add(slot);
    for (const slot of writes) used.add(slot);
  }
  return used;
});

function gather({ footprints }: FlowGraph, { first, end }: Block): BlockRegisters {
  const read = NO_REGISTERS.copy();
  const written = NO_REGISTERS.copy();
  const needed = NO_REGISTERS.copy();
  const replaced = NO_REGISTERS.copy();
  let isOpaque = false;
  for (let index = first; index < end; index++) {
    const footprint = footprints[index];
    if (footprint === undefined) continue;
    for (const slot of footprint.reads) {
      read.add(slot);
      if (!replaced.has(slot)) needed.add(slot);
    }
    for (const slot of footprint.writes) {
      written.add(slot);
      if (!footprint.partialWrites.includes(slot)) replaced.add(slot);
    }
    isOpaque ||= footprint.isOpaque;
  }
  // They are nearly always the same, and a long kernel has many blocks.
  return { read, written, needed, replaced: replaced.equals(written) ? written : replaced, isOpaque };
}
