const PAGE_LENGTH = 4096;
const ABSENT = -1;

/** A number for each wave of a grid that may have more waves than a Map can hold. Numbers are never negative. */
export class WaveTable {
  private readonly pages = new Map<number, Float64Array>();

  get(waveId: number): number | undefined {
    const value = this.pages.get(Math.floor(waveId / PAGE_LENGTH))?.[waveId % PAGE_LENGTH] ?? ABSENT;
    return value === ABSENT ? undefined : value;
  }

  set(waveId: number, value: number): void {
    const pageNumber = Math.floor(waveId / PAGE_LENGTH);
    let page = this.pages.get(pageNumber);
    if (!page) {
      page = new Float64Array(PAGE_LENGTH).fill(ABSENT);
      this.pages.set(pageNumber, page);
    }
    page[waveId % PAGE_LENGTH] = value;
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
}
