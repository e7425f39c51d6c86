/** Worker threads that share a grid with the main thread's scheduler. */
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { UserError } from '../../support/errors';
import { adoptGroup } from '../scheduling/checkpoint';
import { HAS_THREADS } from '../layout';
import { formatNote } from '../reports';
import type { Scheduler, Stretch } from '../scheduling/scheduler';
import { groupLayoutOf } from '../wave';
import { MOST_RESIDENT_IN_WORKER, type WorkerMessage, type WorkerStart, WorkerStatus } from './messages';
import type { SharedGrid } from './shared-grid';

interface Member {
  readonly worker: Worker;
  readonly status: Int32Array;
  isOver: boolean;
}

/** The build puts threads/worker.ts beside the bundle that holds this file. */
const WORKER_FILE = './simulator-worker.js';

/** By default, each worker's heap for new objects would grow to 48 MB. */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 3 };

/** What a worker's engine reserves, with room to spare. */
const ENGINE_BYTES = 16 << 20;

export class WorkerPool {
  private readonly members: Member[] = [];
  private readonly affordableSize: number;
  private readonly returnedStretches: Stretch[] = [];
  private failure: Error | undefined;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly grid: SharedGrid,
  ) {
    const { memory, plan } = scheduler.dispatch;
    const workerBytes = ENGINE_BYTES + MOST_RESIDENT_IN_WORKER * groupLayoutOf(plan).bytes;
    this.affordableSize = Math.floor(memory.freeBytes / 2 / workerBytes);
    memory.words(HAS_THREADS, 1).fill(1);
  }

  /** Whether a worker may still hold workgroups. */
  get isBusy(): boolean {
    return this.statuses.some((status) => status !== WorkerStatus.starting);
  }

  /** Whether there are such workers, and all seem to wait for others. */
  get isSpinning(): boolean {
    return this.isBusy && !this.statuses.includes(WorkerStatus.working);
  }

  private get statuses(): number[] {
    return this.members.filter(({ isOver }) => !isOver).map(({ status }) => Atomics.load(status, 0));
  }

  growTo(size: number): void {
    while (this.members.length < Math.min(size, this.affordableSize)) this.members.push(this.startWorker());
  }

  /** Workgroups that a worker claimed and never started. */
  takeReturnedStretch(): Stretch | undefined {
    return this.returnedStretches.pop();
  }

  throwIfFailed(): void {
    if (this.failure !== undefined) throw this.failure;
  }

  /** Lets each worker end its slice, and takes back their workgroups. */
  async recall(): Promise<void> {
    this.grid.askToStop();
    while (this.isBusy) await setTimeout(1);
  }

  async close(): Promise<void> {
    this.grid.askToStop();
    // Those that are over end by themselves, and may be saving the code cache.
    await Promise.all(this.members.filter(({ isOver }) => !isOver).map(({ worker }) => worker.terminate()));
    this.scheduler.dispatch.memory.words(HAS_THREADS, 1).fill(0);
  }

  private startWorker(): Member {
    const { memory, plan, options } = this.scheduler.dispatch;
    const status = new Int32Array(new SharedArrayBuffer(4));
    const start: WorkerStart = {
      memory: memory.shared,
      plan,
      mode: options.mode,
      gridSlots: this.grid.slots,
      status,
    };
    const worker = new Worker(new URL(WORKER_FILE, import.meta.url), {
      workerData: start,
      resourceLimits: HEAP_LIMITS,
    });
    const member = { worker, status, isOver: false };
    const fail = (error: unknown): void => {
      member.isOver = true;
      this.failure ??= error instanceof Error ? error : new Error(String(error));
    };
    worker.on('error', fail);
    worker.on('exit', () => {
      if (!member.isOver) fail(new UserError('a thread of the simulator ended unexpectedly'));
    });
    worker.on('message', (message: WorkerMessage) => {
      try {
        member.isOver = !['warning', 'export', 'print'].includes(message.kind);
        this.receive(message);
      } catch (error) {
        fail(error);
      }
    });
    return member;
  }

  private receive(message: WorkerMessage): void {
    const { dispatch } = this.scheduler;
    const { listener, describePlace } = dispatch.options;
    switch (message.kind) {
      case 'warning':
        return dispatch.host.warnOfOverRead(() => message.note);
      case 'export':
        return listener.export(message.wave, message.record);
      case 'print':
        return listener.print(message.text);
      case 'fault':
        throw new UserError(formatNote(message.note, 'fault', describePlace));
      case 'refusal':
        throw new UserError(message.message);
      case 'done':
        for (const group of message.groups) adoptGroup(this.scheduler, group);
        if (message.unstarted.start < message.unstarted.end) this.returnedStretches.push(message.unstarted);
    }
  }
}
