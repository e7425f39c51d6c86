/** Times the debugging of a HIP kernel in its source. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, report } from './debugger';
import { time } from './timing';

const BLOCK = 256;
const BIG_GRID = 4096;

const KERNEL = `__global__ void smooth(float *out, const float *in, int rounds) {
  __shared__ float tile[${BLOCK}];
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[id];
  __syncthreads();
  float sum = 0;
  for (int round = 0; round < rounds; round++)
    sum += tile[(threadIdx.x + round) % ${BLOCK}];
  out[id] = sum;
}`;

const lineOf = (text: string): number => KERNEL.split('\n').findIndex((line) => line.includes(text)) + 1;

export async function benchSource(folder: string): Promise<void> {
  const program = join(folder, 'smooth.hip');
  const open = async (grid: number, breakpoint: object, sanitize = true): Promise<Client> => {
    const buffer = { type: 'f32', count: grid * BLOCK };
    const buffers = { out: buffer, in: { ...buffer, fill: 'iota' } };
    const args = ['&out', '&in', { i32: 4 }];
    const launch = {
      program,
      target: 'gfx1201',
      kernel: 'smooth',
      grid: [grid],
      block: [BLOCK],
      buffers,
      args,
      sanitize,
    };
    const client = new Client();
    await client.start(launch, breakpoint);
    return client;
  };
  const timeLaunch = async (...parameters: Parameters<typeof open>): Promise<number> => {
    const started = performance.now();
    const client = await open(...parameters);
    const elapsed = performance.now() - started;
    await client.close();
    return elapsed;
  };
  const early = { line: lineOf('float sum') };
  console.log('| Action | Median, ms | Slowest, ms |\n|---|---:|---:|');

  await report(
    'Launch to a breakpoint, after an edit',
    () => {
      writeFileSync(program, `${KERNEL} // ${Math.random()}`);
      return timeLaunch(BIG_GRID, early);
    },
    3,
  );
  await report('The same with no edit', () => timeLaunch(BIG_GRID, early), 3);
  const client = await open(BIG_GRID, early);
  await report('Step over a line', () => time(() => client.move('next')));
  await report('Step back', () => time(() => client.move('stepBack')));
  await client.close();
  const last = { line: lineOf('out[id]'), condition: `id == ${BIG_GRID * BLOCK - 1}` };
  await report('Launch to a condition that holds in the last of a million lanes', () => timeLaunch(BIG_GRID, last), 1);
  await report('The same with the sanitizer off', () => timeLaunch(BIG_GRID, last, false), 1);
}
