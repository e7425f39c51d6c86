import { assemble } from '../core/assembler/assemble';
import type { Assembly } from '../core/assembler/assembly';
import { disassemble } from '../core/assembler/disassemble';
import { needsCompiler } from '../core/launch/languages';
import { startsLikeCodeObject } from '../core/object/read';
import { readBytes } from '../core/support/files';
import { assembleBytes } from './assemble-file';
import { codeObjectOf } from './code-object';
import type { SourceFlags } from './source-options';

/** What is not assembly is read through its disassembly, so its line numbers are those of `lanewise disasm`. */
export async function assembleSourceOrObject(path: string, flags: SourceFlags): Promise<Assembly> {
  const bytes = readBytes(path);
  if (!startsLikeCodeObject(bytes) && !needsCompiler(path)) return assembleBytes(path, bytes, flags);
  const object = await codeObjectOf(path, flags);
  const source = { path: needsCompiler(path) ? `${path} (disassembled)` : path, text: disassemble(object) };
  return assemble(source, { waveSize: object.machine.waveSize, silence: flags.silence });
}
