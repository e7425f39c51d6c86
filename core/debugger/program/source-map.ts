/** How addresses and names relate to what the user wrote. Addresses here are linear, like a wave's `pc`. */
import type { Scope } from '../expression/evaluate';
import type { Value } from '../expression/value';
import type { Place } from '../model';

export interface SourceMap {
  /** The function that holds an instruction, then each macro that was expanded on the way to it. */
  framesAt(pc: number): readonly SourceFrame[];
  /** The nearest line with code from `line` on, and its instructions. Throws with the reason if there is none. */
  bindLine(file: string, line: number): Binding;
  /** The start of a function or a macro, or a label. Throws if there is none. */
  bindName(name: string): Binding;
  /** Where comments ask for a stop. */
  breakHereComments(): readonly Binding[];
  /** What a name in the source means at an instruction. `depth` chooses among its frames, from 1; by default the last. */
  lookup(name: string, pc: number, scope: Scope, depth?: number): Value | undefined;
  /** Whether a name's value depends on nothing but the instruction. */
  isConstant(name: string, pc: number, depth?: number): boolean;
  /** The variables that are worth a row of their own at an instruction. */
  localsAt(pc: number, depth?: number): readonly string[];
  names(): readonly string[];
  /** The text of a code object's disassembly. */
  readonly listing: string | undefined;
}

export interface SourceFrame {
  readonly name: string;
  /** In all frames but the last, the place of the call. */
  readonly place: Place;
  /** The same object for all instructions of one expansion. The function's own frame has none. */
  readonly expansion: object | undefined;
  /** Whether the expansion starts with this instruction. */
  readonly startsHere: boolean;
}

export interface Binding {
  readonly place: Place;
  readonly sites: readonly Site[];
}

/** An instruction, and how many of its frames to show when a wave stops there. */
export interface Site {
  readonly pc: number;
  readonly depth: number;
}

/** A wave that is about to enter a macro is shown at the call. */
export function arrivalDepth(frames: readonly SourceFrame[]): number {
  return frames.findLastIndex((frame) => !frame.startsHere) + 1;
}

/** How many frames, from the outermost on, two instructions have in common. */
export function sharedDepth(first: readonly SourceFrame[], second: readonly SourceFrame[]): number {
  const differing = first.findIndex((frame, index) => index > 0 && frame.expansion !== second[index]?.expansion);
  return differing < 0 ? first.length : differing;
}
