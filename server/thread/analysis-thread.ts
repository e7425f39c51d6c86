/** Long files are checked on a thread of their own, so that no request ever waits behind the checks. */
import type { EventEmitter } from 'node:events';
import type { Curves } from '../../core/analysis/registers/pressure';
import type { Source, SourceOptions } from '../../core/assembler/assembly';
import type { Diagnostic } from '../../core/support/diagnostic';

/** Either end of the channel to the thread. */
export interface Port {
  on(event: string, listener: Parameters<EventEmitter['on']>[1]): unknown;
  postMessage(message: unknown): void;
  unref(): void;
}

export interface AnalysisJob {
  readonly source: Source;
  readonly options: Omit<SourceOptions, 'readFile'>;
  /** The text of each included file, as the editor's build saw it. */
  readonly files: ReadonlyMap<string, string>;
}

export type AnalysisRequest =
  /** `cancellation` is shared memory, since a busy thread reads no messages. Anything but 0 ends the job. */
  | { readonly kind: 'analyse'; readonly job: AnalysisJob; readonly cancellation: Int32Array }
  | { readonly kind: 'forget'; readonly path: string };

export type AnalysisReply =
  /** There are pressures for each routine. */
  | { readonly kind: 'done'; readonly findings: readonly Diagnostic[]; readonly pressures: readonly Curves[] }
  | { readonly kind: 'cancelled' }
  | { readonly kind: 'failed'; readonly error: unknown };

interface Task {
  readonly job: AnalysisJob;
  readonly cancellation: Int32Array;
  readonly answer: (reply: AnalysisReply) => void;
  /** A thread has already ended under it. */
  isRepeat: boolean;
}

export class AnalysisThread {
  private port: Port | undefined;
  private task: Task | undefined;

  constructor(private readonly start: () => Port) {}

  get isBusy(): boolean {
    return this.task !== undefined;
  }

  /** One at a time: jobs that queued up would be out of date before they began. */
  analyse(job: AnalysisJob, answer: Task['answer']): void {
    const cancellation = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    this.task = { job, cancellation, answer, isRepeat: false };
    this.send(this.task);
  }

  /** Ends the job at hand, if it is for this document. */
  cancel(path: string): void {
    if (this.task?.job.source.path === path) Atomics.store(this.task.cancellation, 0, 1);
  }

  /** Frees what the thread keeps of a document for its next version. */
  forget(path: string): void {
    this.cancel(path);
    this.port?.postMessage({ kind: 'forget', path } satisfies AnalysisRequest);
  }

  private send({ job, cancellation }: Task): void {
    this.port ??= this.open();
    this.port.postMessage({ kind: 'analyse', job, cancellation } satisfies AnalysisRequest);
  }

  private open(): Port {
    const port = this.start();
    port.on('message', (reply: AnalysisReply) => this.finish(reply));
    port.on('error', (error: unknown) => this.lose(port, error));
    port.on('exit', () => this.lose(port, new Error('the thread that checks long files has ended')));
    port.unref();
    return port;
  }

  /** A new thread gets one more try. If that ends too, the job itself is the likely cause. */
  private lose(port: Port, error: unknown): void {
    const { task } = this;
    if (this.port !== port) return;
    this.port = undefined;
    if (task === undefined || task.isRepeat) {
      this.finish({ kind: 'failed', error });
      return;
    }
    task.isRepeat = true;
    this.send(task);
  }

  private finish(reply: AnalysisReply): void {
    const { task } = this;
    this.task = undefined;
    task?.answer(reply);
  }
}
