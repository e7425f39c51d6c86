import type { Diagnostic } from '../support/diagnostic';
import { checkStyle } from './data-flow/hints';
import { checkUninitialized } from './data-flow/uninitialized';
import { checkDescriptor } from './descriptors/check';
import { checkHazards } from './hazards/check';
import type { Program } from './program';
import type { Routine } from './routine';
import { checkWaits } from './waits/check';

/** Looks for one kind of mistake. Work that is cached by `routine.graph` survives edits to other routines. */
type Check = (routine: Routine, program: Program) => readonly Diagnostic[];

/** Every check on machine code is listed here, and so reaches both the editor and `lanewise check`. */
const CHECKS: readonly Check[] = [checkHazards, checkDescriptor, checkUninitialized, checkStyle];

/** Everything to report on a file: what the assembler found, then what the checks find. */
export function findings(program: Program): Diagnostic[] {
  const checked = program.routines.flatMap((routine) => CHECKS.flatMap((check) => check(routine, program)));
  const { diagnostics, isSilenced } = program.assembly;
  return [...diagnostics, ...checkWaits(program), ...checked].filter((diagnostic) => !isSilenced?.(diagnostic));
}
