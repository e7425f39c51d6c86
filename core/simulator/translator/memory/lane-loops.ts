import type { ModuleContext } from '../emit/context';
import { CHUNK_BYTES } from '../emit/workspace';
import { type Code, Label } from '../wasm/code';
import { branchIf, loop } from '../wasm/control';
import { i32, i64, v128 } from '../wasm/instructions';
import type { Local } from '../wasm/locals';

/** The 64-bit mask of a whole wave. */
export function allLanes({ workspace }: ModuleContext): Code {
  return i64.const((1n << BigInt(workspace.waveSize)) - 1n);
}

/** A copy of the body for each chunk, given its byte offset in a lane array. */
export function eachChunk({ workspace }: ModuleContext, body: (offset: number) => Code): Code {
  return Array.from({ length: workspace.arrayBytes / CHUNK_BYTES }, (_, chunk) => body(chunk * CHUNK_BYTES));
}

/** Runs the body with `offset` at each chunk in turn. */
export function loopOverChunks({ workspace }: ModuleContext, offset: Local, body: Code): Code {
  const next = new Label();
  const advanced = offset.tee(i32.add(offset.get, i32.const(CHUNK_BYTES)));
  return [
    offset.set(i32.const(0)),
    loop(next, body, branchIf(i32.ne(advanced, i32.const(workspace.arrayBytes)), next)),
  ];
}

/** Runs the body with `offset` at each lane of `mask`, lowest first. The mask must not be zero, and is used up. */
export function loopOverLanes(mask: Local, offset: Local, body: Code): Code {
  const next = new Label();
  const remaining = mask.tee(i64.and(mask.get, i64.sub(mask.get, i64.const(1n))));
  return loop(
    next,
    offset.set(i32.shl(i32.wrap(i64.ctz(mask.get)), i32.const(2))),
    body,
    branchIf(i64.ne(remaining, i64.const(0n)), next),
  );
}

/** The lanes of an i64 mask that lie at byte `offset` of a lane array, as a vector. */
export function maskVector({ workspace }: ModuleContext, mask: Code, offset: number): Code {
  const bits = i32.and(i32.wrap(i64.shrU(mask, i64.const(BigInt(offset / 4)))), i32.const(0xf));
  return v128.load(i32.shl(bits, i32.const(4)), workspace.maskVectors);
}
