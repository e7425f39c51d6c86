import type { Instruction } from '../../isa/instruction';
import { viewOf } from '../../object/bytes';
import { SectionFlag, SectionType } from '../../object/elf/format';
import type { Section } from '../../object/module';
import type { CodeEntry } from './placed-instruction';

export type WordDecoder = (words: readonly number[]) => Instruction | undefined;

export const CODE_FLAGS = SectionFlag.alloc | SectionFlag.execute;

/** A section while it is being filled. */
export class SectionBuffer implements Section {
  address = 0;
  alignment = 1;
  size = 0;
  readonly entries: CodeEntry[] = [];
  /** The index of its first entry among those of all sections. */
  firstIndex = 0;
  private storage: Uint8Array = new Uint8Array(0);
  private view = viewOf(this.storage);

  constructor(
    readonly name: string,
    readonly type: number,
    readonly flags: number,
    private readonly decode: WordDecoder,
  ) {}

  get bytes(): Uint8Array {
    return this.storage.subarray(0, this.size);
  }

  get holdsOnlyZeros(): boolean {
    return this.type === SectionType.nobits;
  }

  /** Adds zeros, and returns their offset. */
  grow(count: number): number {
    const offset = this.size;
    this.size += count;
    if (this.size > this.storage.length && !this.holdsOnlyZeros) {
      const larger = new Uint8Array(Math.max(this.size, this.storage.length * 2, 64));
      larger.set(this.storage);
      this.storage = larger;
      this.view = viewOf(larger);
    }
    return offset;
  }

  setWord(offset: number, word: number): void {
    this.view.setUint32(offset, word, true);
  }

  wordAt(offset: number): number {
    return this.view.getUint32(offset, true);
  }

  /** The instruction that starts at `offset` and takes at most `size` bytes. */
  decodeAt(offset: number, size: number): Instruction | undefined {
    const words: number[] = [];
    for (let position = offset; position + 4 <= offset + size; position += 4) words.push(this.wordAt(position));
    return this.decode(words);
  }

  /** The index among all instructions of this section's entry number `entryIndex`, if it has one. */
  indexOf(entryIndex: number): number | undefined {
    return entryIndex < this.entries.length ? this.firstIndex + entryIndex : undefined;
  }

  /** The index among all instructions of the one at `offset`. */
  indexAt(offset: number): number | undefined {
    let low = 0;
    let high = this.entries.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.entries[middle]?.offset ?? offset) < offset) low = middle + 1;
      else high = middle;
    }
    return this.entries[low]?.offset === offset ? this.firstIndex + low : undefined;
  }
}
