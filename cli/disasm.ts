import { disassemble } from '../core/assembler/disassemble';
import { readCodeObject } from '../core/object/read';
import { UserError } from '../core/support/errors';
import { readBytes } from '../core/support/files';
import type { SourceFlags } from './source-options';

export function disasm(path: string, flags: SourceFlags): void {
  const bytes = readBytes(path);
  try {
    process.stdout.write(disassemble(readCodeObject(bytes, flags)));
  } catch (error) {
    if (error instanceof UserError) error.message = `${path}: ${error.message}`;
    throw error;
  }
}
