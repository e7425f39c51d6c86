/** Times running to a breakpoint in the last workgroup, with no sanitizer, against `lanewise run` on one thread. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from './debugger';
import { BENCHMARKS, type Benchmark } from './kernels';
import { compile, randomInput, sourceOf } from './simulator';
import { bestTime, geometricMean, lanewise, time } from './timing';

const FOR_GPU = ['--target=amdgcn-amd-amdhsa', '-mcpu=gfx1201', '-nogpulib'];
const ROUNDS = 2;

export async function benchDistant(folder: string, only?: readonly string[]): Promise<void> {
  console.log('| Kernel | `run`, ms | To the breakpoint, ms | Ratio |\n|---|---:|---:|---:|');
  const ratios: number[] = [];
  for (const benchmark of BENCHMARKS.filter(({ name }) => only?.includes(name) ?? true)) {
    const launch = launchOf(folder, benchmark);
    const file = join(folder, 'launch.json');
    writeFileSync(file, JSON.stringify(launch));
    const running = bestTime(() => lanewise('run', file, '--threads', '1'), ROUNDS);
    const line = readFileSync(launch.program, 'utf8').split('\n').indexOf('\ts_endpgm') + 1;
    const breakpoint = { line, condition: `blockIdx.x == ${benchmark.groups - 1}` };
    let debugging = Number.POSITIVE_INFINITY;
    for (let round = 0; round < ROUNDS; round++) {
      const client = new Client();
      debugging = Math.min(debugging, await time(() => client.start({ ...launch, sanitize: false }, breakpoint)));
      await client.close();
    }
    const ratio = debugging / running;
    console.log(`| ${benchmark.name} | ${running.toFixed(0)} | ${debugging.toFixed(0)} | ${ratio.toFixed(2)} |`);
    ratios.push(ratio);
  }
  console.log(`| Geometric mean | | | ${geometricMean(ratios).toFixed(2)} |`);
}

function launchOf(folder: string, benchmark: Benchmark): { readonly program: string; readonly [key: string]: unknown } {
  const program = join(folder, 'kernel.s');
  compile(benchmark, [...FOR_GPU, '-S', sourceOf(benchmark), '-o', program]);
  const file = join(folder, 'in');
  writeFileSync(file, randomInput(benchmark.input));
  const buffers = { in: { type: 'u8', file }, out: { type: 'u8', count: benchmark.outputBytes } };
  return { program, grid: [benchmark.groups], block: [256], buffers, args: ['&in', '&out', { u32: benchmark.n }] };
}
