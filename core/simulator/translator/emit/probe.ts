/** Checks, during a pass, that the varying part of an address follows the pattern that was guessed for it. */
import { isAllOnes, type Node } from '../graph/node';
import type { Pattern } from '../memory/pattern';
import type { Code } from '../wasm/code';
import { i32, i32x4, v128 } from '../wasm/instructions';
import type { Chunk } from './chunk';
import { type BlockContext, requireGuess } from './context';
import type { Scalars } from './scalars';

/** Finds the one value that a word, less a pattern's offsets, has in all lanes that meet `when`. */
export interface Probe {
  readonly word: Node;
  readonly when: Node;
  readonly pattern: Pattern;
  /** The word is the low half of a wider value, so the offsets must not carry out of it. */
  readonly mustNotWrap: boolean;
  /** Stands for the value: zero if no lane is active. */
  readonly base: Node;
}

/** Adds its work to the chunk, and gives what must follow the loop. */
export function beginProbe(context: BlockContext, scalars: Scalars, chunk: Chunk, probe: Probe): () => void {
  const { word, when, pattern, mustNotWrap, base } = probe;
  // The bits that are set in any lane, and those that are set in all.
  const inAny = context.passLocals.take('v128');
  const inAll = context.passLocals.take('v128');
  context.code.push(inAny.set(v128.zero), inAll.set(v128.not(v128.zero)));

  const offsets = (): Code => v128.load(chunk.offset, context.workspace.constant(pattern.offsets));
  const value = pattern.spread === 0 ? chunk.vector(word) : chunk.held(i32x4.sub(chunk.vector(word), offsets()));
  const mask = isAllOnes(when) ? undefined : chunk.vector(when);
  chunk.code.push(
    inAny.set(v128.or(inAny.get, mask ? v128.and(value, mask) : value)),
    inAll.set(mask ? v128.andNot(inAll.get, v128.andNot(mask, value)) : v128.and(inAll.get, value)),
  );

  return () => {
    // Both become lanes of one vector: 0 for the bits that are ever set, 2 for those that are ever clear.
    const joined = (lanes: readonly number[]): Code => i32x4.shuffle(inAny.get, inAll.get, lanes);
    context.code.push(
      inAll.set(v128.not(inAll.get)),
      inAny.set(v128.or(joined([0, 1, 4, 5]), joined([2, 3, 6, 7]))),
      inAny.set(v128.or(inAny.get, i32x4.shuffle(inAny.get, inAny.get, [1, 0, 3, 2]))),
    );
    const found = scalars.define(base, i32x4.extractLane(inAny.get, 0));
    context.code.push(requireGuess(context, i32.eqz(i32.and(found, i32x4.extractLane(inAny.get, 2)))));
    if (mustNotWrap) context.code.push(requireGuess(context, i32.leU(found, i32.const(~pattern.spread))));
  };
}
