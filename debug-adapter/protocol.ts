/** What the debug adapter adds to DAP. It imports no library, so that the client can share it. */
import type { FocusDescription, FocusMove } from '../core/debugger/model';
import type { CompilerMessage } from '../core/toolchain/messages';

export const CustomEvent = {
  /** Sent with every stop. Its body is a `Focus`. */
  focus: 'lanewise/focus',
  /** Sent when the launch named only a program and the rest was made up. Its body is a `Draft`. */
  draft: 'lanewise/draft',
  /** Sent when clang has compiled the launch's source, or has failed to. Its body is a `Compiled`. */
  compiled: 'lanewise/compiled',
} as const;

export const CustomRequest = {
  /** Takes a `MoveFocusArguments`. A `stopped` event follows. */
  moveFocus: 'lanewise/moveFocus',
  /** Takes `{ threadId }` and answers with that wave's `Focus`. No wave runs and no event follows. */
  describeFocus: 'lanewise/describeFocus',
} as const;

export type Focus = FocusDescription;

export type MoveFocusArguments = FocusMove;

export interface Compiled {
  readonly messages: readonly CompilerMessage[];
}

export interface Draft {
  /** The launch keys that were made up, such as `kernel`, `grid`, `buffers` and `args`. */
  readonly configuration: Readonly<Record<string, unknown>>;
}

/** The launch key through which a client tells where the cursor is in `program`, counted from 1. */
export const CURSOR_LINE_KEY = '__cursorLine';

/** The launch key that holds the text of an unsaved `program`. */
export const TEXT_KEY = '__text';

/** The launch key that names the client's own view of a code object's disassembly. */
export const LISTING_KEY = '__listing';
