/**
 * A processor overlaps the chunks of a pass only as far as it can see ahead. If one chunk is a long chain
 * of dependent operations, such as a division, it sees no further than that chain. Several shorter
 * passes keep it busy.
 */
import { argument, isRareSelect, type Node } from '../graph/node';

/** Roughly, in cycles. */
const LATENCIES = new Map(Object.entries({ div: 14, sqrt: 18, fma: 4, mul: 4, bitcast: 0 }));
const USUAL_LATENCY = 2;

/** The longest chain that one pass should hold. */
const CHAIN_CYCLES = 40;

/** The values to finish in an earlier pass, so that no long chain is left for `roots`. */
export function chainCuts(roots: readonly Node[], isPending: (node: Node) => boolean): Node[] {
  const depths = new Map<Node, number>();
  const depthOf = (node: Node): number => {
    if (!isPending(node)) return 0;
    let depth = depths.get(node);
    if (depth === undefined) {
      depth = (LATENCIES.get(node.op) ?? USUAL_LATENCY) + deepest(usualArguments(node));
      depths.set(node, depth);
    }
    return depth;
  };
  const deepest = (nodes: readonly Node[]): number => {
    let depth = 0;
    for (const node of nodes) depth = Math.max(depth, depthOf(node));
    return depth;
  };
  const longest = deepest(roots);
  if (longest < 1.5 * CHAIN_CYCLES) return [];

  // Cutting in the middle gives passes of even length.
  const cuts: Node[] = [];
  const seen = new Set<Node>();
  const visit = (node: Node): void => {
    if (seen.has(node)) return;
    seen.add(node);
    if (depthOf(node) > longest / 2) usualArguments(node).forEach(visit);
    else if (depthOf(node) > longest / 4) cuts.push(node);
  };
  roots.forEach(visit);
  return cuts;
}

function usualArguments(node: Node): readonly Node[] {
  if (node.op === 'fromLane') return [argument(node, 1)];
  return isRareSelect(node) ? [argument(node, 0), argument(node, 2)] : node.args;
}
