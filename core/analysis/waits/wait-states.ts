/** A wait with nothing to wait for still takes a cycle, and on gfx10 some waits end a hazard outright. */
import { buildFlowGraph, type FlowGraph } from '../flow/flow-graph';
import { type Hazard, HORIZON, hazardsOf } from '../hazards/search';

/** Those of the instructions at `candidates` that can't all be removed without opening a hazard. */
export function servingAsWaitStates(graph: FlowGraph, candidates: readonly number[]): Set<number> {
  if (candidates.length === 0) return new Set();
  const removed = new Set(candidates);
  const { excerpt, origins } = excerptAround(graph, removed);
  const keyOf = ({ rule, found }: Hazard, first?: number, second?: number): string =>
    `${rule.name} ${first} ${second} ${found}`;
  const known = new Set(hazardsOf(graph).map((hazard) => keyOf(hazard, hazard.first, hazard.second)));
  const serving = new Set<number>();
  const keep = (from: number, to: number): void => {
    for (let index = from; index <= to; index++) if (removed.has(index)) serving.add(index);
  };
  for (const hazard of hazardsOf(excerpt)) {
    const [first = 0, second = 0] = [origins[hazard.first], origins[hazard.second]];
    if (known.has(keyOf(hazard, first, second))) continue;
    const isStraight = first < second && second - first <= HORIZON;
    keep(first, isStraight ? second : first + HORIZON);
    if (!isStraight) keep(second - HORIZON, second);
  }
  return serving;
}

/** The code near the removed instructions, without them. A bad line stands for each stretch that is left out. */
function excerptAround(graph: FlowGraph, removed: ReadonlySet<number>): { excerpt: FlowGraph; origins: number[] } {
  const isNear = nearTo(graph, [...removed]);
  const acrossJumps = [...graph.destinations].filter(([from, to]) => isNear[from] || isNear[to]).flat();
  const isWanted = nearTo(graph, [...removed, ...acrossJumps]);
  const origins: number[] = [];
  const positions = new Int32Array(isWanted.length);
  for (let index = 0; index < isWanted.length; index++) {
    positions[index] = origins.length;
    if (!removed.has(index) && (isWanted[index] || isWanted[index - 1])) origins.push(index);
  }
  const destinations = new Map<number, number>();
  for (const [from, to] of graph.destinations) {
    if (isWanted[from] && isWanted[to]) destinations.set(positions[from] ?? 0, positions[to] ?? 0);
  }
  const instructions = origins.map((index) => (isWanted[index] ? graph.instructions[index] : undefined));
  return { excerpt: buildFlowGraph({ machine: graph.machine, instructions, destinations }), origins };
}

function nearTo({ instructions }: FlowGraph, indexes: readonly number[]): Uint8Array {
  const isNear = new Uint8Array(instructions.length);
  for (const index of indexes) isNear.fill(1, Math.max(0, index - HORIZON), index + HORIZON + 1);
  return isNear;
}
