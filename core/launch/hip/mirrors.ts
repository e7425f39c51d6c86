/**
 * Memory that both the host and kernels can reach: pinned, registered and managed. It is copied in before each kernel
 * and out after it. Most pinned memory only serves copies, so a mirror is left out until the device gets its address.
 */
import { viewOf } from '../../object/bytes';
import { type Allocation, type DeviceMemory, deviceAddress, linearAddress } from '../../simulator/device/device-memory';
import { GLOBAL_APERTURE } from '../../simulator/layout';
import type { HostProcess } from './host-process';

export interface Mirror {
  readonly allocation: Allocation;
  /** Except for registered memory, this is the allocation's address on the device. */
  readonly hostAddress: number;
}

const POINTER_BYTES = 8;

/** The last three bytes of every device pointer. The first of them is rare in data, which makes the search quick. */
const POINTER_TAIL = Buffer.of(GLOBAL_APERTURE >> 8, 0, 0);

/** A pointer may stand a little outside its array, as one that is indexed from 1 does. */
const POINTER_SLACK_BYTES = 4096;

const COMPARED_BYTES = 16 << 10;

export class Mirrors {
  private readonly exposed = new Set<Mirror>();
  /** Each with the name by which a fault would call it. */
  private readonly hidden = new Map<Mirror, Allocation>();

  constructor(
    private readonly memory: DeviceMemory,
    private readonly host: HostProcess,
  ) {}

  add(mirror: Mirror): void {
    const { allocation } = mirror;
    const unseen = { ...allocation, name: `${allocation.name}, whose address the device was never given` };
    this.memory.unmap(allocation.start);
    this.memory.shared.unreachable.add(unseen);
    this.hidden.set(mirror, unseen);
  }

  expose(mirror: Mirror): void {
    const unseen = this.hidden.get(mirror);
    if (unseen === undefined) return;
    this.hidden.delete(mirror);
    this.memory.shared.unreachable.delete(unseen);
    this.memory.map(mirror.allocation);
    this.exposed.add(mirror);
  }

  remove(mirror: Mirror): void {
    this.expose(mirror);
    this.exposed.delete(mirror);
  }

  /** By the host's addresses. */
  overlapping(address: number, bytes: number): Mirror | undefined {
    return this.find(({ hostAddress, allocation: { start, end } }) => {
      return hostAddress < address + bytes && address < hostAddress + end - start;
    });
  }

  onDeviceAt(linear: number): Mirror | undefined {
    return this.find(({ allocation: { start, end } }) => start <= linear && linear < end);
  }

  /** For all bytes that go to the device. */
  noticePointers(data: Uint8Array): void {
    const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
    const tailOffset = POINTER_BYTES - POINTER_TAIL.length;
    for (let from = tailOffset; this.hidden.size > 0; ) {
      const found = bytes.indexOf(POINTER_TAIL, from);
      if (found < 0) return;
      from = found + 1;
      if (bytes[found - 1] === 0) this.exposeNear(linearAddress(bytes.readBigUInt64LE(found - tailOffset)));
    }
  }

  /** A real device reaches registered memory by the host's own pointer too, so those among arguments are replaced. */
  admitArguments(bytes: Uint8Array): void {
    const view = viewOf(bytes);
    for (let offset = 0; offset + POINTER_BYTES <= bytes.length; offset += POINTER_BYTES) {
      const pointer = Number(view.getBigUint64(offset, true));
      const mirror = this.overlapping(pointer, 1);
      if (mirror) {
        view.setBigUint64(offset, deviceAddress(mirror.allocation.start + pointer - mirror.hostAddress), true);
      }
    }
    this.noticePointers(bytes);
  }

  /** Runs a kernel on the host's content. Only its changes go back, since other threads of the host may be at work. */
  async around(kernel: () => Promise<void>): Promise<void> {
    const originals = new Map<Mirror, Uint8Array>();
    // The loop also visits the mirrors that it exposes.
    for (const mirror of this.exposed) {
      const content = this.contentOf(mirror);
      const original = await this.host.read(mirror.hostAddress, content.length);
      content.set(original);
      originals.set(mirror, original);
      this.noticePointers(original);
    }
    await kernel();
    for (const [mirror, original] of originals) this.sendChanges(mirror, original);
  }

  private sendChanges(mirror: Mirror, original: Uint8Array): void {
    const content = this.contentOf(mirror);
    for (let start = 0; start < content.length; start += COMPARED_BYTES) {
      const now = content.subarray(start, start + COMPARED_BYTES);
      const before = original.subarray(start, start + COMPARED_BYTES);
      if (Buffer.compare(now, before) === 0) continue;
      const differs = (byte: number, index: number): boolean => byte !== before[index];
      const first = now.findIndex(differs);
      this.host.write(mirror.hostAddress + start + first, now.subarray(first, now.findLastIndex(differs) + 1));
    }
  }

  private contentOf({ allocation: { start, end } }: Mirror): Uint8Array {
    return this.memory.bytes(start, end - start);
  }

  private exposeNear(linear: number): void {
    for (const mirror of this.hidden.keys()) {
      const { start, end } = mirror.allocation;
      if (start - POINTER_SLACK_BYTES <= linear && linear <= end + POINTER_SLACK_BYTES) this.expose(mirror);
    }
  }

  private find(test: (mirror: Mirror) => boolean): Mirror | undefined {
    for (const mirror of this.exposed) if (test(mirror)) return mirror;
    for (const mirror of this.hidden.keys()) if (test(mirror)) return mirror;
    return undefined;
  }
}
