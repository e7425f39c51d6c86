/** Long files are checked on a thread of their own, so that no request ever waits behind the checks. */
import type { EventEmitter } from 'node:events';
import type { Curves } from '../core/analysis/registers/pressure';
import type { Source, SourceOptions } from '../core/assembler/assembly';
import type { Diagnostic } from '../core/support/diagnostic';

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

export interface AnalysisRequest {
  readonly job: AnalysisJob;
  /** The thread may forget every other document. */
  readonly openPaths: readonly string[];
}

export interface Analysis {
  readonly findings: readonly Diagnostic[];
  /** For each routine. */
  readonly pressures: readonly Curves[];
}

export type AnalysisReply = Analysis | { readonly error: unknown };

export class AnalysisThread {
  private port: Port | undefined;
  private answer: ((reply: AnalysisReply) => void) | undefined;

  constructor(private readonly start: () => Port) {}

  get isBusy(): boolean {
    return this.answer !== undefined;
  }

  /** One at a time: jobs that queued up would be out of date before they began. */
  analyse(request: AnalysisRequest, answer: (reply: AnalysisReply) => void): void {
    this.answer = answer;
    this.port ??= this.open();
    this.port.postMessage(request);
  }

  private open(): Port {
    const port = this.start();
    port.on('message', (reply: AnalysisReply) => this.finish(reply));
    const lose = (error: unknown): void => {
      if (this.port !== port) return;
      this.port = undefined;
      this.finish({ error });
    };
    port.on('error', lose);
    port.on('exit', () => lose('the thread that checks long files ended unexpectedly; the next edit starts another'));
    port.unref();
    return port;
  }

  private finish(reply: AnalysisReply): void {
    const { answer } = this;
    this.answer = undefined;
    answer?.(reply);
  }
}
