/** The quick fix for a use that comes too early. */
import type { Fix } from '../../support/diagnostic';
import { blockAt } from '../flow/flow-graph';
import type { Routine } from '../routine';
import { insertLines } from '../source/edits';
import { isPlainWait, stricter } from './operation';
import { type Insertion, keyOfPlace, rangeAt } from './placement';
import { spellWaits } from './spelling';
import { traceOf, type Wait } from './trace';

const soleWaits = new WeakMap<Routine, Map<number, Wait>>();

/** A wait right before the use is made stricter, if one instruction can do both. Otherwise a wait is added. */
export function fixFor(routine: Routine, use: number, { before, limits }: Insertion): Fix {
  const { graph, assembly } = routine;
  const wait = blockAt(graph, use)?.first === use ? undefined : soleWaitsOf(routine).get(use - 1);
  if (wait !== undefined) {
    const written = Object.fromEntries(wait.operation.awaited.map(({ counter, count }) => [counter, count]));
    const [text, ...more] = spellWaits(stricter(written, limits), assembly);
    if (text !== undefined && more.length === 0) {
      return { title: `Change the wait to ${text}`, edits: [{ range: rangeAt(routine, wait.index), text }] };
    }
  }
  const lines = spellWaits(limits, assembly);
  return { title: `Insert ${lines.join(' and ')}`, edits: [insertLines(before, lines)] };
}

/** By index, the waits whose text gives one instruction. Other text may have another count each time. */
function soleWaitsOf(routine: Routine): Map<number, Wait> {
  let waits = soleWaits.get(routine);
  if (waits === undefined) {
    const byPlace = new Map<string, Wait | undefined>();
    for (const wait of traceOf(routine).waits) {
      if (!isPlainWait(wait.operation) || routine.placed(wait.index)?.call !== undefined) continue;
      const key = keyOfPlace(rangeAt(routine, wait.index));
      byPlace.set(key, byPlace.has(key) ? undefined : wait);
    }
    waits = new Map([...byPlace.values()].flatMap((wait) => (wait === undefined ? [] : [[wait.index, wait]])));
    soleWaits.set(routine, waits);
  }
  return waits;
}
