/** Places in the source, with the calls of macros that led to them. */
import type { SourceRange } from '../../support/diagnostic';
import type { MacroCall } from '../assembly';

/** Where something is written, and the calls that led there. */
export interface Place extends SourceRange {
  readonly call: MacroCall | undefined;
}

export function rangeOf({ file, line, column, endColumn }: SourceRange): SourceRange {
  return { file, line, column, endColumn };
}

/** The outermost call, or the place itself. */
export function siteOf(place: Place): SourceRange {
  return outermostCall(place.call)?.range ?? rangeOf(place);
}

export function outermostCall(innermost: MacroCall | undefined): MacroCall | undefined {
  let call = innermost;
  while (call?.caller !== undefined) call = call.caller;
  return call;
}

/** For what concerns a file as a whole, or has no better place than a line. */
export function startOfLine(file: string, line = 0): Place {
  return { file, line, column: 0, endColumn: 0, call: undefined };
}
