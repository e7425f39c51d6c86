/** Looking for a moment in the timeline by replaying it, a stretch between two snapshots at a time. */
import { HALT, type Observer } from './executor';
import type { Pacer } from './pacer';
import type { Timeline } from './timeline';

export interface Search {
  readonly from: number;
  readonly until: number;
  /** If only one wave matters, stretches in which it stands still are skipped. */
  readonly waveId?: number;
  /** Makes an observer that calls `found` for an instruction that is sought, before or after running it alone. */
  probe(found: () => void): Observer;
}

interface Stretch {
  readonly from: number;
  readonly until: number;
}

/** These leave the timeline anywhere. A pause ends them with nothing found. */
export async function findFirst(timeline: Timeline, pacer: Pacer, search: Search): Promise<number | undefined> {
  for (const stretch of stretchesOf(timeline, search)) {
    const time = await scan(timeline, pacer, search, stretch, 'first');
    if (time !== undefined || pacer.pauseRequested) return time;
  }
  return undefined;
}

export async function findLast(timeline: Timeline, pacer: Pacer, search: Search): Promise<number | undefined> {
  for (const stretch of stretchesOf(timeline, search).reverse()) {
    const time = await scan(timeline, pacer, search, stretch, 'last');
    if (time !== undefined || pacer.pauseRequested) return time;
  }
  return undefined;
}

function stretchesOf(timeline: Timeline, { from, until, waveId }: Search): Stretch[] {
  const snapshots = timeline.snapshots.all;
  return snapshots
    .flatMap((snapshot, index) => {
      const next = snapshots[index + 1];
      const executed = waveId === undefined ? undefined : snapshot.tracks.get(waveId)?.executed;
      const standsStill =
        waveId !== undefined && executed !== undefined && executed === next?.tracks.get(waveId)?.executed;
      return standsStill ? [] : [{ from: Math.max(from, snapshot.time), until: Math.min(until, next?.time ?? until) }];
    })
    .filter((stretch) => stretch.from < stretch.until);
}

async function scan(
  timeline: Timeline,
  pacer: Pacer,
  search: Search,
  stretch: Stretch,
  wanted: 'first' | 'last',
): Promise<number | undefined> {
  await timeline.goTo(stretch.from);
  let instructionTime = 0;
  let foundTime: number | undefined;
  const probe = search.probe(() => {
    foundTime = instructionTime;
  });
  await timeline.replay(stretch.until, {
    before(wave, track) {
      if (pacer.pauseRequested || (wanted === 'first' && foundTime !== undefined)) return HALT;
      instructionTime = timeline.now;
      const stride = probe.before(wave, track);
      return wanted === 'first' && foundTime !== undefined ? HALT : stride;
    },
    after: probe.after,
    onlyAtMarks: probe.onlyAtMarks,
  });
  return pacer.pauseRequested ? undefined : foundTime;
}
