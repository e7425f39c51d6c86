/**
 * Accesses whose lanes are known to lie in a pattern. A *direct load* is checked ahead of time, and then read
 * by whichever pass first needs its words, with no copy between.
 */
import type { WaveSize } from '../../../isa/target';
import { interleavedOffset } from '../../layout';
import { type BlockContext, type ModuleContext, requireGuess } from '../emit/context';
import type { Scalars } from '../emit/scalars';
import { blend } from '../emit/vector-operations';
import { type Access, extentOf, type Guess } from '../flow/block';
import { isAllOnes, type Node } from '../graph/node';
import type { Code } from '../wasm/code';
import { either, when } from '../wasm/control';
import { i32, i32x4, i64, v128 } from '../wasm/instructions';
import type { Local } from '../wasm/locals';
import { allLanes, eachChunk, maskVector } from './lane-loops';
import { evenPattern, type Pattern } from './pattern';
import { placeInWindow } from './windows';
import { alignmentOf, cutTo, evenAndOdd, type Hold, loadRun, runsOf, type Word, wordsOf } from './words';

/** An access whose guess has been checked. Its address is now that of the pattern's lowest lane. */
export type PatternedAccess = Access & { readonly guess: Guess };

/** The range check of a direct load. */
export interface Placement {
  readonly kind: 'placement';
  readonly access: PatternedAccess;
  readonly mask: Node;
  /** Stands for the linear address of its lowest byte. */
  readonly start: Node;
}

/** Words of a direct load that a pass reads together. */
export interface DirectRun {
  readonly start: Node;
  readonly pattern: Pattern;
  readonly words: readonly (Word & { readonly node: Node })[];
}

/** Where the lanes' words are in linear memory, counted from the access's lowest byte. */
function layoutOf(access: PatternedAccess, waveSize: WaveSize): { pattern: Pattern; words: Word[] } {
  const { start } = extentOf(access.parts);
  const words = access.parts.flatMap(({ offset, bytes }) => wordsOf({ offset: offset - start, bytes }));
  if (access.guess.window !== 'private') return { pattern: access.guess.pattern, words };
  return {
    pattern: evenPattern(waveSize, 4),
    words: words.map(({ offset, bytes }) => ({ offset: interleavedOffset(offset, waveSize), bytes })),
  };
}

export function emitPlacement(context: BlockContext, scalars: Scalars, { access, mask, start }: Placement): void {
  context.passLocals.reset();
  const linear = context.passLocals.take('i32');
  const fits = place(context, scalars, access, linear);
  // With no lane active the address means nothing, and any place will do.
  const unlessIdle = (): Code => [requireGuess(context, i64.eqz(scalars.wide(mask))), linear.set(i32.const(0))];
  context.code.push(isAllOnes(mask) ? requireGuess(context, fits) : when(i32.eqz(fits), unlessIdle()));
  scalars.define(start, linear.get);
}

/** The words of a direct load, in the runs that are read together. */
export function directRunsOf({ access, start }: Placement, waveSize: WaveSize): DirectRun[] {
  const { pattern, words } = layoutOf(access, waveSize);
  const nodes = access.parts.flatMap((part) => part.words);
  const loaded = words.flatMap((word, index) => (nodes[index] ? { ...word, node: nodes[index] } : []));
  const runs = pattern.step === 0 || pattern.step === 4 ? loaded.map((word) => [word]) : runsOf(loaded);
  return runs.map((run) => ({ start, pattern, words: run }));
}

/** A vector for each word of the run. `addressOf` gives the linear address of one of the chunk's four lanes. */
export function loadChunk(
  { pattern: { step }, words }: DirectRun,
  addressOf: (lane: number) => Code,
  hold: Hold,
): Code[] {
  const first = addressOf(0);
  const { offset, bytes } = words[0] ?? { offset: 0, bytes: 0 };
  if (step === 0) return words.map((word) => cutTo(word, v128.load32Splat(first, word.offset)));
  if (step === 4) return words.map((word) => cutTo(word, v128.load(first, word.offset)));
  if (step === 8 && words.length === 2) {
    return evenAndOdd(hold(v128.load(first, offset)), hold(v128.load(first, offset + 16)));
  }
  if (step === 2 && bytes === 2) return [v128.load16x4U(first, offset)];
  if (step === 1 && bytes === 1) return [i32x4.extendLowU(v128.load8x8U(first, offset))];
  const laneAddress = (lane: number): Code =>
    step === undefined ? addressOf(lane) : i32.add(first, i32.const(lane * step));
  return loadRun(words, [0, 1, 2, 3].map(laneAddress), hold);
}

/** Stores whole vectors from the lane `arrays` if the pattern and the mask allow it, and else runs `otherwise`. */
export function storeRows(
  context: BlockContext,
  scalars: Scalars,
  { access, mask }: { readonly access: PatternedAccess; readonly mask: Node },
  arrays: readonly Code[],
  otherwise: Code,
): Code {
  const { window } = access.guess;
  const { pattern, words } = layoutOf(access, context.workspace.waveSize);
  const areRows = pattern.step === 4 && words.every(({ bytes }) => bytes === 4);
  // Outside private memory, the later words of adjacent lanes would overlap.
  if (!areRows || (words.length > 1 && window !== 'private')) return otherwise;

  const linear = context.passLocals.take('i32');
  const fits = place(context, scalars, access, linear);
  const bits = scalars.wide(mask);
  // Writing back what inactive lanes hold is safe only where no other thread can be.
  const blends = !isAllOnes(mask) && window !== 'global';
  const rows = eachChunk(context, (chunk) =>
    words.map(({ offset }, index) => {
      const at = offset + (pattern.offsets[chunk / 4] ?? 0);
      const value = v128.load(arrays[index] ?? [], chunk);
      return v128.store(
        linear.get,
        at,
        blends ? merged(context, bits, chunk, value, v128.load(linear.get, at)) : value,
      );
    }),
  );
  return either(blends || isAllOnes(mask) ? fits : i32.and(fits, i64.eq(bits, allLanes(context))), rows, otherwise);
}

function merged(context: ModuleContext, mask: Code, chunk: number, value: Code, old: Code): Code {
  return blend(context, maskVector(context, mask, chunk), value, old);
}

/** Sets `linear`, and gives whether all lanes, active or not, lie in the window that was guessed. */
function place(context: BlockContext, scalars: Scalars, access: PatternedAccess, linear: Local): Code {
  const { address, space, parts, guess } = access;
  const { start, end } = extentOf(parts);
  const lowest = context.passLocals.take('i64');
  const sum = i64.add(scalars.wide(address.uniform), i64.const(BigInt(address.offset + start)));
  const bytes = guess.pattern.spread + end - start;
  const range = { space, window: guess.window, lowest: lowest.get, bytes, alignment: alignmentOf(parts) };
  const placed = placeInWindow(context, context.wave.get, range);
  return [lowest.set(sum), linear.set(placed.linear), placed.fits];
}
