/** What the extension and the pages of its views say to each other. It imports only types. */
import type { ViewRequests } from '../../core/debugger/views/model';
import type { PressurePlot } from '../../server/protocol';

export const VIEW_KINDS = ['lanes', 'waves', 'memory', 'pressure'] as const;
export type ViewKind = (typeof VIEW_KINDS)[number];

/** The debugger answers these. */
export interface DebugRequests extends ViewRequests {
  /** `to` is what follows `focus` in the console. */
  moveFocus(move: { readonly to: string }): 'stopped';
  openMemory(memory: { readonly reference: string }): void;
}

/** These are about the editor that the pressure view follows. */
export interface EditorRequests {
  pressure(query: { readonly line: number }): PressurePlot | null;
  revealLine(place: { readonly line: number }): void;
}

export interface Requests extends DebugRequests, EditorRequests {
  copy(clip: { readonly text: string }): void;
  /** The workspace remembers them for the next time that the view opens. */
  savePreferences(preferences: object): void;
}

export type RequestName = keyof Requests;
export type Query<Name extends RequestName> = Parameters<Requests[Name]>[0];
export type Answer<Name extends RequestName> = ReturnType<Requests[Name]>;

export type Request = { [Name in RequestName]: { readonly name: Name; readonly query: Query<Name> } }[RequestName];

/** What is left for a view's source, after the host has answered its own. */
export type SourceRequest = Exclude<Request, { readonly name: 'copy' | 'savePreferences' }>;

export type PageMessage = { readonly kind: 'ready' } | ({ readonly kind: 'request'; readonly id: number } & Request);

/** What a view shows. When `revision` changes, earlier answers are out of date. */
export interface Subject {
  readonly state: 'absent' | 'busy' | 'present';
  readonly revision: number;
  /** Where the editor's cursor is, counted from 0. */
  readonly line?: number;
}

export type HostMessage =
  | { readonly kind: 'start'; readonly view: ViewKind; readonly preferences: object; readonly subject: Subject }
  | { readonly kind: 'subject'; readonly subject: Subject }
  | { readonly kind: 'answer'; readonly id: number; readonly answer: unknown }
  | { readonly kind: 'failure'; readonly id: number; readonly message: string };
