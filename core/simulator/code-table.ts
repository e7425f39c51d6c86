import type { Image } from './device/image';

/** A number for each word of code, zero at first. It is for look-ups that a Map would make the main cost of a run. */
export class CodeTable {
  private readonly start: number;
  private readonly numbers: Int32Array;

  constructor(code: Image['code']) {
    this.start = Math.min(2 ** 32, ...code.map(({ start }) => start));
    this.numbers = new Int32Array((Math.max(this.start, ...code.map(({ end }) => end)) - this.start + 3) >> 2);
  }

  get(pc: number): number {
    return this.numbers[(pc - this.start) >> 2] ?? 0;
  }

  set(pc: number, value: number): void {
    this.numbers[(pc - this.start) >> 2] = value;
  }
}
