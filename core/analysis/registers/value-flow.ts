/** Follows the value in a few registers through the graph, back to its writes or on to its reads. */
import { blockAt, type FlowGraph } from '../flow/flow-graph';
import type { Footprint } from '../flow/footprint';
import { type RegisterRange, type Slot, slotsOf } from './register-set';

export interface Origins {
  /** In address order. */
  readonly writes: readonly number[];
  /** On some path, nothing writes one of the registers. */
  readonly reachesEntry: boolean;
}

/** A bit for each register of the range. No operand has more than 32. */
type Mask = number;

/** The writes whose value instruction `index` may see. */
export function originsOf(graph: FlowGraph, index: number, registers: RegisterRange): Origins {
  const maskOf = maskMaker(registers);
  const writes = new Set<number>();
  const reachesEntry = walk(graph, index, 'backward', maskOf(slotsOf(registers)), (footprint, at, pending) => {
    if ((maskOf(footprint.writes) & pending) === 0) return pending;
    writes.add(at);
    return pending & ~(maskOf(footprint.writes) & ~maskOf(footprint.partialWrites));
  });
  return { writes: [...writes].sort((one, other) => one - other), reachesEntry };
}

/** The instructions, in address order, that may read what the registers hold after `index`; -1 is the entry. */
export function readersOf(graph: FlowGraph, index: number, registers: RegisterRange): number[] {
  const maskOf = maskMaker(registers);
  const readers = new Set<number>();
  walk(graph, index, 'forward', maskOf(slotsOf(registers)), (footprint, at, pending) => {
    if ((maskOf(footprint.reads) & pending) !== 0) readers.add(at);
    return pending & ~(maskOf(footprint.writes) & ~maskOf(footprint.partialWrites));
  });
  return [...readers].sort((one, other) => one - other);
}

function maskMaker(registers: RegisterRange): (slots: readonly Slot[]) => Mask {
  const [first = 0] = slotsOf(registers);
  return (slots) => {
    let mask = 0;
    for (const slot of slots) if (slot >= first && slot < first + registers.count) mask |= 1 << (slot - first);
    return mask;
  };
}

/**
 * Visits the instructions beyond `start` on every path. `visit` gives the registers that are still followed.
 * The result says whether any got as far as the entry.
 */
function walk(
  graph: FlowGraph,
  start: number,
  direction: 'forward' | 'backward',
  registers: Mask,
  visit: (footprint: Footprint, index: number, pending: Mask) => Mask,
): boolean {
  const step = direction === 'forward' ? 1 : -1;
  const entered = new Int32Array(graph.blocks.length);
  const work = [{ block: blockAt(graph, start), index: start + step, pending: registers }];
  let reachesEntry = false;
  for (let item = work.pop(); item?.block !== undefined; item = work.pop()) {
    const { block } = item;
    let { pending } = item;
    for (let index = item.index; pending !== 0 && index >= block.first && index < block.end; index += step) {
      const footprint = graph.footprints[index];
      if (footprint !== undefined) pending = visit(footprint, index, pending);
    }
    reachesEntry ||= pending !== 0 && block.id === 0;
    for (const neighbour of step > 0 ? block.successors : block.predecessors) {
      const fresh = pending & ~(entered[neighbour.id] ?? 0);
      if (fresh === 0) continue;
      entered[neighbour.id] = (entered[neighbour.id] ?? 0) | fresh;
      work.push({ block: neighbour, index: step > 0 ? neighbour.first : neighbour.end - 1, pending: fresh });
    }
  }
  return reachesEntry;
}
