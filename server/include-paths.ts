/** The setting `includePaths`, which the editor's analysis and its launches must read alike. */
import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** `folder` is where relative paths start. */
export function includeFolders(paths: readonly string[], folder: string): string[] {
  const expand = (path: string): string =>
    path.replace('${workspaceFolder}', () => folder).replace(/^~(?=[/\\]|$)/, homedir);
  return paths.map((path) => resolve(folder, expand(path)));
}
