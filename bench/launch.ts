/** What `lanewise run` costs apart from the kernel's own work. */
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { longKernel } from './long-kernel';
import { loopKernel, loopLaunch } from './loop-kernel';
import { bestTime, CLI, lanewise, peakMegabytes, REPORT_MEMORY } from './timing';

const EXAMPLE = join(import.meta.dirname, '..', 'examples', 'saxpy.lanewise.json');

const row = (what: string, figure: string): void => console.log(`| ${what} | ${figure} |`);
const milliseconds = (value: number): string => `${value.toFixed(0)} ms`;

export function benchLaunch(folder: string): void {
  row('Measure', 'Figure');
  console.log('|---|---:|');
  const emptyNode = bestTime(() => execFileSync(process.execPath, ['--eval', '0']), 15);
  const small = bestTime(() => lanewise('run', EXAMPLE), 15);
  row('A small launch from source, less an empty Node process', milliseconds(small - emptyNode));
  benchLongKernel(folder);

  const program = join(folder, 'loop.s');
  writeFileSync(program, loopKernel(4).join('\n'));
  const looping = (grid: number, turns: number): string => writeLaunch(folder, loopLaunch(program, grid, turns));
  for (const grid of [16, 4096, 32_768]) {
    const launch = looping(grid, 20_000);
    const oneThread = bestTime(() => lanewise('run', launch, '--threads', '1'));
    const speedUp = oneThread / bestTime(() => lanewise('run', launch));
    const what = `A launch of ${(oneThread / 1000).toFixed(1)} s, on ${availableParallelism()} cores`;
    row(what, `${speedUp.toFixed(2)} times as fast`);
  }

  const wide = looping(10_000_000, 1);
  for (const threads of ['1', '2', '8']) {
    const args = [REPORT_MEMORY, CLI, 'run', wide, '--threads', threads];
    const { stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
    row(`Peak memory for ten million workgroups, \`--threads ${threads}\``, `${peakMegabytes(stderr)} MB`);
  }
}

function benchLongKernel(folder: string): void {
  const [assembly, object] = [join(folder, 'long.s'), join(folder, 'long.hsaco')];
  const flags = ['--target=amdgcn-amd-amdhsa', '-mcpu=gfx1201', '-nogpulib', '-w', '-O1', '-S'];
  execFileSync('clang-22', [...flags, '-x', 'c', '-', '-o', assembly], { input: longKernel() });
  lanewise('asm', assembly, '-o', object);
  const count = readFileSync(assembly, 'utf8').match(/^\t[a-z]/gm)?.length ?? 0;

  const buffers = { in: { type: 'f32', count: 10_000, fill: 'random' }, out: { type: 'f32', count: 10_000 } };
  for (const [kind, program] of Object.entries({ source: assembly, 'a code object': object })) {
    const launch = writeLaunch(folder, { program, block: [64], buffers, args: ['&in', '&out', { u32: 5 }] });
    const time = bestTime(() => lanewise('run', launch));
    row(`First result of ${count.toLocaleString('en')} compiled instructions, from ${kind}`, milliseconds(time));
  }
}

function writeLaunch(folder: string, launch: object): string {
  const path = join(folder, 'launch.json');
  writeFileSync(path, JSON.stringify(launch));
  return path;
}
