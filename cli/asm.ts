import { UsageError } from '../core/support/errors';
import { isSameFile, replaceFile } from '../core/support/files';
import { assembleFile, mentionGuessedTarget, printDiagnostics, stopOnSyntaxErrors } from './assemble-file';
import type { SourceFlags } from './source-options';

export async function asm(path: string, flags: SourceFlags & { readonly output: string }): Promise<void> {
  if (isSameFile(path, flags.output)) throw new UsageError(`the output would replace the source file ${path}`);
  const assembly = assembleFile(path, flags);
  stopOnSyntaxErrors(assembly);
  printDiagnostics(assembly.diagnostics);
  mentionGuessedTarget(path, assembly);
  await replaceFile(flags.output, assembly.elf());
}
