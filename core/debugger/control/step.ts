/** Steps of one wave. Others move only as its barriers require. */
import type { Wave } from '../../simulator/wave';
import { callDepth, FREELY, HALT } from '../execution/executor';
import type { Granularity } from '../model';
import { arrivalDepth, type SourceFrame, sharedDepth } from '../program/source-map';
import { type Halt, haltOfHit, haltOfInterruption } from './halt';
import { haltAtNextWave } from './resume';
import type { Run } from './run';

export interface Step {
  readonly wave: Wave;
  /** How many source frames are shown where it stands. */
  readonly depth: number;
  readonly granularity: Granularity;
}

export type Direction = 'over' | 'into' | 'out';

export async function step(run: Run, start: Step, direction: Direction): Promise<Halt | undefined> {
  const { timeline, executor, breakpoints, sourceMap, grid, code } = run;
  const frames = sourceMap.framesAt(start.wave.place);
  const byLine = start.granularity === 'line';
  if (direction === 'into' && byLine && start.depth < frames.length) {
    return { wave: start.wave, reason: 'step', depth: start.depth + 1 };
  }

  const { waveId, executed } = executor.trackOf(start.wave);
  const calls = callDepth(executor.trackOf(start.wave));
  const shown = byLine || direction === 'out' ? start.depth : frames.length;
  const isComplete = completionTest(direction, frames, shown);
  // A wave that waits has already executed its barrier.
  const firstArrival = start.wave.state === 'waiting' ? executed : executed + 1;
  const found: { halt?: Halt } = {};

  const observer = breakpoints.observe((wave, track, hit) => {
    if (track.waveId !== waveId) return FREELY;
    const deeper = callDepth(track) - calls;
    const runsFreely = direction === 'out' && shown === 1 ? deeper >= 0 : direction !== 'into' && deeper > 0;
    if (track.executed < firstArrival) return runsFreely ? FREELY : 1;
    const isPadding = byLine && !code.lineAt(wave.pc);
    const here = runsFreely || isPadding ? undefined : sourceMap.framesAt(wave.pc);
    if (here && (deeper !== 0 || isComplete(here))) {
      const depth = byLine ? Math.max(arrivalDepth(here), Math.min(shown, sharedDepth(frames, here))) : here.length;
      found.halt = { wave, reason: 'step', depth };
    }
    // A breakpoint on a macro call binds to all of its instructions, but must not hold up a step through the call.
    const isOnCall = here !== undefined && (hit?.depth ?? 0) <= shown && (hit?.depth ?? 0) < here.length;
    if (hit && (hit.reason === 'data breakpoint' || !(found.halt || isOnCall))) found.halt = haltOfHit(wave, hit);
    if (found.halt) return HALT;
    return runsFreely ? FREELY : 1;
  });

  const outcome = await timeline.run(waveId, observer);
  if (outcome.kind !== 'ended') return haltOfInterruption(outcome) ?? found.halt;
  const next = await haltAtNextWave(run, 'step');
  return next && { ...next, note: `Wave ${grid.positionOf(waveId)} has ended.` };
}

/** Whether a step is over at an instruction of the function that it began in. */
function completionTest(
  direction: Direction,
  frames: readonly SourceFrame[],
  shown: number,
): (here: readonly SourceFrame[]) => boolean {
  if (direction === 'into') return () => true;
  const depthToLeave = direction === 'over' ? shown + 1 : shown;
  return (here) => sharedDepth(frames, here) < depthToLeave;
}
