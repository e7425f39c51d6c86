/** The page's side of the messages. */
import type { Answer, HostMessage, Query, RequestName } from '../messages';

type Announcement = Extract<HostMessage, { kind: 'start' | 'subject' }>;

const host = acquireVsCodeApi();
const waiting = new Map<number, { resolve(answer: unknown): void; reject(error: Error): void }>();
let lastId = 0;

export function connect(onAnnouncement: (message: Announcement) => void): void {
  window.addEventListener('message', ({ data: message }: MessageEvent<HostMessage>) => {
    if (message.kind === 'start' || message.kind === 'subject') return onAnnouncement(message);
    const call = waiting.get(message.id);
    waiting.delete(message.id);
    return message.kind === 'answer' ? call?.resolve(message.answer) : call?.reject(new Error(message.message));
  });
  host.postMessage({ kind: 'ready' });
}

export function request<Name extends RequestName>(name: Name, query: Query<Name>): Promise<Answer<Name>> {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, { resolve, reject });
    host.postMessage({ kind: 'request', id: lastId, name, query });
  });
}
