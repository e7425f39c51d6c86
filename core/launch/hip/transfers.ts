/** Copies and fills. All are rectangles: `height` rows of `width` bytes, each a pitch after the last. */
import { integerBytes } from '../../object/bytes';
import type { Calls } from './calls';
import type { Heap, Place } from './heap';
import type { HostProcess } from './host-process';
import type { Streams } from './streams';

/** Copies and fills of host memory pass through this process in parts of this size. */
const PART_BYTES = 4 << 20;

/** How many rows may be on their way at once. */
const ROWS_AT_ONCE = 1024;

export function transferCalls(heap: Heap, host: HostProcess, streams: Streams): Calls {
  const { memory, mirrors } = heap;

  async function copy(to: Place, from: Place, bytes: number): Promise<void> {
    if (from.side === 'device') {
      const source = memory.bytes(from.linear, bytes);
      if (to.side === 'host') await host.writeMany(to.address, source);
      else memory.bytes(to.linear, bytes).set(source);
    } else if (to.side === 'device') {
      const target = memory.bytes(to.linear, bytes);
      await host.readInto(target, from.address);
      mirrors.noticePointers(target);
    } else {
      for (let done = 0; done < bytes; done += PART_BYTES) {
        const part = await host.read(from.address + done, Math.min(PART_BYTES, bytes - done));
        await host.writeMany(to.address + done, part);
      }
    }
  }

  function fill(to: Place, bytes: number, pattern: Uint8Array): void {
    if (to.side === 'device') return memory.fill(to.linear, bytes, pattern);
    const part = Buffer.alloc(Math.min(PART_BYTES, bytes), pattern);
    for (let done = 0; done < bytes; done += PART_BYTES) host.write(to.address + done, part.subarray(0, bytes - done));
  }

  return {
    async hipMemcpy(to, toPitch, from, fromPitch, width, height, stream) {
      streams.check(stream);
      if (width === 0 || height === 0) return;
      const target = heap.locate(to, extentOf(toPitch, width, height), 'destination');
      const source = heap.locate(from, extentOf(fromPitch, width, height), 'source');
      if (toPitch === width && fromPitch === width) return copy(target, source, width * height);
      for (let first = 0; first < height; first += ROWS_AT_ONCE) {
        const rows = Array.from({ length: Math.min(ROWS_AT_ONCE, height - first) }, (_, index) => first + index);
        await Promise.all(rows.map((row) => copy(moved(target, row * toPitch), moved(source, row * fromPitch), width)));
      }
    },
    hipMemset(to, pitch, value, elementBytes, count, height, stream) {
      streams.check(stream);
      const width = count * elementBytes;
      if (width === 0 || height === 0) return;
      const target = heap.locate(to, extentOf(pitch, width, height), 'destination');
      const pattern = integerBytes(value, elementBytes);
      for (let row = 0; row < height; row++) fill(moved(target, row * pitch), width, pattern);
    },
  };
}

function extentOf(pitch: number, width: number, height: number): number {
  return (height - 1) * pitch + width;
}

function moved(place: Place, bytes: number): Place {
  return place.side === 'host'
    ? { ...place, address: place.address + bytes }
    : { ...place, linear: place.linear + bytes };
}
