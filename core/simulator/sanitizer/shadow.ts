import { PAGE_BITS } from '../layout';
import type { Ordering } from './facts';

const DWORD_BITS = PAGE_BITS - 2;
const DWORDS_PER_PAGE = 1 << DWORD_BITS;

/** For each dword of a memory, the last access of one kind: its `Stamp`, or 0, and then its `Mark`. */
export class Shadow {
  private readonly pages = new Map<number, Int32Array>();
  private lastNumber = -1;
  private lastPage: Int32Array | undefined;

  stampAt(dword: number): number {
    return this.find(dword)?.[entryOf(dword)] ?? 0;
  }

  markAt(dword: number): Mark {
    return this.find(dword)?.[entryOf(dword) + 1] ?? 0;
  }

  record(dword: number, stamp: number, mark: Mark): void {
    let page = this.find(dword);
    if (!page) {
      page = this.lastPage = new Int32Array(DWORDS_PER_PAGE * 2);
      this.pages.set(this.lastNumber, page);
    }
    page[entryOf(dword)] = stamp;
    page[entryOf(dword) + 1] = mark;
  }

  private find(dword: number): Int32Array | undefined {
    const number = dword >> DWORD_BITS;
    if (number !== this.lastNumber) {
      this.lastNumber = number;
      this.lastPage = this.pages.get(number);
    }
    return this.lastPage;
  }
}

const entryOf = (dword: number): number => (dword & (DWORDS_PER_PAGE - 1)) * 2;

/** An instruction's id, the lane, the ordering, and in the low four bits which bytes of the dword were accessed. */
export type Mark = number;

export const markOf = (id: number, lane: number, ordering: Ordering): Mark =>
  (id << 12) | (lane << 6) | (ordering << 4);

export const idIn = (mark: Mark): number => mark >>> 12;
export const laneIn = (mark: Mark): number => (mark >>> 6) & 63;
export const orderingIn = (mark: Mark): number => (mark >>> 4) & 3;
export const bytesIn = (mark: Mark): number => mark & 15;
