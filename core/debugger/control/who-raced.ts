import { deviceAddress } from '../../simulator/device/device-memory';
import type { Race } from '../../simulator/sanitizer/finding';
import type { WatchedAccess } from '../../simulator/translator/engine';
import { lastLaneReaching } from '../breakpoints/writes';
import { FREELY, type Observer } from '../execution/executor';
import { findLast } from '../execution/search';
import type { Location } from '../expression/value';
import { ALL_FRAMES, type Halt } from './halt';
import type { Run } from './run';
import { returnTo, travelTo, withMarks } from './travel';

/** Goes to just before the earlier access of a race. `focusedId` is where a pause goes back to. */
export async function findOtherAccess(run: Run, race: Race, isLds: boolean, focusedId: number): Promise<Halt> {
  const { timeline, pacer, grid } = run;
  const waveId = grid.idAt(race.groupIndex, race.waveIndex);
  const location: Location = isLds
    ? { space: 'local', address: BigInt(race.address) }
    : { space: 'global', address: deviceAddress(race.address) };
  let [isThere, hasReached] = [false, false];
  const notice = (access: WatchedAccess): void => {
    hasReached ||= isThere && lastLaneReaching(access, { location, bytes: 1 }, grid.waveSize) !== undefined;
  };
  const probe = (found: () => void): Observer => ({
    before(wave, track) {
      [isThere, hasReached] = [track.waveId === waveId && wave.pc === race.pc, false];
      return isThere ? 1 : FREELY;
    },
    after: () => hasReached && found(),
  });
  const search = { from: timeline.startTimes.get(waveId) ?? 0, until: timeline.now, waveId, probe };
  const unlisten = run.dispatch.tap.listen([{ notice }]);
  const time = await withMarks(run, [race.pc], () => findLast(timeline, pacer, search)).finally(unlisten);
  if (time === undefined) return { wave: await returnTo(run, search.until, focusedId), reason: 'pause' };
  return { wave: await travelTo(run, time, waveId), lane: race.lane, reason: 'focus', depth: ALL_FRAMES };
}
