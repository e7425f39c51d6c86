/** Collects the assembler's diagnostics. */
import type { Diagnostic, DiagnosticCode } from '../../support/diagnostic';
import { Limit } from '../limits';
import { nameUnprintable } from '../odd-characters';
import { ALREADY_REPORTED, type Details, SourceFault } from './fault';
import { type Place, rangeOf, siteOf } from './place';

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
