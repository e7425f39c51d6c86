/**
 * WebAssembly code as nested arrays that flatten to bytes, so that it composes like expressions:
 * `i32.add(count.get, i32.const(1))`.
 */
export type Code = number | readonly Code[] | Uint8Array | Scope | Label | Callee;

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

/** A function, which in code stands for its index. An import has it at once, and others once all imports are known. */
export class Callee {
  constructor(public index = -1) {}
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
    if (typeof code === 'number') this.writeByte(code);
    else if (isList(code)) this.writeList(code);
    else if (code instanceof Scope) this.writeScope(code);
    else if (code instanceof Label) this.write(unsigned(this.depth - code.depth));
    else if (code instanceof Callee) this.write(unsigned(code.index));
    else this.writeBytes(code);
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

  /** Empties the writer, and gives what it held. */
  take(): Uint8Array {
    const bytes = this.bytes.slice(0, this.length);
    this.length = 0;
    return bytes;
  }

  private writeList(parts: readonly Code[]): void {
    for (let position = 0; position < parts.length; position++) {
      const part = parts[position];
      if (typeof part === 'number') this.writeByte(part);
      else if (part) this.write(part);
    }
  }

  private writeScope({ label, body }: Scope): void {
    this.depth++;
    if (label) label.depth = this.depth;
    this.write(body);
    this.depth--;
  }

  private writeByte(byte: number): void {
    if (this.length === this.bytes.length) this.grow();
    this.bytes[this.length++] = byte;
  }

  private writeBytes(bytes: Uint8Array): void {
    while (this.length + bytes.length > this.bytes.length) this.grow();
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  private grow(): void {
    const larger = new Uint8Array(this.bytes.length * 2);
    larger.set(this.bytes);
    this.bytes = larger;
  }
}

const isList: (code: Code) => code is readonly Code[] = Array.isArray;

const flattener = new ByteWriter();

/**
 * Code as bytes, so that its many small arrays can be collected while they are young. It must
 * branch to no label outside itself, and call only imports.
 */
export function flatten(code: Code): Code {
  flattener.write(code);
  return flattener.take();
}
