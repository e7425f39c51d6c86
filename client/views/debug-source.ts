/** The stopped wave that the debugger's views show: that of the active stack item. */
import type { DebugProtocol } from '@vscode/debugprotocol';
import { commands, type DebugSession, type Disposable, debug, EventEmitter } from 'vscode';
import { CustomRequest, viewRequest } from '../../debug-adapter/protocol';
import { EXTENSION } from '../names';
import type { Request, Subject } from './messages';
import type { Source } from './view-host';

interface Stop {
  /** Absent until VS Code has chosen a frame. The adapter then takes its own focus. */
  readonly frameId?: number;
}

const MOTIONS = new Set(['continue', 'next', 'stepIn', 'stepOut', 'stepBack', 'reverseContinue']);

/** What the Variables view runs for View Binary Data. It offers to install the hex editor if need be. */
const VIEW_MEMORY = 'workbench.debug.viewlet.action.viewMemory';

export class DebugSource implements Source {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private readonly stops = new Map<string, Stop>();
  private revision = 0;
  private afterFrameIsShown: (() => void) | undefined;

  register(): Disposable[] {
    return [
      this.changed,
      debug.registerDebugAdapterTrackerFactory(EXTENSION, {
        createDebugAdapterTracker: (session) => ({ onDidSendMessage: (message) => this.follow(session, message) }),
      }),
      debug.onDidChangeActiveDebugSession(() => this.announce()),
      debug.onDidTerminateDebugSession((session) => this.setStop(session, undefined)),
      debug.onDidChangeActiveStackItem((item) => {
        if (!item || !('frameId' in item) || !this.stops.has(item.session.id)) return;
        this.setStop(item.session, { frameId: item.frameId });
        this.afterFrameIsShown?.();
        this.afterFrameIsShown = undefined;
      }),
    ];
  }

  get subject(): Subject {
    const { session, revision } = this;
    if (!session) return { state: 'absent', revision };
    return { state: this.stops.has(session.id) ? 'present' : 'busy', revision };
  }

  async answer(request: Request, regainKeyboard: () => void): Promise<unknown> {
    const { session } = this;
    if (!session) throw new Error('no kernel is being debugged');
    switch (request.name) {
      case 'pressure':
      case 'revealLine':
      case 'copy':
      case 'savePreferences':
        throw new Error(`the debugger doesn't answer '${request.name}'`);
      case 'openMemory': {
        const variable = { memoryReference: request.query.reference };
        return commands.executeCommand(VIEW_MEMORY, { sessionId: session.id, variable });
      }
      case 'moveFocus':
        await session.customRequest(CustomRequest.moveFocus, request.query);
        this.afterFrameIsShown = regainKeyboard;
        return undefined;
      default: {
        const { frameId } = this.stops.get(session.id) ?? {};
        const body: { answer?: unknown } = await session.customRequest(viewRequest(request.name), {
          frameId,
          query: request.query,
        });
        // The answer comes before VS Code has asked for the new stop's frames.
        if (request.name === 'selectLane' && body.answer === 'stopped') this.afterFrameIsShown = regainKeyboard;
        return body.answer;
      }
    }
  }

  private get session(): DebugSession | undefined {
    const session = debug.activeDebugSession;
    return session?.type === EXTENSION ? session : undefined;
  }

  private follow(session: DebugSession, message: Partial<DebugProtocol.Event & DebugProtocol.Response>): void {
    const hasMoved = message.success === true && MOTIONS.has(message.command ?? '');
    if (hasMoved) this.afterFrameIsShown = undefined;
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
