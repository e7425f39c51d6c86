/** Reads the numbers and strings of a debug section, and never beyond its end. */
import { UserError } from '../../support/errors';
import { decodeText } from '../../support/files';
import { hex } from '../../support/wording';

export type Sections = ReadonlyMap<string, Uint8Array>;

/** Debug information that is damaged, or that uses what we can't read. */
export class DwarfError extends UserError {}

/** The unit length that announces 64-bit DWARF. */
const LONG_FORMAT = 0xffff_ffff;
const LONGEST_LEB128_BITS = 140n;

export class Cursor {
  constructor(
    private readonly section: string,
    private readonly content: Uint8Array,
    public offset = 0,
    private readonly end = content.length,
  ) {}

  /** A section that is absent is empty. */
  static in(sections: Sections, name: string, offset = 0): Cursor {
    return new Cursor(name, sections.get(name) ?? new Uint8Array(), offset);
  }

  get isAtEnd(): boolean {
    return this.offset >= this.end;
  }

  /** Another cursor over the same bytes. */
  at(offset: number): Cursor {
    return new Cursor(this.section, this.content, offset, this.end);
  }

  /** Skips `length` bytes, and gives a cursor over just those. */
  part(length: number): Cursor {
    const start = this.advance(length);
    return new Cursor(this.section, this.content, start, this.offset);
  }

  /** Skips a unit that starts with its own length. */
  unit(): { readonly body: Cursor; readonly offsetSize: number } {
    const length = this.unsigned(4);
    if (length !== LONG_FORMAT) return { body: this.part(length), offsetSize: 4 };
    return { body: this.part(this.unsigned(8)), offsetSize: 8 };
  }

  byte(): number {
    return this.content[this.advance(1)] ?? 0;
  }

  /** Exact up to 2^53, which is beyond any offset or address in a code object. */
  unsigned(size: number): number {
    const start = this.advance(size);
    let value = 0;
    for (let index = size - 1; index >= 0; index--) value = value * 256 + (this.content[start + index] ?? 0);
    return value;
  }

  uleb128(): number {
    const first = this.byte();
    if (first < 0x80) return first;
    this.offset--;
    return Number(this.bigLeb128('unsigned'));
  }

  sleb128(): number {
    return Number(this.bigLeb128('signed'));
  }

  bigLeb128(kind: 'signed' | 'unsigned'): bigint {
    let value = 0n;
    for (let shift = 0n; shift < LONGEST_LEB128_BITS; shift += 7n) {
      const byte = this.byte();
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return kind === 'signed' ? BigInt.asIntN(Number(shift) + 7, value) : value;
    }
    return this.fail('a number has no end');
  }

  bytes(length: number): Uint8Array {
    return this.content.subarray(this.advance(length), this.offset);
  }

  text(): string {
    const terminator = this.content.indexOf(0, this.offset);
    if (terminator < 0) this.fail('a string has no end');
    return decodeText(this.bytes(terminator + 1 - this.offset).subarray(0, -1));
  }

  fail(problem: string): never {
    throw new DwarfError(`${problem} at offset ${hex(this.offset)} of ${this.section}`);
  }

  private advance(length: number): number {
    const start = this.offset;
    if (start < 0 || length < 0 || start + length > this.end) this.fail('the data ends early');
    this.offset += length;
    return start;
  }
}
