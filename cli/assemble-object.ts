import { assemble } from '../core/assembler/assemble';
import type { Assembly } from '../core/assembler/assembly';
import { disassemble } from '../core/assembler/disassemble';
import { readCodeObject, startsLikeCodeObject } from '../core/object/read';
import { readBytes } from '../core/support/files';
import { assembleBytes } from './assemble-file';
import type { SourceFlags } from './source-options';

/** A code object is read through its disassembly, so its line numbers are those of `lanewise disasm`. */
export function assembleSourceOrObject(path: string, flags: SourceFlags): Assembly {
  const bytes = readBytes(path);
  if (!startsLikeCodeObject(bytes)) return assembleBytes(path, bytes, flags);
  const object = readCodeObject(bytes, flags);
  return assemble({ path, text: disassemble(object) }, { waveSize: object.machine.waveSize, silence: flags.silence });
}
