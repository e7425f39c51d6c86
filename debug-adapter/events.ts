/** The events that go to the client, as far as it has said that it takes them. */
import { Event } from '@vscode/debugadapter/lib/messages';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { type DebuggerEvent, HOST_THREAD, type Progress } from '../core/debugger/model';
import { countOf } from '../core/support/wording';
import { type Client, DEFAULT_CLIENT, toBreakpoint, toPosition, toStopped } from './convert';
import { CustomEvent } from './protocol';

/** A client never says when it has closed a view of memory, so the ones that it read longest ago are forgotten. */
const MOST_MEMORY_VIEWS = 32;

export class Events {
  client: Client = DEFAULT_CLIENT;
  /** The id of the progress that the client is showing. */
  private progressId: string | undefined;
  private progressCount = 0;
  /** By reference, the offsets between which the client has read. */
  private readonly memoryViews = new Map<string, { readonly start: number; readonly end: number }>();
  /** The references of the writes that are under way. */
  private readonly writes: string[] = [];

  constructor(private readonly sendEvent: (event: DebugProtocol.Event) => void) {}

  send(name: string, body?: object): void {
    this.sendEvent(new Event(name, body));
  }

  print(category: string, output: string, position?: object): void {
    this.send('output', { category, output, ...position });
  }

  announce(breakpoints: readonly DebugProtocol.Breakpoint[]): void {
    for (const breakpoint of breakpoints) this.send('breakpoint', { reason: 'changed', breakpoint });
  }

  forward(event: Exclude<DebuggerEvent, { kind: 'exited' }>): void {
    const { client } = this;
    switch (event.kind) {
      case 'stopped':
        this.send(CustomEvent.focus, event.focus);
        this.send('stopped', toStopped(event.stop, event.focus.threadId));
        return this.refreshMemory();
      case 'hostPaused':
        return this.send('stopped', toStopped({ reason: 'pause' }, HOST_THREAD.id));
      case 'compiled':
        return this.send(CustomEvent.compiled, { messages: event.messages });
      case 'breakpoints':
        return this.announce(event.changed.map((status) => toBreakpoint(status, client)));
      case 'running':
        return this.send('continued', { threadId: event.threadId, allThreadsContinued: true });
      case 'progress':
        return event.progress ? this.showProgress(event.progress) : this.endProgress();
      case 'output':
        return this.print(event.category, event.text, event.place && toPosition(event.place, client));
      case 'draft':
        return this.send(CustomEvent.draft, { configuration: event.configuration });
      case 'counts':
        return this.send(CustomEvent.counts, { lines: event.lines });
      case 'viewpoint':
        return this.refreshMemory();
      case 'edited':
        if (event.focus) this.send(CustomEvent.focus, event.focus);
        // Naming more than the variables would make VS Code move its focus.
        if (client.supportsInvalidatedEvent) this.send('invalidated', { areas: ['variables'] });
        return this.refreshMemory();
    }
  }

  noteMemoryRead(reference: string, offset: number, count: number): void {
    const { memoryViews } = this;
    if (!this.client.supportsMemoryEvent) return;
    const { start = offset, end = offset } = memoryViews.get(reference) ?? {};
    memoryViews.delete(reference);
    memoryViews.set(reference, { start: Math.min(start, offset), end: Math.max(end, offset + count) });
    const [oldest = ''] = memoryViews.keys();
    if (memoryViews.size > MOST_MEMORY_VIEWS) memoryViews.delete(oldest);
  }

  /** A client takes news of the memory that it is writing for somebody else's change. */
  async whileWriting(reference: string, writing: Promise<void>): Promise<void> {
    this.writes.push(reference);
    await writing.finally(() => this.writes.splice(this.writes.indexOf(reference), 1));
  }

  endProgress(): void {
    if (this.progressId !== undefined) this.send('progressEnd', { progressId: this.progressId });
    this.progressId = undefined;
  }

  private refreshMemory(): void {
    for (const [memoryReference, { start, end }] of this.memoryViews) {
      if (this.writes.includes(memoryReference)) continue;
      this.send('memory', { memoryReference, offset: start, count: end - start });
    }
  }

  private showProgress({ kernel, finished, total }: Progress): void {
    if (!this.client.supportsProgressReporting) return;
    const message = `${finished} of ${countOf(total, 'workgroup')} finished`;
    const state = { message, percentage: Math.floor((100 * finished) / total) };
    if (this.progressId !== undefined) return this.send('progressUpdate', { progressId: this.progressId, ...state });
    this.progressId = `run ${++this.progressCount}`;
    this.send('progressStart', { progressId: this.progressId, title: kernel, ...state });
  }
}
