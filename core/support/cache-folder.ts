/** Where things are kept that can be made again. */
import { rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function cacheFolder(): string {
  const { LANEWISE_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const ofPlatform = process.platform === 'darwin' ? join(homedir(), 'Library', 'Caches') : join(homedir(), '.cache');
  return resolve(LANEWISE_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || ofPlatform, 'lanewise'));
}

/** Once there are too many files, removes the oldest, and enough of them that it need not do so again soon. */
export function pruneFiles(paths: readonly string[], most: number): void {
  if (paths.length <= most) return;
  const files = paths
    .map((path) => ({ path, used: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.used - a.used);
  for (const { path } of files.slice(most * 0.75)) rmSync(path, { force: true });
}
