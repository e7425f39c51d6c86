/** Waits whose removal changes nothing that a wave can observe. */
import type { Program } from '../program';
import type { Routine } from '../routine';
import { isPlainWait } from './operation';
import { keyOfPlace, rangeAt } from './placement';
import { type Trace, traceOf, type Wait } from './trace';
import { servingAsWaitStates } from './wait-states';

export interface NeedlessWait {
  readonly routine: Routine;
  readonly wait: Wait;
}

const needlessByTrace = new WeakMap<Trace, ReadonlySet<Wait>>();

/** One for each place in the source whose wait is needless every time that it is assembled. */
export function needlessWaits({ routines }: Program): NeedlessWait[] {
  const byPlace = new Map<string, NeedlessWait>();
  const lines = new Set<number>();
  for (const routine of routines) {
    for (const wait of needlessIn(routine)) {
      const range = rangeAt(routine, wait.index);
      lines.add(range.line);
      byPlace.set(keyOfPlace(range), { routine, wait });
    }
  }
  for (const routine of byPlace.size > 0 ? routines : []) {
    const needless = needlessIn(routine);
    for (const wait of traceOf(routine).waits) {
      if (!lines.has(routine.placed(wait.index)?.line ?? -1) || needless.has(wait)) continue;
      byPlace.delete(keyOfPlace(rangeAt(routine, wait.index)));
    }
  }
  return [...byPlace.values()];
}

function needlessIn(routine: Routine): ReadonlySet<Wait> {
  const trace = traceOf(routine);
  let needless = needlessByTrace.get(trace);
  if (needless === undefined) {
    const { graph } = routine;
    const candidates = trace.waits.filter((wait, position) => isNeedless(wait, trace.waits[position + 1]));
    const serving = servingAsWaitStates(
      graph,
      candidates.map(({ index }) => index),
    );
    needless = new Set(candidates.filter(({ index }) => !serving.has(index)));
    needlessByTrace.set(trace, needless);
  }
  return needless;
}

/** A wait that retires something stays, even if no register needs it: it may order memory or time the code. */
function isNeedless(wait: Wait, next: Wait | undefined): boolean {
  if (!isPlainWait(wait.operation) || wait.operation.instruction.mnemonic === 's_wait_idle') return false;
  if (wait.isIdle) return true;
  if (next?.index !== wait.index + 1 || next.isIdle || !isPlainWait(next.operation)) return false;
  return wait.operation.awaited.every(({ counter, count }) => (next.limits[counter] ?? Infinity) <= count);
}
