/** The stopped wave that the debugger's views show: that of the active stack item. */
import { type DebugSession, DebugStackFrame, type Disposable, debug, EventEmitter } from 'vscode';
import { CustomRequest, viewRequest } from '../../debug-adapter/protocol';
import { inspectMemory } from '../debug/memory-inspector';
import { type AdapterMessage, activeSession, onAdapterMessage } from '../debug/sessions';
import type { SourceRequest, Subject } from './messages';
import type { Source } from './view-host';

interface Stop {
  /** Absent until VS Code has shown a frame, which is also when it gives the keyboard to the editor. */
  readonly frameId?: number;
}

const MOTIONS = new Set(['continue', 'next', 'stepIn', 'stepOut', 'stepBack', 'reverseContinue']);

export class DebugSource implements Source {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  /** By the session's id. */
  private readonly stops = new Map<string, Stop>();
  private revision = 0;

  register(): Disposable[] {
    return [
      this.changed,
      onAdapterMessage((message, session) => this.follow(session, message)),
      debug.onDidChangeActiveDebugSession(() => this.announce()),
      debug.onDidTerminateDebugSession((session) => this.setStop(session, undefined)),
      debug.onDidChangeActiveStackItem((item) => {
        if (item instanceof DebugStackFrame && this.stops.has(item.session.id)) {
          this.setStop(item.session, { frameId: item.frameId });
        }
      }),
    ];
  }

  get subject(): Subject {
    const { revision } = this;
    const session = activeSession();
    if (!session) return { state: 'absent', revision };
    return { state: this.frameOf(session) === undefined ? 'busy' : 'present', revision };
  }

  async answer(request: SourceRequest): Promise<unknown> {
    const session = activeSession();
    if (!session) throw new Error('no kernel is being debugged');
    switch (request.name) {
      case 'pressure':
      case 'revealLine':
        throw new Error(`the debugger doesn't answer '${request.name}'`);
      case 'openMemory':
        return inspectMemory(session, request.query.reference);
      case 'moveFocus':
        await session.customRequest(CustomRequest.moveFocus, request.query);
        return 'stopped';
      default: {
        const body: { answer?: unknown } = await session.customRequest(viewRequest(request.name), {
          frameId: this.frameOf(session),
          query: request.query,
        });
        return body.answer;
      }
    }
  }

  private frameOf(session: DebugSession): number | undefined {
    return this.stops.get(session.id)?.frameId;
  }

  private follow(session: DebugSession, message: AdapterMessage): void {
    const hasMoved = message.success === true && MOTIONS.has(message.command ?? '');
    if (hasMoved || message.event === 'continued') this.setStop(session, undefined);
    if (message.event === 'stopped') this.setStop(session, {});
    if (message.event === 'invalidated') this.announce();
  }

  private setStop(session: DebugSession, stop: Stop | undefined): void {
    if (stop) this.stops.set(session.id, stop);
    else this.stops.delete(session.id);
    this.announce();
  }

  private announce(): void {
    this.revision++;
    this.changed.fire();
  }
}
