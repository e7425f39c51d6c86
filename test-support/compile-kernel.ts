import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { llvm, scratchFolder } from './tools';

export function gpuFlags(target: string) {
  return ['--target=amdgcn-amd-amdhsa', `-mcpu=${target}`, '-nogpulib', '-fvisibility=protected'];
}

/** Compiles C for the GPU and returns the path of the code object, or with `-S` that of the assembly. */
export function compileKernel(source: string, target: string, flags: string[] = ['-O2']) {
  const folder = scratchFolder();
  const input = join(folder, 'kernel.c');
  const output = join(folder, flags.includes('-S') ? 'kernel.s' : 'kernel.hsaco');
  writeFileSync(input, source);
  llvm('clang', [...gpuFlags(target), ...flags, input, '-o', output]);
  return output;
}
