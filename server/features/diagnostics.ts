import {
  type CodeAction,
  CodeActionKind,
  DiagnosticSeverity,
  DiagnosticTag,
  type Diagnostic as ProtocolDiagnostic,
  Range,
} from 'vscode-languageserver';
import type { Include } from '../../core/assembler/assembly';
import { type Diagnostic, describePlace, type Severity, type SourceRange } from '../../core/support/diagnostic';
import { rangeOf } from '../convert';
import { editsOf, type View } from '../documents/view';

/** Editors show no more than this, and a file for the wrong target has an error on most lines. */
const MOST_DIAGNOSTICS = 1000;
const SOURCE = 'lanewise';

const SEVERITIES: Readonly<Record<Severity, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

export function diagnosticsOf(view: View): ProtocolDiagnostic[] {
  const shown = shownIn(view);
  if (shown.length > MOST_DIAGNOSTICS)
    shown.sort((one, other) => SEVERITIES[one.severity] - SEVERITIES[other.severity]);
  const converted = shown.slice(0, MOST_DIAGNOSTICS).map((diagnostic) => convert(view, diagnostic));
  if (view.failure === undefined) return converted;
  const cause = `the other checks failed: ${view.failure}`;
  return [aboutWholeFile(`Only the syntax is checked, since ${cause}. The next edit tries again.`), ...converted];
}

/** For a failure of our own, which has no place and no code. */
export function aboutWholeFile(message: string): ProtocolDiagnostic {
  return { range: Range.create(0, 0, 0, 0), severity: DiagnosticSeverity.Error, source: SOURCE, message };
}

export function quickFixes(view: View, { start, end }: Range): CodeAction[] {
  return shownIn(view).flatMap((diagnostic) => {
    const { fix, range } = diagnostic;
    if (fix === undefined || range.line < start.line || range.line > end.line) return [];
    const diagnostics = [convert(view, diagnostic)];
    return [
      {
        title: fix.title,
        kind: CodeActionKind.QuickFix,
        diagnostics,
        isPreferred: true,
        edit: editsOf(view, fix.edits),
      },
    ];
  });
}

/** What lies in an included file shows at the directive that leads there. */
function shownIn({ findings, file, model }: View): Diagnostic[] {
  return findings.flatMap((diagnostic) => {
    const { range, message, related = [] } = diagnostic;
    if (range.file === file.path) return [diagnostic];
    const directive = directiveLeadingTo(range.file, file.path, model.assembly.includes);
    if (directive === undefined) return [];
    const moved = {
      range: directive,
      message: `${describePlace(range)}: ${message}`,
      related: [{ range, message }, ...related],
    };
    return [{ ...diagnostic, ...moved }];
  });
}

function directiveLeadingTo(path: string, from: string, includes: readonly Include[]): SourceRange | undefined {
  // A set's iterator also visits what is added on the way.
  const includers = new Set([path]);
  for (const included of includers) {
    for (const { range } of includes.filter((include) => include.path === included)) {
      if (range.file === from) return range;
      includers.add(range.file);
    }
  }
  return undefined;
}

function convert(view: View, { range, severity, code, message, related, faded }: Diagnostic): ProtocolDiagnostic {
  return {
    range: rangeOf(range),
    severity: SEVERITIES[severity],
    code,
    source: SOURCE,
    message,
    tags: faded ? [DiagnosticTag.Unnecessary] : undefined,
    relatedInformation: related?.map((each) => ({ location: view.locate(each.range), message: each.message })),
  };
}
