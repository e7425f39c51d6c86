/** How addresses and names relate to what the user wrote. Addresses here are linear, like a wave's `pc`. */
import type { Place } from '../model';

export type Level = 'source' | 'assembly';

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
  readonly level: Level;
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
