import { disassemble } from '../core/assembler/disassemble';
import { codeObjectOf } from './code-object';
import type { SourceFlags } from './source-options';

export async function disasm(path: string, flags: SourceFlags): Promise<void> {
  process.stdout.write(disassemble(await codeObjectOf(path, flags)));
}
