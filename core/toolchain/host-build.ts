/** Builds the part of a HIP program that runs natively, with our stand-in for the HIP runtime. */
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fileWithText } from './cache';
import { type Compilation, hipFlags, INCLUDE_FOLDER, isLibrary, sourceJob } from './compile';
import type { Job } from './job';

const RUNTIME_SOURCES = ['api.cpp', 'channel.cpp'];

/** The device's compilation reads the same file, and has given the same warnings. */
const HOST_FLAGS = ['-c', '-O2', '-fPIC', '-w'];

/** Makes an object file. A C file has no device side. */
export function hostJob(compilation: Compilation): Job {
  if (compilation.language === 'c') return sourceJob(compilation, ['-x', 'c', ...HOST_FLAGS], '.o');
  // In place of the code object, the program holds the source's path; so both can be compiled at once.
  const binary = ['-Xclang', '-fcuda-include-gpubinary', '-Xclang', fileWithText(`${compilation.source}\0`, '.txt')];
  return sourceJob(compilation, [...hipFlags(compilation), '--offload-host-only', ...binary, ...HOST_FLAGS], '.o');
}

export function runtimeJobs(clang: string): Job[] {
  return RUNTIME_SOURCES.map((name) => {
    const source = fileURLToPath(new URL(`./runtime/${name}`, import.meta.url));
    return {
      clang,
      args: ['-std=c++17', ...HOST_FLAGS, `-I${INCLUDE_FOLDER}`, source],
      inputs: [source],
      extension: '.o',
    };
  });
}

export function linkJob({ clang, flags, cwd }: Compilation, objects: readonly string[]): Job {
  const args = ['--driver-mode=g++', '-fuse-ld=lld', '-pthread', '-Qunused-arguments', ...objects, ...flags];
  const libraries = flags.filter(isLibrary).map((path) => resolve(cwd ?? '.', path));
  return { clang, args, cwd, inputs: [...objects, ...libraries], extension: '.exe', includesNothing: true };
}
