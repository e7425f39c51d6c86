import type { Wave } from '../../simulator/wave';
import type { Hit } from '../breakpoints/breakpoints';
import type { Outcome } from '../execution/timeline';
import type { StopReport } from '../model';
import type { Level } from '../program/source-map';

/** Where a motion came to rest. A motion that ends the whole dispatch has none. */
export interface Halt extends StopReport {
  readonly wave: Wave;
  /** If the motion decides which lane takes the focus. */
  readonly lane?: number;
  /** How many of the instruction's source frames to show, if not as on arrival. */
  readonly depth?: number;
  /** If it decides whether the source or the assembly is shown. */
  readonly level?: Level;
  /** A line for the console. */
  readonly note?: string;
}

export const ALL_FRAMES = Number.POSITIVE_INFINITY;

export function haltOfHit(wave: Wave, { reason, breakpoints, lane, depth, level }: Hit): Halt {
  return { wave, reason, lane, depth, level, breakpointIds: breakpoints.flatMap(({ id }) => id ?? []) };
}

/** The halt for a pause or a failure; other outcomes mean what the motion that had them says. */
export function haltOfInterruption(outcome: Outcome): Halt | undefined {
  if (outcome.kind === 'paused') return { wave: outcome.wave, reason: 'pause' };
  if (outcome.kind !== 'failed') return undefined;
  const { wave, lane, failure } = outcome;
  return { wave, lane, failure, reason: 'exception', depth: ALL_FRAMES };
}
