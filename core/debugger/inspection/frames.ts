/** A wave's call stack: calls through registers, with the macros or inlined calls in each function. */
import type { Wave } from '../../simulator/wave';
import type { Debuggee } from '../debuggee';
import type { Call } from '../execution/tracks';
import type { Place } from '../model';
import { arrivalDepth } from '../program/source-map';

export interface Frame {
  readonly name: string;
  readonly place: Place | undefined;
  readonly pc: number;
  /** Its place among the source frames of `pc`, from 1. */
  readonly depth: number;
  /** In a caller's frame, the call that it is making. */
  readonly callee?: Call;
}

/** From the innermost on. `depth` is how many of the current instruction's source frames to show. */
export function framesOf({ executor, sourceMap }: Debuggee, wave: Wave, depth: number | undefined): Frame[] {
  const framesAt = (pc: number, shown?: number): Frame[] => {
    const all = sourceMap.framesAt(pc);
    if (all.length === 0) return [{ name: '(unknown code)', place: undefined, pc, depth: 1 }];
    const frames = all.slice(0, shown).map(({ name, place }, level) => {
      // A breakpoint on a macro call stops before each of its instructions, and shows the call every time.
      const hidden = level + 1 === shown ? all[shown] : undefined;
      return {
        name: hidden && !hidden.startsHere ? `${name} (partway through ${hidden.name})` : name,
        place,
        pc,
        depth: level + 1,
      };
    });
    return frames.reverse();
  };
  const functions = [framesAt(wave.place, depth ?? arrivalDepth(sourceMap.framesAt(wave.place)))];
  for (let callee = executor.trackOf(wave).call; callee; callee = callee.caller) {
    functions.push(framesAt(callee.pc).map((frame) => ({ ...frame, callee })));
  }
  const frames = functions.flat();
  const users = frames.filter(({ pc }) => !sourceMap.sourceAt()?.isInLibrary(pc));
  return users.length > 0 ? users : frames;
}
