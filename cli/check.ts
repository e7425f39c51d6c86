/** `lanewise check`: the editor's diagnostics. */
import { findings } from '../core/analysis/findings';
import { Program } from '../core/analysis/program';
import { type Diagnostic, formatDiagnostic } from '../core/support/diagnostic';
import { UsageError, UserError } from '../core/support/errors';
import { assembleSourceOrObject } from './assemble-object';
import type { ReportFlags } from './analysis-commands';

export async function check(paths: readonly string[], flags: ReportFlags): Promise<void> {
  const failures: UserError[] = [];
  const byFile: Diagnostic[][] = [];
  for (const path of paths) {
    try {
      byFile.push(inReadingOrder(findings(new Program(await assembleSourceOrObject(path, flags)))));
    } catch (error) {
      // One unreadable file should not hide what is wrong in the others.
      if (!(error instanceof UserError)) throw error;
      failures.push(error);
    }
  }

  const diagnostics = byFile.flat();
  if (flags.json) console.log(JSON.stringify(diagnostics.map(toJson), undefined, 2));
  else if (diagnostics.length > 0) console.log(diagnostics.map(formatDiagnostic).join('\n'));

  if (failures.length > 0) {
    const Failure = failures.some((failure) => failure instanceof UsageError) ? UsageError : UserError;
    throw new Failure([...new Set(failures.map(({ message }) => message))].join('\n'));
  }
  if (diagnostics.some(({ severity }) => severity === 'error' || severity === 'warning')) process.exitCode = 1;
}

function inReadingOrder(diagnostics: Diagnostic[]): Diagnostic[] {
  return diagnostics.sort(
    ({ range: one }, { range: other }) =>
      Number(one.file > other.file) - Number(one.file < other.file) ||
      one.line - other.line ||
      one.column - other.column,
  );
}

function toJson({ range, severity, code, message }: Diagnostic): object {
  const { file, line, column, endColumn } = range;
  return {
    file,
    line: line + 1,
    column: column + 1,
    endLine: line + 1,
    endColumn: endColumn + 1,
    severity,
    code,
    message,
  };
}
