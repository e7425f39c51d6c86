import { alignUp } from '../../object/bytes';
import { UsageError } from '../../support/errors';
import { partitionPoint } from '../../support/partition-point';
import { formatBytes } from '../../support/wording';
import { Holes, type Range } from './holes';
import { GLOBAL_APERTURE, PAGE_BITS, PAGE_TABLE, PAGE_TABLE_BYTES } from '../layout';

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
  /** Indexed by `Mark`. */
  readonly marks: BigUint64Array;
  /** In address order. */
  readonly allocations: Allocation[];
  /** Allocations that kernels can't reach, such as freed ones. They are kept so that a fault can name them. */
  readonly unreachable: Set<Allocation>;
}

/** `top` is the first address not given out. From `untouched` on, none has ever been given back, so all is zero. */
const Mark = { top: 0, untouched: 1, count: 2 } as const;

const WASM_PAGE_BYTES = 65536;
const MAXIMUM_WASM_PAGES = 65536;
const GROWTH_STEP_BYTES = 16 << 20;
const PAGE_BYTES = 2 ** PAGE_BITS;
const STORAGE_ALIGNMENT = 64;

/** The last WebAssembly page stays free, so that the end of every allocation fits in 32 bits. */
export const CAPACITY = (MAXIMUM_WASM_PAGES - 1) * WASM_PAGE_BYTES;

/** Compiled code loads a whole row of lanes even if some are off, so this much must exist after everything. */
const OVERHANG_BYTES = 256;

/** Nothing lies this near to an allocation, so that a stray index faults instead of hitting a neighbour. */
const GAP_BYTES = 256 << 10;

/** Once there are this many allocations, gaps get narrow, or they would take up all addresses. */
const MOST_WIDE_GAPS = 2048;
const NARROW_GAP_BYTES = 8 << 10;

/** Node fills with a buffer by `memcpy`, but with a number one atomic byte at a time. */
const ZEROS = new Uint8Array(PAGE_BYTES);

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
  /** What this thread has taken, gaps included, by the address that it handed out. */
  private readonly blocks = new Map<number, Range>();
  private readonly holes = new Holes();
  /** The blocks that go when the work of `temporarily` ends. */
  private temporary: Set<number> | undefined;
  /** Where this thread last left the top. What lies between that and the real top, workers have taken. */
  private ownTop: number;

  constructor(readonly shared: SharedDeviceMemory = createSharedMemory()) {
    this.wasm = shared.wasm;
    this.ownTop = this.mark(Mark.top);
  }

  /** In address order. */
  get allocations(): readonly Allocation[] {
    return this.shared.allocations;
  }

  get freeBytes(): number {
    return Math.max(0, CAPACITY - this.mark(Mark.top)) + this.holes.bytes;
  }

  /** Zeroed memory that kernels can reach. */
  allocate(name: string, bytes: number, alignment = PAGE_BYTES): Allocation {
    const gap = this.blocks.size < MOST_WIDE_GAPS ? GAP_BYTES : NARROW_GAP_BYTES;
    const start = this.claim(name, bytes, gap + alignment, alignment);
    const allocation = { name, start, end: start + bytes };
    this.map(allocation);
    return allocation;
  }

  /** Zeroed memory that kernels can't reach, aligned to 64 bytes. */
  reserve(purpose: string, bytes: number): number {
    return this.claim(purpose, bytes, 0, STORAGE_ALIGNMENT);
  }

  /** Lets kernels reach an allocation. */
  map(allocation: Allocation): void {
    this.writePageTable(allocation, allocation);
    this.shared.allocations.splice(this.countUpTo(allocation.start), 0, allocation);
  }

  /** Takes the allocation that starts at an address, if one does, out of kernels' reach. Its addresses stay taken. */
  unmap(start: number): void {
    const index = this.countUpTo(start) - 1;
    const allocation = this.allocations[index];
    if (allocation?.start !== start) return;
    this.writePageTable(allocation, { start: 0, end: 0 });
    this.shared.allocations.splice(index, 1);
  }

  /** Gives back what `allocate` or `reserve` gave. */
  release(start: number): void {
    const block = this.blocks.get(start);
    if (block === undefined) throw new Error(`no memory was given out at ${start}`);
    this.unmap(start);
    this.blocks.delete(start);
    this.temporary?.delete(start);
    this.holes.add(block);
    if (block.end > this.mark(Mark.untouched)) Atomics.store(this.shared.marks, Mark.untouched, BigInt(block.end));
    this.holes.giveUpLast((hole) => this.lowerTop(hole));
  }

  /** Releases all that `work` took, on any thread, unless it said `keep`. */
  async temporarily(work: () => Promise<void>): Promise<void> {
    const temporary = new Set<number>();
    this.temporary = temporary;
    try {
      await work();
    } finally {
      this.adoptUpTo(this.mark(Mark.top));
      for (const start of temporary) this.release(start);
      this.temporary = undefined;
    }
  }

  keep(start: number): void {
    this.temporary?.delete(start);
  }

  /** The allocation that holds the byte at a linear address. */
  allocationAt(linear: number): Allocation | undefined {
    const allocation = this.allocations[this.countUpTo(linear) - 1];
    return allocation !== undefined && linear < allocation.end ? allocation : undefined;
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

  /** Repeats a pattern over a stretch of memory. */
  fill(start: number, length: number, pattern: Uint8Array): void {
    Buffer.from(this.wasm.buffer, start, length).fill(pattern);
  }

  private mark(index: number): number {
    return Number(Atomics.load(this.shared.marks, index));
  }

  /** How many allocations start at or before an address. */
  private countUpTo(linear: number): number {
    const { allocations } = this;
    return partitionPoint(allocations.length, (index) => (allocations[index]?.start ?? 0) <= linear);
  }

  private writePageTable({ start, end }: Range, entry: Range): void {
    const entries = this.words(PAGE_TABLE + (start / PAGE_BYTES) * 8, Math.ceil((end - start) / PAGE_BYTES) * 2);
    for (let index = 0; index < entries.length; index += 2) {
      entries[index] = entry.start;
      entries[index + 1] = entry.end;
    }
  }

  private claim(purpose: string, bytes: number, spare: number, alignment: number): number {
    const size = alignUp(bytes + spare, STORAGE_ALIGNMENT);
    const blockStart = this.holes.take(size) ?? this.raiseTop(size);
    if (blockStart !== undefined) {
      const start = alignUp(blockStart, alignment);
      this.record(start, { start: blockStart, end: blockStart + size });
      const usedBytes = Math.min(bytes, this.mark(Mark.untouched) - start);
      if (usedBytes > 0) this.fill(start, usedBytes, ZEROS);
      return start;
    }
    const left = formatBytes(Math.max(0, this.freeBytes - spare));
    throw new UsageError(
      `not enough memory for ${purpose}: it takes ${formatBytes(bytes)}, and ${left} of the device's 4 GiB is free`,
    );
  }

  private record(start: number, block: Range): void {
    this.blocks.set(start, block);
    this.temporary?.add(start);
  }

  private raiseTop(size: number): number | undefined {
    for (;;) {
      const start = this.mark(Mark.top);
      if (start + size > CAPACITY || !this.growTo(start + size + OVERHANG_BYTES)) return undefined;
      // Another thread may have taken the room in the meantime.
      if (!this.moveTop(start, start + size)) continue;
      this.adoptUpTo(start);
      this.ownTop = start + size;
      return start;
    }
  }

  private lowerTop({ start, end }: Range): boolean {
    if (!this.moveTop(end, start)) return false;
    this.ownTop = start;
    return true;
  }

  private moveTop(from: number, to: number): boolean {
    return Atomics.compareExchange(this.shared.marks, Mark.top, BigInt(from), BigInt(to)) === BigInt(from);
  }

  /** Workers give nothing back, so what they took counts as a block of this thread. */
  private adoptUpTo(end: number): void {
    if (this.ownTop < end) this.record(this.ownTop, { start: this.ownTop, end });
    this.ownTop = end;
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
  const marks = new BigUint64Array(new SharedArrayBuffer(Mark.count * 8));
  marks[Mark.top] = BigInt(PAGE_TABLE + PAGE_TABLE_BYTES);
  const wasm = new WebAssembly.Memory({ initial, maximum: MAXIMUM_WASM_PAGES, shared: true });
  return { wasm, marks, allocations: [], unreachable: new Set() };
}
