import type { AddressSpace, WaveAccess } from '../../isa/semantics/effect';
import type { Machine } from '../../isa/target';
import type { ServiceCall } from '../services/calls';

/** Runs waves, translating their code to WebAssembly as they reach it. One engine serves one thread. */
export interface Engine {
  /** Runs the wave whose storage is at `wave` from its `pc`, and leaves the `pc` at which to go on. */
  run(wave: number): Exit;
  /**
   * In the fast mode, `run` as a WebAssembly function for others to call; the second argument is unused.
   * It may give a reason of its own in place of an `Exit`, and then `finishRun` must take over.
   */
  readonly compiledRun: (wave: number, startFuel: number) => number;
  finishRun(wave: number, reason: number): Exit;
  /** In the debugging mode, makes waves stop when they arrive at an instruction. A run never stops at its first. */
  setBreakpoint(pc: number, enabled: boolean): void;
}

export const Exit = {
  /** The `pc` is that of the instruction that ended the wave. */
  ended: 0,
  /** The wave may go on once every other wave of its workgroup has ended or signalled this barrier. */
  barrier: 1,
  outOfFuel: 2,
  /** The wave asked to let others run. */
  sleep: 3,
  breakpoint: 4,
  /** Only between the debugging mode's two engines: the stride at the `pc` can't be taken. */
  hindered: 5,
} as const;

export type Exit = (typeof Exit)[keyof typeof Exit];

export interface EngineOptions {
  readonly machine: Machine;
  /**
   * `fast` fuses instructions, drops what nothing observes, and takes fuel in loops, about one unit
   * per instruction; it may overdraw. `debug` stores every result, can stop anywhere, and takes
   * exactly one unit per instruction.
   */
  readonly mode: 'fast' | 'debug';
  /** Does without relaxed SIMD, as on a host with no fused multiply-add. The results are the same. */
  readonly portable?: boolean;
  /** Shared, with a maximum of 65536 pages. */
  readonly memory: WebAssembly.Memory;
  /** The linear addresses that hold instructions. */
  readonly code: readonly { readonly start: number; readonly end: number }[];
  /** The instructions, by linear address, that stand for a service of the simulator. */
  readonly serviceCalls?: ReadonlyMap<number, ServiceCall>;
  readonly host: EngineHost;
  /** Only in the debugging mode. */
  readonly monitor?: Monitor | undefined;
}

/** What compiled code asks of its surroundings. On each call, the wave's `pc` is that of the instruction at work. */
export interface EngineHost {
  /** Zeroed storage for the engine's own use, aligned to 64 bytes. */
  reserve(bytes: number): number;
  /**
   * The linear address for one lane's access, asked wherever compiled code's own quick check fails:
   * lanes in different allocations or apertures, or out of range. Throws for a fault. A load that is
   * partly or wholly outside gets a zero-padded copy, valid until the next call, and a store or atomic
   * that is dropped gets a place that nothing reads. In private memory this is only the first byte's
   * address, since dwords are interleaved there.
   */
  locate(wave: number, access: LaneAccess): number;
  /** Throws: the wave has jumped to a device address that holds no code. */
  badJump(wave: number, target: bigint): never;
  /** Throws: the wave has trapped or reached what is not simulated. */
  fault(wave: number, message: string): never;
  waveAccess(wave: number): WaveAccess;
}

export interface LaneAccess {
  readonly kind: 'load' | 'store' | 'atomic';
  readonly space: AddressSpace;
  /** Undefined for a scalar access. */
  readonly lane: number | undefined;
  readonly address: bigint;
  readonly bytes: number;
}

/**
 * Watches what waves do in the debugging mode. Its methods may throw to stop a wave before the
 * instruction has any effect; they are then called again when the wave goes on.
 */
export interface Monitor {
  /** Asked once, as an instruction is translated. */
  watches(pc: number): boolean;
  /** Asked likewise. */
  registerMask(pc: number): number;
  /** Called for an instruction whose mask meets the wave's `watchedRegisters`. */
  before(wave: number, pc: number): void;
  /** Called for a watched instruction. */
  after(wave: number, pc: number): void;
  /** Which accesses it needs to hear of now: those to private memory are most of what unoptimised code does. */
  interest(): 'none' | 'shared' | 'all';
  /** Called between the two. The object is used again for the next access. */
  access(wave: number, access: WatchedAccess): void;
  /** At a call or a jump through a register, once it is paid for. True ends the run at its target. */
  jumps?(pc: number, target: number): boolean;
  /** After the slow work of translating. True likewise ends a run that has made headway. */
  translated?(): boolean;
}

/** A scalar access appears as one of lane 0. */
export interface WatchedAccess {
  pc: number;
  kind: 'load' | 'store' | 'atomic';
  space: AddressSpace;
  bytes: number;
  /**
   * The lanes that take part come in *runs*, in which each lane's bytes follow those of the lane before. The first
   * `runCount` entries give each run's first lane, its length and the words of its address. A load may leave out
   * lanes that repeat an earlier one.
   */
  runCount: number;
  readonly lanes: Uint8Array;
  readonly laneCounts: Uint8Array;
  readonly lowWords: Uint32Array;
  readonly highWords: Uint32Array;
  /** What a lane is about to store in a word, where that is known. */
  storedWord(lane: number, word: number): number | undefined;
}
