/** Runs a dispatch to its end in slices, between which it looks at the clock and lets the process answer. */
import { availableParallelism } from 'node:os';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { UserError } from '../support/errors';
import { countOf } from '../support/wording';
import type { DeadlockWatch } from './scheduling/deadlock-watch';
import type { Dispatch } from './dispatch';
import { describePositions } from './reports';
import { Scheduler, SLICE_FUEL, type Stretch } from './scheduling/scheduler';
import type { WorkerPool } from './threads/pool';
import { SharedGrid } from './threads/shared-grid';

export interface RunOptions {
  /** The most to use, this one included. By default, one for each core. */
  readonly threads?: number;
  readonly timeoutSeconds?: number;
  /** How much of the timeout had passed before this dispatch. */
  readonly spentSeconds?: number;
  readonly signal?: AbortSignal;
  /** Called many times a second during a long run, with numbers of workgroups. */
  readonly progress?: (finished: number, total: number) => void;
}

/** How long this thread works before it lets events in. */
const BUSY_MILLISECONDS = 10;
const IDLE_MILLISECONDS = 1;

/** A worker takes most of this time to start and to translate the kernel again. */
const WORTH_A_WORKER_MILLISECONDS = 100;

const RECALL_MILLISECONDS = 50;

/** Proving a deadlock takes a look at all memory, so it waits until a run has been spinning for this long. */
const SUSPICIOUS_MILLISECONDS = 3000;

/** Throws a `UserError` unless every wave ends. */
export async function runDispatch(dispatch: Dispatch, options: RunOptions = {}): Promise<void> {
  const run = new Run(dispatch, options);
  try {
    while (await run.advance()) run.reportProgress();
  } finally {
    await run.close();
  }
}

/** In milliseconds. The first use of `performance` would take several. */
function now(): number {
  return process.uptime() * 1000;
}

class Run {
  private readonly started = now();
  private readonly grid: SharedGrid;
  private readonly scheduler: Scheduler;
  private pool: WorkerPool | undefined;
  private deadlockWatch: DeadlockWatch | undefined;
  private lastSample: { readonly time: number; readonly finished: number } | undefined;
  private lastSignOfLife = this.started;

  constructor(
    private readonly dispatch: Dispatch,
    private readonly options: RunOptions,
  ) {
    this.grid = SharedGrid.create(dispatch.plan.workgroupCount);
    const supply = (): Stretch | undefined => this.pool?.takeReturnedStretch() ?? this.grid.claim();
    this.scheduler = new Scheduler(dispatch, undefined, { supply });
  }

  /** Works for a moment, and says whether there is more to do. */
  async advance(): Promise<boolean> {
    this.pool?.throwIfFailed();
    const isBusy = this.work();
    if (!isBusy && !this.pool?.isBusy) return false;
    await (isBusy ? setImmediate() : setTimeout(IDLE_MILLISECONDS));
    const { signal, spentSeconds = 0, timeoutSeconds = Number.POSITIVE_INFINITY } = this.options;
    if (signal?.aborted) await this.stopEarly('interrupted');
    if (now() - this.started > (timeoutSeconds - spentSeconds) * 1000) {
      await this.stopEarly(`timeout: the kernel was still running after ${timeoutSeconds} s`);
    }
    await this.startWorkersIfWorthwhile();
    await this.watchForStall(isBusy);
    return true;
  }

  reportProgress(): void {
    this.options.progress?.(this.finishedCount, this.dispatch.plan.workgroupCount);
  }

  async close(): Promise<void> {
    await this.pool?.close();
  }

  private get finishedCount(): number {
    return this.scheduler.finishedCount + this.grid.finishedByWorkers;
  }

  private work(): boolean {
    const until = now() + BUSY_MILLISECONDS;
    do {
      const stop = this.scheduler.run(SLICE_FUEL);
      if (stop.kind === 'deadlock') throw new UserError(stop.message);
      if (stop.kind === 'finished') return false;
    } while (now() < until);
    return true;
  }

  private async startWorkersIfWorthwhile(): Promise<void> {
    const { unclaimedCount } = this.grid;
    if (this.options.threads === 1 || unclaimedCount === 0 || this.grid.isStopping) return;
    const previous = this.lastSample;
    const sample = { time: now(), finished: this.finishedCount };
    // Where a workgroup outlasts a stretch of work, the time adds up until one finishes.
    if (previous?.finished !== sample.finished) this.lastSample = sample;
    // The first stretch of work is mostly translation, and says little about the rest.
    if (previous === undefined) return;
    const millisecondsPerGroup = (sample.time - previous.time) / Math.max(1, sample.finished - previous.finished);
    const worthwhile = Math.floor((millisecondsPerGroup * unclaimedCount) / WORTH_A_WORKER_MILLISECONDS);
    if (worthwhile === 0) return;
    const { WorkerPool } = await import('./threads/pool');
    const allowed = (this.options.threads ?? availableParallelism()) - 1;
    this.pool ??= new WorkerPool(this.scheduler, this.grid);
    this.pool.growTo(Math.min(allowed, unclaimedCount, worthwhile));
  }

  /** When all threads wait for each other, this one takes over: it holds more workgroups, and can prove a deadlock. */
  private async watchForStall(isBusy: boolean): Promise<void> {
    const { pool, scheduler } = this;
    const isStalled = pool?.isBusy ? pool.isSpinning && (scheduler.isSpinning || !isBusy) : scheduler.isSpinning;
    if (!isStalled) {
      this.lastSignOfLife = now();
      this.deadlockWatch = undefined;
    }
    const stalled = now() - this.lastSignOfLife;
    if (stalled > RECALL_MILLISECONDS) await pool?.recall();
    if (stalled < SUSPICIOUS_MILLISECONDS) return;
    const { DeadlockWatch } = await import('./scheduling/deadlock-watch');
    this.deadlockWatch ??= new DeadlockWatch(this.scheduler, this.dispatch.plan.workgroupCount - this.finishedCount);
    const report = this.deadlockWatch.check();
    if (report !== undefined) throw new UserError(report);
  }

  private async stopEarly(reason: string): Promise<never> {
    await this.pool?.recall();
    this.pool?.throwIfFailed();
    const { plan, options } = this.dispatch;
    const heading = `${reason}, with ${this.finishedCount} of ${countOf(plan.workgroupCount, 'workgroup')} finished`;
    const lines = describePositions(this.scheduler.resident, options.describePlace);
    throw new UserError([heading, ...lines].join('\n'));
  }
}
