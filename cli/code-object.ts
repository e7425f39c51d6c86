import { needsCompiler } from '../core/launch/languages';
import type { CodeObject } from '../core/object/code-object';
import { readCodeObjectFile } from '../core/object/read';
import { readBytes } from '../core/support/files';
import { type SourceFlags, sourceOptionsOf } from './source-options';

/** HIP, OpenCL, C and IR are compiled as `lanewise run` compiles them. */
export async function codeObjectOf(path: string, flags: SourceFlags): Promise<CodeObject> {
  if (!needsCompiler(path)) return readCodeObjectFile(path, readBytes(path), flags);
  const { loadProgram } = await import('../core/launch/program');
  const { target, waveSize, includePaths = [], defines } = sourceOptionsOf(flags);
  const { object, warnings } = loadProgram({
    program: path,
    target,
    waveSize,
    includePaths: [...includePaths],
    defines,
  });
  for (const warning of warnings) console.error(warning);
  return object;
}
