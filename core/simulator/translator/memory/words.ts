/** Moves the words of four lanes between vectors and memory, wherever each lane's address is. */
import type { Code } from '../wasm/code';
import { i32, i32x4, type Load, type Store, v128 } from '../wasm/instructions';

/** One register's worth of an access: up to four bytes, at an offset from the lane's address. */
export interface Word {
  readonly offset: number;
  readonly bytes: number;
}

/** Puts a vector in a local, so that it can be used more than once. */
export type Hold = (vector: Code) => Code;

export function wordsOf({ offset, bytes }: Word): Word[] {
  return Array.from({ length: Math.ceil(bytes / 4) }, (_, index) => ({
    offset: offset + index * 4,
    bytes: Math.min(bytes, 4),
  }));
}

/** The size of the widest word. */
export function alignmentOf(parts: readonly Word[]): number {
  return Math.min(4, Math.max(...parts.map(({ bytes }) => bytes)));
}

/** Splits words into *runs*: one word, or two or four whole ones that lie side by side. */
export function runsOf<Item extends Word>(words: readonly Item[]): Item[][] {
  const [first] = words;
  if (!first) return [];
  const areAdjacent = (count: number): boolean =>
    count <= words.length &&
    words.slice(0, count).every(({ offset, bytes }, index) => bytes === 4 && offset === first.offset + index * 4);
  const length = [4, 2].find(areAdjacent) ?? 1;
  return [words.slice(0, length), ...runsOf(words.slice(length))];
}

export function scalarLoad({ bytes }: Word): Load {
  if (bytes === 4) return i32.load;
  return bytes === 2 ? i32.load16U : i32.load8U;
}

export function scalarStore({ bytes }: Word): Store {
  if (bytes === 4) return i32.store;
  return bytes === 2 ? i32.store16 : i32.store8;
}

/** Clears what was loaded beyond the word's bytes. */
export function cutTo({ bytes }: Word, vector: Code): Code {
  return bytes === 4 ? vector : v128.and(vector, i32x4.splat(i32.const(2 ** (8 * bytes) - 1)));
}

/** A vector for each word of a run. Each lane's words are loaded at once. */
export function loadRun(run: readonly Word[], addresses: readonly Code[], hold: Hold): Code[] {
  const offset = run[0]?.offset ?? 0;
  const [a = [], b = [], c = [], d = []] = addresses;
  const twoLanes = (first: Code, second: Code): Code =>
    hold(v128.load64Lane(second, offset, v128.load64Zero(first, offset), 1));
  switch (run.length) {
    case 4:
      return transposed(
        addresses.map((address) => hold(v128.load(address, offset))),
        hold,
      );
    case 2:
      return evenAndOdd(twoLanes(a, b), twoLanes(c, d));
    default:
      return run.map((word) => loadEachLane(addresses, word));
  }
}

/** Stores a run of two or four words from their vectors, lane after lane. */
export function storeRun(offset: number, vectors: readonly Code[], addresses: readonly Code[], hold: Hold): Code {
  if (vectors.length === 4) {
    return transposed(vectors, hold).map((words, lane) => v128.store(addresses[lane] ?? [], offset, words));
  }
  const [first = [], second = []] = vectors;
  const pairs = interleaved(first, second).map(hold);
  return addresses.map((address, lane) => v128.store64Lane(address, offset, pairs[lane >> 1] ?? [], lane % 2));
}

export function evenAndOdd(first: Code, second: Code): Code[] {
  return [i32x4.shuffle(first, second, [0, 2, 4, 6]), i32x4.shuffle(first, second, [1, 3, 5, 7])];
}

function interleaved(first: Code, second: Code): Code[] {
  return [i32x4.shuffle(first, second, [0, 4, 1, 5]), i32x4.shuffle(first, second, [2, 6, 3, 7])];
}

function transposed([a = [], b = [], c = [], d = []]: readonly Code[], hold: Hold): Code[] {
  const lower = interleaved(c, d).map(hold);
  return interleaved(a, b)
    .map(hold)
    .flatMap((upper, half) => [
      i32x4.shuffle(upper, lower[half] ?? [], [0, 1, 4, 5]),
      i32x4.shuffle(upper, lower[half] ?? [], [2, 3, 6, 7]),
    ]);
}

function loadEachLane(addresses: readonly Code[], { offset, bytes }: Word): Code {
  const narrowLoad = bytes === 2 ? v128.load16Lane : v128.load8Lane;
  const loadLane = bytes === 4 ? v128.load32Lane : narrowLoad;
  return addresses.reduce<Code>(
    (vector, address, lane) => loadLane(address, offset, vector, (lane * 4) / bytes),
    v128.zero,
  );
}
