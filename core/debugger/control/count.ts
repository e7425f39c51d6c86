/** Execution counts by line. */
import { FREELY, HALT } from '../execution/executor';
import type { LineCount, Place } from '../model';
import type { Run } from './run';

/** Makes the counts hold for this moment, if they are being kept, by replaying what they have missed. */
export async function catchUpCounts({ executor, timeline, pacer }: Run): Promise<void> {
  const { now } = timeline;
  const { tally } = executor;
  if (!tally || tally.holdsAt(now)) return;
  await timeline.goTo(0);
  tally.reset();
  await timeline.replay(now, { before: () => (pacer.pauseRequested ? HALT : FREELY) });
  if (pacer.pauseRequested) await timeline.goTo(now);
}

/** An instruction counts for its own line, and for each call of a macro or inlined function that it came through. */
export function lineCounts({ executor: { tally }, timeline, sourceMap, grid }: Run): LineCount[] {
  if (!tally?.holdsAt(timeline.now)) return [];
  return sumByLine(
    [...tally.counts()].flatMap(([pc, { instructions, lanes }]) => {
      const places = new Map(sourceMap.framesAt(pc).map(({ place }) => [keyOf(place), place]));
      return [...places.values()].map((place) => {
        return { place, instructions, activeLanes: lanes, allLanes: instructions * grid.waveSize };
      });
    }),
  );
}

export function sumByLine(counts: readonly LineCount[]): LineCount[] {
  const sums = new Map<string, LineCount>();
  for (const { place, instructions, activeLanes, allLanes } of counts) {
    const sum = sums.get(keyOf(place));
    sums.set(keyOf(place), {
      place,
      instructions: instructions + (sum?.instructions ?? 0),
      activeLanes: activeLanes + (sum?.activeLanes ?? 0),
      allLanes: allLanes + (sum?.allLanes ?? 0),
    });
  }
  return [...sums.values()];
}

function keyOf({ file, line }: Place): string {
  return `${line} ${file}`;
}
