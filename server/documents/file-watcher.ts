import { unwatchFile, watchFile } from 'node:fs';

const POLL_INTERVAL_MS = 500;

/** Polls, since that works in every editor, outside the workspace, and for a file that doesn't exist yet. */
export class FileWatcher {
  private readonly listeners = new Map<string, () => void>();

  constructor(private readonly onChange: (path: string) => void) {}

  watchOnly(paths: ReadonlySet<string>): void {
    for (const [path, listener] of this.listeners) {
      if (paths.has(path)) continue;
      unwatchFile(path, listener);
      this.listeners.delete(path);
    }
    for (const path of paths) {
      if (this.listeners.has(path) || path.includes('\0')) continue;
      const listener = (): void => this.onChange(path);
      watchFile(path, { interval: POLL_INTERVAL_MS, persistent: false }, listener);
      this.listeners.set(path, listener);
    }
  }
}
