/**
 * Keeps V8's bytecode between runs: compiling takes a third of a small launch. It is only ever a short cut,
 * so a cache that can't be read or written is passed over.
 */
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import type { Script } from 'node:vm';
import { cacheFolder, pruneFiles } from '../../core/support/cache-folder';

/** V8 compiles a function on its first call, so later runs can add to a cache. */
const FRESH_MILLISECONDS = 60_000;
const WORTHWHILE_GROWTH = 1.02;
const MOST_FILES = 64;

export class CodeCache {
  private readonly folder = join(cacheFolder(), 'v8-code');
  private readonly path: string;

  /** `name` must change with the script's text, of which V8 checks only the length. */
  constructor(name: string) {
    this.path = join(this.folder, `${name}-${process.arch}-${cachedDataVersionTag()}`);
  }

  read(): Buffer | undefined {
    try {
      return readFileSync(this.path);
    } catch {
      return undefined;
    }
  }

  /** Saves what the script has compiled, if that is more than the cache holds. */
  offer(script: Script): void {
    try {
      const kept = script.cachedDataRejected ? undefined : statSync(this.path, { throwIfNoEntry: false });
      // Finding out costs half of what the cache saves, so each look that finds nothing new doubles the wait.
      if (kept && Date.now() - kept.mtimeMs < Math.max(FRESH_MILLISECONDS, kept.mtimeMs - kept.birthtimeMs)) return;
      const code = script.createCachedData();
      if (kept && code.length < kept.size * WORTHWHILE_GROWTH) utimesSync(this.path, new Date(), new Date());
      else this.write(code);
    } catch {
      // The next run compiles again.
    }
  }

  /** V8 trusts the bytes, so nobody may ever see half of them. */
  private write(code: Buffer): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    pruneFiles(
      readdirSync(this.folder).map((name) => join(this.folder, name)),
      MOST_FILES,
    );
    const draft = `${this.path}.${Math.random().toString(36).slice(2)}`;
    try {
      writeFileSync(draft, code, { flush: true });
      renameSync(draft, this.path);
    } finally {
      rmSync(draft, { force: true });
    }
  }
}
