/** Steps by source lines. They follow the focused lane, and pass over whatever only other lanes run. */
import type { Wave } from '../../simulator/wave';
import type { Hit } from '../breakpoints/breakpoints';
import { type Halt, haltOfHit } from '../control/halt';
import type { Run } from '../control/run';
import type { Direction, Step, Stepper } from '../control/step';
import { isActive } from '../execution/exec-mask';
import { FREELY, HALT, type Observer } from '../execution/executor';
import { type Call, callDepth, type Track } from '../execution/tracks';
import type { Outcome } from '../execution/timeline';
import type { CompiledMap } from './compiled-map';
import { isSamePlace, type SegmentFrame } from './segments';

/** The frames that are shown of one function on the stack, and how many calls lead to it. */
interface Position {
  readonly frames: readonly SegmentFrame[];
  readonly calls: number;
}

/** Undefined if the step goes by instructions, or starts in code that has no source. */
export function sourceToStepIn({ sourceMap }: Run, { granularity, wave }: Step): CompiledMap | undefined {
  const map = granularity === 'line' ? sourceMap.sourceAt() : undefined;
  return map?.segmentAt(wave.place) ? map : undefined;
}

/** Takes a wave that is in a prologue, or in the library, on to its next line. */
export async function runToLine(run: Run, wave: Wave): Promise<Outcome> {
  const map = run.sourceMap.sourceAt();
  const segment = map?.segmentAt(wave.pc);
  if (!segment || (segment.isShown && segment.frames.length > 0)) return { kind: 'halted', wave };
  const waveId = run.grid.idOf(wave);
  const hasArrived = (pc: number): boolean =>
    run.code.ends.has(pc) || (map?.arrivalAt(pc)?.frames.some(({ startsLine }) => startsLine) ?? false);
  const observer = run.breakpoints.observe(({ pc }, track) => {
    if (track.waveId !== waveId) return FREELY;
    return hasArrived(pc) ? HALT : 1;
  });
  return run.timeline.run(waveId, observer);
}

export class SourceStepper implements Stepper {
  halt: Halt | undefined;
  readonly waveId: number;
  /** From the innermost on. A step that returns goes on in the caller. */
  private readonly stack: Position[];
  private readonly firstArrival: number;
  private hasReturned = false;
  private isJustBack = false;
  private calls: number;

  constructor(
    private readonly map: CompiledMap,
    run: Run,
    private readonly start: Step,
    private readonly direction: Direction,
  ) {
    const track = run.executor.trackOf(start.wave);
    this.waveId = track.waveId;
    this.calls = callDepth(track);
    this.stack = stackOf(map, start, track);
    // A wave that waits has already executed its barrier.
    this.firstArrival = start.wave.state === 'waiting' ? track.executed : track.executed + 1;
  }

  before(wave: Wave, track: Track, hit: Hit | undefined): number {
    if (track.waveId !== this.waveId) return FREELY;
    const calls = callDepth(track);
    this.isJustBack = calls < this.calls;
    this.calls = calls;
    while (calls < (this.stack[0]?.calls ?? 0)) {
      this.stack.shift();
      this.hasReturned = true;
    }
    const [origin = { frames: [], calls }] = this.stack;
    const leavesFunction = this.direction === 'out' && !this.hasReturned && origin.frames.length === 1;
    // It is asked after each return, so until the next one the wave need not be watched.
    const mustReturnFirst = this.direction !== 'into' && (calls > origin.calls || leavesFunction);
    if (track.executed >= this.firstArrival) {
      const mayArrive = !mustReturnFirst && isActive(wave, this.start.lane);
      const depth = mayArrive ? this.arrivalDepth(wave.pc, calls === origin.calls ? origin.frames : []) : 0;
      if (hit && (depth === 0 || hit.reason === 'data breakpoint')) this.halt = haltOfHit(wave, hit);
      else if (depth > 0) this.halt = { wave, reason: 'step', depth };
    }
    if (this.halt) return HALT;
    return mustReturnFirst ? FREELY : 1;
  }

  /** How many frames to show if the step ends here, and otherwise 0. */
  private arrivalDepth(pc: number, origin: readonly SegmentFrame[]): number {
    if (this.direction === 'out') return this.depthOnLeaving(pc, origin);
    const frames = this.map.arrivalAt(pc)?.frames ?? [];
    const deepest = this.direction === 'into' ? frames.length : Math.max(1, commonDepth(origin, frames));
    return (
      1 + frames.slice(0, deepest).findIndex((frame, level) => frame.startsLine && !isSamePlace(origin[level], frame))
    );
  }

  /** As GDB's `finish` does, it stops in the middle of the calling line. */
  private depthOnLeaving(pc: number, origin: readonly SegmentFrame[]): number {
    const frames = (this.isJustBack ? this.map.segmentAt(pc) : this.map.arrivalAt(pc))?.frames ?? [];
    const depth = commonDepth(origin, frames);
    const isStillInside = !this.hasReturned && depth === origin.length;
    const entersAnother = frames[depth] !== undefined && !frames[depth].startsInstance;
    return isStillInside || entersAnother ? 0 : Math.min(frames.length, Math.max(1, depth));
  }
}

/**
 * Makes the probes of a step back. They find the moments at which a step over could have ended on the way here,
 * from the wave's instruction number `first` on.
 */
export function lineStartProbe(
  map: CompiledMap,
  start: Step,
  track: Track,
  window: { readonly first: number; readonly end: number },
): (found: () => void) => Observer {
  const { waveId } = track;
  const stack = new Map(stackOf(map, start, track).map(({ frames, calls }) => [calls, frames]));
  const callTimes = new Set<number | undefined>([undefined]);
  for (let call: Call | undefined = track.call; call; call = call.caller) callTimes.add(call.executed);
  return (found) => {
    const latest = new Map<number, readonly SegmentFrame[]>();
    return {
      before(wave, past) {
        if (past.waveId !== waveId || past.executed >= window.end || !callTimes.has(past.call?.executed)) return FREELY;
        if (past.executed < window.first) return window.first - past.executed;
        const calls = callDepth(past);
        const frames = isActive(wave, start.lane) ? map.arrivalAt(wave.pc)?.frames : undefined;
        if (!frames) return 1;
        const earlier = latest.get(calls);
        const shown = frames.slice(0, Math.max(1, commonDepth(stack.get(calls) ?? [], frames)));
        const startsLine = shown.some((frame, level) => frame.startsLine && !isSamePlace(earlier?.[level], frame));
        // At the edge of the window, a line may have begun before.
        if (startsLine && (earlier || window.first <= 0)) found();
        if (startsLine || !earlier) latest.set(calls, shown);
        return 1;
      },
    };
  };
}

/** Functions of the library are left out. In a prologue, the first line is still to come. */
function stackOf(map: CompiledMap, { wave, depth }: Step, track: Track): Position[] {
  const segment = map.segmentAt(wave.place);
  const frames = (segment?.frames.slice(0, depth) ?? []).map((frame) =>
    segment?.isPrologue ? { ...frame, place: { ...frame.place, line: -1 } } : frame,
  );
  const stack = [{ frames, calls: callDepth(track) }];
  for (let { call } = track; call; call = call.caller) {
    stack.push({ frames: [...(map.segmentAt(call.pc)?.frames ?? [])], calls: call.depth - 1 });
  }
  return stack.filter((position) => position.frames.length > 0);
}

function commonDepth(first: readonly SegmentFrame[], second: readonly SegmentFrame[]): number {
  const differing = first.findIndex(({ instance }, level) => instance !== second[level]?.instance);
  return differing < 0 ? first.length : differing;
}
