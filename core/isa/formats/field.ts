/** A named group of bits in an instruction. */
export interface Field {
  readonly name: string;
  /** Least significant part first. No part crosses a word. */
  readonly parts: readonly FieldPart[];
  readonly width: number;
  /** The field holds its value divided by this, as for the first register of an aligned tuple. */
  readonly scale: number;
  /** The field holds its value plus this. */
  readonly bias: number;
  /** The value that identifies the format, for a field that has no other job. */
  readonly constant: number | undefined;
}

export interface FieldPart {
  /** Counted from bit 0 of the first word. */
  readonly low: number;
  readonly width: number;
}

const NOTATION = /^([\w.]+)=([\d:,]+)(?:\*(\d+))?(?:\+(\w+))?(?:#(\w+))?$/;

/** Reads `op=24:18`, `glc=16` or `op=24:18,0` (two parts), with `*scale`, `+bias` or `#constant` after it. */
export function parseField(text: string): Field {
  const [, name, ranges, scale = '1', bias = '0', constant] = NOTATION.exec(text) ?? [];
  if (name === undefined || ranges === undefined) throw new Error(`malformed field ${text}`);
  const parts = ranges.split(',').map((range) => {
    const [high = 0, low = high] = range.split(':').map(Number);
    return { low, width: high - low + 1 };
  });
  return {
    name,
    parts,
    width: parts.reduce((sum, part) => sum + part.width, 0),
    scale: Number(scale),
    bias: Number(bias),
    constant: constant === undefined ? undefined : Number(constant),
  };
}

export function movedField(field: Field, bits: number): Field {
  return { ...field, parts: field.parts.map(({ low, width }) => ({ low: low + bits, width })) };
}

/** `start` is the index of the instruction's first word. */
export function readField(field: Field, words: ArrayLike<number>, start = 0): number {
  const { parts } = field;
  const lowest = parts[0];
  let value = lowest === undefined ? 0 : readPart(lowest, words, start);
  // Few fields have more parts, and a loop is dear until the code is optimised.
  if (parts.length > 1) {
    value = parts.reduceRight((high, part) => (high << part.width) | readPart(part, words, start), 0);
  }
  return value * field.scale - field.bias;
}

export function readPart({ low, width }: FieldPart, words: ArrayLike<number>, start = 0): number {
  return ((words[start + (low >> 5)] ?? 0) >>> (low & 31)) & ((1 << width) - 1);
}

/** Bits that don't fit are dropped, so a negative value is stored in two's complement. */
export function writeField(field: Field, words: number[], value: number): void {
  let rest = Math.floor((value + field.bias) / field.scale);
  for (const { low, width } of field.parts) {
    const mask = ((1 << width) - 1) << (low & 31);
    words[low >> 5] = (((words[low >> 5] ?? 0) & ~mask) | ((rest << (low & 31)) & mask)) >>> 0;
    rest >>= width;
  }
}

export function signExtend(value: number, width: number): number {
  return (value << (32 - width)) >> (32 - width);
}

export function fieldsOverlap(first: Field, second: Field): boolean {
  return first.parts.some((a) => second.parts.some((b) => a.low < b.low + b.width && b.low < a.low + a.width));
}
