/** Look-ups in lists that are in address order. */

import type { CodeObject, Segment } from '../../object/code-object';
import { partitionPoint } from '../../support/partition-point';

/** Those from `start` up to, but not including, `end`. */
export function between<Item extends { readonly address: number }>(
  items: readonly Item[],
  start: number,
  end: number,
): Item[] {
  return items.slice(countBelow(items, start), countBelow(items, end));
}

export function segmentAt({ segments }: CodeObject, address: number): Segment | undefined {
  let index = countBelow(segments, address + 1) - 1;
  while (segments[index]?.size === 0) index--;
  const segment = segments[index];
  return segment !== undefined && address < segment.address + segment.size ? segment : undefined;
}

function countBelow(items: readonly { readonly address: number }[], address: number): number {
  return partitionPoint(items.length, (index) => (items[index]?.address ?? address) < address);
}
