/** Runs waves for the scheduler, counting their instructions, following their calls, and stopping when told. */
import type { Dispatch } from '../../simulator/dispatch';
import { KernelFault } from '../../simulator/reports';
import { Exit } from '../../simulator/translator/engine';
import type { Wave } from '../../simulator/wave';
import type { FloatTrap } from '../floats/float-trap';
import type { Grid } from '../grid';
import type { Code } from '../program/code';
import type { Tally } from './tally';

/** What the debugger knows of a live wave beyond its registers. */
export interface Track {
  readonly waveId: number;
  /** With the id, this names a moment in the wave's life, whatever the order in which waves run. */
  executed: number;
  /** How many times it has called `printf`. */
  prints: number;
  call: Call | undefined;
}

export interface Call {
  readonly pc: number;
  readonly returnPc: number;
  readonly depth: number;
  /** How many instructions the wave had executed by then, which tells the call from any other. */
  readonly executed: number;
  /** The caller's. */
  readonly stackPointer: number;
  readonly framePointer: number;
  readonly caller: Call | undefined;
}

export interface Observer {
  /**
   * Says how many instructions a wave may run before it must be asked again; `HALT` cuts the run.
   * It is also asked at every marked instruction, and may be asked twice at one moment.
   */
  before(wave: Wave, track: Track): number;
  after?(wave: Wave, track: Track): void;
}

/** The SGPRs that compiled code keeps its stack in. */
export const STACK_POINTER = 32;
export const FRAME_POINTER = 33;

export const HALT = 0;
export const FREELY = Number.POSITIVE_INFINITY;
export const HALT_AT_ONCE: Observer = { before: () => HALT };

/** Few enough to leave time to answer a pause, even if all of them must be translated first. */
const LONGEST_STRIDE = 256;

/** Code that swaps the PC without ever returning would otherwise grow a stack without end. */
const DEEPEST_CALL = 10_000;

export class Executor {
  /** Instructions executed by all waves together. */
  time = 0;
  observer = HALT_AT_ONCE;
  /** Set while instructions are counted. */
  tally: Tally | undefined;
  private floatTrap: FloatTrap | undefined;
  private fault: KernelFault | undefined;
  private tracks = new Map<number, Track>();
  private readonly marks = new Map<number, number>();

  constructor(
    private readonly dispatch: Dispatch,
    private readonly grid: Grid,
    private readonly code: Code,
  ) {
    this.mark([...code.transfers.keys()]);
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
    const waveId = this.grid.idOf(wave);
    let track = this.tracks.get(waveId);
    if (!track) {
      track = { waveId, executed: 0, prints: 0, call: undefined };
      this.tracks.set(waveId, track);
    }
    return track;
  }

  /** The fault at which the last run was cut, if it was one. */
  takeFault(): KernelFault | undefined {
    const { fault } = this;
    this.fault = undefined;
    return fault;
  }

  saveTracks(): ReadonlyMap<number, Track> {
    return copyTracks(this.tracks);
  }

  restoreTracks(tracks: ReadonlyMap<number, Track>): void {
    this.tracks = copyTracks(tracks);
  }

  /** A run is only ever cut just before an instruction, so the time alone tells where to cut its replay. */
  runWave(wave: Wave, fuel: number): Exit {
    const track = this.trackOf(wave);
    const end = this.time + fuel;
    let exit: Exit = Exit.outOfFuel;
    while (exit === Exit.outOfFuel && this.time < end) {
      const stride = Math.min(this.observer.before(wave, track), end - this.time, LONGEST_STRIDE);
      exit = stride === HALT ? Exit.breakpoint : this.execute(wave, track, stride);
    }
    wave.fuel = end - this.time;
    if (exit === Exit.ended) this.tracks.delete(track.waveId);
    return exit;
  }

  private execute(wave: Wave, track: Track, stride: number): Exit {
    const { pc } = wave;
    const transfer = this.code.transfers.get(pc);
    const trap = this.floatTrap?.covers(wave) ? this.floatTrap : undefined;
    const fuel = Math.min(transfer || trap ? 1 : stride, this.tally?.begin(wave, this.time) ?? FREELY);
    const exit = this.attempt(wave, fuel, trap);
    this.tally?.end(fuel - wave.fuel);
    track.executed += fuel - wave.fuel;
    this.time += fuel - wave.fuel;
    if (this.fault) return Exit.breakpoint;
    if (transfer) track.call = follow(wave, track, pc, transfer.returnPc);
    this.observer.after?.(wave, track);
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
    const count = (this.marks.get(pc) ?? 0) + change;
    this.marks.set(pc, count);
    this.dispatch.engine.setBreakpoint(pc, count > 0);
  }
}

export function callDepth(track: Track): number {
  return track.call?.depth ?? 0;
}

/** Any jump to the latest return address is a return; a jump that saves no address is no call. */
function follow(wave: Wave, { call, executed }: Track, pc: number, returnPc: number | undefined): Call | undefined {
  const target = wave.pc;
  if (call?.returnPc === target) return call.caller;
  const depth = (call?.depth ?? 0) + 1;
  if (returnPc === undefined || returnPc === target || depth > DEEPEST_CALL) return call;
  const [stackPointer = 0, framePointer = 0] = [wave.scalars[STACK_POINTER], wave.scalars[FRAME_POINTER]];
  return { pc, returnPc, depth, executed, stackPointer, framePointer, caller: call };
}

function copyTracks(tracks: ReadonlyMap<number, Track>): Map<number, Track> {
  return new Map([...tracks].map(([waveId, track]) => [waveId, { ...track }]));
}
