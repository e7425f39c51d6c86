/** The memory that a program allocates. */
import { basename } from 'node:path';
import { alignUp } from '../../object/bytes';
import { describeLinearAddress } from '../../simulator/device/addresses';
import { type Allocation, CAPACITY, type DeviceMemory } from '../../simulator/device/device-memory';
import { GLOBAL_APERTURE, PAGE_BITS } from '../../simulator/layout';
import { UsageError } from '../../support/errors';
import { hex } from '../../support/wording';
import { type Calls, HipError, Status } from './calls';
import type { HostProcess } from './host-process';
import { type Mirror, Mirrors } from './mirrors';
import { RestingBlocks } from './resting-blocks';

/** Where a pointer of the program leads. */
export type Place =
  { readonly side: 'host'; readonly address: number } | { readonly side: 'device'; readonly linear: number };

type Kind = 'device' | 'pinned' | 'managed' | 'registered';

interface Block {
  readonly kind: Kind;
  readonly allocation: Allocation;
  readonly mirror: Mirror | undefined;
}

/** The program's address for linear address 0. Kernels have the same. */
export const DEVICE_BASE = GLOBAL_APERTURE * 2 ** 32;

/** Values of `hipMemoryType`. */
const MEMORY_TYPES = { device: 2, pinned: 1, registered: 1, managed: 3 } as const;

/** The largest page of any Linux host. */
const HOST_PAGE_BYTES = 64 << 10;

export class Heap {
  readonly mirrors: Mirrors;
  /** By linear address. */
  private readonly blocks = new Map<number, Block>();
  private readonly resting: RestingBlocks;

  constructor(
    readonly memory: DeviceMemory,
    private readonly host: HostProcess,
  ) {
    this.mirrors = new Mirrors(memory, host);
    this.resting = new RestingBlocks(memory);
  }

  calls(): Calls {
    const { host } = this;
    return {
      hipMalloc: this.allocator('device', 'device memory'),
      hipHostMalloc: this.allocator('pinned', 'pinned host memory'),
      hipMallocManaged: this.allocator('managed', 'managed memory'),
      hipFree: (pointer) => this.freeAt(pointer, ['device', 'managed', 'pinned']),
      hipHostFree: (pointer) => this.freeAt(pointer, ['pinned', 'managed']),
      hipHostRegister: async (pointer, bytes, file, length, line) => {
        if (pointer === 0 || bytes === 0) throw new HipError(Status.invalidValue);
        if (this.mirrors.overlapping(pointer, bytes)) throw new HipError(Status.alreadyRegistered);
        const site = await this.siteOf(file, length, line);
        this.add('registered', `the host memory registered at ${site}`, bytes, pointer);
      },
      hipHostUnregister: (pointer) => {
        const block = this.blockAt(pointer);
        if (block?.kind !== 'registered' || block.mirror?.hostAddress !== pointer) {
          throw new HipError(Status.notRegistered);
        }
        this.free(block);
      },
      hipHostGetDevicePointer: (result, pointer) => {
        const block = this.blockAt(pointer);
        if (block?.mirror === undefined) {
          throw new HipError(Status.invalidValue, `${hex(pointer)} is not pinned host memory`);
        }
        host.writeWord(result, devicePointerOf(block, pointer));
      },
      hipPointerGetAttributes: (type, devicePointer, hostPointer, pointer) => {
        const block = this.blockAt(pointer);
        // Device variables are in no block.
        if (block === undefined && !this.memory.allocationAt(pointer - DEVICE_BASE)) return;
        host.writeInt(type, MEMORY_TYPES[block?.kind ?? 'device']);
        host.writeWord(devicePointer, block ? devicePointerOf(block, pointer) : pointer);
        if (block?.mirror) host.writeWord(hostPointer, pointer);
      },
      hipMemGetAddressRange: (base, size, pointer) => {
        const allocation = this.blockAt(pointer)?.allocation;
        if (allocation === undefined) throw new HipError(Status.notFound);
        if (base !== 0) host.writeWord(base, DEVICE_BASE + allocation.start);
        if (size !== 0) host.writeWord(size, allocation.end - allocation.start);
      },
      hipMemGetInfo: (free, total) => {
        if (free !== 0) host.writeWord(free, this.memory.freeBytes + this.resting.bytes);
        if (total !== 0) host.writeWord(total, CAPACITY);
      },
      hipDeviceReset: () => {
        for (const block of this.blocks.values()) this.free(block);
      },
    };
  }

  /** Memory that lasts as long as the program, and that kernels know of from the start. Gives its address. */
  addManagedVariable(name: string, bytes: number): number {
    const { allocation, mirror } = this.add('managed', `the managed variable ${name}`, bytes);
    this.blocks.delete(allocation.start);
    if (mirror) this.mirrors.expose(mirror);
    return DEVICE_BASE + allocation.start;
  }

  /** Between kernels, the host has the content of memory that both can reach. Throws if the range is in no memory. */
  locate(address: number, bytes: number, role: string): Place {
    if (address === 0) throw new HipError(Status.invalidValue, `the ${role} is a null pointer`);
    if (!isOnDevice(address)) return { side: 'host', address };
    const linear = address - DEVICE_BASE;
    const mirror = this.mirrors.overlapping(address, 1) ?? this.mirrors.onDeviceAt(linear);
    const allocation = mirror?.allocation ?? this.memory.allocationAt(linear);
    if (allocation === undefined || linear + bytes > allocation.end) {
      const place = describeLinearAddress(this.memory, linear);
      throw new HipError(
        Status.invalidValue,
        `the ${role} has no room for ${bytes} bytes: it is ${hex(address)}, ${place}`,
      );
    }
    return mirror
      ? { side: 'host', address: mirror.hostAddress + linear - allocation.start }
      : { side: 'device', linear };
  }

  private allocator(kind: Kind, noun: string): Calls[string] {
    return async (result, bytes, file, length, line) => {
      this.host.writeWord(result, 0);
      if (bytes === 0) return;
      const { allocation } = this.add(kind, `the ${noun} allocated at ${await this.siteOf(file, length, line)}`, bytes);
      this.host.writeWord(result, DEVICE_BASE + allocation.start);
    };
  }

  private async siteOf(file: number, length: number, line: number): Promise<string> {
    return `${basename(await this.host.readText(file, length))}:${line}`;
  }

  private add(kind: Kind, name: string, bytes: number, hostAddress?: number): Block {
    const allocation = this.claim(name, bytes, isMappedOnHost(kind) ? HOST_PAGE_BYTES : 2 ** PAGE_BITS);
    const mirror =
      kind === 'device' ? undefined : { allocation, hostAddress: hostAddress ?? DEVICE_BASE + allocation.start };
    const block = { kind, allocation, mirror };
    this.blocks.set(allocation.start, block);
    if (mirror) this.mirrors.add(mirror);
    this.setMapped(block, true);
    return block;
  }

  private claim(name: string, bytes: number, alignment: number): Allocation {
    try {
      return this.memory.allocate(name, bytes, alignment);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      if (this.resting.bytes === 0) throw new HipError(Status.outOfMemory, error.message);
      this.resting.releaseAll();
      return this.claim(name, bytes, alignment);
    }
  }

  private setMapped({ kind, allocation: { start, end } }: Block, isMapped: boolean): void {
    if (!isMappedOnHost(kind)) return;
    this.host.setMapped(DEVICE_BASE + start, alignUp(end - start, HOST_PAGE_BYTES), isMapped);
  }

  private blockAt(pointer: number): Block | undefined {
    const allocation =
      this.mirrors.overlapping(pointer, 1)?.allocation ?? this.memory.allocationAt(pointer - DEVICE_BASE);
    return allocation && this.blocks.get(allocation.start);
  }

  private freeAt(pointer: number, kinds: readonly Kind[]): void {
    if (pointer === 0) return;
    const linear = pointer - DEVICE_BASE;
    const block = this.blocks.get(linear);
    if (block !== undefined && kinds.includes(block.kind)) return this.free(block);
    const place = isOnDevice(pointer) ? describeLinearAddress(this.memory, linear) : 'in ordinary host memory';
    throw new HipError(Status.invalidValue, `it cannot free ${hex(pointer)}, ${place}`);
  }

  private free(block: Block): void {
    const { allocation, mirror } = block;
    if (mirror) this.mirrors.remove(mirror);
    this.setMapped(block, false);
    this.blocks.delete(allocation.start);
    this.resting.add(allocation);
  }
}

function isMappedOnHost(kind: Kind): boolean {
  return kind === 'pinned' || kind === 'managed';
}

function isOnDevice(address: number): boolean {
  return DEVICE_BASE <= address && address < DEVICE_BASE + 2 ** 32;
}

function devicePointerOf({ allocation, mirror }: Block, pointer: number): number {
  const isElsewhere = mirror !== undefined && !isOnDevice(pointer);
  return isElsewhere ? DEVICE_BASE + allocation.start + pointer - mirror.hostAddress : pointer;
}
