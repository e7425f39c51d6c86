/** What is thrown to abandon a statement or a file. */
import type { EncodeError, Span } from '../../isa/statement';
import type { Diagnostic, DiagnosticCode, Fix, Severity, SourceRange } from '../../support/diagnostic';
import { type Place, rangeOf } from './place';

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

export function redefinition({ name, place }: { name: string; place: Place | undefined }): SourceFault {
  const related = place && [{ range: rangeOf(place), message: 'the first definition' }];
  return new SourceFault('syntax/redefinition', `${name} is already defined`, undefined, { related });
}
