/** Steps of one wave. Others move only as its barriers require. */
import type { Wave } from '../../simulator/wave';
import type { Hit } from '../breakpoints/breakpoints';
import { FREELY, HALT } from '../execution/executor';
import { callDepth, type Track } from '../execution/tracks';
import type { Granularity } from '../model';
import { arrivalDepth, type SourceFrame, sharedDepth } from '../program/source-map';
import { SourceStepper, sourceToStepIn } from '../source/step';
import { type Halt, haltOfHit, haltOfInterruption } from './halt';
import { haltAtNextWave } from './resume';
import type { Run } from './run';

export interface Step {
  readonly wave: Wave;
  /** How many source frames are shown where it stands. */
  readonly depth: number;
  /** The lane that a step in the source follows. */
  readonly lane: number;
  readonly granularity: Granularity;
}

export type Direction = 'over' | 'into' | 'out';

/** Follows a wave until its step is over. */
export interface Stepper {
  readonly waveId: number;
  readonly halt: Halt | undefined;
  before(wave: Wave, track: Track, hit: Hit | undefined): number;
}

export async function step(run: Run, start: Step, direction: Direction): Promise<Halt | undefined> {
  const hasHiddenFrames = start.depth < run.sourceMap.framesAt(start.wave.place).length;
  if (direction === 'into' && start.granularity === 'line' && hasHiddenFrames) {
    return { wave: start.wave, reason: 'step', depth: start.depth + 1 };
  }
  const source = sourceToStepIn(run, start);
  const stepper = source
    ? new SourceStepper(source, run, start, direction)
    : new AssemblyStepper(run, start, direction);
  const observer = run.breakpoints.observe((wave, track, hit) => stepper.before(wave, track, hit));
  const outcome = await run.timeline.run(stepper.waveId, observer);
  if (outcome.kind !== 'ended') return haltOfInterruption(outcome) ?? stepper.halt;
  const next = await haltAtNextWave(run, 'step');
  return next && { ...next, note: `Wave ${run.grid.positionOf(stepper.waveId)} has ended.` };
}

class AssemblyStepper implements Stepper {
  halt: Halt | undefined;
  readonly waveId: number;
  private readonly isByLine: boolean;
  /** Where the step began: the frames, how many of them count, and the depth of calls. */
  private readonly frames: readonly SourceFrame[];
  private readonly depth: number;
  private readonly calls: number;
  /** The wave's count of instructions once it has moved. */
  private readonly firstArrival: number;

  constructor(
    private readonly run: Run,
    start: Step,
    private readonly direction: Direction,
  ) {
    const track = run.executor.trackOf(start.wave);
    this.waveId = track.waveId;
    this.isByLine = start.granularity === 'line';
    this.frames = run.sourceMap.framesAt(start.wave.place);
    this.depth = this.isByLine || direction === 'out' ? start.depth : this.frames.length;
    this.calls = callDepth(track);
    // A wave that waits has already executed its barrier.
    this.firstArrival = start.wave.state === 'waiting' ? track.executed : track.executed + 1;
  }

  before(wave: Wave, track: Track, hit: Hit | undefined): number {
    if (track.waveId !== this.waveId) return FREELY;
    const deeper = callDepth(track) - this.calls;
    const mustReturnFirst = this.mustReturnFirst(deeper);
    if (track.executed >= this.firstArrival) {
      const arrival = mustReturnFirst ? undefined : this.arrivalAt(wave, deeper);
      const isInterrupted =
        hit && (hit.reason === 'data breakpoint' || (!arrival && !this.isOnCall(hit, wave, deeper)));
      this.halt = isInterrupted ? haltOfHit(wave, hit) : arrival;
    }
    if (this.halt) return HALT;
    return mustReturnFirst ? FREELY : 1;
  }

  /** It is asked after each return, so until the next one the wave need not be watched. */
  private mustReturnFirst(deeper: number): boolean {
    if (this.direction === 'into') return false;
    const leavesFunction = this.direction === 'out' && this.depth === 1;
    return deeper > 0 || (deeper === 0 && leavesFunction);
  }

  private arrivalAt(wave: Wave, deeper: number): Halt | undefined {
    const isPadding = !this.run.code.lineAt(wave.pc);
    if (this.isByLine && isPadding) return undefined;
    const here = this.run.sourceMap.framesAt(wave.pc);
    const shared = sharedDepth(this.frames, here);
    const depthToLeave = this.direction === 'out' ? this.depth : this.depth + 1;
    if (this.direction !== 'into' && deeper === 0 && shared >= depthToLeave) return undefined;
    const depth = this.isByLine ? Math.max(arrivalDepth(here), Math.min(this.depth, shared)) : here.length;
    return { wave, reason: 'step', depth };
  }

  /** A breakpoint on a macro call binds to all of its instructions, but must not hold up a step through the call. */
  private isOnCall({ depth }: Hit, wave: Wave, deeper: number): boolean {
    const shared = sharedDepth(this.frames, this.run.sourceMap.framesAt(wave.pc));
    return deeper === 0 && depth !== undefined && depth <= this.depth && depth < shared;
  }
}
