import { type StatsListener, unwatchFile, watchFile } from 'node:fs';

const POLL_INTERVAL_MS = 500;

/** Polls, since that works in every editor, outside the workspace, and for a file that doesn't exist yet. */
export class FileWatcher {
  private readonly listeners = new Map<string, StatsListener>();

  constructor(private readonly onChange: (path: string) => void) {}

  watchOnly(paths: ReadonlySet<string>): void {
    for (const [path, listener] of this.listeners) {
      if (paths.has(path)) continue;
      unwatchFile(path, listener);
      this.listeners.delete(path);
    }
    for (const path of paths) {
      if (this.listeners.has(path) || path.includes('\0')) continue;
      const listener: StatsListener = (current, previous) => {
        // Node reports a missing file once at the start, with no times on either side.
        if (current.ctimeMs !== 0 || previous.ctimeMs !== 0) this.onChange(path);
      };
      watchFile(path, { interval: POLL_INTERVAL_MS, persistent: false }, listener);
      this.listeners.set(path, listener);
    }
  }
}
