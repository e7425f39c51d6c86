/** A wave's call stack: calls through registers, with the macros that were expanded in each function. */
import type { Wave } from '../../simulator/wave';
import type { Debuggee } from '../debuggee';
import type { Place } from '../model';
import { arrivalDepth } from '../program/source-map';

export interface Frame {
  readonly name: string;
  readonly place: Place | undefined;
  readonly pc: number;
  /** Its place among the source frames of `pc`, from 1. */
  readonly depth: number;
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
  const frames = framesAt(wave.place, depth ?? arrivalDepth(sourceMap.framesAt(wave.place)));
  for (let { call } = executor.trackOf(wave); call; call = call.caller) frames.push(...framesAt(call.pc));
  return frames;
}
