/** Reading and assembling a file for a command, and printing what went wrong. */
import type { Assembly } from '../core/assembler/assembly';
import { syntaxErrors } from '../core/assembler/diagnostics';
import { assembleContent } from '../core/assembler/assemble-content';
import { needsCompiler } from '../core/launch/languages';
import { startsLikeCodeObject } from '../core/object/read';
import { type Diagnostic, formatDiagnostic } from '../core/support/diagnostic';
import { UsageError, UserError } from '../core/support/errors';
import { readBytes } from '../core/support/files';
import { countOf } from '../core/support/wording';
import { type SourceFlags, sourceOptionsOf } from './source-options';

export function assembleFile(path: string, flags: SourceFlags): Assembly {
  return assembleBytes(path, readBytes(path), flags);
}

export function assembleBytes(path: string, bytes: Uint8Array, flags: SourceFlags): Assembly {
  if (startsLikeCodeObject(bytes))
    throw new UsageError(`${path} is a code object, not source; \`lanewise disasm\` turns it into source`);
  if (needsCompiler(path)) throw new UsageError(`${path} is not assembly; \`lanewise disasm\` compiles it into some`);
  return assembleContent(path, bytes, sourceOptionsOf(flags));
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  if (diagnostics.length > 0) console.error(diagnostics.map(formatDiagnostic).join('\n'));
}

export function mentionGuessedTarget(path: string, { targetOrigin, machine }: Assembly): void {
  if (targetOrigin !== 'instructions' && targetOrigin !== 'default') return;
  console.error(
    `lanewise: ${path} names no target, so it is assembled for ${machine.target.name}; --target chooses another`,
  );
}

export function stopOnSyntaxErrors(assembly: Assembly): void {
  const errors = syntaxErrors(assembly);
  printDiagnostics(errors);
  if (errors.length > 0) throw new UserError(countOf(errors.length, 'error'));
}
