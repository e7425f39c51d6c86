import { readFileSync } from 'node:fs';
import { expect, vi } from 'vitest';

/** The state letter that Linux gives a process. One that has ended may linger as a zombie until it is reaped. */
export function stateOf(pid: number) {
  try {
    const state = /\) (\w)/.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))[1];
    return state === 'Z' ? undefined : state;
  } catch {
    return undefined;
  }
}

/** The program prints "processes PID PID". */
export function processesIn(output: string) {
  return /processes (\d+) (\d+)/.exec(output).slice(1).map(Number);
}

export function expectGone(pids: number[]) {
  return vi.waitFor(() => expect(pids.filter(stateOf)).toEqual([]), { timeout: 30_000 });
}
