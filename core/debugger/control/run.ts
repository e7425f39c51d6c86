import type { Breakpoints } from '../breakpoints/breakpoints';
import type { Debuggee } from '../debuggee';

/** What motions work on. */
export interface Run extends Debuggee {
  readonly breakpoints: Breakpoints;
}
