/** What `lanewise run` costs apart from the kernel's own work. */
import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { loopKernel, loopLaunch } from './loop-kernel';
import { bestTime, CLI, lanewise, peakMegabytes, REPORT_MEMORY } from './timing';

const EXAMPLE = join(import.meta.dirname, '..', 'examples', 'saxpy.lanewise.json');

export function benchLaunch(folder: string): void {
  const write = (name: string, lines: readonly string[], grid: number, turns: number): string => {
    const [program, launch] = [join(folder, `${name}.s`), join(folder, `${name}.json`)];
    writeFileSync(program, lines.join('\n'));
    writeFileSync(launch, JSON.stringify(loopLaunch(program, grid, turns)));
    return launch;
  };
  const row = (what: string, figure: string): void => console.log(`| ${what} | ${figure} |`);
  const milliseconds = (value: number): string => `${value.toFixed(0)} ms`;
  row('Measure', 'Figure');
  console.log('|---|---:|');

  const emptyNode = bestTime(() => execFileSync(process.execPath, ['--eval', '0']), 15);
  row(
    'A small launch from source, less an empty Node process',
    milliseconds(bestTime(() => lanewise('run', EXAMPLE), 15) - emptyNode),
  );
  // No branch reaches that far back.
  const long = write(
    'long',
    loopKernel(20_000).filter((line) => !line.startsWith('s_cbranch')),
    1,
    1,
  );
  row('First result of 20,000 instructions, from source', milliseconds(bestTime(() => lanewise('run', long))));

  const busy = write('busy', loopKernel(4), 4096, 20_000);
  const oneThread = bestTime(() => lanewise('run', busy, '--threads', '1'));
  const speedUp = oneThread / bestTime(() => lanewise('run', busy));
  row(
    `A launch of ${(oneThread / 1000).toFixed(1)} s, on ${availableParallelism()} cores`,
    `${speedUp.toFixed(2)} times as fast`,
  );

  const wide = write('wide', loopKernel(4), 10_000_000, 1);
  const { stderr } = spawnSync(process.execPath, [REPORT_MEMORY, CLI, 'run', wide], { encoding: 'utf8' });
  row('Peak memory for ten million workgroups', `${peakMegabytes(stderr)} MB`);
}
