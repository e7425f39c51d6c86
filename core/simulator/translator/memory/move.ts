/** Moves words between lane arrays and the linear addresses that `resolve` has found. */
import type { ModuleContext } from '../emit/context';
import type { Callee, Code } from '../wasm/code';
import { either } from '../wasm/control';
import { i32, i32x4, i64, type Load, type Store, v128 } from '../wasm/instructions';
import type { Local, Locals } from '../wasm/locals';
import { allLanes, eachChunk, loopOverChunks, loopOverLanes } from './lane-loops';
import { Shape } from './resolve';

/** One register's worth of an access: up to four bytes, at an offset from the lane's address. */
export interface Word {
  readonly offset: number;
  readonly bytes: number;
}

export function wordsOf({ offset, bytes }: Word): Word[] {
  return Array.from({ length: Math.ceil(bytes / 4) }, (_, index) => ({
    offset: offset + index * 4,
    bytes: Math.min(bytes, 4),
  }));
}

export function scalarLoad({ bytes }: Word): Load {
  if (bytes === 4) return i32.load;
  return bytes === 2 ? i32.load16U : i32.load8U;
}

export function scalarStore({ bytes }: Word): Store {
  if (bytes === 4) return i32.store;
  return bytes === 2 ? i32.store16 : i32.store8;
}

const nameOf = (words: readonly Word[]): string => words.map(({ offset, bytes }) => `${offset}:${bytes}`).join();

/** `(shape, firstArray)`: loads the words of every lane into consecutive lane arrays. */
export function gather(context: ModuleContext, words: readonly Word[]): Callee {
  return context.module.function(`gather ${nameOf(words)}`, [], (locals) => {
    const { linearAddresses, arrayBytes } = context.workspace;
    const shape = locals.parameter('i32');
    const arrays = locals.parameter('i32');
    const offset = locals.local('i32');
    const lanes = [0, 1, 2, 3].map(() => locals.local('i32'));

    const forChunks = (laneCount: number, load: (addresses: Code[]) => { setup: Code; vectors: Code[] }): Code => {
      const used = lanes.slice(0, laneCount);
      const { setup, vectors } = load(used.map((lane) => lane.get));
      const destination = i32.add(arrays.get, offset.get);
      return loopOverChunks(context, offset, [
        used.map((address, lane) => address.set(i32.load(offset.get, linearAddresses + lane * 4))),
        setup,
        vectors.map((vector, index) => v128.store(destination, index * arrayBytes, vector)),
      ]);
    };
    const scattered = forChunks(4, (addresses) => loadScattered(locals, addresses, words));
    if (words.some(({ bytes }) => bytes < 4)) return scattered;
    const fromFirstLane = (load: Load): Code =>
      forChunks(1, (address) => ({ setup: [], vectors: words.map((word) => load(address, word.offset)) }));
    return either(
      i32.eq(shape.get, i32.const(Shape.adjacent)),
      fromFirstLane(v128.load),
      either(i32.eq(shape.get, i32.const(Shape.equal)), fromFirstLane(v128.load32Splat), scattered),
    );
  });
}

/** `(shape, mask: i64, ...arrays)`: stores the active lanes' words. Where lanes collide, the highest wins. */
export function scatter(context: ModuleContext, words: readonly Word[]): Callee {
  return context.module.function(`scatter ${nameOf(words)}`, [], (locals) => {
    const { linearAddresses } = context.workspace;
    const shape = locals.parameter('i32');
    const mask = locals.parameter('i64');
    const sources = words.map((word) => ({ word, array: locals.parameter('i32') }));
    const offset = locals.local('i32');
    const address = locals.local('i32');
    const laneByLane = loopOverLanes(mask, offset, [
      address.set(i32.load(offset.get, linearAddresses)),
      sources.map(({ word, array }) =>
        scalarStore(word)(address.get, word.offset, i32.load(i32.add(array.get, offset.get))),
      ),
    ]);
    const [only] = sources;
    if (!only || sources.length > 1 || only.word.bytes < 4) return laneByLane;
    const byChunks = eachChunk(context, (at) =>
      v128.store(i32.load(i32.const(0), linearAddresses + at), 0, v128.load(only.array.get, at)),
    );
    const isWholeRow = i32.and(i32.eq(shape.get, i32.const(Shape.adjacent)), i64.eq(mask.get, allLanes(context)));
    return either(isWholeRow, byChunks, laneByLane);
  });
}

/** Loads each lane's neighbouring words at once, and transposes them. */
function loadScattered(locals: Locals, addresses: Code[], words: readonly Word[]): { setup: Code; vectors: Code[] } {
  const setup: Code[] = [];
  const vectors: Code[] = [];
  const hold = (vector: Code): Code => {
    const local: Local = locals.local('v128');
    setup.push(local.set(vector));
    return local.get;
  };
  const [a = [], b = [], c = [], d = []] = addresses;
  const evenAndOdd = (first: Code, second: Code): Code[] => [
    i32x4.shuffle(first, second, [0, 2, 4, 6]),
    i32x4.shuffle(first, second, [1, 3, 5, 7]),
  ];
  for (const [index, word] of words.entries()) {
    if (index < vectors.length) continue;
    const next = words[index + 1];
    if (word.bytes === 4 && next?.bytes === 4 && next.offset === word.offset + 4) {
      const twoLanes = (first: Code, second: Code): Code =>
        hold(v128.load64Lane(second, word.offset, v128.load64Zero(first, word.offset), 1));
      vectors.push(...evenAndOdd(twoLanes(a, b), twoLanes(c, d)));
    } else {
      vectors.push(loadEachLane(addresses, word));
    }
  }
  return { setup, vectors };
}

function loadEachLane(addresses: readonly Code[], { offset, bytes }: Word): Code {
  const narrowLoad = bytes === 2 ? v128.load16Lane : v128.load8Lane;
  const loadLane = bytes === 4 ? v128.load32Lane : narrowLoad;
  return addresses.reduce<Code>(
    (vector, address, lane) => loadLane(address, offset, vector, (lane * 4) / bytes),
    v128.zero,
  );
}
