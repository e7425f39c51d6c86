import type { ModuleContext } from '../emit/context';
import { type Code, Label } from '../wasm/code';
import { branchIf, loop } from '../wasm/control';
import { i32, v128 } from '../wasm/instructions';
import type { Local, Locals } from '../wasm/locals';

/** What the function for one kind of matrix product is written with. */
export interface RoutineContext extends ModuleContext {
  readonly locals: Locals;
}

/** A vector with this word in every lane. */
export function splat({ workspace }: RoutineContext, word: number): Code {
  return v128.load(i32.const(0), workspace.constant([word, word, word, word]));
}

/** Computes a vector once, for an expression that needs it more often. */
export function withVector({ locals }: RoutineContext, value: Code, use: (value: Code) => Code): Code {
  const local = locals.local('v128');
  return [local.set(value), use(local.get)];
}

/** Runs `body` with a counter that takes `count` values from 0, `step` apart. */
export function repeat({ locals }: RoutineContext, count: number, step: number, body: (counter: Code) => Code): Code {
  if (count === 1) return body(i32.const(0));
  const counter = locals.local('i32');
  const again = new Label();
  const hasMore = i32.ne(counter.tee(i32.add(counter.get, i32.const(step))), i32.const(count * step));
  return [counter.set(i32.const(0)), loop(again, body(counter.get), branchIf(hasMore, again))];
}

export function advance(pointer: Local, bytes: number): Code {
  return pointer.set(i32.add(pointer.get, i32.const(bytes)));
}

export function indicesTo(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
