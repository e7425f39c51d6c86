import type { Diagnostic } from '../support/diagnostic';
import type { Assembly } from './assembly';

/** What stands between the source and a code object. */
export function syntaxErrors(assembly: Assembly): Diagnostic[] {
  return assembly.diagnostics.filter(({ code, severity }) => severity === 'error' && code.startsWith('syntax/'));
}
