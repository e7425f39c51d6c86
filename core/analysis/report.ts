/** From what a check finds in a routine's code to a diagnostic in its source. */
import type { Diagnostic, Fix } from '../support/diagnostic';

import type { Routine } from './routine';
import { insertLines } from './source/edits';

/** It names instructions by index, so it stays valid while edits elsewhere move the routine. */
export interface Finding extends Pick<Diagnostic, 'severity' | 'code' | 'message' | 'faded'> {
  readonly index: number;
  readonly cause?: { readonly index: number; readonly message: string };
  /** Instructions that mend it when they are put before this one. */
  readonly insertion?: readonly string[];
}

/** A line that is assembled many times from one site gets one diagnostic for each code and severity. */
export function report(routine: Routine, found: readonly Finding[]): Diagnostic[] {
  const diagnostics = new Map<string, Diagnostic>();
  for (const finding of found) {
    const site = routine.siteOf(finding.index);
    const written = routine.placed(finding.index)?.range;
    const key = [finding.code, finding.severity, site.file, site.line, written?.file, written?.line].join();
    if (!diagnostics.has(key)) diagnostics.set(key, diagnosticOf(routine, finding));
  }
  return [...diagnostics.values()];
}

export function diagnosticOf(routine: Routine, { index, cause, insertion, ...rest }: Finding): Diagnostic {
  const related = [
    ...(cause === undefined ? [] : [{ range: routine.siteOf(cause.index), message: cause.message }]),
    ...placeInMacro(routine, index),
  ];
  const fix = insertion && insertionBefore(routine, index, insertion);
  return { ...rest, range: routine.siteOf(index), ...(related.length > 0 && { related }), ...(fix && { fix }) };
}

function placeInMacro(routine: Routine, index: number): NonNullable<Diagnostic['related']> {
  const placed = routine.placed(index);
  return placed?.call === undefined ? [] : [{ range: placed.range, message: `in ${placed.call.name}` }];
}

/** What comes first in a macro is mended at the call, which spares the macro's other callers. */
function insertionBefore(routine: Routine, index: number, lines: readonly string[]): Fix | undefined {
  const placed = routine.placed(index);
  if (placed === undefined) return undefined;
  const isOpening = placed.call !== undefined && !sharesSite(routine, index - 1, index);
  const range = isOpening ? placed.site : placed.range;
  const where = placed.call === undefined || isOpening ? '' : ` in ${placed.call.name}`;
  return {
    title: `Insert ${lines.join(' and ')}${where}`,
    edits: [insertLines(range, lines)],
  };
}

function sharesSite(routine: Routine, index: number, otherIndex: number): boolean {
  const [one, other] = [routine.siteOf(index), routine.siteOf(otherIndex)];
  return one.line === other.line && one.file === other.file;
}
