/** The ways in which the device library's fixtures are built. */
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { INCLUDE_FOLDER } from '../../core/toolchain/compile';
import { llvm, scratchFolder } from '../../test-support/tools';

export const BUILDS = ['gfx942', 'gfx1030', 'gfx1201'].flatMap((target) =>
  ['-O0', '-O2'].map((level) => ({ target, compilerFlags: [level] })),
);

/** Each target and each level once, for what is slow to build. */
export const FEW_BUILDS = BUILDS.filter((_, index) => [1, 3, 4].includes(index));

export function fixture(name: string) {
  return resolve('test-fixtures/device', name);
}

/** Builds a fixture as plain C++ for the host. The function that is returned runs it, and gives its output. */
export function hostProgram(name: string) {
  const program = join(scratchFolder(), 'host');
  llvm('clang++', ['-x', 'c++', '-w', '-I', INCLUDE_FOLDER, fixture(name), '-o', program]);
  return (input?: ArrayBufferView) => execFileSync(program, { input: input as Uint8Array, encoding: 'utf8' });
}
