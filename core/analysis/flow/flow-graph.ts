/** The control-flow graph of one kernel or function. Instructions are numbered from its first. */
import type { Instruction } from '../../isa/instruction';
import type { Machine } from '../../isa/target';
import { memoizeWeakly } from '../../support/memoize';
import { partitionPoint } from '../../support/partition-point';
import { type Footprint, footprintOf } from './footprint';

/** A function apart from its place in the file, so that edits elsewhere leave it the same. */
export interface Code {
  readonly machine: Machine;
  /** `undefined` stands for a bad line. */
  readonly instructions: readonly (Instruction | undefined)[];
  /** The jumps and calls that are known to stay inside the function, and where they go. */
  readonly destinations: ReadonlyMap<number, number>;
}

export interface FlowGraph extends Code {
  readonly footprints: readonly Footprint[];
  /** In address order. */
  readonly blocks: readonly Block[];
  /** Reverse postorder: each block comes before its successors, apart from the jumps that close loops. */
  readonly order: readonly Block[];
}

export interface Block {
  /** Its place in `blocks`. */
  readonly id: number;
  /** It holds instruction `first` up to, but not including, `end`. */
  readonly first: number;
  readonly end: number;
  /** The block that its last instruction jumps to or calls. */
  readonly destination: Block | undefined;
  /** The block after it, if control can get there. A call is taken to return. */
  readonly next: Block | undefined;
  readonly successors: readonly Block[];
  readonly predecessors: readonly Block[];
}

interface GrowingBlock extends Block {
  destination: Block | undefined;
  next: Block | undefined;
  successors: Block[];
  readonly predecessors: Block[];
}

export function buildFlowGraph(code: Code): FlowGraph {
  const footprints = code.instructions.map((instruction) => footprintOf(instruction, code.machine));
  const blocks = splitIntoBlocks(footprints, code.destinations);
  const blockStartingAt = new Map<number | undefined, Block>();
  for (const block of blocks) blockStartingAt.set(block.first, block);
  for (const block of blocks) {
    const next = goesOn(footprints[block.end - 1]) ? blocks[block.id + 1] : undefined;
    const destination = blockStartingAt.get(code.destinations.get(block.end - 1));
    block.next = next;
    block.destination = destination;
    block.successors = distinct(destination, next);
    for (const successor of block.successors) blocks[successor.id]?.predecessors.push(block);
  }
  return { ...code, footprints, blocks, order: reversePostorder(blocks) };
}

export function isSameCode(one: Code, other: Code): boolean {
  return (
    one.machine.target === other.machine.target &&
    one.machine.waveSize === other.machine.waveSize &&
    one.instructions.length === other.instructions.length &&
    one.instructions.every((instruction, index) => instruction === other.instructions[index]) &&
    one.destinations.size === other.destinations.size &&
    [...one.destinations].every(([index, destination]) => destination === other.destinations.get(index))
  );
}

/** Remembers the result for as long as the routine's code stays the same. */
export function oncePerGraph<Result extends object>(
  compute: (graph: FlowGraph) => Result,
): (graph: FlowGraph) => Result {
  return memoizeWeakly(compute);
}

export function blockAt({ blocks }: FlowGraph, index: number): Block | undefined {
  return blocks[partitionPoint(blocks.length, (id) => (blocks[id]?.end ?? 0) <= index)];
}

/** Whether the block ends in a jump or call to somewhere unknown, or to another routine. */
export function leavesRoutine({ footprints }: FlowGraph, block: Block): boolean {
  const flow = footprints[block.end - 1]?.flow;
  return flow !== 'next' && flow !== 'end' && block.destination === undefined;
}

export function runsOffEnd({ footprints }: FlowGraph, block: Block): boolean {
  return block.end === footprints.length && goesOn(footprints[block.end - 1]);
}

/** Visits the blocks in turn until no visit reports a change. */
export function iterateUntilStable(order: readonly Block[], visit: (block: Block) => boolean): void {
  for (let changed = true; changed; ) {
    changed = false;
    for (const block of order) changed = visit(block) || changed;
  }
}

function distinct(one: Block | undefined, other: Block | undefined): Block[] {
  if (one === undefined || one === other) return other === undefined ? [] : [other];
  return other === undefined ? [one] : [one, other];
}

function goesOn(footprint: Footprint | undefined): boolean {
  return footprint?.flow === 'next' || footprint?.flow === 'conditionalBranch' || footprint?.flow === 'call';
}

function splitIntoBlocks(footprints: readonly Footprint[], destinations: Code['destinations']): GrowingBlock[] {
  const isJumpedTo = new Uint8Array(footprints.length);
  for (const destination of destinations.values()) isJumpedTo[destination] = 1;
  const blocks: GrowingBlock[] = [];
  let first = 0;
  for (let end = 1; end <= footprints.length; end++) {
    if (end < footprints.length && footprints[end - 1]?.flow === 'next' && isJumpedTo[end] === 0) continue;
    const id = blocks.length;
    blocks.push({ id, first, end, destination: undefined, next: undefined, successors: [], predecessors: [] });
    first = end;
  }
  return blocks;
}

/** With a stack of its own, since a long kernel would overflow the call stack. Unreachable blocks are included. */
function reversePostorder(blocks: readonly Block[]): Block[] {
  const postorder: Block[] = [];
  const seen = new Set<Block>();
  for (const root of blocks) {
    const path = seen.has(root) ? [] : [root];
    seen.add(root);
    for (let block = path.at(-1); block !== undefined; block = path.at(-1)) {
      const unseen = block.successors.find((successor) => !seen.has(successor));
      if (unseen === undefined) {
        postorder.push(block);
        path.pop();
      } else {
        seen.add(unseen);
        path.push(unseen);
      }
    }
  }
  return postorder.reverse();
}
