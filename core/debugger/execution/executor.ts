/** Runs waves for the scheduler, counting their instructions, following their calls, and stopping when told. */
import type { Follower } from '../../simulator/access-tap';
import { CodeTable } from '../../simulator/code-table';
import type { Dispatch } from '../../simulator/dispatch';
import { KernelFault } from '../../simulator/reports';
import { Exit } from '../../simulator/translator/engine';
import type { Wave } from '../../simulator/wave';
import type { FloatTrap } from '../floats/float-trap';
import type { Grid } from '../grid';
import type { Code } from '../program/code';
import type { Pacer } from './pacer';
import type { Tally } from './tally';
import { callAfterJump, type Track, Tracks } from './tracks';

export interface Observer {
  /**
   * Says how many instructions a wave may run before it must be asked again; `HALT` cuts the run.
   * It is also asked at every marked instruction and after each call and return, and may be asked twice at one moment.
   */
  before(wave: Wave, track: Track): number;
  readonly after?: ((wave: Wave, track: Track) => void) | undefined;
  /** Its answer holds for all waves together, so it need be asked only at marks and at the start of a wave. */
  readonly onlyAtMarks?: boolean | undefined;
}

export const HALT = 0;
export const FREELY = Number.POSITIVE_INFINITY;
export const HALT_AT_ONCE: Observer = { before: () => HALT };

/** Asking an observer may take as long as this many instructions. */
const WORK_OF_ASKING = 32;

const NO_CALL = -1;

export class Executor implements Follower {
  readonly tracks: Tracks;
  /** Instructions executed by all waves together. */
  time = 0;
  /** Set while instructions are counted. */
  tally: Tally | undefined;
  private observer = HALT_AT_ONCE;
  /** Until then, the observer is asked only at marks and at the start of a wave. */
  private freeUntil = 0;
  private floatTrap: FloatTrap | undefined;
  private fault: KernelFault | undefined;
  private runningWave: Wave | undefined;
  private runningTrack: Track | undefined;
  private fuelGiven = 0;
  /** How many times each instruction is marked. */
  private readonly marks: CodeTable;
  /** For each call its size, and for each other transfer `NO_CALL`. */
  private readonly transfers: CodeTable;

  constructor(
    private readonly dispatch: Dispatch,
    grid: Grid,
    code: Code,
    private readonly pacer: Pacer,
  ) {
    this.tracks = new Tracks(grid);
    this.marks = new CodeTable(dispatch.plan.image.code);
    this.transfers = new CodeTable(dispatch.plan.image.code);
    for (const [pc, { returnPc }] of code.transfers) this.transfers.set(pc, returnPc ? returnPc - pc : NO_CALL);
    dispatch.tap.follower = this;
  }

  observeWith(observer: Observer): void {
    this.observer = observer;
    this.freeUntil = 0;
  }

  /** Has the observer asked at these instructions, until the function that is returned is called. */
  mark(addresses: readonly number[]): () => void {
    for (const pc of addresses) this.countMark(pc, 1);
    return () => {
      for (const pc of addresses) this.countMark(pc, -1);
    };
  }

  /** Looks for NaNs and infinities through a trap, or with none, no longer. */
  setFloatTrap(trap: FloatTrap | undefined): void {
    for (const pc of this.floatTrap?.operations.keys() ?? []) this.countMark(pc, -1);
    this.floatTrap = trap;
    for (const pc of trap?.operations.keys() ?? []) this.countMark(pc, 1);
  }

  trackOf(wave: Wave): Track {
    return this.tracks.of(wave);
  }

  /** The fault at which the last run was cut, if it was one. */
  takeFault(): KernelFault | undefined {
    const { fault } = this;
    this.fault = undefined;
    return fault;
  }

  /** A run is only ever cut just before an instruction, so the time alone tells where to cut its replay. */
  runWave(wave: Wave, fuel: number): Exit {
    const track = this.trackOf(wave);
    const end = this.time + fuel;
    this.runningWave = wave;
    this.runningTrack = track;
    let exit: Exit = Exit.outOfFuel;
    while (exit === Exit.outOfFuel && this.time < end) {
      const isFree = this.time < this.freeUntil && track.executed > 0 && this.marks.get(wave.pc) === 0;
      const stride = Math.min(isFree ? this.freeUntil - this.time : this.ask(wave, track), end - this.time) | 0;
      exit = stride === HALT ? Exit.breakpoint : this.execute(wave, track, stride);
    }
    wave.fuel = end - this.time;
    return exit;
  }

  jumps(pc: number, target: number): boolean {
    const { runningWave: wave, runningTrack: track, observer } = this;
    const size = this.transfers.get(pc);
    if (!wave || !track || size === 0) return false;
    const returnPc = size === NO_CALL ? undefined : pc + size;
    const executed = track.executed + this.fuelGiven - wave.fuel;
    track.call = callAfterJump(wave, track.call, { pc, target, returnPc, executed });
    return !observer.onlyAtMarks;
  }

  translated(): boolean {
    this.pacer.lookSoon();
    this.freeUntil = 0;
    return true;
  }

  private ask(wave: Wave, track: Track): number {
    const stride = Math.min(this.observer.before(wave, track), this.pacer.interval);
    this.pacer.noteWork(WORK_OF_ASKING);
    this.freeUntil = this.observer.onlyAtMarks ? this.time + stride : 0;
    return stride;
  }

  private execute(wave: Wave, track: Track, stride: number): Exit {
    const trap = this.floatTrap?.covers(wave) ? this.floatTrap : undefined;
    const fuel = trap ? 1 : stride;
    this.fuelGiven = this.tally ? Math.min(fuel, this.tally.begin(wave, this.time)) : fuel;
    const exit = this.attempt(wave, this.fuelGiven, trap);
    const spent = this.fuelGiven - wave.fuel;
    this.tally?.end(spent);
    track.executed += spent;
    this.time += spent;
    this.pacer.noteWork(spent);
    // A call that faults has not been made.
    if (this.fault && track.call?.executed === track.executed + 1) track.call = track.call.caller;
    if (this.fault) return Exit.breakpoint;
    if (!this.observer.onlyAtMarks) this.observer.after?.(wave, track);
    return exit === Exit.breakpoint ? Exit.outOfFuel : exit;
  }

  /** To the scheduler a fault is a cut like any other, so that it counts what ran before, as it will in a replay. */
  private attempt(wave: Wave, fuel: number, trap: FloatTrap | undefined): Exit {
    try {
      return trap ? trap.runInstruction(wave) : this.dispatch.runWave(wave, fuel);
    } catch (error) {
      if (!(error instanceof KernelFault)) throw error;
      this.fault = error;
      return Exit.breakpoint;
    }
  }

  private countMark(pc: number, change: number): void {
    const count = this.marks.get(pc) + change;
    this.marks.set(pc, count);
    this.dispatch.engine.setBreakpoint(pc, count > 0);
  }
}
