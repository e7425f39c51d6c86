import { alignUp } from '../object/bytes';
import { UsageError } from '../support/errors';
import { formatBytes } from '../support/wording';
import { GLOBAL_APERTURE, PAGE_BITS, PAGE_TABLE, PAGE_TABLE_BYTES } from './layout';

/** A named range of linear addresses. */
export interface Allocation {
  /** As messages call it: `buffer "x"`, `the kernel arguments`. */
  readonly name: string;
  readonly start: number;
  readonly end: number;
}

/** What another thread needs to use the same memory. */
export interface SharedDeviceMemory {
  readonly wasm: WebAssembly.Memory;
  /** Its one element is the first address not yet given out. */
  readonly top: BigUint64Array;
  readonly allocations: Allocation[];
}

const WASM_PAGE_BYTES = 65536;
const MAXIMUM_WASM_PAGES = 65536;
const GROWTH_STEP_BYTES = 16 << 20;
const PAGE_BYTES = 2 ** PAGE_BITS;
const STORAGE_ALIGNMENT = 64;

/** The last WebAssembly page stays free, so that the end of every allocation fits in 32 bits. */
const CAPACITY = (MAXIMUM_WASM_PAGES - 1) * WASM_PAGE_BYTES;

/** Compiled code loads a whole row of lanes even if some are off, so this much must exist after everything. */
const OVERHANG_BYTES = 256;

/** Nothing lies this near to an allocation, so that a stray index faults instead of hitting a neighbour. */
const GAP_BYTES = 256 << 10;

/** The address by which kernels know a linear address. */
export function deviceAddress(linear: number): bigint {
  return (BigInt(GLOBAL_APERTURE) << 32n) + BigInt(linear);
}

/** The inverse of `deviceAddress`. The result is negative or past 32 bits for an address in another aperture. */
export function linearAddress(address: bigint): number {
  return Number(address - deviceAddress(0));
}

/** One linear memory for everything: the page table, what kernels can reach, and the simulator's own storage. */
export class DeviceMemory {
  readonly wasm: WebAssembly.Memory;

  constructor(readonly shared: SharedDeviceMemory = createSharedMemory()) {
    this.wasm = shared.wasm;
  }

  /** In address order. */
  get allocations(): readonly Allocation[] {
    return this.shared.allocations;
  }

  get freeBytes(): number {
    return Math.max(0, CAPACITY - Number(Atomics.load(this.shared.top, 0)));
  }

  /** Zeroed memory that kernels can reach. */
  allocate(name: string, bytes: number): Allocation {
    const start = alignUp(this.claim(name, bytes, GAP_BYTES + PAGE_BYTES), PAGE_BYTES);
    const allocation = { name, start, end: start + bytes };
    const entries = this.words(PAGE_TABLE + (start / PAGE_BYTES) * 8, Math.ceil(bytes / PAGE_BYTES) * 2);
    for (let index = 0; index < entries.length; index += 2) {
      entries[index] = allocation.start;
      entries[index + 1] = allocation.end;
    }
    this.shared.allocations.push(allocation);
    return allocation;
  }

  /** Zeroed memory that kernels can't reach, aligned to 64 bytes. */
  reserve(purpose: string, bytes: number): number {
    return this.claim(purpose, bytes, 0);
  }

  /** The allocation that holds the byte at a linear address. */
  allocationAt(linear: number): Allocation | undefined {
    return this.allocations.find(({ start, end }) => start <= linear && linear < end);
  }

  /** Views stay live when the memory grows. */
  bytes(start: number, length: number): Uint8Array {
    return new Uint8Array(this.wasm.buffer, start, length);
  }

  words(start: number, count: number): Uint32Array {
    return new Uint32Array(this.wasm.buffer, start, count);
  }

  view({ start, end }: Pick<Allocation, 'start' | 'end'>): DataView {
    return new DataView(this.wasm.buffer, start, end - start);
  }

  private claim(purpose: string, bytes: number, spare: number): number {
    const size = alignUp(bytes + spare, STORAGE_ALIGNMENT);
    if (size <= this.freeBytes) {
      const start = Number(Atomics.add(this.shared.top, 0, BigInt(size)));
      // Another thread may have taken the room in the meantime.
      if (start + size <= CAPACITY && this.growTo(start + size + OVERHANG_BYTES)) return start;
    }
    const left = formatBytes(Math.max(0, this.freeBytes - spare));
    throw new UsageError(
      `not enough memory for ${purpose}: it takes ${formatBytes(bytes)}, and ${left} of the device's 4 GiB is free`,
    );
  }

  private growTo(end: number): boolean {
    if (end <= this.wasm.buffer.byteLength) return true;
    const wantedPages = Math.min(alignUp(end, GROWTH_STEP_BYTES) / WASM_PAGE_BYTES, MAXIMUM_WASM_PAGES);
    // Growing by nothing tells this thread how far others have grown the memory.
    const missingPages = wantedPages - this.wasm.grow(0);
    try {
      if (missingPages > 0) this.wasm.grow(missingPages);
      return true;
    } catch (error) {
      if (error instanceof RangeError) return false;
      throw error;
    }
  }
}

function createSharedMemory(): SharedDeviceMemory {
  const initial = GROWTH_STEP_BYTES / WASM_PAGE_BYTES;
  const top = new BigUint64Array(new SharedArrayBuffer(8));
  top[0] = BigInt(PAGE_TABLE + PAGE_TABLE_BYTES);
  return { wasm: new WebAssembly.Memory({ initial, maximum: MAXIMUM_WASM_PAGES, shared: true }), top, allocations: [] };
}
