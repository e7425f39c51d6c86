/** What the debugger knows of live waves beyond their registers. */
import type { Scheduler } from '../../simulator/scheduling/scheduler';
import type { Wave, Workgroup } from '../../simulator/wave';
import type { Grid } from '../grid';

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

interface Jump {
  readonly pc: number;
  readonly target: number;
  readonly returnPc: number | undefined;
  readonly executed: number;
}

/** By wave id. */
export type SavedTracks = ReadonlyMap<number, Readonly<Track>>;

/** The SGPRs that compiled code keeps its stack in. */
export const STACK_POINTER = 32;
export const FRAME_POINTER = 33;

/** Code that swaps the PC without ever returning would otherwise grow a stack without end. */
const DEEPEST_CALL = 10_000;

/** They are kept by the objects that waves reuse, since a table of ids would cost more than a short wave does. */
export class Tracks {
  private readonly byGroup = new Map<Workgroup, Track[]>();
  private latestGroup: Workgroup | undefined;
  private latest: Track[] = [];

  constructor(private readonly grid: Grid) {}

  of(wave: Wave): Track {
    const tracks = wave.group === this.latestGroup ? this.latest : this.switchTo(wave.group);
    const waveId = this.grid.idOf(wave);
    const track = tracks[wave.index];
    if (track?.waveId === waveId) return track;
    return (tracks[wave.index] = { waveId, executed: 0, prints: 0, call: undefined });
  }

  save(waves: readonly Wave[]): SavedTracks {
    return new Map(waves.map((wave) => [this.grid.idOf(wave), { ...this.of(wave) }]));
  }

  restore(waves: readonly Wave[], saved: SavedTracks): void {
    this.byGroup.clear();
    this.latestGroup = undefined;
    for (const wave of waves) Object.assign(this.of(wave), saved.get(this.grid.idOf(wave)));
  }

  private switchTo(group: Workgroup): Track[] {
    this.latestGroup = group;
    this.latest = this.byGroup.get(group) ?? [];
    this.byGroup.set(group, this.latest);
    return this.latest;
  }
}

/** Those that have started or are about to, and have not ended. */
export function liveWavesOf({ resident }: Scheduler): Wave[] {
  return resident.flatMap((group) => group.waves.filter((wave) => wave.state !== 'ended'));
}

export function callDepth(track: Track): number {
  return track.call?.depth ?? 0;
}

/**
 * The innermost call once a wave has jumped. Any jump to the latest return address is a return, and a jump
 * that saves no address is no call.
 */
export function callAfterJump({ scalars }: Wave, call: Call | undefined, jump: Jump): Call | undefined {
  const { pc, target, returnPc, executed } = jump;
  if (call?.returnPc === target) return call.caller;
  const depth = (call?.depth ?? 0) + 1;
  if (returnPc === undefined || returnPc === target || depth > DEEPEST_CALL) return call;
  const stackPointer = scalars[STACK_POINTER] ?? 0;
  const framePointer = scalars[FRAME_POINTER] ?? 0;
  return { pc, returnPc, depth, executed, stackPointer, framePointer, caller: call };
}
