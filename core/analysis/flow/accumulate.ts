import { NO_REGISTERS, type RegisterSet } from '../registers/register-set';
import { type Block, type FlowGraph, iterateUntilStable } from './flow-graph';

/**
 * For each block by its id, the registers that something adds on some path from the entry to its start.
 * Blocks that no path reaches have no set. Paths follow only the edges that `follows` accepts.
 */
export function accumulate(
  graph: FlowGraph,
  addedBy: readonly RegisterSet[],
  follows: (from: Block, to: Block) => boolean = () => true,
): (RegisterSet | undefined)[] {
  const sets = graph.blocks.map(({ id }) => (id === 0 ? NO_REGISTERS.copy() : undefined));
  iterateUntilStable(graph.order, (block) => {
    const after = sets[block.id]?.copy();
    if (after === undefined) return false;
    after.addAll(addedBy[block.id] ?? NO_REGISTERS);
    let changed = false;
    for (const successor of block.successors) {
      if (!follows(block, successor)) continue;
      const known = sets[successor.id];
      if (known === undefined) sets[successor.id] = after.copy();
      changed = known === undefined || known.addAll(after) || changed;
    }
    return changed;
  });
  return sets;
}
