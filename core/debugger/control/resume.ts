/** Continue: all waves run, and those that come to a breakpoint together make one stop. */
import type { Wave } from '../../simulator/wave';
import { countOf } from '../../support/wording';
import type { Hit } from '../breakpoints/breakpoints';
import { FREELY, HALT, HALT_AT_ONCE, type Observer } from '../execution/executor';
import { runToLine } from '../source/step';
import { type Halt, haltOfHit, haltOfInterruption } from './halt';
import type { Run } from './run';

/** The focused wave runs ahead for at most this many instructions, since it may be waiting for others. */
const HEAD_START = 2_000_000;

/** As on a device, further workgroups are under way at a stop, until this many waves are. */
const WAVES_TOGETHER = 64;

/** Workgroups are started for a stop only as far as this many instructions bring them, or it would be slow to come. */
const STARTING_INSTRUCTIONS = 10_000;

/** Those that are under way already get this many. */
const GATHERING_INSTRUCTIONS = 1_000_000;

/** A wave is left to make a stop of its own once it has run twice as far as the first one, and this much more. */
const GATHERING_SLACK = 10_000;

/** Stops before the next instruction of any wave, or in the source at its next line. */
export async function haltAtNextWave(run: Run, reason: 'entry' | 'step'): Promise<Halt | undefined> {
  const first = await run.timeline.run(undefined, HALT_AT_ONCE);
  const outcome = first.kind === 'halted' ? await runToLine(run, first.wave) : first;
  return outcome.kind === 'halted' ? { wave: outcome.wave, reason } : haltOfInterruption(outcome);
}

export async function resume(run: Run, focusedId: number | undefined): Promise<Halt | undefined> {
  const { timeline, breakpoints } = run;
  const found: { hit?: Hit } = {};
  const untilHit = (limit: number): Observer =>
    breakpoints.observe((_wave, _track, hit) => {
      found.hit = hit;
      return hit ? HALT : limit - timeline.now;
    }, 'only at marks');

  const isLed = focusedId !== undefined && breakpoints.canStop;
  let outcome = isLed ? await timeline.run(focusedId, untilHit(timeline.now + HEAD_START)) : undefined;
  if (!outcome || (!found.hit && !haltOfInterruption(outcome))) {
    outcome = await timeline.run(undefined, untilHit(FREELY));
  }
  if (outcome.kind !== 'halted' || !found.hit) return haltOfInterruption(outcome);
  if (found.hit.reason === 'data breakpoint') return haltOfHit(outcome.wave, found.hit);

  const halts = await new Gathering(run, outcome.wave, found.hit).gather();
  const halt = halts.get(focusedId ?? 0) ?? haltOfHit(outcome.wave, found.hit);
  if (halts.size === 1 || found.hit.breakpoints.some(({ rules }) => rules.isPlain)) return halt;
  return { ...halt, note: `The breakpoint also holds for ${countOf(halts.size - 1, 'other wave')} of this workgroup.` };
}

/** Brings other waves to the instruction at which one has stopped. */
class Gathering {
  private readonly halts = new Map<number, Halt>();
  /** Waves that go no further before the stop. */
  private readonly parked = new Set<number>();
  private readonly pc: number;
  private readonly executed: number;

  constructor(
    private readonly run: Run,
    private readonly first: Wave,
    private readonly hit: Hit,
  ) {
    const { waveId, executed } = run.executor.trackOf(first);
    this.pc = first.pc;
    this.executed = executed;
    this.halts.set(waveId, haltOfHit(first, hit));
    this.parked.add(waveId);
  }

  /** A condition picks out waves that the user wants to see, so it gathers only its own workgroup. */
  async gather(): Promise<ReadonlyMap<number, Halt>> {
    const { timeline, pacer } = this.run;
    const ownIndex = this.first.group.index;
    await this.bring(ownIndex, FREELY);
    if (!this.hit.breakpoints.some(({ rules }) => rules.isPlain)) return this.halts;

    const limit = timeline.now + GATHERING_INSTRUCTIONS;
    const resident = timeline.scheduler.resident.map(({ index }) => index);
    for (const groupIndex of resident) await this.bring(groupIndex, limit);
    for (const groupIndex of this.groupsToStart(ownIndex)) {
      if (pacer.pauseRequested) break;
      timeline.admit(groupIndex);
      await this.bring(groupIndex, FREELY);
    }
    return this.halts;
  }

  private groupsToStart(ownIndex: number): number[] {
    const { timeline, grid } = this.run;
    const { scheduler } = timeline;
    const room = Math.floor(WAVES_TOGETHER / grid.wavesPerGroup) - scheduler.resident.length;
    const affordable = Math.floor(STARTING_INSTRUCTIONS / (this.executed * grid.wavesPerGroup));
    const following = Array.from({ length: Math.min(room, affordable) }, (_, offset) => ownIndex + 1 + offset);
    return following.filter((index) => index < grid.workgroupCount && scheduler.statusOf(index) === 'pending');
  }

  private async bring(groupIndex: number, limit: number): Promise<void> {
    const { timeline, grid, pacer } = this.run;
    const observer = this.observer(limit);
    for (let wave = 0; wave < grid.wavesPerGroup; wave++) {
      const waveId = grid.idAt(groupIndex, wave);
      while (!this.parked.has(waveId) && !pacer.pauseRequested) {
        const parkedBefore = this.parked.size;
        const outcome = await timeline.run(waveId, observer);
        // A wave that would fault stays where it is, and faults when the run goes on.
        if (outcome.kind === 'failed') this.parked.add(grid.idOf(outcome.wave));
        if (this.parked.size === parkedBefore) break;
      }
    }
  }

  private observer(limit: number): Observer {
    const { breakpoints, timeline } = this.run;
    const furthest = 2 * this.executed + GATHERING_SLACK;
    let hasJustArrived = false;
    const observer = breakpoints.observe((wave, track, hit) => {
      const isHere = wave.pc === this.pc && hit?.reason !== 'data breakpoint';
      if (hit && isHere) this.halts.set(track.waveId, haltOfHit(wave, hit));
      if (hit && !isHere) breakpoints.postpone(track, hit);
      // One that misses the condition still keeps step with the first.
      const isLevel = isHere && hasJustArrived && track.executed >= this.executed;
      const stride = hit || isLevel ? HALT : Math.max(HALT, Math.min(furthest - track.executed, limit - timeline.now));
      if (stride === HALT) this.parked.add(track.waveId);
      return stride;
    });
    return {
      ...observer,
      before: (wave, track) => {
        hasJustArrived = !breakpoints.hasMet(track);
        return this.parked.has(track.waveId) ? HALT : observer.before(wave, track);
      },
    };
  }
}
