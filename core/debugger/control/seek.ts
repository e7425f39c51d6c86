/** Brings any wave of the grid to an instruction: by running it, or by replay if it has been there. */
import type { Wave } from '../../simulator/wave';
import { FREELY, HALT, type Observer } from '../execution/executor';
import { findFirst } from '../execution/search';
import { type Halt, haltOfInterruption } from './halt';
import { returnTo, travelTo, withMarks } from './travel';
import type { Run } from './run';

/** A wave that has run alone this long may be waiting for others, which then get a turn. */
const INSTRUCTIONS_ALONE = 1_000_000;
const INSTRUCTIONS_FOR_ALL = 250_000;

/** A wave that never comes to `pc` stops before its last instruction. `focusedId` is where a pause goes back to. */
export async function seek(run: Run, waveId: number, pc: number, focusedId: number): Promise<Halt> {
  const halt = await withMarks(run, [pc, ...run.code.ends], () => find(run, waveId, pc, focusedId));
  if (halt.reason !== 'focus' || halt.wave.place === pc) return halt;
  const place = run.describePlace(pc);
  return { ...halt, note: `Wave ${run.grid.positionOf(waveId)} never reaches ${place}, so it is at its end.` };
}

async function find(run: Run, waveId: number, pc: number, focusedId: number): Promise<Halt> {
  const { timeline, pacer } = run;
  const live = timeline.liveWave(waveId);
  if (live?.place === pc) return { wave: live, reason: 'focus' };
  const from = timeline.startTimes.get(waveId);
  if (from === undefined) return runTo(run, waveId, pc);

  if (live && timeline.now === timeline.end) {
    const halt = await runTo(run, waveId, pc);
    if (halt.reason !== 'focus' || halt.wave.pc === pc) return halt;
  }

  const origin = timeline.now;
  const probe = (found: () => void): Observer => ({
    before(wave, track) {
      if (track.waveId === waveId && isGoal(run, wave, pc)) found();
      return FREELY;
    },
    onlyAtMarks: true,
  });
  const time = await findFirst(timeline, pacer, { from, until: timeline.end, waveId, probe });
  if (pacer.pauseRequested) return { wave: await returnTo(run, origin, focusedId), reason: 'pause' };
  if (time !== undefined) return { wave: await travelTo(run, time, waveId), reason: 'focus' };
  const wave = await (origin === timeline.end ? returnTo : travelTo)(run, timeline.end, waveId);
  return wave.place === pc ? { wave, reason: 'focus' } : runTo(run, waveId, pc);
}

async function runTo(run: Run, waveId: number, pc: number): Promise<Halt> {
  const { timeline, breakpoints, grid } = run;
  const groupIndex = grid.groupIndexOf(waveId);
  if (timeline.scheduler.statusOf(groupIndex) === 'pending') timeline.admit(groupIndex);
  const hasArrived = (wave: Wave): boolean => grid.idOf(wave) === waveId && isGoal(run, wave, pc);
  for (let isAlone = true; ; isAlone = !isAlone) {
    const limit = timeline.now + (isAlone ? INSTRUCTIONS_ALONE : INSTRUCTIONS_FOR_ALL);
    const observer = breakpoints.observe((wave) => (hasArrived(wave) ? HALT : limit - timeline.now));
    const outcome = await timeline.run(isAlone ? waveId : undefined, observer);
    if (outcome.kind === 'ended') throw new Error(`wave ${waveId} ended at no known instruction`);
    const halt = haltOfInterruption(outcome);
    if (halt) return halt;
    if (hasArrived(outcome.wave)) return { wave: outcome.wave, reason: 'focus' };
  }
}

function isGoal({ code }: Run, wave: Wave, pc: number): boolean {
  return wave.pc === pc || code.ends.has(wave.pc);
}
