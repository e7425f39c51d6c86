/** Our own debug sessions, among those of all debuggers. */
import type { DebugProtocol } from '@vscode/debugprotocol';
import { type DebugSession, type Disposable, debug } from 'vscode';
import { EXTENSION } from '../names';

/** An event or a response. */
export type AdapterMessage = Partial<DebugProtocol.Event & DebugProtocol.Response>;

export function activeSession(): DebugSession | undefined {
  const session = debug.activeDebugSession;
  return session?.type === EXTENSION ? session : undefined;
}

/** Hears each message before VS Code does, even if the session ends right after it. */
export function onAdapterMessage(listener: (message: AdapterMessage, session: DebugSession) => void): Disposable {
  return debug.registerDebugAdapterTrackerFactory(EXTENSION, {
    createDebugAdapterTracker: (session) => ({ onDidSendMessage: (message) => listener(message, session) }),
  });
}

/** For one of `CustomEvent`. */
export function onAdapterEvent<Body>(name: string, listener: (body: Body, session: DebugSession) => void): Disposable {
  return onAdapterMessage(({ event, body }, session) => {
    if (event === name) listener(body, session);
  });
}
