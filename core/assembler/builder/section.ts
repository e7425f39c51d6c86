import type { Instruction } from '../../isa/instruction';
import { viewOf } from '../../object/bytes';
import { SectionFlag, SectionType } from '../../object/elf/format';
import type { Section } from '../../object/module';
import { type CodeTable, Column } from './code-table';

export type WordDecoder = (words: readonly number[]) => Instruction | undefined;

export const CODE_FLAGS = SectionFlag.alloc | SectionFlag.execute;

/** A section while it is being filled. */
export class SectionBuffer implements Section {
  address = 0;
  alignment = 1;
  size = 0;

  /** The index of its first instruction among those of all sections. */
  firstIndex = 0;
  private storage: Uint8Array = new Uint8Array(0);
  private view = viewOf(this.storage);

  constructor(
    readonly name: string,
    readonly type: number,
    readonly flags: number,
    readonly code: CodeTable,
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

  instructionIn(row: number): Instruction | undefined {
    const { code } = this;
    const known = code.instructions[row];
    if (known !== 'stale') return known;
    const instruction = this.decodeAt(code.cell(row, Column.offset), code.cell(row, Column.size));
    code.instructions[row] = instruction;
    return instruction;
  }

  /** The index among all instructions of one of this section's rows, if it has that row. */
  indexOf(row: number | undefined): number | undefined {
    return row !== undefined && row < this.code.length ? this.firstIndex + row : undefined;
  }
}
