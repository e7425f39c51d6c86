/** Motions into the past. All waves go back together, since they share memory. */
import type { Hit } from '../breakpoints/breakpoints';
import { FREELY, type Observer } from '../execution/executor';
import { callDepth } from '../execution/tracks';
import { findLast, type Search } from '../execution/search';
import { arrivalDepth, sharedDepth } from '../program/source-map';
import { lineStartProbe, runToLine, sourceToStepIn } from '../source/step';
import { type Halt, haltOfHit, haltOfInterruption } from './halt';
import type { Step } from './step';
import { returnTo, travelTo } from './travel';
import type { Run } from './run';

/** Going one instruction at a time is slow, so a step back looks at this many of the latest ones first. */
const RECENT_INSTRUCTIONS = 256;

/** Undoes a step over: calls and macros are passed as a whole. */
export async function stepBack(run: Run, start: Step): Promise<Halt> {
  const { timeline, executor, sourceMap, pacer } = run;
  const frames = sourceMap.framesAt(start.wave.place);
  const byLine = start.granularity === 'line';
  if (byLine && start.wave.state === 'ready' && start.depth > arrivalDepth(frames)) {
    return { wave: start.wave, reason: 'step', depth: start.depth - 1 };
  }
  const { waveId, executed } = executor.trackOf(start.wave);
  const calls = callDepth(executor.trackOf(start.wave));
  // A wave that waits is shown at a barrier that it has executed.
  const end = start.wave.state === 'waiting' ? executed - 1 : executed;
  if (end === 0) return { ...start, reason: 'step', note: 'This is the first instruction of the wave.' };

  const shown = frames.slice(0, start.depth);
  const isStepStart = (pc: number): boolean => {
    const there = sourceMap.framesAt(pc);
    return arrivalDepth(there) <= sharedDepth(shown, there);
  };
  const source = sourceToStepIn(run, start);
  const track = { ...executor.trackOf(start.wave) };
  const probeFrom = (first: number): Search['probe'] => {
    if (source) return lineStartProbe(source, start, track, { first, end });
    return (found: () => void): Observer => ({
      before(wave, past) {
        const deeper = callDepth(past) - calls;
        if (past.waveId !== waveId || past.executed >= end || (byLine && deeper > 0)) return FREELY;
        if (past.executed < first) return first - past.executed;
        if (!byLine || deeper < 0 || isStepStart(wave.pc)) found();
        return 1;
      },
    });
  };

  const search = { from: timeline.startTimes.get(waveId) ?? 0, until: timeline.now, waveId };
  const time =
    (await findLast(timeline, pacer, { ...search, probe: probeFrom(end - RECENT_INSTRUCTIONS) })) ??
    (await findLast(timeline, pacer, { ...search, probe: probeFrom(0) }));
  if (pacer.pauseRequested) return { wave: await returnTo(run, search.until, waveId), reason: 'pause' };
  if (source && time === undefined) {
    const wave = await returnTo(run, search.until, waveId);
    return { wave, depth: start.depth, reason: 'step', note: 'This is the first line of the lane.' };
  }
  const wave = await travelTo(run, time ?? search.from, waveId);
  const there = sourceMap.framesAt(wave.pc);
  return {
    wave,
    reason: 'step',
    depth: byLine ? Math.max(arrivalDepth(there), sharedDepth(shown, there)) : there.length,
  };
}

/** Goes to the focused wave's previous hit, else to that of any wave, else to the start. */
export async function reverseContinue(run: Run, focusedId: number): Promise<Halt> {
  const { timeline, breakpoints, pacer } = run;
  const until = timeline.now;
  const latest: { waveId?: number; hit?: Hit } = {};
  const findHit = (from: number, onlyId: number | undefined): Promise<number | undefined> => {
    const probe = (found: () => void): Observer =>
      breakpoints.recall(onlyId, (waveId, hit) => {
        Object.assign(latest, { waveId, hit });
        found();
      });
    return findLast(timeline, pacer, { from, until, probe });
  };
  const time = breakpoints.canStop
    ? ((await findHit(timeline.startTimes.get(focusedId) ?? until, focusedId)) ?? (await findHit(0, undefined)))
    : undefined;
  if (pacer.pauseRequested) return { wave: await returnTo(run, until, focusedId), reason: 'pause' };
  if (time !== undefined && latest.waveId && latest.hit) {
    return haltOfHit(await travelTo(run, time, latest.waveId), latest.hit);
  }
  const first = await travelTo(run, 0, run.grid.idAt(0, 0));
  const outcome = await runToLine(run, first);
  return haltOfInterruption(outcome) ?? { wave: first, reason: 'entry' };
}
