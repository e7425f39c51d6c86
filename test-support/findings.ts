/** Diagnostics in tests. */
import { findings } from '../core/analysis/findings';
import { Program } from '../core/analysis/program';
import { applyEdits } from '../core/analysis/source/edits';
import { SourceFile } from '../core/analysis/source/source-file';
import { assemble } from '../core/assembler/assemble';
import type { SourceOptions } from '../core/assembler/assembly';
import type { Diagnostic } from '../core/support/diagnostic';

/** Those whose code starts with `prefix`. Any other error fails the test. */
export function findingsIn(text: string, prefix: string, options: SourceOptions = {}, path = 'k.s') {
  const all = findings(new Program(assemble({ path, text }, options)));
  const error = all.find(({ severity, code }) => severity === 'error' && !code.startsWith(prefix));
  if (error !== undefined) throw new Error(`line ${error.range.line + 1}: ${error.message} [${error.code}]`);
  return all.filter(({ code }) => code.startsWith(prefix));
}

export function withFixOf({ range, fix }: Diagnostic, text: string) {
  return applyEdits(new SourceFile(range.file, text, 'gas'), fix?.edits ?? []);
}
