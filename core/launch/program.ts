/** Reads a launch's program, be it source or a code object. */
import { extname } from 'node:path';
import type { Assembly } from '../assembler/assembly';
import type { CodeObject } from '../object/code-object';
import { isElf, readCodeObject } from '../object/read';
import { UsageError, UserError } from '../support/errors';
import { decodeText, readBytes } from '../support/files';
import { type EntryPoint, entryPointsOf } from './entry-points';
import { resolvePath } from './paths';
import type { Launch } from './schema';

export interface Program {
  readonly path: string;
  readonly object: CodeObject;
  /** Absent for a code object. */
  readonly assembly: Assembly | undefined;
  readonly kernels: readonly EntryPoint[];
  readonly warnings: readonly string[];
}

const COMPILED_LANGUAGES = new Map([
  ...['.hip', '.cpp', '.cc', '.cxx', '.cu'].map((extension) => [extension, 'HIP'] as const),
  ['.cl', 'OpenCL'],
  ['.c', 'C'],
  ['.ll', 'LLVM IR'],
  ['.bc', 'LLVM IR'],
]);

const CODE_OBJECT_EXTENSIONS = ['.hsaco', '.co', '.o'];

/** With `text`, which an editor has not saved, `launch.program` is only its name. */
export function loadProgram(launch: Launch, text?: string): Program {
  const extension = extname(launch.program).toLowerCase();
  const language = COMPILED_LANGUAGES.get(extension);
  if (language !== undefined) {
    const remedy = 'compile it to assembly or a code object, and run that';
    throw new UsageError(`${launch.program}: this version does not compile ${language}; ${remedy}`);
  }
  if (text !== undefined) return assembleProgram(launch, launch.program, text);

  const path = resolvePath(launch, launch.program);
  const bytes = readBytes(path);
  const isCodeObject = isElf(bytes) || CODE_OBJECT_EXTENSIONS.includes(extension);
  return isCodeObject ? readProgram(launch, path, bytes) : assembleProgram(launch, path, decodeText(bytes));
}

function readProgram({ target, waveSize }: Launch, path: string, bytes: Uint8Array): Program {
  try {
    const object = readCodeObject(bytes, { target, waveSize });
    return { path, object, assembly: undefined, kernels: entryPointsOf(object), warnings: [] };
  } catch (error) {
    if (error instanceof UserError) error.message = `${path}: ${error.message}`;
    throw error;
  }
}

function assembleProgram(_launch: Launch, path: string, _text: string): Program {
  throw new UsageError(`${path}: this version runs only code objects`);
}
