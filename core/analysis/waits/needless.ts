/** Waits whose removal changes nothing that a wave can observe. */
import type { FlowGraph } from '../flow/flow-graph';
import type { Program } from '../program';
import type { Routine } from '../routine';
import { awaitedBy, isPlainWait } from './operation';
import { keyOfPlace, rangeAt } from './placement';
import { traceOf, type Wait } from './trace';

export interface NeedlessWait {
  readonly routine: Routine;
  readonly wait: Wait;
}

/** One for each place in the source whose wait is needless every time that it is assembled. */
export function needlessWaits({ routines }: Program): NeedlessWait[] {
  const byPlace = new Map<string, NeedlessWait>();
  const needed = new Set<Wait>();
  for (const routine of routines) {
    const { waits } = traceOf(routine);
    for (const [position, wait] of waits.entries()) {
      if (isNeedless(routine.graph, wait, waits[position + 1])) {
        const key = keyOfPlace(rangeAt(routine, wait.index));
        if (!byPlace.has(key)) byPlace.set(key, { routine, wait });
      } else needed.add(wait);
    }
  }
  for (const routine of byPlace.size > 0 ? routines : []) {
    for (const wait of traceOf(routine).waits) {
      if (needed.has(wait)) byPlace.delete(keyOfPlace(rangeAt(routine, wait.index)));
    }
  }
  return [...byPlace.values()];
}

/** A wait that retires something stays, even if no register needs it: it may order memory or time the code. */
function isNeedless({ machine }: FlowGraph, wait: Wait, next: Wait | undefined): boolean {
  if (!isPlainWait(wait.operation) || wait.operation.instruction.mnemonic === 's_wait_idle') return false;
  if (wait.isIdle) return true;
  if (next?.index !== wait.index + 1 || next.isIdle || !isPlainWait(next.operation)) return false;
  return awaitedBy(wait.limits, machine.target).every(
    ([counter, count]) => (next.limits[counter] ?? Infinity) <= count,
  );
}
