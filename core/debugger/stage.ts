import type { Debuggee } from './debuggee';
import type { Session, SessionListener } from './session';

export type Ending = Pick<SessionListener, 'failed' | 'finished'>;

/** What the debugger does for a launch, be it one kernel or a whole program. */
export interface Stage {
  /** Makes a dispatch the one that the user sees, with all breakpoints set. */
  enter(debuggee: Debuggee, ending: Ending): Session;
  leave(): void;
  /** The program has loaded more code, in which breakpoints may now lie. */
  codeChanged(): void;
  /** For work that must be over before the debugger is, since it has processes or files of its own. */
  track<Result>(work: Promise<Result>): Promise<Result>;
}
