/** The `style/*` hints. */
import type { Diagnostic } from '../../support/diagnostic';
import { diagnosticOf, type Finding } from '../report';
import type { Routine } from '../routine';
import { deadWritesOf } from './dead-writes';
import { findStrayCode } from './reachability';

export function checkStyle(routine: Routine): Diagnostic[] {
  const found = [...deadWritesOf(routine.graph), ...findStrayCode(routine)];
  if (found.length === 0) return [];
  // What is idle in one use of a macro or one round of a repetition is still needed by the others.
  const isWrittenOnce = writtenOnceTest(routine, found);
  return found
    .filter(({ faded, index }) => !faded || isWrittenOnce(index))
    .map((finding) => diagnosticOf(routine, finding));
}

function writtenOnceTest(routine: Routine, found: readonly Finding[]): (index: number) => boolean {
  const uses = new Map(found.map(({ index }) => [routine.siteOf(index).line, 0]));
  const { instructions } = routine.assembly;
  for (let index = routine.source.first; index < routine.source.end; index++) {
    const line = instructions[index]?.line ?? -1;
    const count = uses.get(line);
    if (count !== undefined && instructions[index]?.call === undefined) uses.set(line, count + 1);
  }
  return (index) => routine.placed(index)?.call === undefined && uses.get(routine.siteOf(index).line) === 1;
}
