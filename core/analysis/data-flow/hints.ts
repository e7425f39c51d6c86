/** The `style/*` hints. */
import type { Diagnostic } from '../../support/diagnostic';
import { diagnosticOf } from '../report';
import type { Routine } from '../routine';
import { deadWritesOf } from './dead-writes';
import { findStrayCode } from './reachability';

export function checkStyle(routine: Routine): Diagnostic[] {
  const found = [...deadWritesOf(routine.graph), ...findStrayCode(routine)];
  if (found.length === 0) return [];
  // What is idle in one use of a macro or one round of a repetition is still needed by the others.
  const isWrittenOnce = writtenOnceTest(routine);
  return found
    .filter(({ faded, index }) => !faded || isWrittenOnce(index))
    .map((finding) => diagnosticOf(routine, finding));
}

function writtenOnceTest(routine: Routine): (index: number) => boolean {
  const uses = new Map<number, number>();
  for (let index = 0; index < routine.graph.instructions.length; index++) {
    const placed = routine.placed(index);
    if (placed === undefined || placed.call !== undefined) continue;
    const { line } = placed.range;
    uses.set(line, (uses.get(line) ?? 0) + 1);
  }
  return (index) => routine.placed(index)?.call === undefined && uses.get(routine.siteOf(index).line) === 1;
}
