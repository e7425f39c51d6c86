import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

export const CLI = join(import.meta.dirname, '..', 'dist', 'cli.js');

export function lanewise(...args: string[]): void {
  execFileSync(process.execPath, [CLI, ...args], { stdio: 'pipe', maxBuffer: 1 << 28 });
}

/** In milliseconds. The best of several rounds, since other work on the machine only ever adds time. */
export function bestTime(action: () => void, rounds = 3): number {
  const times = Array.from({ length: rounds }, () => {
    const start = performance.now();
    action();
    return performance.now() - start;
  });
  return Math.min(...times);
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export async function time(action: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

export function median(values: readonly number[]): number {
  return values.toSorted((left, right) => left - right)[values.length >> 1] ?? Number.NaN;
}

/** Makes Node print its peak memory in KiB as it exits. */
export const REPORT_MEMORY =
  '--import=data:text/javascript,process.on("exit",()=>process.stderr.write(`\\n${process.resourceUsage().maxRSS}`))';

/** From what a process with `REPORT_MEMORY` wrote to its standard error. */
export function peakMegabytes(stderr: string): number {
  return Math.round(Number(stderr.trim().split('\n').at(-1)) / 1024);
}
