/** Which registers hold a value that is still needed, for register pressure. Every write ends the old value here. */
import { type Block, type FlowGraph, iterateUntilStable } from '../flow/flow-graph';
import { ALL_REGISTERS, NO_REGISTERS, type RegisterSet, type Slot, VECTOR_REGISTERS } from './register-set';

export interface Liveness {
  /** What each instruction reads, without registers that nothing has written. */
  readonly reads: readonly (readonly Slot[])[];
  /** A new set of the registers that are live after a block. */
  liveAfter(block: Block): RegisterSet;
}

interface BlockFacts {
  readonly writes: RegisterSet;
  /** Written on some path to the start of the block. */
  readonly defined: RegisterSet;
  /** Read before the block writes them. */
  readonly uses: RegisterSet;
  readonly live: RegisterSet;
  readonly isOpaque: boolean;
}

type FactsOf = (block: Block) => BlockFacts;

/** `initialized` are the registers that hold something at the entry. */
export function computeLiveness(graph: FlowGraph, initialized: RegisterSet): Liveness {
  const facts: BlockFacts[] = [];
  const factsOf: FactsOf = (block) => (facts[block.id] ??= initialFacts(graph, block, initialized));
  for (const block of graph.blocks) factsOf(block);

  iterateUntilStable(graph.order, (block) => {
    const defined = definedAfter(factsOf(block));
    return block.successors.map((successor) => factsOf(successor).defined.addAll(defined)).includes(true);
  });
  const reads = graph.blocks.flatMap((block) => collectReads(graph, block, factsOf(block)));

  const neededAfter = (block: Block): RegisterSet => {
    const needed = NO_REGISTERS.copy();
    for (const successor of block.successors) needed.addAll(neededOnEdge(graph, block, successor, factsOf));
    return needed;
  };
  iterateUntilStable(graph.order.toReversed(), (block) => {
    const own = factsOf(block);
    return own.live.addAll(neededBefore(own, neededAfter(block)));
  });
  return { reads, liveAfter: (block) => neededAfter(block).keepOnly(definedAfter(factsOf(block))) };
}

function initialFacts(graph: FlowGraph, block: Block, initialized: RegisterSet): BlockFacts {
  const writes = NO_REGISTERS.copy();
  let isOpaque = false;
  for (const footprint of graph.footprints.slice(block.first, block.end)) {
    for (const slot of footprint.writes) writes.add(slot);
    isOpaque ||= footprint.isOpaque;
  }
  // Code that nothing is known to jump to may be the target of an indirect jump.
  const otherwise = block.predecessors.length === 0 ? ALL_REGISTERS : NO_REGISTERS;
  const defined = (block.id === 0 ? initialized : otherwise).copy();
  return { writes, defined, uses: NO_REGISTERS.copy(), live: NO_REGISTERS.copy(), isOpaque };
}

function definedAfter({ defined, writes, isOpaque }: BlockFacts): RegisterSet {
  if (isOpaque) return ALL_REGISTERS;
  const after = defined.copy();
  after.addAll(writes);
  return after;
}

/** Compilers read registers that they never wrote where the result doesn't depend on them. Those hold nothing. */
function collectReads(graph: FlowGraph, block: Block, { defined, uses }: BlockFacts): (readonly Slot[])[] {
  const written = NO_REGISTERS.copy();
  let mayHoldAnything = false;
  const holdsValue = (slot: Slot): boolean => mayHoldAnything || defined.has(slot) || written.has(slot);
  return graph.footprints.slice(block.first, block.end).map((footprint) => {
    const reads = footprint.reads.every(holdsValue) ? footprint.reads : footprint.reads.filter(holdsValue);
    for (const slot of reads) if (!written.has(slot)) uses.add(slot);
    for (const slot of footprint.writes) written.add(slot);
    mayHoldAnything ||= footprint.isOpaque;
    return reads;
  });
}

/** Changes `after`. */
function neededBefore({ writes, uses }: BlockFacts, after: RegisterSet): RegisterSet {
  after.deleteAll(writes).addAll(uses);
  return after;
}

/** A wave may skip either side of an `if` with an `else`, but no lane skips both. */
function neededOnEdge(graph: FlowGraph, from: Block, to: Block, factsOf: FactsOf): RegisterSet {
  const facts = factsOf(to);
  if (to.next === undefined || to === from.next || !skipsIfNoLanes(graph, from) || !opensElse(graph, to)) {
    return facts.live;
  }
  const needed = neededBefore(facts, factsOf(to.next).live.copy());
  needed.addAll(facts.live.copy().deleteAll(VECTOR_REGISTERS));
  return needed;
}

function skipsIfNoLanes(graph: FlowGraph, block: Block): boolean {
  return graph.instructions[block.end - 1]?.mnemonic === 's_cbranch_execz';
}

function opensElse(graph: FlowGraph, block: Block): boolean {
  if (!skipsIfNoLanes(graph, block)) return false;
  const change = graph.footprints.slice(block.first, block.end).findLast(({ execChange }) => execChange !== undefined);
  return change?.execChange === 'switches';
}
