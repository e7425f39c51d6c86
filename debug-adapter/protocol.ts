/** What the debug adapter adds to DAP. It imports no library, so that the client can share it. */
import type { FocusDescription, FocusMove, InlineValue, LineCount, WrittenLine } from '../core/debugger/model';
import type { ViewName } from '../core/debugger/views/model';
import type { CompilerMessage } from '../core/toolchain/messages';

export const CustomEvent = {
  /** Sent with every stop. Its body is a `Focus`. */
  focus: 'lanewise/focus',
  /** Sent when the launch named only a program and the rest was made up. Its body is a `Draft`. */
  draft: 'lanewise/draft',
  /** Sent when clang has compiled the launch's source, or has failed to. Its body is a `Compiled`. */
  compiled: 'lanewise/compiled',
  /** Sent before each stop and at the end, while instructions are counted. Its body is a `Counts`. */
  counts: 'lanewise/counts',
} as const;

export const CustomRequest = {
  /** Takes a `MoveFocusArguments`. A `stopped` event follows. */
  moveFocus: 'lanewise/moveFocus',
  /** Takes `{ threadId }` and answers with that wave's `Focus`. No wave runs and no event follows. */
  describeFocus: 'lanewise/describeFocus',
  /** Takes `{ isOn }`. If the kernel is stopped, the counts and a `stopped` event follow. */
  setCounting: 'lanewise/setCounting',
  /** Takes an `InlineValuesArguments` and answers with `InlineValues`. */
  inlineValues: 'lanewise/inlineValues',
} as const;

/** The request of a graphical view. It takes `{ frameId?, query }` and answers with `{ answer }`. */
export function viewRequest(name: ViewName): string {
  return `lanewise/view/${name}`;
}

export type Focus = FocusDescription;

export type MoveFocusArguments = FocusMove;

export interface Compiled {
  readonly messages: readonly CompilerMessage[];
}

/** Lines count from 0 here, whatever the client chose for DAP's own messages. */
export interface Counts {
  readonly lines: readonly LineCount[];
}

export interface InlineValuesArguments {
  readonly frameId: number;
  /** They count from 0, and end with the frame's own line. */
  readonly lines: readonly WrittenLine[];
}

export interface InlineValues {
  readonly values: readonly InlineValue[];
}

export interface Draft {
  /** The launch keys that were made up, such as `kernel`, `grid`, `buffers` and `args`. */
  readonly configuration: Readonly<Record<string, unknown>>;
}

/** The launch key through which a client tells where the cursor is in `program`, counted from 1. */
export const CURSOR_LINE_KEY = '__cursorLine';

/** The launch key that has instructions counted from the start. */
export const COUNT_KEY = '__count';

/** The launch key that holds the text of an unsaved `program`. */
export const TEXT_KEY = '__text';

/** The launch key that names the client's own view of a code object's disassembly. */
export const LISTING_KEY = '__listing';
