/** The quick fix for a use that comes too early. */
import type { Fix } from '../../support/diagnostic';
import { groupBy } from '../../support/group-by';
import { blockAt } from '../flow/flow-graph';
import type { Routine } from '../routine';
import { insertLines } from '../source/edits';
import { isPlainWait, operationAt, stricter } from './operation';
import { type Insertion, keyOfPlace, rangeAt } from './placement';
import { spellWaits } from './spelling';
import { traceOf, type Wait } from './trace';

const waitsByLine = new WeakMap<Routine, Map<number | undefined, Wait[]>>();

/** A wait right before the use is made stricter, if one instruction can do both. Otherwise a wait is added. */
export function fixFor(routine: Routine, use: number, { before, limits }: Insertion): Fix {
  const { graph, assembly } = routine;
  const wait = blockAt(graph, use)?.first === use ? undefined : soleWaitAt(routine, use - 1);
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

/** The wait at `index`, if its text gives one instruction. Other text may have another count each time. */
function soleWaitAt(routine: Routine, index: number): Wait | undefined {
  const placed = routine.placed(index);
  const operation = operationAt(routine.graph, index);
  if (placed === undefined || placed.call !== undefined || operation === undefined || !isPlainWait(operation))
    return undefined;
  const byLine =
    waitsByLine.get(routine) ?? groupBy(traceOf(routine).waits, (wait) => routine.placed(wait.index)?.line);
  waitsByLine.set(routine, byLine);
  const place = keyOfPlace(placed.range);
  const alike = byLine.get(placed.line)?.filter((wait) => keyOfPlace(rangeAt(routine, wait.index)) === place);
  return alike?.length === 1 ? alike[0] : undefined;
}
