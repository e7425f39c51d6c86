/** All breakpoints of a session, and what happens when a wave comes to one. */
import type { Wave } from '../../simulator/wave';
import { UserError } from '../../support/errors';
import type { Debuggee, ProgramView } from '../debuggee';
import { isAnyActive } from '../execution/exec-mask';
import { FREELY, type Observer } from '../execution/executor';
import type { Track } from '../execution/tracks';
import { bytesFrom } from '../execution/storage';
import { WaveTable } from '../execution/wave-table';
import { WaveScope } from '../inspection/wave-scope';
import type { BreakpointReason, BreakpointRequest, BreakpointStatus, Place } from '../model';
import { pcOfReference } from '../program/disassembly';
import type { Level, Site } from '../program/source-map';
import { Rules, type Verdict } from './rules';
import { parseDataId, Watch } from './watch';

export interface Hit {
  readonly reason: BreakpointReason;
  readonly breakpoints: readonly Breakpoint[];
  readonly lane: number | undefined;
  /** How many frames to show, if the breakpoint says. */
  readonly depth: number | undefined;
  readonly level: Level | undefined;
}

export interface Breakpoint {
  /** A comment has none. */
  readonly id: number | undefined;
  readonly reason: BreakpointReason;
  readonly rules: Rules;
  readonly place?: Place;
  readonly sites: readonly Site[];
  /** Absent for one that belongs to no text. */
  readonly level?: Level;
  readonly watch?: Watch;
}

/** A breakpoint that applies to a wave where it stands. */
interface Candidate {
  readonly breakpoint: Breakpoint;
  readonly depth?: number;
  /** The lane that set off a watch. */
  readonly lane?: number;
}

const COMMENTS_GROUP = 'comments';

export class Breakpoints {
  private readonly groups = new Map<string, readonly Breakpoint[]>();
  private candidates = new Map<number, Candidate[]>();
  private watching: readonly Breakpoint[] = [];
  private unmark = (): void => {};
  private unlisten = (): void => {};
  /** How far each wave had come when it last met a breakpoint, so that it can leave that one. */
  private met = new WaveTable();
  /** The watches that each wave's last instruction set off. */
  private readonly triggered = new Map<number, Candidate[]>();

  constructor(
    private readonly debuggee: Debuggee,
    private readonly print: (text: string, place: Place | undefined) => void,
    /** By id, from a program's earlier dispatches. */
    private readonly earlierHits: ReadonlyMap<number, number> = new Map(),
  ) {}

  get canStop(): boolean {
    return [...this.groups.values()].flat().some(({ rules }) => !rules.isLogpoint);
  }

  get hitCounts(): [id: number, hits: number][] {
    return [...this.groups.values()].flat().flatMap(({ id, rules }) => (id === undefined ? [] : [[id, rules.hits]]));
  }

  /** Undefined unless all that have a level have the same. */
  get commonLevel(): Level | undefined {
    const levels = new Set([...this.groups.values()].flat().flatMap(({ level }) => level ?? []));
    return levels.size === 1 ? [...levels][0] : undefined;
  }

  get addresses(): number[] {
    return [...this.candidates.keys()];
  }

  /** Replaces a group, such as the breakpoints of one file. Those whose id stays keep their hit counts. */
  set(group: string, requests: readonly BreakpointRequest[]): BreakpointStatus[] {
    const earlier = new Map(this.groups.get(group)?.map((breakpoint) => [breakpoint.id, breakpoint]));
    const bound: Breakpoint[] = [];
    const statuses = requests.map((request): BreakpointStatus => {
      try {
        const breakpoint = earlier.get(request.id) ?? this.bind(request);
        bound.push(breakpoint);
        return { id: request.id, place: breakpoint.place };
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return { id: request.id, problem: error.message };
      }
    });
    this.replace(group, bound);
    return statuses;
  }

  honourComments(enabled: boolean): void {
    const bindings = enabled ? this.debuggee.sourceMap.breakHereComments() : [];
    const rules = new Rules({ id: 0 });
    this.replace(
      COMMENTS_GROUP,
      bindings.map((binding) => ({ id: undefined, reason: 'breakpoint', rules, ...binding })),
    );
  }

  /** Wraps an observer so that hits are counted, messages logged and watches compared, whatever it does with a hit. */
  observe(before: (wave: Wave, track: Track, hit: Hit | undefined) => number, when?: 'only at marks'): Observer {
    // A watch may be set while waves run.
    const isWatching = (): boolean => this.watching.length > 0 || this.triggered.size > 0;
    return {
      get onlyAtMarks() {
        return when !== undefined && !isWatching();
      },
      before: (wave, track) => Math.min(before(wave, track, this.meet(wave, track)), this.beforeWatches(wave, track)),
      after: (wave, track) => {
        if (this.watching.length === 0) return;
        const changed = this.changedWatches(wave);
        if (changed.length > 0) this.triggered.set(track.waveId, changed);
      },
    };
  }

  /** Reports the moments of the past at which a wave would have stopped, had the breakpoints been as they are now. */
  recall(waveId: number | undefined, found: (waveId: number, hit: Hit) => void): Observer {
    const report = (wave: Wave, track: Track, candidates: readonly Candidate[] | undefined): void => {
      const hit = candidates && this.decide(wave, candidates, (rules, scope) => rules.recall(scope, track));
      if (hit) found(track.waveId, hit);
    };
    return {
      before: (wave, track) => {
        if ((waveId ?? track.waveId) === track.waveId) report(wave, track, this.candidates.get(wave.pc));
        return this.beforeWatches(wave, track);
      },
      after: (wave, track) => report(wave, track, this.changedWatches(wave)),
    };
  }

  /** Gives the breakpoints where a wave stands their turn, once. */
  meet(wave: Wave, track: Track): Hit | undefined {
    const here = this.candidates.get(wave.pc);
    const triggered = this.triggered.size === 0 ? undefined : this.triggered.get(track.waveId);
    if ((!here && !triggered) || this.hasMet(track)) return undefined;
    this.met.set(track.waveId, track.executed);
    if (triggered) this.triggered.delete(track.waveId);
    else if (here?.length === 1 && here[0]?.breakpoint.rules.surelyFails(wave, track)) return undefined;
    const candidates = triggered ? [...triggered, ...(here ?? [])] : (here ?? []);
    return this.decide(wave, candidates, (rules, scope) => rules.judge(scope, track));
  }

  hasMet(track: Track): boolean {
    return this.met.get(track.waveId) === track.executed;
  }

  /** Has the wave stop for the same hit when it next runs. */
  postpone(track: Track, hit: Hit): void {
    this.met.delete(track.waveId);
    const watches = hit.breakpoints.filter(({ watch }) => watch).map((breakpoint) => ({ breakpoint, lane: hit.lane }));
    if (watches.length > 0) this.triggered.set(track.waveId, watches);
  }

  /** After a jump in time, waves have their breakpoints ahead of them again. */
  forgetMeetings(): void {
    this.met = new WaveTable();
    this.triggered.clear();
  }

  private beforeWatches(wave: Wave, track: Track): number {
    let stride = FREELY;
    for (const { watch } of this.watching) stride = Math.min(stride, watch?.before(wave, track) ?? FREELY);
    return stride;
  }

  private changedWatches(wave: Wave): Candidate[] {
    const written = this.watching.filter(({ watch }) => watch?.wasWritten(wave));
    return written.map((breakpoint) => ({ breakpoint, lane: breakpoint.watch?.lane }));
  }

  private decide(
    wave: Wave,
    candidates: readonly Candidate[],
    ask: (rules: Rules, scope: WaveScope) => Verdict,
  ): Hit | undefined {
    let hit: Hit | undefined;
    for (const { breakpoint, depth, lane: writingLane } of candidates) {
      const { level, rules } = breakpoint;
      if (level === 'source' && !isAnyActive(wave, this.debuggee.grid.waveSize)) continue;
      const { stops, lane, output } = ask(rules, WaveScope.ofFirstActiveLane(this.debuggee, wave, depth, level));
      if (output !== undefined) this.print(output, breakpoint.place);
      if (!stops) continue;
      hit = {
        reason: hit?.reason ?? breakpoint.reason,
        breakpoints: [...(hit?.breakpoints ?? []), breakpoint],
        lane: hit?.lane ?? lane ?? writingLane,
        level: hit?.level === 'assembly' ? hit.level : (level ?? hit?.level),
        depth: depth === undefined ? hit?.depth : Math.max(depth, hit?.depth ?? 0),
      };
    }
    return hit;
  }

  private bind(request: BreakpointRequest): Breakpoint {
    const hits = this.earlierHits.get(request.id) ?? 0;
    if (request.kind !== 'data') return bindToCode(this.debuggee, request, hits);
    if ((request.accessType ?? 'write') !== 'write') throw new UserError('only writes can be watched');
    const rules = new Rules(request, hits);
    return { id: request.id, rules, reason: 'data breakpoint', sites: [], watch: this.watchOf(request.dataId) };
  }

  private watchOf(dataId: string): Watch {
    const watched = parseDataId(dataId);
    const available = bytesFrom(this.debuggee.dispatch, watched.location);
    if (available < watched.bytes) throw new UserError('this memory is not there');
    return new Watch(this.debuggee, watched);
  }

  private replace(group: string, breakpoints: readonly Breakpoint[]): void {
    this.groups.set(group, breakpoints);
    const all = [...this.groups.values()].flat();
    this.watching = all.filter(({ watch }) => watch);
    this.unlisten();
    this.unlisten = this.debuggee.dispatch.tap.listen(this.watching.flatMap(({ watch }) => watch ?? []));
    this.candidates = new Map();
    for (const breakpoint of all) {
      for (const { pc, depth } of breakpoint.sites) {
        this.candidates.set(pc, [...(this.candidates.get(pc) ?? []), { breakpoint, depth }]);
      }
    }
    const unmarkEarlier = this.unmark;
    const watchMarks = this.watching.flatMap(({ watch }) => watch?.marks ?? []);
    this.unmark = this.debuggee.executor.mark([...this.candidates.keys(), ...watchMarks]);
    unmarkEarlier();
  }
}

/** Throws with the reason if the breakpoint has no place in the code, or its rules make no sense. */
export function bindToCode(
  { sourceMap, code }: ProgramView,
  request: Exclude<BreakpointRequest, { kind: 'data' }>,
  hits: number,
): Breakpoint {
  const common = { id: request.id, rules: new Rules(request, hits) };
  switch (request.kind) {
    case 'line':
      return { ...common, reason: 'breakpoint', ...sourceMap.bindLine(request.file, request.line) };
    case 'function':
      return { ...common, reason: 'function breakpoint', ...sourceMap.bindName(request.name.trim()) };
    case 'instruction': {
      const pc = pcOfReference(request.reference) + request.offset;
      if (!code.lineAt(pc)) throw new UserError('no instruction starts at this address');
      const frames = sourceMap.framesAt(pc);
      return {
        ...common,
        reason: 'instruction breakpoint',
        place: frames.at(-1)?.place,
        sites: [{ pc, depth: frames.length }],
      };
    }
  }
}
