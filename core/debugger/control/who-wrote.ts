import { restoreCheckpoint, takeCheckpoint } from '../../simulator/scheduling/checkpoint';
import { Watch, type Watched } from '../breakpoints/watch';
import { activeLanes, deactivate } from '../execution/exec-mask';
import type { Observer } from '../execution/executor';
import { findLast } from '../execution/search';
import { readStorage } from '../execution/storage';
import { isRegister } from '../expression/value';
import { ALL_FRAMES, type Halt } from './halt';
import { returnTo, travelTo, waveNow, withMarks } from './travel';
import type { Run } from './run';

/** Goes to just before the instruction that last wrote a register or some memory. */
export async function findWriter(run: Run, watched: Watched, name: string): Promise<Halt> {
  const { timeline, pacer, grid } = run;
  const watch = new Watch(run, watched);
  const until = timeline.now;
  const isOwn = isRegister(watched.location) || watched.location.space === 'private_lane';
  let writerId = watched.waveId;
  let writingLane: number | undefined;
  const probe = (found: () => void): Observer => ({
    before: (wave, track) => watch.before(wave, track),
    after(wave, track) {
      if (!watch.wasWritten(wave)) return;
      [writerId, writingLane] = [track.waveId, watch.lane];
      found();
    },
  });
  const search = isOwn
    ? { from: timeline.startTimes.get(watched.waveId) ?? until, until, waveId: watched.waveId, probe }
    : { from: 0, until, probe };
  const unlisten = run.dispatch.tap.listen([watch]);
  const time = await withMarks(run, watch.marks, () => findLast(timeline, pacer, search)).finally(unlisten);
  if (time === undefined) {
    const wave = await returnTo(run, until, watched.waveId);
    if (pacer.pauseRequested) return { wave, reason: 'pause' };
    return { wave, reason: 'focus', note: `No instruction has written ${name}.` };
  }
  const { pc } = await travelTo(run, time, writerId);
  const lane = isOwn ? watched.location.lane : (writingLane ?? findWritingLane(run, watched, writerId));
  const writer = `${lane === undefined ? 'Wave' : `Lane ${lane} of wave`} ${grid.positionOf(writerId)}`;
  const note = `${writer} is about to write ${name} at ${run.describePlace(pc)}.`;
  return { wave: await returnTo(run, time, writerId), lane, reason: 'focus', depth: ALL_FRAMES, note };
}

/** For an atomic: tries the next instruction with fewer and fewer lanes, for the last one that the result needs. */
function findWritingLane(run: Run, { location, bytes }: Watched, waveId: number): number | undefined {
  const { dispatch, timeline, grid } = run;
  const lanes = activeLanes(waveNow(run, waveId), grid.waveSize);
  const checkpoint = takeCheckpoint(timeline.scheduler, timeline.snapshots.latestAt(timeline.now).state);
  const resultOfFirst = (count: number): Uint8Array => {
    const wave = waveNow(run, waveId);
    for (const lane of lanes.slice(count)) deactivate(wave, lane);
    dispatch.runWave(wave, 1);
    const result = readStorage(dispatch, wave, location, bytes);
    restoreCheckpoint(timeline.scheduler, checkpoint);
    return result;
  };
  const whole = resultOfFirst(lanes.length);
  let [low, high] = [0, lanes.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (Buffer.compare(resultOfFirst(middle), whole) === 0) high = middle;
    else low = middle + 1;
  }
  // A scalar store needs no lane.
  return lanes[low - 1];
}
