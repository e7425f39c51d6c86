/** What the motions that jump in time have in common. */
import type { Wave } from '../../simulator/wave';
import { ALL_FRAMES, type Halt } from './halt';
import type { Run } from './run';

/** Goes to a moment, and gives the wave as it is then. */
export async function travelTo(run: Run, time: number, waveId: number): Promise<Wave> {
  const { timeline, breakpoints, executor } = run;
  await timeline.goTo(time);
  // Waves that stand on a breakpoint then have stopped there before.
  breakpoints.forgetMeetings();
  for (const wave of timeline.liveWaves()) {
    const track = executor.trackOf(wave);
    if (wave.state === 'ready' && track.executed > 0) breakpoints.meet(wave, track);
  }
  return waveNow(run, waveId);
}

/** Comes back from a search that found nothing. */
export async function returnTo(run: Run, time: number, waveId: number): Promise<Wave> {
  await run.timeline.goTo(time);
  return waveNow(run, waveId);
}

/** Takes a dispatch that has ended back by one instruction, when all its results are there and one wave is left. */
export async function haltBeforeEnd(run: Run): Promise<Halt | undefined> {
  const { timeline, grid } = run;
  await timeline.goTo(timeline.now - 1);
  const [last] = timeline.liveWaves();
  return last && { wave: await travelTo(run, timeline.now, grid.idOf(last)), reason: 'end', depth: ALL_FRAMES };
}

/** Runs `work` with waves asked at these instructions. */
export async function withMarks<T>(run: Run, marks: readonly number[], work: () => Promise<T>): Promise<T> {
  const unmark = run.executor.mark(marks);
  try {
    return await work();
  } finally {
    unmark();
  }
}

/** A jump in time may put a wave in another object. */
export function waveNow({ timeline }: Run, waveId: number): Wave {
  const wave = timeline.liveWave(waveId);
  if (!wave) throw new Error(`the replay lost wave ${waveId}`);
  return wave;
}
