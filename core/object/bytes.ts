/** Little-endian helpers for the binary formats. */

/** A stretch of bits, counted from bit 0 of byte 0. It lies within one aligned 32-bit word. */
export interface BitField {
  readonly low: number;
  readonly width: number;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function alignUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}

/** Writes the low `size` bytes of a value in two's complement. */
export function writeInteger(bytes: Uint8Array, offset: number, size: number, value: number | bigint): void {
  let rest = BigInt(value);
  for (let index = 0; index < size; index++) {
    bytes[offset + index] = Number(rest & 0xffn);
    rest >>= 8n;
  }
}

export function integerBytes(value: number | bigint, size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  writeInteger(bytes, 0, size, value);
  return bytes;
}

/** Without a sign. */
export function integerOfBytes(bytes: Uint8Array): bigint {
  return bytes.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);
}

export function unsignedLeb128(value: number | bigint): number[] {
  return leb128(BigInt.asUintN(64, BigInt(value)), (rest) => rest < 0x80n);
}

export function signedLeb128(value: number | bigint): number[] {
  return leb128(BigInt(value), (rest) => BigInt.asIntN(7, rest) === rest);
}

export function readBits(bytes: Uint8Array, { low, width }: BitField): number {
  return (wordHolding(bytes, low) >>> (low & 31)) % 2 ** width;
}

export function writeBits(bytes: Uint8Array, { low, width }: BitField, value: number): void {
  const mask = (2 ** width - 1) << (low & 31);
  const word = (wordHolding(bytes, low) & ~mask) | ((value << (low & 31)) & mask);
  for (let index = 0; index < 4; index++) bytes[(low >> 5) * 4 + index] = word >>> (8 * index);
}

/** The whole 32-bit words of `bytes`, copied so that they are aligned. */
export function wordsOf(bytes: Uint8Array): Uint32Array {
  const words = new Uint32Array(bytes.length >> 2);
  new Uint8Array(words.buffer).set(bytes.subarray(0, words.byteLength));
  return words;
}

/** A `DataView` for each field would cost more than all else in reading a descriptor. */
function wordHolding(bytes: Uint8Array, bit: number): number {
  let word = 0;
  for (let index = 0; index < 4; index++) word |= (bytes[(bit >> 5) * 4 + index] ?? 0) << (8 * index);
  return word;
}

/** Seven bits to a byte, with the top bit set in all but the last. */
function leb128(value: bigint, isLast: (rest: bigint) => boolean): number[] {
  const bytes: number[] = [];
  let rest = value;
  for (; !isLast(rest); rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  return [...bytes, Number(rest & 0x7fn)];
}
