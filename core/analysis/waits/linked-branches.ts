/**
 * Not every path through a graph can be taken. Tuned kernels test their trip count before a prefetch and again
 * before the wait for it, and a path that goes opposite ways at the two doesn't exist.
 */
import { maximumCount } from '../../isa/counters';
import { type Block, blockAt, type FlowGraph, oncePerGraph } from '../flow/flow-graph';
import { EXEC_SLOTS, type Slot } from '../registers/register-set';
import { operationAt } from './operation';
import type { Pending } from './scoreboard';

/** Instructions that one search may look at. If that isn't enough, nothing is claimed. */
const LONGEST_SEARCH = 5000;

export const linkedBranchesOf = oncePerGraph((graph) => new LinkedBranches(graph));

export class LinkedBranches {
  private readonly linked = new Set<Block>();
  private readonly positions: number[];

  constructor(private readonly graph: FlowGraph) {
    this.positions = graph.blocks.map(() => 0);
    for (const [position, { id }] of graph.order.entries()) this.positions[id] = position;
    const testers = new Map<Slot, Block>();
    for (const block of graph.blocks) {
      for (const slot of testedBy(graph, block)) {
        const other = testers.get(slot) ?? block;
        testers.set(slot, block);
        if (other !== block) this.linked.add(block).add(other);
      }
    }
  }

  /** In reverse postorder. */
  positionOf({ id }: Block): number {
    return this.positions[id] ?? 0;
  }

  /** Whether another branch may rule this edge out. A loop is taken to repeat. */
  isDoubtful(from: Block, to: Block): boolean {
    return this.linked.has(from) && this.positionOf(to) > this.positionOf(from);
  }

  /** Whether the operation may be complete at `use` on another path from it, which may be the only real one. */
  mayBeComplete(pending: Pending, use: number): boolean {
    const { graph } = this;
    const [home, start] = [blockAt(graph, pending.index), blockAt(graph, use)];
    if (home === undefined || start === undefined) return true;
    const isAfterIssue = (block: Block): boolean => this.positionOf(block) >= this.positionOf(home);
    const isLoopCarried = !isAfterIssue(start) || (start === home && use <= pending.index);
    const leastSlack = new Map<Block, number>();
    const paths = [{ block: start, end: use, slack: maximumCount(pending.counter, graph.machine.target) }];
    let budget = LONGEST_SEARCH;
    // An array's iterator also visits what is added on the way.
    for (const { block, end, slack } of paths) {
      const passesIssue = block === home && pending.index < end;
      const first = passesIssue ? pending.index + 1 : block.first;
      budget -= end - first + 1;
      const left = this.slackBefore(first, end, slack, pending);
      if (budget < 0 || (left <= 0 && isAfterIssue(block) && (block !== home || passesIssue))) return true;
      for (const earlier of left <= 0 || passesIssue ? [] : block.predecessors) {
        const isOfUse = isLoopCarried
          ? earlier !== start || start === home
          : earlier !== start && isAfterIssue(earlier);
        if (!isOfUse || left >= (leastSlack.get(earlier) ?? Infinity)) continue;
        leastSlack.set(earlier, left);
        paths.push({ block: earlier, end: earlier.end, slack: left });
      }
    }
    return false;
  }

  /** Going backwards: how many more operations in its queue would prove `pending` complete. */
  private slackBefore(first: number, end: number, slackAtEnd: number, pending: Pending): number {
    const { graph } = this;
    let slack = slackAtEnd;
    for (let index = end - 1; index >= first && slack > 0; index--) {
      if (graph.instructions[index] === undefined || graph.footprints[index]?.flow === 'call') return 0;
      const operation = operationAt(graph, index);
      if (operation === undefined) continue;
      if (pending.isOrdered && operation.parts.some(({ queue }) => queue === pending.part.queue)) slack--;
      slack = Math.min(slack, operation.limits?.[pending.counter] ?? slack);
    }
    return slack;
  }
}

/** The registers that the block's branch depends on: those that its compare reads, or else the flag itself. */
function testedBy({ footprints }: FlowGraph, { first, end }: Block): readonly Slot[] {
  const branch = footprints[end - 1];
  if (branch?.flow !== 'conditionalBranch') return [];
  const flags = branch.reads.filter((slot) => !EXEC_SLOTS.includes(slot));
  for (let index = end - 2; index >= first && flags.length > 0; index--) {
    const compare = footprints[index];
    if (compare?.writes.some((slot) => flags.includes(slot))) {
      return compare.reads.filter((slot) => !EXEC_SLOTS.includes(slot));
    }
  }
  return flags;
}
