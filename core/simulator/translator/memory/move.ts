/** Moves words between lane arrays and memory, once an access has passed its check. */
import type { AddressSpace } from '../../../isa/semantics/effect';
import { interleavedOffset } from '../../layout';
import type { ModuleContext } from '../emit/context';
import { blend } from '../emit/vector-operations';
import { extentOf } from '../flow/block';
import type { Callee, Code } from '../wasm/code';
import { either, returns } from '../wasm/control';
import { i32, i32x4, i64, type Load, v128 } from '../wasm/instructions';
import type { Locals } from '../wasm/locals';
import { allLanes, eachChunk, loopOverChunks, loopOverLanes, maskVector } from './lane-loops';
import { Shape } from './survey';
import { checkedAccess, type Places } from './windows';
import { alignmentOf, cutTo, type Hold, loadRun, runsOf, scalarStore, storeRun, type Word } from './words';

/** A checked access that loads the words of every lane into consecutive lane arrays, from the one given. */
export function loadRoutine(context: ModuleContext, space: AddressSpace, words: readonly Word[]): Callee {
  return checkedAccess(context, {
    name: `load ${nameOf(words)}`,
    space,
    span: extentOf(words).end,
    alignment: alignmentOf(words),
    arrayCount: 1,
    move: (locals, places, arrays, isPrivate) =>
      gather(
        context,
        locals,
        places,
        isPrivate ? interleaved(context, words) : words,
        arrays.map(({ get }) => get),
      ),
  });
}

/** A checked access that stores a word from each lane array given. Where lanes collide, the highest wins. */
export function storeRoutine(context: ModuleContext, space: AddressSpace, words: readonly Word[]): Callee {
  return checkedAccess(context, {
    name: `store ${nameOf(words)}`,
    space,
    span: extentOf(words).end,
    alignment: alignmentOf(words),
    arrayCount: words.length,
    move: (locals, places, arrays, isPrivate) => {
      const placed = isPrivate ? interleaved(context, words) : words;
      const sources = placed.map((word, index) => ({ word, array: arrays[index]?.get ?? [] }));
      return scatter(context, locals, places, sources, isPrivate);
    },
  });
}

/** A checked access that only leaves the lanes' linear addresses in the workspace. It declines private memory. */
export function locateRoutine(context: ModuleContext, space: AddressSpace, bytes: number): Callee {
  const { linearAddresses } = context.workspace;
  return checkedAccess(context, {
    name: `locate ${bytes}`,
    space,
    span: bytes,
    alignment: 4,
    arrayCount: 0,
    move: (_locals, { addresses, delta }, _arrays, isPrivate) => {
      if (isPrivate) return returns(i32.const(0));
      return eachChunk(context, (offset) =>
        v128.store(
          i32.const(0),
          linearAddresses + offset,
          i32x4.add(v128.load(addresses.get, offset), i32x4.splat(delta.get)),
        ),
      );
    },
  });
}

const nameOf = (words: readonly Word[]): string => words.map(({ offset, bytes }) => `${offset}:${bytes}`).join();

function interleaved({ workspace }: ModuleContext, words: readonly Word[]): Word[] {
  return words.map(({ offset, bytes }) => ({ offset: interleavedOffset(offset, workspace.waveSize), bytes }));
}

/** The linear address of the lane whose word lies at `at + offset` of a lane array. */
const addressAt = ({ addresses, delta }: Places, at: Code, offset: number): Code =>
  i32.add(i32.load(i32.add(addresses.get, at), offset), delta.get);

const hasShape = (places: Places, shape: number): Code => i32.eq(places.shape.get, i32.const(shape));

/** Beyond this many words, unrolling the loop over chunks gains little. */
const UNROLLED_WORDS = 2;

function gather(
  context: ModuleContext,
  locals: Locals,
  places: Places,
  words: readonly Word[],
  firstArray: Code,
): Code {
  const offset = locals.local('i32');
  const lanes = [0, 1, 2, 3].map(() => locals.local('i32'));
  const forChunks = (laneCount: number, load: (addresses: Code[]) => { setup: Code; vectors: Code[] }): Code => {
    const used = lanes.slice(0, laneCount);
    const { setup, vectors } = load(used.map((lane) => lane.get));
    const chunk = (at: Code, start: number): Code => [
      used.map((address, lane) => address.set(addressAt(places, at, start + lane * 4))),
      setup,
      vectors.map((vector, index) =>
        v128.store(i32.add(firstArray, at), start + index * context.workspace.arrayBytes, vector),
      ),
    ];
    if (laneCount > 1 || words.length > UNROLLED_WORDS) return loopOverChunks(context, offset, chunk(offset.get, 0));
    return eachChunk(context, (start) => chunk(i32.const(0), start));
  };
  const fromFirstLane = (load: Load): Code =>
    forChunks(1, (address) => ({ setup: [], vectors: words.map((word) => cutTo(word, load(address, word.offset))) }));
  const scattered = forChunks(4, (addresses) => {
    const setup: Code[] = [];
    return { setup, vectors: runsOf(words).flatMap((run) => loadRun(run, addresses, holdingIn(locals, setup))) };
  });
  return either(
    hasShape(places, Shape.adjacent),
    fromFirstLane(v128.load),
    either(hasShape(places, Shape.equal), fromFirstLane(v128.load32Splat), scattered),
  );
}

/** Where the words of a chunk's lanes start in a lane array. */
const LANE_STARTS = [0, 4, 8, 12];

interface Source {
  readonly word: Word;
  readonly array: Code;
}

function scatter(
  context: ModuleContext,
  locals: Locals,
  places: Places,
  sources: readonly Source[],
  isPrivate: boolean,
): Code {
  const offset = locals.local('i32');
  const address = locals.local('i32');
  const storeLane = (start: number): Code => [
    address.set(addressAt(places, offset.get, start)),
    sources.map(({ word, array }) =>
      scalarStore(word)(address.get, word.offset, i32.load(i32.add(array, offset.get), start)),
    ),
  ];
  const storeRows = (merge: (value: Code, old: Code, start: number) => Code): Code =>
    eachChunk(context, (start) => [
      address.set(addressAt(places, i32.const(0), start)),
      sources.map(({ word, array }) =>
        v128.store(
          address.get,
          word.offset,
          merge(v128.load(array, start), v128.load(address.get, word.offset), start),
        ),
      ),
    ]);

  // Outside private memory, the later words of adjacent lanes would overlap.
  const canStoreRows = sources.every(({ word }) => word.bytes === 4) && (isPrivate || sources.length === 1);
  const ifRows = (rows: () => Code, otherwise: Code): Code =>
    canStoreRows ? either(hasShape(places, Shape.adjacent), rows(), otherwise) : otherwise;
  const storeWholeLanes = (): Code => {
    const setup: Code[] = [];
    const hold = holdingIn(locals, setup);
    const vectors = sources.map(({ array }) => hold(v128.load(i32.add(array, offset.get))));
    const addresses = LANE_STARTS.map((start) => addressAt(places, offset.get, start));
    return [setup, storeRun(0, vectors, addresses, hold)];
  };
  const isOneRun = sources.length > 1 && runsOf(sources.map(({ word }) => word)).length === 1;
  const everyLane = loopOverChunks(context, offset, isOneRun ? storeWholeLanes() : LANE_STARTS.map(storeLane));
  const activeLanes = loopOverLanes(places.mask, offset, storeLane(0));
  const blendRows = (): Code =>
    storeRows((value, old, start) => blend(context, maskVector(context, places.mask.get, start), value, old));
  return either(
    i64.eq(places.mask.get, allLanes(context)),
    ifRows(() => storeRows((value) => value), everyLane),
    // Writing back what inactive lanes hold is safe only where no other thread can be.
    isPrivate ? ifRows(blendRows, activeLanes) : activeLanes,
  );
}

function holdingIn(locals: Locals, statements: Code[]): Hold {
  return (vector) => {
    const local = locals.local('v128');
    statements.push(local.set(vector));
    return local.get;
  };
}
