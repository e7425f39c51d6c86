/** What a buffer starts with. It can be made again piece by piece, so finding what a run changed takes no copy. */
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { viewOf } from '../../object/bytes';
import { UsageError } from '../../support/errors';
import { describeSystemError } from '../../support/files';
import { ELEMENT_TYPES, type ElementTypeName } from './element-types';
import type { Scalar } from '../schema';
import { type BufferAddresses, encodeElements } from './values';

/** Writes the bytes from `offset` on into `piece`, which is zero and holds whole elements. */
export type Content = (piece: Uint8Array, offset: number) => void;

/** Node reads less than 2 GiB at a time. */
const LONGEST_READ = 1 << 30;

export function sizeOfFile(path: string): number {
  const status = reading(path, () => statSync(path));
  if (!status.isFile()) throw new UsageError(`cannot read ${path}: it is not a regular file`);
  return status.size;
}

export function fileContent(path: string, headerBytes: number): Content {
  return (piece, offset) => {
    const file = reading(path, () => openSync(path, 'r'));
    try {
      for (let done = 0; done < piece.length; ) {
        const length = Math.min(piece.length - done, LONGEST_READ);
        const count = reading(path, () => readSync(file, piece, done, length, headerBytes + offset + done));
        if (count === 0) return;
        done += count;
      }
    } finally {
      closeSync(file);
    }
  };
}

/** `first`, and after it what `rest` gives. */
export function startingWith(first: Uint8Array, rest: Content): Content {
  return (piece, offset) => {
    rest(piece, offset);
    piece.set(first.subarray(offset, offset + piece.length));
  };
}

export function fillContent(
  type: ElementTypeName,
  fill: Scalar | undefined,
  seed: string,
  addresses: BufferAddresses,
  where: string,
): Content {
  const word = typeof fill === 'string' ? fill.trim().toLowerCase() : undefined;
  if (word === 'iota') return elementwise(type, (index) => index);
  if (word === 'random') return randomContent(type, seed);
  if (word !== undefined && /^(?!nan$|inf$|infinity$)[a-z]/.test(word)) {
    throw new UsageError(`${where}: expected a number, "iota" or "random", not "${fill}"`);
  }
  const pattern = encodeElements(type, fill ?? 0, addresses, where);
  // Memory that is never written costs nothing.
  if (pattern.every((byte) => byte === 0)) return () => {};
  return (piece) => Buffer.from(piece.buffer, piece.byteOffset, piece.length).fill(pattern);
}

function elementwise(typeName: ElementTypeName, valueAt: (index: number) => number | bigint): Content {
  const type = ELEMENT_TYPES[typeName];
  return (piece, offset) => {
    const view = viewOf(piece);
    const first = offset / type.bytes;
    const count = piece.length / type.bytes;
    for (let index = 0; index < count; index++) type.write(view, index * type.bytes, valueAt(first + index));
  };
}

/** Integers have random bits, and floats are spread evenly over [0, 1). */
function randomContent(type: ElementTypeName, seed: string): Content {
  const { bytes, precision } = ELEMENT_TYPES[type];
  const key = new TextEncoder().encode(seed).reduce((hash, byte) => scramble(hash + byte), 1);
  const high = (index: number): number => scramble(scramble(index) ^ key);
  const low = (index: number): number => scramble(high(index) + index + 1);
  if (precision === undefined) {
    return elementwise(type, bytes === 8 ? (index) => (BigInt(high(index)) << 32n) | BigInt(low(index)) : high);
  }
  const steps = 2 ** precision;
  if (precision <= 32) return elementwise(type, (index) => (high(index) >>> (32 - precision)) / steps);
  return elementwise(type, (index) => high(index) / 2 ** 32 + (low(index) >>> (64 - precision)) / steps);
}

/** A permutation of 32-bit numbers in which every input bit moves every output bit. */
function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85eb_ca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2_ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

function reading<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw new UsageError(`cannot read ${path}: ${describeSystemError(error)}`);
  }
}
