/** Whether a launch runs a whole HIP program or one kernel. */
import { UsageError } from '../../support/errors';
import { decodeText, readBytes } from '../../support/files';
import { languageOf } from '../languages';
import { resolvePath } from '../paths';
import type { Launch } from '../schema';

const KERNEL_KEYS = ['kernel', 'grid', 'block', 'sharedMemory', 'buffers', 'args', 'registers'] as const;
const PROGRAM_KEYS = ['programArgs', 'sources', 'env', 'stdin'] as const;

const COMMENTS_AND_STRINGS = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"/g;

/** With `text`, which an editor has not saved, the file is not read. Throws if the launch asks for both. */
export function isWholeProgram(launch: Launch, text?: string): boolean {
  const kernelKey = KERNEL_KEYS.find((key) => launch[key] !== undefined);
  const programKey = PROGRAM_KEYS.find((key) => launch[key] !== undefined);
  const isHip = languageOf(launch.program) === 'hip';
  if (programKey === undefined) {
    if (!isHip || kernelKey !== undefined) return false;
    const source = text ?? decodeText(readBytes(resolvePath(launch, launch.program)));
    return /\bmain\s*\(/.test(source.replaceAll(COMMENTS_AND_STRINGS, ' '));
  }
  if (!isHip) throw new UsageError(`${programKey}: it is for whole HIP programs, and ${launch.program} is not HIP`);
  if (kernelKey === undefined) return true;
  throw new UsageError(`${programKey}: it is for whole programs, but "${kernelKey}" runs one kernel without main()`);
}
