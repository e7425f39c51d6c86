/** One run of clang that makes one file, unless the cache has it. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { UserError } from '../support/errors';
import { describeSystemError } from '../support/files';
import { signalGroup } from '../support/process-group';
import { CacheEntry, type Product } from './cache';
import { CompileError } from './messages';

export interface Job {
  /** An absolute path. */
  readonly clang: string;
  /** Without `-o`. Paths are absolute, unless there is a `cwd`. */
  readonly args: readonly string[];
  readonly cwd?: string;
  /** The files that the arguments name. Clang itself tells which files they include. */
  readonly inputs: readonly string[];
  /** The product's, with its dot. */
  readonly extension: string;
  /** Set for a job that runs no preprocessor. */
  readonly includesNothing?: boolean;
}

/** Throws a `CompileError` with what clang said. */
export function runJob(job: Job): Product {
  const entry = entryOf(job);
  const cached = entry.find();
  if (cached !== undefined) return cached;
  const attempt = new Attempt(job, entry);
  const { status, stderr, error } = spawnSync(job.clang, attempt.args, {
    cwd: job.cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
    maxBuffer: Number.POSITIVE_INFINITY,
    windowsHide: true,
  });
  if (error !== undefined) throw cannotRun(job, error);
  return attempt.conclude(status, stderr);
}

/** Like `runJob`, but others may run meanwhile. For POSIX systems. */
export async function startJob(job: Job, signal?: AbortSignal): Promise<Product> {
  const entry = entryOf(job);
  const cached = entry.find();
  if (cached !== undefined) return cached;
  if (signal?.aborted) throw new UserError('interrupted');
  const attempt = new Attempt(job, entry);
  // Clang starts other programs, which must end with it.
  const child = spawn(job.clang, attempt.args, { cwd: job.cwd, stdio: ['ignore', 'ignore', 'pipe'], detached: true });
  const interrupt = (): void => signalGroup(child.pid, 'SIGTERM');
  signal?.addEventListener('abort', interrupt);
  try {
    const [messages] = await Promise.all([text(child.stderr), once(child, 'close')]).catch((error: unknown) => {
      throw cannotRun(job, error);
    });
    return attempt.conclude(child.exitCode, child.signalCode !== null && signal?.aborted ? 'interrupted' : messages);
  } finally {
    signal?.removeEventListener('abort', interrupt);
  }
}

/** The prerequisites of the rule that clang writes for make. */
export function parseDependencies(rule: string): string[] {
  const words = rule.replaceAll(/\\\r?\n/g, ' ').match(/(?:\\ |\S)+/g) ?? [];
  return words.slice(1).map((word) => word.replaceAll(/\\([ #])|\$(\$)/g, '$1$2'));
}

class Attempt {
  readonly args: readonly string[];
  private readonly started = Date.now();
  private readonly output: string;
  private readonly dependencyFile: string;

  constructor(
    private readonly job: Job,
    private readonly entry: CacheEntry,
  ) {
    this.output = entry.draftPath();
    this.dependencyFile = `${this.output}.d`;
    // The driver's own -MF is not passed on to a compilation for the device.
    const listing = ['-dependency-file', this.dependencyFile, '-MT', 'product', '-sys-header-deps'];
    const listingArgs = listing.flatMap((flag) => ['-Xclang', flag]);
    const frontEndArgs = job.includesNothing ? [] : [...listingArgs, '-fno-color-diagnostics'];
    this.args = [...job.args, ...frontEndArgs, '-o', this.output];
  }

  conclude(status: number | null, messages: string): Product {
    const { job, output, dependencyFile } = this;
    const included = existsSync(dependencyFile) ? parseDependencies(readFileSync(dependencyFile, 'utf8')) : [];
    rmSync(dependencyFile, { force: true });
    if (status !== 0 || !existsSync(output)) {
      rmSync(output, { force: true });
      this.entry.checkRoom();
      throw new CompileError(messages.trimEnd() || `${job.clang} failed without a message`);
    }
    const inputs = new Set([...job.inputs, ...included.map((path) => resolve(job.cwd ?? '.', path))]);
    return this.entry.keep({ path: output, messages }, [...inputs], this.started);
  }
}

function entryOf({ clang, args, cwd = '', extension }: Job): CacheEntry {
  const { size, mtimeMs } = statSync(clang);
  const searchPaths = ['CPATH', 'C_INCLUDE_PATH', 'CPLUS_INCLUDE_PATH'].map((name) => process.env[name] ?? '');
  return new CacheEntry([clang, `${size} ${mtimeMs}`, ...searchPaths, cwd, ...args], extension);
}

function cannotRun({ clang }: Job, error: unknown): UserError {
  return new UserError(`cannot run ${clang}: ${describeSystemError(error)}`);
}
