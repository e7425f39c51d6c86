/** Places in the source, and the diagnostics that point at them. */
import type { EncodeError, Span } from '../../isa/statement';
import type { Diagnostic, DiagnosticCode, Fix, Severity, SourceRange } from '../../support/diagnostic';
import type { MacroCall } from '../assembly';
import { Limit } from '../limits';
import { nameUnprintable } from '../odd-characters';

/** Where something is written, and the calls that led there. */
export interface Place extends SourceRange {
  readonly call: MacroCall | undefined;
}

export interface Details {
  readonly severity?: Severity;
  readonly related?: Diagnostic['related'];
  readonly fix?: Fix;
}

/** Abandons one statement or one value. It is no `Error`, since a stack trace would only cost time. */
export class SourceFault {
  constructor(
    readonly code: DiagnosticCode,
    readonly message: string,
    /** Offsets into the statement's text, if the fault has a narrower place than the whole of it. */
    readonly span?: { readonly start: number; readonly end: number },
    readonly details?: Details,
  ) {}
}

/** Abandons the whole file. */
export class LimitFault extends SourceFault {
  constructor(what: string, limit: number) {
    super('syntax/limit', `${what} passes the limit of ${limit.toLocaleString('en-US')}`);
  }
}

/** `fixable` is where the span is written, if the encoder's replacement may be offered for it. */
export function encodingFault(error: EncodeError, span: Span, fixable: SourceRange | undefined): SourceFault {
  const { code, message, replacement } = error;
  if (replacement === undefined || fixable === undefined) return new SourceFault(code, message, span);
  const title = replacement === '' ? 'Remove it' : `Change to ${replacement}`;
  return new SourceFault(code, message, span, { fix: { title, edits: [{ range: fixable, text: replacement }] } });
}

/** Stands for a fault that has its diagnostic elsewhere, such as the use of a symbol whose definition is bad. */
export const ALREADY_REPORTED = new SourceFault('syntax/follow-up', '');

const MAX_CALLS_SHOWN = 8;

export class Reporter {
  readonly diagnostics: Diagnostic[] = [];
  private readonly reported = new Set<string>();

  /** A line that is reached many times from one site is reported once. */
  report(place: Place, code: DiagnosticCode, message: string, details: Details = {}): void {
    const site = siteOf(place);
    const severity = details.severity ?? 'error';
    const key = `${severity} ${site.line} ${place.line} ${site.file} ${place.file}`;
    if (this.reported.has(key) || (this.isFull && code !== 'syntax/limit')) return;
    this.reported.add(key);

    const related = [...trailOf(place), ...(details.related ?? [])];
    // A fix would change the macro's body for all its callers.
    const fix = place.call === undefined ? details.fix : undefined;
    this.diagnostics.push({
      range: site,
      severity,
      code,
      message: nameUnprintable(message),
      ...(related.length > 0 && { related }),
      ...(fix && { fix }),
    });
  }

  reportFault(place: Place, fault: SourceFault): void {
    if (fault !== ALREADY_REPORTED) this.report(place, fault.code, fault.message, fault.details);
  }

  /** The result of `work`, or nothing if it ends in a fault, which is reported at `place`. */
  attempt<Result>(place: Place, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (fault) {
      if (!(fault instanceof SourceFault)) throw fault;
      this.reportFault(place, fault);
      return undefined;
    }
  }

  get isFull(): boolean {
    return this.diagnostics.length >= Limit.diagnostics;
  }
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

/** The line in the innermost body, then the calls on the way out. */
function trailOf(place: Place): NonNullable<Diagnostic['related']> {
  const trail = [];
  let range = rangeOf(place);
  for (let call = place.call; call !== undefined && trail.length < MAX_CALLS_SHOWN; call = call.caller) {
    trail.push({ range, message: `in ${call.name}` });
    range = call.range;
  }
  return trail;
}
