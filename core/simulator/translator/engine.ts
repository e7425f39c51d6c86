import type { AddressSpace, WaveAccess } from '../../isa/semantics/effect';
import type { Machine } from '../../isa/target';

/** Runs waves, translating their code to WebAssembly as they reach it. One engine serves one thread. */
export interface Engine {
  /** Runs the wave whose storage is at `wave` from its `pc`, and leaves the `pc` at which to go on. */
  run(wave: number): Exit;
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
  readonly host: EngineHost;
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
