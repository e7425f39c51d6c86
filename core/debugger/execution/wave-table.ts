const PAGE_BITS = 12;
const PAGE_LENGTH = 1 << PAGE_BITS;
const ABSENT = -1;

/** A number for each wave of a grid that may have more waves than a Map can hold. Numbers are never negative. */
export class WaveTable {
  private readonly pages = new Map<number, Float64Array>();
  /** Waves mostly come in the order of their ids. */
  private latestNumber = -1;
  private latest: Float64Array | undefined;

  get(waveId: number): number | undefined {
    const value = this.pageOf(waveId)?.[waveId & (PAGE_LENGTH - 1)] ?? ABSENT;
    return value === ABSENT ? undefined : value;
  }

  set(waveId: number, value: number): void {
    let page = this.pageOf(waveId);
    if (!page) {
      page = this.latest = new Float64Array(PAGE_LENGTH).fill(ABSENT);
      this.pages.set(this.latestNumber, page);
    }
    page[waveId & (PAGE_LENGTH - 1)] = value;
  }

  delete(waveId: number): void {
    this.set(waveId, ABSENT);
  }

  /** Deletes the numbers that are `least` or more. */
  deleteFrom(least: number): void {
    for (const page of this.pages.values()) {
      for (let index = 0; index < PAGE_LENGTH; index++) {
        if ((page[index] ?? 0) >= least) page[index] = ABSENT;
      }
    }
  }

  private pageOf(waveId: number): Float64Array | undefined {
    if (waveId >> PAGE_BITS !== this.latestNumber) {
      this.latestNumber = waveId >> PAGE_BITS;
      this.latest = this.pages.get(this.latestNumber);
    }
    return this.latest;
  }
}
