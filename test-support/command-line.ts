/** The built command, as a user runs it. */
import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { resolve } from 'node:path';

export const CLI = resolve('dist/cli.js');

export function runCommand(args: readonly string[], options: Omit<SpawnSyncOptions, 'encoding'> = {}) {
  return spawnSync(process.execPath, [CLI, ...args], { ...options, encoding: 'utf8' });
}
