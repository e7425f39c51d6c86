import { isAbsolute, join } from 'node:path';
import type { Launch } from './schema';

/** A path that a launch names, as this process can open it. It stays relative if it can, to keep messages short. */
export function resolvePath({ cwd }: Pick<Launch, 'cwd'>, path: string): string {
  return isAbsolute(path) || cwd === undefined ? path : join(cwd, path);
}
