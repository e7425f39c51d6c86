/** Builds a whole HIP program: a code object for each source file, and one native program. */
import { availableParallelism } from 'node:os';
import { UsageError } from '../../support/errors';
import type { Product } from '../../toolchain/cache';
import { type Compilation, deviceJob } from '../../toolchain/compile';
import { hostJob, linkJob, runtimeJobs } from '../../toolchain/host-build';
import { type Job, startJob } from '../../toolchain/job';
import { compilationOf } from '../compilation';
import { languageOf } from '../languages';
import { resolvePath } from '../paths';
import { compiledProgram, type Program } from '../program';
import type { Launch } from '../schema';

export interface BuiltProgram {
  readonly launch: Launch;
  /** That of the launch's `program`. */
  readonly compilation: Compilation;
  /** The device side of each HIP file. */
  readonly units: readonly Program[];
  readonly executable: string;
}

export interface BuildOptions extends Pick<Compilation, 'purpose' | 'text'> {
  readonly signal?: AbortSignal;
}

export async function buildProgram(launch: Launch, { purpose, text, signal }: BuildOptions): Promise<BuiltProgram> {
  if (process.platform !== 'linux') {
    const remedy = 'give "kernel" and "args" to run one kernel without the host part';
    throw new UsageError(`${launch.program}: whole HIP programs run only on Linux, WSL included; ${remedy}`);
  }
  const compilation = compilationOf(launch, {
    path: resolvePath(launch, launch.program),
    language: 'hip',
    purpose,
    text,
  });
  const all = [compilation, ...(launch.sources ?? []).map((source) => furtherCompilation(launch, source, purpose))];
  const forDevice = all.filter(({ language }) => language === 'hip');
  const jobs = [...forDevice.map((unit) => deviceJob(unit)), ...all.map(hostJob), ...runtimeJobs(compilation.clang)];
  const products = await runTogether(jobs, signal);

  const units = forDevice.flatMap((unit, index) => {
    const product = products[index];
    return product === undefined ? [] : [compiledProgram(unit.source, unit, product)];
  });
  const objects = products.slice(forDevice.length).map(({ path }) => path);
  const { path: executable } = await startJob(linkJob(compilation, objects), signal);
  return { launch, compilation, units, executable };
}

function furtherCompilation(launch: Launch, source: string, purpose: Compilation['purpose']): Compilation {
  const language = languageOf(source);
  if (language !== 'hip' && language !== 'c') throw new UsageError(`sources: ${source} is not HIP, C++ or C`);
  return compilationOf(launch, { path: resolvePath(launch, source), language, purpose });
}

/** A job for each core. Of several that fail, the error is always that of the first. */
async function runTogether(jobs: readonly Job[], signal: AbortSignal | undefined): Promise<Product[]> {
  const started: Promise<Product>[] = [];
  const waiting = jobs.values();
  async function work(): Promise<void> {
    for (const job of waiting) {
      const product = startJob(job, signal);
      started.push(product);
      await product;
    }
  }
  await Promise.allSettled(Array.from({ length: availableParallelism() }, work));
  return Promise.all(started);
}
