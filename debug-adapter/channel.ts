/** Calls from the protocol's thread to the debugger on its own thread, and events back. */
import { setTimeout } from 'node:timers/promises';
import type { Debugger } from '../core/debugger/debugger';
import { describeError } from '../core/debugger/describe-error';
import type { DebuggerEvent } from '../core/debugger/model';
import { UserError } from '../core/support/errors';

/** One end of a `Worker` or a `MessageChannel`. */
export interface Port<Sent, Received> {
  postMessage(message: Sent): void;
  on(event: 'message', listener: (message: Received) => void): unknown;
}

export interface DebuggerThread extends Port<Call, Reply> {
  on(event: 'message', listener: (message: Reply) => void): unknown;
  on(event: 'error', listener: (error: Error) => void): unknown;
  on(event: 'exit', listener: () => void): unknown;
  terminate(): unknown;
}

export interface Call {
  readonly id: number;
  readonly method: keyof Debugger;
  readonly parameters: readonly unknown[];
}

export type Reply =
  | { readonly id: number; readonly result: unknown }
  | { readonly id: number; readonly error: string }
  | { readonly event: DebuggerEvent };

/** Long enough for a compilation or a saving of buffers that is under way, which would else leave files behind. */
const CLOSING_MILLISECONDS = 2000;

export function serve(port: Port<Reply, Call>, create: (emit: (event: DebuggerEvent) => void) => Debugger): void {
  const target = create((event) => port.postMessage({ event }));
  const answer = async ({ id, method, parameters }: Call): Promise<void> => {
    try {
      port.postMessage({ id, result: await Reflect.apply(target[method], target, parameters) });
    } catch (error) {
      port.postMessage({ id, error: describeError(error) });
    }
  };
  port.on('message', (call) => void answer(call));
}

export class RemoteDebugger {
  private readonly waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  private lastId = 0;
  private readonly exited: Promise<void>;
  private closed: Promise<void> | undefined;

  constructor(
    private readonly thread: DebuggerThread,
    private readonly onEvent: (event: DebuggerEvent) => void,
  ) {
    thread.on('message', (reply) => this.receive(reply));
    thread.on('error', (error) => this.lose(describeError(error)));
    thread.on('exit', () => this.lose("the debugger's thread ended unexpectedly"));
    this.exited = new Promise((resolve) => thread.on('exit', resolve));
  }

  call<Method extends keyof Debugger>(
    method: Method,
    ...parameters: Parameters<Debugger[Method]>
  ): Promise<Awaited<ReturnType<Debugger[Method]>>> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw new UserError('the run has ended');
      this.waiting.set(++this.lastId, { resolve, reject });
      this.thread.postMessage({ id: this.lastId, method, parameters });
    });
  }

  /** Ends the thread, whatever it is doing. It gets a moment to end its processes first. */
  close(): Promise<void> {
    this.closed ??= this.shutDown();
    return this.closed;
  }

  private lose(reason: string): void {
    if (this.closed) return;
    this.onEvent({ kind: 'output', category: 'stderr', text: `${reason}\n` });
    this.onEvent({ kind: 'exited', exitCode: 1 });
    void this.close();
  }

  private async shutDown(): Promise<void> {
    for (const call of this.waiting.values()) call.reject(new UserError('the run has ended'));
    this.waiting.clear();
    await Promise.race([
      this.call('close').catch(() => {}),
      this.exited,
      setTimeout(CLOSING_MILLISECONDS, undefined, { ref: false }),
    ]);
    this.thread.terminate();
  }

  private receive(reply: Reply): void {
    if ('event' in reply) {
      if (!this.closed) this.onEvent(reply.event);
      return;
    }
    const call = this.waiting.get(reply.id);
    this.waiting.delete(reply.id);
    if ('error' in reply) call?.reject(new UserError(reply.error));
    else call?.resolve(reply.result);
  }
}
