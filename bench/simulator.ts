/** Times `lanewise run` on each benchmark against the same C as a scalar host loop, and compares their results. */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BENCHMARKS, type Benchmark, HELD_OUT } from './kernels';
import { bestTime, geometricMean, lanewise } from './timing';

export interface SimulatorOptions {
  readonly target: string;
  readonly threads: string;
  readonly heldOut?: boolean;
  readonly only?: readonly string[];
}

const KERNELS = join(import.meta.dirname, 'kernels');
const EXACT_FLOATS = ['-w', '-ffp-contract=off', '-fno-math-errno'];
const SCALAR_HOST = [
  '-march=native',
  '-fno-vectorize',
  '-fno-slp-vectorize',
  '-Xclang',
  '-ffloat16-excess-precision=none',
];

export function benchSimulator(folder: string, options: SimulatorOptions): void {
  console.log(`${options.target}, --threads ${options.threads}\n`);
  console.log('| Kernel | Host loop, ms | Simulated, ms | Ratio |\n|---|---:|---:|---:|');
  const chosen = (options.heldOut ? HELD_OUT : BENCHMARKS).filter(({ name }) => options.only?.includes(name) ?? true);
  const ratios = chosen.map((benchmark) => {
    writeFileSync(join(folder, 'in'), randomInput(benchmark.input));
    const host = timeHost(folder, benchmark);
    const simulated = timeSimulator(folder, benchmark, options);
    console.log(
      `| ${benchmark.name} | ${host.toFixed(0)} | ${simulated.toFixed(0)} | ${(simulated / host).toFixed(2)} |`,
    );
    return simulated / host;
  });
  console.log(`| Geometric mean | | | ${geometricMean(ratios).toFixed(2)} |`);
}

export function sourceOf({ name, source = name }: Benchmark): string {
  return join(KERNELS, `${source}.c`);
}

export function compile({ optimisation = '-O2' }: Benchmark, args: readonly string[]): void {
  execFileSync('clang-22', [optimisation, ...EXACT_FLOATS, ...args]);
}

function timeHost(folder: string, benchmark: Benchmark): number {
  const program = join(folder, 'host');
  const kernelFile = `-DKERNEL_FILE="${sourceOf(benchmark)}"`;
  compile(benchmark, [...SCALAR_HOST, kernelFile, join(KERNELS, 'host.c'), '-o', program, '-lm']);
  const args = [benchmark.groups, benchmark.n, 'in', 'expected', benchmark.outputBytes].map(String);
  return Number(execFileSync(program, args, { cwd: folder }));
}

/** Start-up and reading the input are taken out by subtracting a launch of one workgroup. */
function timeSimulator(folder: string, benchmark: Benchmark, { target, threads }: SimulatorOptions): number {
  const program = join(folder, 'kernel.hsaco');
  compile(benchmark, [
    '--target=amdgcn-amd-amdhsa',
    `-mcpu=${target}`,
    '-nogpulib',
    sourceOf(benchmark),
    '-o',
    program,
  ]);
  // From a file, so that the system provides its pages before the run, as it does for the host loop.
  writeFileSync(join(folder, 'blank'), new Uint8Array(benchmark.outputBytes));
  const run = (groups: number, save?: string): void => {
    const buffers = { in: { type: 'u8', file: 'in' }, out: { type: 'u8', file: 'blank', save } };
    const launch = { program, grid: [groups], block: [256], buffers, args: ['&in', '&out', { u32: benchmark.n }] };
    writeFileSync(join(folder, 'launch.json'), JSON.stringify(launch));
    lanewise('run', join(folder, 'launch.json'), '--threads', threads);
  };
  run(benchmark.groups, 'actual');
  if (!readFileSync(join(folder, 'actual')).equals(readFileSync(join(folder, 'expected')))) {
    throw new Error(`${benchmark.name}: the simulator's result differs from the host's`);
  }
  return bestTime(() => run(benchmark.groups)) - bestTime(() => run(1));
}

export function randomInput({ type, count }: Benchmark['input']): Uint32Array | Float32Array {
  let state = 1;
  const next = (): number => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state >>> 0;
  };
  return type === 'u32' ? new Uint32Array(count).map(next) : new Float32Array(count).map(() => next() / 2 ** 32);
}
