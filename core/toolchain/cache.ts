/** Keeps what clang has made, under a digest of the command and of the content of every file that it read. */
import { createHash, randomUUID } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, pruneFiles } from '../support/cache-folder';
import { UsageError } from '../support/errors';
import { describeSystemError } from '../support/files';

export interface Product {
  readonly path: string;
  /** What clang printed when it made it. */
  readonly messages: string;
}

/** About 300 builds. The least recently used go first. */
const MOST_FILES = 1000;

const LEAST_FREE_BYTES = 1 << 20;

/** The place of one command in the cache. Files appear by renaming, so several processes may share it. */
export class CacheEntry {
  private readonly folder = cacheFolder();
  private readonly key: string;

  constructor(
    command: readonly string[],
    private readonly extension: string,
  ) {
    this.key = digestOf([JSON.stringify(command)]);
  }

  find(): Product | undefined {
    try {
      const inputs: string[] = JSON.parse(readFileSync(this.inputList, 'utf8'));
      const path = this.productPath(inputs);
      const now = new Date();
      for (const used of [path, messagesBeside(path), this.inputList]) utimesSync(used, now, now);
      return { path, messages: readFileSync(messagesBeside(path), 'utf8') };
    } catch {
      return undefined;
    }
  }

  /** A name under which to make the product. */
  draftPath(): string {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    } catch (error) {
      throw this.unusable(describeSystemError(error));
    }
    return join(this.folder, `draft-${randomUUID()}${this.extension}`);
  }

  /** For when a product could not be made. On a full disk the linker crashes, and says nothing of the cause. */
  checkRoom(): void {
    const { bavail, bsize, blocks } = statfsSync(this.folder);
    if (blocks > 0 && bavail * bsize < LEAST_FREE_BYTES) throw this.unusable('its disk is full');
  }

  /** If an input has changed since `started`, nobody knows which version clang read, so the draft is used once. */
  keep(draft: Product, inputs: readonly string[], started: number): Product {
    if (inputs.some((input) => !existsSync(input) || changedBetween(input, started, Date.now()))) return draft;
    const path = this.productPath(inputs);
    this.write(messagesBeside(path), draft.messages);
    renameSync(draft.path, path);
    this.write(this.inputList, JSON.stringify(inputs));
    prune(this.folder);
    return { ...draft, path };
  }

  /** Stores text that is its own key, for a command to read. */
  holding(text: string): string {
    const path = join(this.folder, this.key + this.extension);
    this.write(path, text);
    return path;
  }

  private get inputList(): string {
    return join(this.folder, `${this.key}.json`);
  }

  private productPath(inputs: readonly string[]): string {
    return join(this.folder, digestOf([this.key, ...inputs.map((input) => readFileSync(input))]) + this.extension);
  }

  private write(path: string, text: string): void {
    const draft = this.draftPath();
    try {
      writeFileSync(draft, text);
      renameSync(draft, path);
    } catch (error) {
      rmSync(draft, { force: true });
      throw this.unusable(describeSystemError(error));
    }
  }

  private unusable(reason: string): UsageError {
    return new UsageError(
      `cannot write to the cache ${this.folder}: ${reason}; LANEWISE_CACHE can name another folder`,
    );
  }
}

/** A file with this text, under a name that depends on nothing else. */
export function fileWithText(text: string, extension: string): string {
  return new CacheEntry([text], extension).holding(text);
}

function messagesBeside(product: string): string {
  return `${product}.log`;
}

function changedBetween(path: string, start: number, end: number): boolean {
  const { mtimeMs } = statSync(path);
  return start < Math.floor(mtimeMs) && mtimeMs <= end;
}

function digestOf(parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest('hex').slice(0, 32);
}

/** The folder may be one of the user's, so only names of ours are touched. */
function prune(folder: string): void {
  const names = readdirSync(folder).filter((name) => /^([0-9a-f]{32}|draft-[0-9a-f-]{36})\./.test(name));
  pruneFiles(
    names.map((name) => join(folder, name)),
    MOST_FILES,
  );
}
