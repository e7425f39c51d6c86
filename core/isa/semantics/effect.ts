import { Scalar } from '../registers';
import type { Machine } from '../target';
import type { MatrixProduct } from './matrix/product';
import type { Primitive } from './primitive';

/**
 * What one decoded instruction does, with its operands, modifiers and EXEC masking spelled out.
 * Effects happen in order, but every expression sees the registers as they were before the first.
 */
export type Effect = RegisterWrite | MemoryAccess | HostAction | MatrixProduct | ControlEffect;

/** What an instruction's effects depend on, apart from the instruction. */
export interface EffectContext extends Machine {
  /** The device address of the instruction. */
  readonly address: bigint;
  /** The MODE register. Code is translated anew for each value that it runs under. */
  readonly mode: number;
}

export type RegisterWrite =
  | { readonly kind: 'writeScalar'; readonly index: Primitive; readonly value: Primitive }
  /** Lanes in which `when` is false keep their value. Values are i32, as for scalars. */
  | { readonly kind: 'writeVector'; readonly index: Primitive; readonly value: Primitive; readonly when: Primitive };

/**
 * - `global`: an i64 device address, checked against the allocations. Buffer instructions use it too.
 * - `flat`: the same, or an address in the shared or private aperture.
 * - `lds`: an i32 offset. Out of range, loads give 0 and stores are dropped.
 * - `scratch`: an i32 offset in the lane's private memory.
 */
export type AddressSpace = 'global' | 'flat' | 'lds' | 'scratch';

interface Access {
  readonly space: AddressSpace;
  readonly address: Primitive;
  /** 1, 2, or a multiple of 4 up to 64. Narrow loads are zero-extended. */
  readonly bytes: number;
  /**
   * The lanes that take part; what the others load is unspecified. Without it the access is scalar:
   * global, made once for the wave, with a uniform address, data and result.
   */
  readonly when: Primitive | undefined;
}

export type MemoryAccess =
  | (Access & { readonly kind: 'load' })
  | (Access & { readonly kind: 'store'; readonly words: readonly Primitive[] })
  /**
   * Lane by lane, replaces 4 or 8 bytes with `update`, an i32 or i64 made only of `variable`s,
   * constants, arithmetic and host calls. The old value is what `loaded` gives.
   */
  | (Access & { readonly kind: 'atomic'; readonly operands: readonly Primitive[]; readonly update: Primitive });

/** Work on a whole wave by a plain TypeScript function. It must be the instruction's only effect. */
export interface HostAction {
  readonly kind: 'host';
  readonly run: (wave: WaveAccess) => void;
}

export interface WaveAccess {
  /** Numbered as in registers.ts. */
  readonly scalars: Uint32Array;
  /** Register R of lane L is at `R * waveSize + L`. */
  readonly vectors: Uint32Array;
  /** A live view of memory as `lane` sees it, checked and faulting like a compiled access. */
  memory(kind: 'load' | 'store', space: AddressSpace, lane: number, address: bigint, bytes: number): Uint8Array;
  /** Whether no other wave of the workgroup has signalled the coming barrier. */
  isFirstAtBarrier(): boolean;
  signalBarrier(): void;
  /** The workgroup's waves that have not ended, and how many of them have signalled an incomplete barrier. */
  barrierState(): { readonly members: number; readonly signals: number };
  recordExport(record: ExportRecord): void;
  print(text: string): void;
  /** Stops the run. `action` goes on from "lane 3 of wave (0,0,0)/1". */
  fail(lane: number, action: string): never;
}

export interface ExportRecord {
  /** As written in assembly: `mrt0`, `pos1`. */
  readonly target: string;
  readonly exec: bigint;
  /** Each channel's value in every lane, or undefined for a channel that is off. */
  readonly channels: readonly (readonly number[] | undefined)[];
}

/** These come last among an instruction's effects. */
export type ControlEffect =
  /** `target` is a uniform i64 and `when` a uniform bool. */
  | { readonly kind: 'jump'; readonly target: Primitive; readonly when: Primitive }
  | { readonly kind: 'signalBarrier' }
  | { readonly kind: 'waitBarrier' }
  /** Lets other waves run. */
  | { readonly kind: 'sleep' }
  | { readonly kind: 'end' }
  /** Stops the run at this instruction: a trap, or something that is not simulated. */
  | { readonly kind: 'fault'; readonly message: string };

export function isLaneActive({ scalars }: WaveAccess, lane: number): boolean {
  return (((scalars[lane < 32 ? Scalar.execLo : Scalar.execHi] ?? 0) >>> lane) & 1) === 1;
}

export function activeLanesOf(wave: WaveAccess, waveSize: number): number[] {
  return Array.from({ length: waveSize }, (_, lane) => lane).filter((lane) => isLaneActive(wave, lane));
}
