/** What a launch asks of the compiler. */
import { basename, resolve } from 'node:path';
import { DEFAULT_TARGET, targetFromOutside, waveSizeOn } from '../assembler/target-choice';
import type { TargetId } from '../isa/target';
import { UsageError } from '../support/errors';
import { readBytes } from '../support/files';
import type { Compilation } from '../toolchain/compile';
import { findClang } from '../toolchain/find-clang';
import { resolvePath } from './paths';
import type { Launch } from './schema';

/** A file as a launch is to compile it. */
export interface SourceFile extends Pick<Compilation, 'language' | 'text' | 'purpose'> {
  readonly path: string;
}

export function compilationOf(launch: Launch, { path, ...file }: SourceFile): Compilation {
  // Our message for a file that is missing is plainer than clang's.
  if (file.text === undefined) readBytes(path);
  const choice = targetFromOutside({ target: launch.target, fallbackTarget: launch.fallbackTarget }, undefined);
  if (choice !== undefined && 'error' in choice) throw new UsageError(choice.error);
  const targetId = choice?.targetId ?? { target: DEFAULT_TARGET };
  return {
    ...file,
    clang: clangFor(launch, targetId),
    source: resolve(path),
    targetId,
    waveSize: waveSizeOn(targetId.target, launch.waveSize ?? launch.fallbackWaveSize),
    includePaths: launch.includePaths?.map((folder) => resolve(resolvePath(launch, folder))) ?? [],
    defines: launch.defines ?? {},
    flags: launch.compilerFlags ?? [],
    cwd: launch.compilerFlags && resolve(launch.cwd ?? '.'),
  };
}

export function clangFor(launch: Launch, { target }: TargetId): string {
  const { clang } = launch;
  const isPath = clang !== undefined && basename(clang) !== clang;
  return findClang(target.name, isPath ? resolve(resolvePath(launch, clang)) : clang);
}
