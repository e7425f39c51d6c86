/** Scrolling by whole rows or columns, as in a spreadsheet, over any number of them. */
import type { Span } from '../../../core/debugger/views/model';

/** Browsers cut elements off at some millions of pixels. */
const LONGEST_TRAVEL = 4_000_000;

/** Data is asked for in blocks, so that a little scrolling needs no request. */
const BLOCK = 8;

export class Axis {
  /** How many items fit wholly. */
  readonly fitting: number;
  /** How far the scroll position can go. */
  readonly travel: number;
  private readonly lastFirst: number;

  constructor(
    readonly count: number,
    private readonly itemSize: number,
    private readonly room: number,
  ) {
    this.fitting = Math.max(1, Math.floor(room / itemSize));
    this.lastFirst = Math.max(0, count - this.fitting);
    this.travel = Math.min(LONGEST_TRAVEL, this.lastFirst * itemSize);
  }

  spanFrom(wanted: number): Span {
    const first = clamp(wanted, 0, this.lastFirst);
    return { first, count: clamp(Math.ceil(this.room / this.itemSize), 0, this.count - first) };
  }

  /** Where items outnumber pixels, a position that still suits `current` keeps it. */
  firstAt(position: number, current: number): number {
    if (this.travel === 0) return 0;
    if (Math.abs(this.positionOf(current) - position) <= 1) return current;
    return Math.round((position / this.travel) * this.lastFirst);
  }

  positionOf(first: number): number {
    return this.lastFirst === 0 ? 0 : (Math.min(first, this.lastFirst) / this.lastFirst) * this.travel;
  }

  /** The first item after the least scrolling that shows `index`. */
  revealing(index: number, first: number): number {
    return clamp(first, index - this.fitting + 1, index);
  }
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

export function indexesOf({ first, count }: Span): number[] {
  return Array.from({ length: count }, (_, offset) => first + offset);
}

export function withMargin({ first, count }: Span): Span {
  const start = Math.max(0, Math.floor(first / BLOCK) - 1) * BLOCK;
  return { first: start, count: (Math.ceil((first + count) / BLOCK) + 1) * BLOCK - start };
}
