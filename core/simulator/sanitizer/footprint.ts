import { Aperture } from '../../isa/registers';
import { GLOBAL_APERTURE } from '../layout';
import type { WatchedAccess } from '../translator/engine';

/** Every allocation ends below this. */
const ADDRESSES = 2 ** 32 - 1;

/** The bytes that an access reaches in one memory, as runs of lanes with linear addresses. It is used again. */
export class Footprint {
  count = 0;
  /** The first run that leaves the LDS, by its number in the access, or -1. */
  strayRun = -1;
  private starts = new Uint32Array();
  private ends = new Uint32Array();
  private lanes = new Uint8Array();

  startOf(run: number): number {
    return this.starts[run] ?? 0;
  }

  endOf(run: number): number {
    return this.ends[run] ?? 0;
  }

  firstLaneOf(run: number): number {
    return this.lanes[run] ?? 0;
  }

  setToGlobal(access: WatchedAccess): void {
    this.set(access, GLOBAL_APERTURE, 0, ADDRESSES);
  }

  setToLds(access: WatchedAccess, lds: Uint8Array): void {
    this.set(access, access.space === 'lds' ? undefined : Aperture.shared, lds.byteOffset, lds.length);
  }

  private set(access: WatchedAccess, aperture: number | undefined, base: number, size: number): void {
    if (this.starts.length < access.runCount) {
      this.starts = new Uint32Array(access.runCount);
      this.ends = new Uint32Array(access.runCount);
      this.lanes = new Uint8Array(access.runCount);
    }
    this.count = 0;
    this.strayRun = -1;
    for (let run = 0; run < access.runCount; run++) {
      if (aperture !== undefined && access.highWords[run] !== aperture) continue;
      const start = access.lowWords[run] ?? 0;
      const end = start + (access.laneCounts[run] ?? 0) * access.bytes;
      if (end > size && this.strayRun < 0) this.strayRun = run;
      if (start >= size) continue;
      this.starts[this.count] = base + start;
      this.ends[this.count] = base + (end > size ? size : end);
      this.lanes[this.count++] = access.lanes[run] ?? 0;
    }
  }

  /** From the lowest byte to the highest. */
  extent(): { start: number; end: number } {
    let [start, end] = [ADDRESSES, 0];
    for (let run = 0; run < this.count; run++) {
      start = Math.min(start, this.startOf(run));
      end = Math.max(end, this.endOf(run));
    }
    return { start, end };
  }
}
