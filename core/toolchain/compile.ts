/** Compiles source for the device. */
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TargetId, WaveSize } from '../isa/target';
import { formatTargetId } from '../isa/targets';
import { fileWithText } from './cache';
import type { Job } from './job';

export type Language = 'hip' | 'c' | 'opencl';

/** One source file, and how to compile it. Paths are absolute. */
export interface Compilation {
  readonly clang: string;
  readonly language: Language;
  readonly source: string;
  /** What an editor holds in place of the file's content. */
  readonly text?: string;
  readonly targetId: TargetId;
  readonly waveSize: WaveSize;
  readonly purpose: 'run' | 'debug';
  readonly includePaths: readonly string[];
  readonly defines: Readonly<Record<string, string | number>>;
  /** The user's own. They come last, so they win. */
  readonly flags: readonly string[];
  /** Where the paths in `flags` start. Absent if there are none, so that all folders share the cache. */
  readonly cwd?: string;
}

/** The build copies the folder beside the bundle that holds this file. */
export const INCLUDE_FOLDER = fileURLToPath(new URL('./include', import.meta.url));

/** The version of HIP whose interface our headers follow. Without one, clang takes its oldest conventions. */
const HIP_VERSION = '6.4.0';

/** Our headers then find the grid's size elsewhere, and no macro of clang's would tell them. */
const OLD_CODE_OBJECT = /^-mcode-object-version=[234]$/;

/** Optimised code has no place for most variables, so it gets only lines, for faults to name. */
const PURPOSE_FLAGS = { run: ['-O2', '-gline-tables-only'], debug: ['-O0', '-g', '-fstandalone-debug'] } as const;

/** Every workgroup of a launch is whole, and a draft takes its buffers' names and types from the argument info. */
const OPENCL_FLAGS = [
  '-cl-std=CL2.0',
  '-cl-uniform-work-group-size',
  '-cl-kernel-arg-info',
  '-include',
  'opencl/opencl.h',
];

const LANGUAGE_FLAGS: Record<Language, (compilation: Compilation) => string[]> = {
  hip: (compilation) => [...hipFlags(compilation), '--offload-device-only', '--no-gpu-bundle-output'],
  c: (compilation) => ['-x', 'c', ...deviceOnlyFlags(compilation)],
  opencl: (compilation) => ['-x', 'cl', ...deviceOnlyFlags(compilation), ...OPENCL_FLAGS],
};

/** Makes a code object, or with `extraFlags` such as `-S` something else. */
export function deviceJob(compilation: Compilation, extraFlags: readonly string[] = [], extension = '.hsaco'): Job {
  const { language, purpose, targetId, waveSize } = compilation;
  const wave64 = targetId.target.features.has('wave32') && waveSize === 64 ? ['-mwavefrontsize64'] : [];
  const flags = [...LANGUAGE_FLAGS[language](compilation), ...wave64, ...PURPOSE_FLAGS[purpose], ...extraFlags];
  return sourceJob(compilation, flags, extension);
}

/** What the host's and the device's compilation of a HIP file have in common. */
export function hipFlags({ source, targetId }: Compilation): string[] {
  const headers = ['-nogpuinc', '-include', 'hip/hip_runtime.h'];
  const platform = ['-D__HIP_PLATFORM_AMD__', `--hip-version=${HIP_VERSION}`];
  // By default this id is a hash of the command, and so would differ between the two. Up to clang 19, the driver
  // doesn't pass it on to a compilation for the host alone.
  const unitId = [`-cuid=${source}`, '-Xclang', `-cuid=${source}`];
  return ['-x', 'hip', `--offload-arch=${formatTargetId(targetId)}`, '-nogpulib', ...headers, ...platform, ...unitId];
}

/** Adds what the user has asked for to the `flags` of a language. */
export function sourceJob(compilation: Compilation, flags: readonly string[], extension: string): Job {
  const { clang, source, text, waveSize, includePaths, defines } = compilation;
  // The text then has the file's name in messages and in debug information.
  const input = text === undefined ? source : fileWithText(`#line 1 ${JSON.stringify(source)}\n${text}`, '.txt');
  const args = [
    ...flags,
    // Before the user's folders, which may hold the real HIP headers; those need the real runtime.
    `-I${INCLUDE_FOLDER}`,
    `-D__LANEWISE_WAVE_SIZE=${waveSize}`,
    ...(compilation.flags.some((flag) => OLD_CODE_OBJECT.test(flag)) ? ['-D__LANEWISE_OLD_CODE_OBJECT'] : []),
    ...(text === undefined ? [] : ['-iquote', dirname(source)]),
    ...includePaths.flatMap((folder) => ['-I', folder]),
    ...Object.entries(defines).map(([name, value]) => `-D${name}=${value}`),
    // The user's flags also serve for linking.
    '-Qunused-arguments',
    ...compilation.flags.filter((flag) => !isLibrary(flag)),
    input,
  ];
  return { clang, args, cwd: compilation.cwd, inputs: [input], extension };
}

export function isLibrary(flag: string): boolean {
  return /^[^-].*\.(a|o|so)$/.test(flag);
}

/** For languages that have no host side. */
function deviceOnlyFlags({ targetId }: Compilation): string[] {
  return ['--target=amdgcn-amd-amdhsa', `-mcpu=${formatTargetId(targetId)}`, '-nogpulib', '-fvisibility=protected'];
}
