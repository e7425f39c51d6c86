/**
 * Where things are in linear memory: the agreement between compiled code and the TypeScript around it.
 * Linear addresses are unsigned and below 2^32.
 */
import { SCALAR_REGISTER_COUNT, VECTOR_REGISTER_COUNT } from '../isa/registers';
import type { WaveSize } from '../isa/target';

/** The high word of every global address. The low word is the linear address. */
export const GLOBAL_APERTURE = 0x7f00;

/**
 * The high word of the base of the private segment buffer. Through it a wave sees its whole scratch,
 * in which the lanes are interleaved.
 */
export const SWIZZLED_SCRATCH_APERTURE = 0x7e00;

export const PAGE_BITS = 12;

/**
 * For each page, two u32: the start and the end of the allocation that lies in it, or zeros.
 * Allocations start on a page. The simulator's own storage has no entries, so kernels can't reach it.
 */
export const PAGE_TABLE = 0;
export const PAGE_TABLE_BYTES = 8 * 2 ** (32 - PAGE_BITS);

/** A word that is set while other threads use the memory. It is the entry of page 0, which nothing can lie in. */
export const HAS_THREADS = PAGE_TABLE;

/** Byte offsets in a wave's storage, which is aligned to 64 bytes. The single fields are u32. */
export const WaveField = {
  /** The linear address of the next instruction. */
  pc: 0,
  /** Set before a run, and left holding what remains. */
  fuel: 4,
  /** How many barriers the wave has signalled. */
  barrierSignals: 8,
  ldsBase: 12,
  ldsBytes: 16,
  /** Each lane has `scratchBytes` of private memory: lane L's first byte is at `scratchBase + L * 4`. */
  scratchBase: 20,
  scratchBytes: 24,
  /** A monitor is told of the instructions whose `registerMask` shares a bit with this. */
  watchedRegisters: 28,
  /** In a workgroup's first wave: how many workgroups along x have taken its place without JavaScript's help. */
  successorCount: 32,
  /** Numbered as in isa/registers.ts. */
  scalars: 64,
  /** Register R of lane L is at `vectors + (R * waveSize + L) * 4`. */
  vectors: 64 + SCALAR_REGISTER_COUNT * 4,
} as const;

/** How far a byte of a lane's private memory is from its first. As in hardware, each dword is followed by the other lanes'. */
export function interleavedOffset(offset: number, waveSize: WaveSize): number {
  return (offset - (offset % 4)) * waveSize + (offset % 4);
}

export function waveStorageBytes(waveSize: WaveSize): number {
  return WaveField.vectors + VECTOR_REGISTER_COUNT * waveSize * 4;
}
