/**
 * WebAssembly code as nested arrays that flatten to bytes, so that it composes like expressions:
 * `i32.add(count.get, i32.const(1))`.
 */
export type Code = number | readonly Code[] | Scope | Label | Callee;

export const ValueType = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c, v128: 0x7b } as const;

export type ValueType = keyof typeof ValueType;

/** A branch target. In code it stands for its distance from the branch. */
export class Label {
  depth = 0;
}

/** The inside of a block, loop or `if`. */
export class Scope {
  constructor(
    readonly label: Label | undefined,
    readonly body: Code,
  ) {}
}

/** A function. In code it stands for its index, which is known once the module has all its imports. */
export class Callee {
  index = 0;
}

/** Unsigned LEB128. */
export function unsigned(value: number): Code {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

/** Signed LEB128 of an i32. */
export function signed(value: number): Code {
  return value >= -0x40 && value < 0x40 ? value & 0x7f : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

/** Signed LEB128 of an i64. */
export function signedWide(value: bigint): Code {
  if (value >= -0x40n && value < 0x40n) return Number(value & 0x7fn);
  return [Number(value & 0x7fn) | 0x80, signedWide(value >> 7n)];
}

export class ByteWriter {
  private bytes = new Uint8Array(1 << 14);
  private length = 0;
  private depth = 0;

  write(code: Code): void {
    if (typeof code === 'number') {
      if (this.length === this.bytes.length) this.grow();
      this.bytes[this.length++] = code;
    } else if (code instanceof Scope) {
      this.depth++;
      if (code.label) code.label.depth = this.depth;
      this.write(code.body);
      this.depth--;
    } else if (code instanceof Label) {
      this.write(unsigned(this.depth - code.depth));
    } else if (code instanceof Callee) {
      this.write(unsigned(code.index));
    } else {
      for (const part of code) this.write(part);
    }
  }

  /** Writes something after its size, which is padded to five bytes so that it can be filled in afterwards. */
  writeSized(writeContent: () => void): void {
    const sizeAt = this.length;
    this.write([0, 0, 0, 0, 0]);
    writeContent();
    const size = this.length - sizeAt - 5;
    for (let group = 0; group < 5; group++) {
      this.bytes[sizeAt + group] = ((size >>> (7 * group)) & 0x7f) | (group < 4 ? 0x80 : 0);
    }
  }

  result(): Uint8Array<ArrayBuffer> {
    return this.bytes.subarray(0, this.length);
  }

  private grow(): void {
    const larger = new Uint8Array(this.bytes.length * 2);
    larger.set(this.bytes);
    this.bytes = larger;
  }
}
