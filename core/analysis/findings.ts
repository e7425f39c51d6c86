import type { Diagnostic } from '../support/diagnostic';
import { checkStyle } from './data-flow/style';
import { checkUninitialized } from './data-flow/uninitialized';
import { checkDescriptor } from './descriptors/check';
import { checkHazards } from './hazards/check';
import type { Program } from './program';
import type { Routine } from './routine';
import { checkMissingWaits, checkWaits } from './waits/check';
import { traceOf } from './waits/trace';

/** Looks for one kind of mistake. Work that is cached by `routine.graph` survives edits to other routines. */
type Check = (routine: Routine, program: Program) => readonly Diagnostic[];

/** Every check that can warn is listed here, and so reaches the editor, `lanewise check` and launches. */
const CHECKS: readonly Check[] = [checkHazards, checkDescriptor, checkUninitialized];

/**
 * Everything to report on a file: what the assembler found, then what the checks find.
 * `beforeStep` may throw, to end work that is no longer wanted.
 */
export function findings(program: Program, beforeStep?: () => void): Diagnostic[] {
  // This is the slow part of the check of waits, which then takes the program as a whole.
  for (const routine of program.routines) {
    beforeStep?.();
    traceOf(routine);
  }
  return collect(program, checkWaits(program), [...CHECKS, checkStyle], beforeStep);
}

/** The errors and warnings among the findings, without the time that hints take. */
export function mistakes(program: Program): Diagnostic[] {
  const found = collect(program, checkMissingWaits(program), CHECKS);
  return found.filter(({ severity }) => severity === 'error' || severity === 'warning');
}

function collect(
  program: Program,
  waits: readonly Diagnostic[],
  checks: readonly Check[],
  beforeStep?: () => void,
): Diagnostic[] {
  const checked = program.routines.flatMap((routine) =>
    checks.flatMap((check) => {
      beforeStep?.();
      return check(routine, program);
    }),
  );
  const { diagnostics, isSilenced } = program.assembly;
  return [...diagnostics, ...waits, ...checked].filter((diagnostic) => !isSilenced?.(diagnostic));
}
