/**
 * Remembers accesses of one kind. A *cell* holds the latest and one earlier access to a line of 64 bytes. It is split
 * into cells for dwords, and those into cells for bytes, only once an access covers a part of it.
 */
import { PAGE_BITS } from '../layout';
import { enlarged } from './enlarged';
import type { Stamp } from './order';

/** What is remembered of an access beside its stamp. The shadow doesn't look inside. */
export type Mark = number;

/** The access under way. */
export interface Visitor {
  readonly stamp: Stamp;
  readonly mark: Mark;
  /** Is told of an earlier access to some bytes, or with a stamp of 0 that there has been none. */
  meet(stamp: Stamp, mark: Mark, start: number, end: number): void;
  /** Whether the `latest` access, which this one replaces, is more worth keeping than the `earlier` one. */
  prefers(latest: Stamp, earlier: Stamp): boolean;
}

/** In a cell that is split, the first two words are `SPLIT` and the place of its first part. */
const Word = { stamp: 0, mark: 1, earlierStamp: 2, earlierMark: 3 } as const;
const CELL_WORDS = 4;
const SPLIT = 2 ** 30 - 1;

const LINE_BITS = 6;
const DWORD_BITS = 2;
const PAGE_MASK = 2 ** PAGE_BITS - 1;
const PAGE_WORDS = CELL_WORDS << (PAGE_BITS - LINE_BITS);

/** Stays empty, and stands for every page that has had no access. */
const EMPTY_PAGE = 0;

export class Shadow {
  private words = new Uint32Array(4 * PAGE_WORDS);
  private usedWords = PAGE_WORDS;
  /** By page number, the place of its first cell. */
  private pages = new Uint32Array(1);
  private cellEnd = 0;

  get isEmpty(): boolean {
    return this.usedWords === PAGE_WORDS;
  }

  get bytes(): number {
    return this.usedWords * 4;
  }

  /** Lets the visitor meet what is remembered of some bytes. */
  scan(start: number, end: number, visitor: Visitor): void {
    const { words } = this;
    for (let from = start; from < end; from = this.cellEnd) {
      const cell = this.find(from);
      const to = Math.min(end, this.cellEnd);
      visitor.meet(words[cell + Word.stamp] ?? 0, words[cell + Word.mark] ?? 0, from, to);
      const earlier = words[cell + Word.earlierStamp] ?? 0;
      if (earlier !== 0) visitor.meet(earlier, words[cell + Word.earlierMark] ?? 0, from, to);
    }
  }

  /** The highest stamp of some bytes, or 0. */
  latestIn(start: number, end: number): Stamp {
    let latest = 0;
    for (let from = start; from < end; from = this.cellEnd) latest = Math.max(latest, this.words[this.find(from)] ?? 0);
    return latest;
  }

  record(start: number, end: number, visitor: Visitor): void {
    for (let from = start; from < end; ) {
      let cell = this.lineIn(this.pages[from >>> PAGE_BITS] || this.addPage(from >>> PAGE_BITS), from);
      let bits = LINE_BITS;
      for (; ; bits = partBitsOf(bits)) {
        if (this.words[cell] !== SPLIT) {
          const size = 1 << bits;
          if (bytesLeft(from, bits) === size && from + size <= end) break;
          this.split(cell, bits);
        }
        cell = this.partOf(cell, bits, from);
      }
      // The cells of a page's lines, and those of one cell's parts, follow each other.
      const size = 1 << bits;
      const parentEnd = from + bytesLeft(from, parentBitsOf(bits));
      const last = Math.min(end, parentEnd) - size;
      do {
        this.replace(cell, visitor);
        cell += CELL_WORDS;
        from += size;
      } while (from <= last && this.words[cell] !== SPLIT);
    }
  }

  private replace(cell: number, visitor: Visitor): void {
    const { words } = this;
    const latest = words[cell + Word.stamp] ?? 0;
    if (latest !== visitor.stamp && latest !== 0 && visitor.prefers(latest, words[cell + Word.earlierStamp] ?? 0)) {
      words[cell + Word.earlierStamp] = latest;
      words[cell + Word.earlierMark] = words[cell + Word.mark] ?? 0;
    }
    words[cell + Word.stamp] = visitor.stamp;
    words[cell + Word.mark] = visitor.mark;
  }

  /** The cell that holds a byte. Sets `cellEnd`. */
  private find(address: number): number {
    let cell = this.lineIn(this.pages[address >>> PAGE_BITS] ?? EMPTY_PAGE, address);
    let bits = LINE_BITS;
    for (; this.words[cell] === SPLIT; bits = partBitsOf(bits)) cell = this.partOf(cell, bits, address);
    this.cellEnd = address + bytesLeft(address, bits);
    return cell;
  }

  private lineIn(page: number, address: number): number {
    return page + ((address & PAGE_MASK) >> LINE_BITS) * CELL_WORDS;
  }

  private partOf(cell: number, bits: number, address: number): number {
    const part = (address & ((1 << bits) - 1)) >> partBitsOf(bits);
    return (this.words[cell + Word.mark] ?? 0) + part * CELL_WORDS;
  }

  private split(cell: number, bits: number): void {
    const length = CELL_WORDS << (bits - partBitsOf(bits));
    const first = this.take(length);
    const { words } = this;
    if (words[cell] !== 0) {
      for (let word = 0; word < length; word++) words[first + word] = words[cell + (word % CELL_WORDS)] ?? 0;
    }
    words[cell + Word.stamp] = SPLIT;
    words[cell + Word.mark] = first;
  }

  private addPage(number: number): number {
    while (number >= this.pages.length) this.pages = enlarged(this.pages);
    return (this.pages[number] = this.take(PAGE_WORDS));
  }

  private take(length: number): number {
    if (this.usedWords + length > this.words.length) this.words = enlarged(this.words);
    this.usedWords += length;
    return this.usedWords - length;
  }
}

function partBitsOf(bits: number): number {
  return bits === LINE_BITS ? DWORD_BITS : 0;
}

function parentBitsOf(bits: number): number {
  if (bits === LINE_BITS) return PAGE_BITS;
  return bits === DWORD_BITS ? LINE_BITS : DWORD_BITS;
}

/** From an address to the end of the cell of `2 ** bits` bytes that it lies in. */
function bytesLeft(address: number, bits: number): number {
  const size = 1 << bits;
  return size - (address & (size - 1));
}
