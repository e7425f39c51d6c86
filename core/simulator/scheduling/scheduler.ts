/**
 * The order in which waves run. A workgroup keeps the turn until it ends or seems to wait for another;
 * inside it, each wave runs until it ends, reaches a barrier or has had its quantum.
 *
 * The order depends on nothing but the fuel that waves spend. In the debugging mode that is exact,
 * so the order is the same wherever slices and breakpoints cut a run.
 */
import type { Dispatch } from '../dispatch';
import { describePositions } from '../reports';
import { createSpinDetector, endTurn, judgePass, type SpinDetector } from './spin-detector';
import { Exit } from '../translator/engine';
import { groupLayoutOf, type Wave, type Workgroup } from '../wave';

export type Stop =
  | { readonly kind: 'finished' }
  /** The fuel is spent. */
  | { readonly kind: 'paused' }
  | { readonly kind: 'breakpoint'; readonly wave: Wave }
  | { readonly kind: 'deadlock'; readonly message: string };

/** Does what `Dispatch.runWave` does. It may return `Exit.breakpoint` at any point, to cut the run there. */
export type WaveRunner = (wave: Wave, fuel: number) => Exit;

/** Workgroups by index, up to but not including `end`. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** For a scheduler that shares a grid with others. */
export interface Sharing {
  /** Hands out the next workgroups. */
  supply(): Stretch | undefined;
  readonly mostResident?: number;
}

/** All that the scheduler remembers apart from the resident workgroups, as plain data. */
export interface SchedulerState {
  /** The workgroups that are next to start. */
  nextGroup: number;
  endGroup: number;
  startedEarly: Set<number>;
  finishedCount: number;
  executed: number;
  /** The position in `resident` of the workgroup that has the turn. Past the end, a new one is due. */
  turn: number;
  /** The wave of that workgroup whose quantum it is. */
  waveIndex: number;
  /** What remains of that wave's quantum. */
  quantum: number;
  /** Whether a wave has used up its quantum in this pass. */
  passWasLong: boolean;
  /** How many workgroups may be resident before the oldest one has the turn again. */
  admissions: number;
  rounds: number;
  /** How many turns in a row ended with a workgroup going round in circles. */
  fruitlessTurns: number;
  spinDetector: SpinDetector;
}

/** A slice that even a kernel of slow instructions ends within a moment. */
export const SLICE_FUEL = 1 << 16;

const FINISHED: Stop = { kind: 'finished' };
const PAUSED: Stop = { kind: 'paused' };

const QUANTUM = 1 << 14;

/** In the fast mode, what it costs to start and stop a wave, as so many instructions. */
const FAST_RUN_FUEL = 256;

const LOCKSTEP_AFTER = 16;
const LOCKSTEP_FUEL = 16 * QUANTUM;

/** About as many waves as a large device holds, unless they would use or address more memory than this. */
const RESIDENT_WAVES = 8192;
const RESIDENT_USED_BYTES = 128 << 20;
const RESIDENT_RESERVED_BYTES = 1 << 30;

export class Scheduler {
  /** In the order in which they started. */
  readonly resident: Workgroup[] = [];
  state: SchedulerState;
  /** How many workgroups can wait for each other. */
  private readonly residentLimit: number;
  private readonly runFuel: number;
  private readonly mayUseLockstep: boolean;

  constructor(
    readonly dispatch: Dispatch,
    private readonly runner?: WaveRunner,
    private readonly sharing?: Sharing,
  ) {
    this.residentLimit = Math.min(residentLimitOf(dispatch), sharing?.mostResident ?? RESIDENT_WAVES);
    this.runFuel = dispatch.options.mode === 'fast' ? FAST_RUN_FUEL : 0;
    this.mayUseLockstep = dispatch.options.mode === 'fast' && runner === undefined;
    this.state = {
      nextGroup: 0,
      endGroup: sharing === undefined ? dispatch.plan.workgroupCount : 0,
      startedEarly: new Set(),
      finishedCount: 0,
      executed: 0,
      turn: 0,
      waveIndex: 0,
      quantum: QUANTUM,
      passWasLong: false,
      admissions: 1,
      rounds: 0,
      fruitlessTurns: 0,
      spinDetector: createSpinDetector(),
    };
  }

  /** All fuel spent so far. */
  get executed(): number {
    return this.state.executed;
  }

  get finishedCount(): number {
    return this.state.finishedCount;
  }

  /** Whether every resident workgroup seems to wait for something that no other is about to do. */
  get isSpinning(): boolean {
    return this.state.fruitlessTurns > 2 * this.resident.length;
  }

  statusOf(index: number): 'pending' | 'resident' | 'finished' {
    if (index >= this.state.nextGroup && !this.state.startedEarly.has(index)) return 'pending';
    return this.resident.some((group) => group.index === index) ? 'resident' : 'finished';
  }

  /** The workgroup with this index, started ahead of its turn if need be. It must not have finished. */
  admit(index: number): Workgroup {
    const resident = this.resident.find((group) => group.index === index);
    if (resident !== undefined) return resident;
    if (this.statusOf(index) === 'finished') throw new Error(`workgroup ${index} has finished`);
    const group = this.makeResident(index);
    this.state.startedEarly.add(index);
    return group;
  }

  /** Starts a workgroup without asking whether it is due. */
  makeResident(index: number): Workgroup {
    const group = this.dispatch.startWorkgroup(index);
    this.resident.push(group);
    this.state.fruitlessTurns = 0;
    return group;
  }

  /** Runs all workgroups. Throws `KernelFault`. */
  run(fuel: number): Stop {
    const { state } = this;
    const end = state.executed + fuel;
    for (;;) {
      const group = this.resident[state.turn] ?? this.nextWorkgroup();
      if (group === undefined) return FINISHED;
      if (this.isFitForLockstep(group, end)) this.runInLockstep(group, end);
      const stop = this.runPass(group, end) ?? this.endPass(group);
      if (stop !== undefined) return stop;
    }
  }

  /** Runs one wave to its end, and others of its workgroup only as its barriers require. Throws `KernelFault`. */
  runWave(wave: Wave, fuel: number): Stop {
    const { group } = wave;
    const end = this.state.executed + fuel;
    this.giveTurnTo(group);
    while (wave.state !== 'ended') {
      if (this.state.executed >= end) return PAUSED;
      const next = wave.state === 'ready' ? wave : this.waveToRunFor(wave);
      if (next === undefined) return this.barrierDeadlock(group);
      const exit = next === wave ? this.spend(wave, QUANTUM, end) : this.spendQuantum(next, end);
      if (exit === Exit.breakpoint) return { kind: 'breakpoint', wave: next };
    }
    if (group.finished && this.resident[this.state.turn] === group) this.retire(group);
    return FINISHED;
  }

  /** Compiling the short cut pays only once a few workgroups have shown that there is work for it. */
  private isFitForLockstep({ waves }: Workgroup, end: number): boolean {
    const { state } = this;
    if (!this.mayUseLockstep || state.finishedCount < LOCKSTEP_AFTER || state.executed >= end) return false;
    const isAtStartOfPass = state.waveIndex === 0 && state.quantum === QUANTUM;
    const passed = waves[0]?.barriersPassed;
    return isAtStartOfPass && waves.every((wave) => wave.state === 'ready' && wave.barriersPassed === passed);
  }

  /** Leaves the rest of its last pass to `runPass`. */
  private runInLockstep(group: Workgroup, end: number): void {
    const { state, dispatch, runFuel } = this;
    const isNewest = this.resident.length === 1 && group.index + 1 === state.nextGroup && state.startedEarly.size === 0;
    const successors = isNewest ? Math.min(state.endGroup - state.nextGroup, dispatch.plan.grid[0] - group.x - 1) : 0;
    const fuel = Math.min(end - state.executed, LOCKSTEP_FUEL);
    const { advanced, spent, wavesRun } = dispatch.runInLockstep(group, {
      quantum: QUANTUM,
      runFuel,
      fuel,
      successors,
    });
    if (advanced > 0) this.countFinished(advanced);
    state.nextGroup += advanced;
    state.executed += spent;
    state.waveIndex = wavesRun;
    state.passWasLong = advanced === 0 && spent >= QUANTUM;
  }

  /** Gives each ready wave its quantum, going on from where the pass was cut. */
  private runPass({ waves }: Workgroup, end: number): Stop | undefined {
    const { state } = this;
    for (; state.waveIndex < waves.length; state.waveIndex++, state.quantum = QUANTUM) {
      const wave = waves[state.waveIndex];
      while (wave?.state === 'ready' && state.quantum > 0) {
        if (state.executed >= end) return PAUSED;
        if (this.spendQuantum(wave, end) === Exit.breakpoint) return { kind: 'breakpoint', wave };
      }
    }
    return undefined;
  }

  /** Lets waves through their barrier, and decides whether the workgroup keeps the turn. */
  private endPass(group: Workgroup): Stop | undefined {
    const { state, dispatch } = this;
    const completed = group.barriersCompleted;
    let ready: Wave | undefined;
    let isBlocked = false;
    for (const wave of group.waves) {
      if (wave.state === 'waiting' && !dispatch.passBarrier(wave, completed)) isBlocked = true;
      if (wave.state === 'ready') ready = wave;
    }
    if (ready === undefined) return isBlocked ? this.barrierDeadlock(group) : this.retire(group);

    const verdict = judgePass(state.spinDetector, ready, state.passWasLong, dispatch.plan);
    this.startPass();
    if (verdict === 'works') return undefined;
    endTurn(state.spinDetector, verdict);
    state.fruitlessTurns = verdict === 'repeats' ? state.fruitlessTurns + 1 : 0;
    state.turn++;
    return undefined;
  }

  private startPass(): void {
    this.state.waveIndex = 0;
    this.state.quantum = QUANTUM;
    this.state.passWasLong = false;
  }

  private spendQuantum(wave: Wave, end: number): Exit {
    const { state } = this;
    const before = state.executed;
    const exit = this.spend(wave, state.quantum, end);
    state.quantum -= (state.executed - before) | 0;
    if (state.quantum <= 0) state.passWasLong = true;
    if (exit === Exit.sleep) state.quantum = 0;
    return exit;
  }

  private spend(wave: Wave, most: number, end: number): Exit {
    const { state, runner } = this;
    const fuel = Math.min(most, end - state.executed) | 0;
    const exit = runner === undefined ? this.dispatch.runWave(wave, fuel) : runner(wave, fuel);
    state.executed += fuel - wave.fuel + this.runFuel;
    return exit;
  }

  /** After the last resident workgroup comes a new one, or else the oldest again. */
  private nextWorkgroup(): Workgroup | undefined {
    const { state, resident } = this;
    // Each round may double the resident workgroups, so that a wait for the whole grid takes few rounds.
    const hasRoom = resident.length < Math.min(state.admissions, this.residentLimit);
    const index = hasRoom ? this.takePendingIndex() : undefined;
    if (index !== undefined) return this.makeResident(index);
    state.turn = 0;
    state.rounds++;
    state.admissions = Math.max(1, 2 * resident.length);
    return resident[0];
  }

  private takePendingIndex(): number | undefined {
    const { state } = this;
    while (state.startedEarly.size > 0 && state.startedEarly.delete(state.nextGroup)) state.nextGroup++;
    if (state.nextGroup === state.endGroup) {
      const stretch = this.sharing?.supply();
      if (stretch === undefined) return undefined;
      state.nextGroup = stretch.start;
      state.endGroup = stretch.end;
    }
    return state.nextGroup++;
  }

  /** Removes the workgroup that has the turn. */
  private retire(group: Workgroup): undefined {
    const { state, resident } = this;
    if (state.turn === resident.length - 1) resident.pop();
    else resident.splice(state.turn, 1);
    this.dispatch.release(group);
    this.countFinished(1);
    this.startPass();
    return undefined;
  }

  private countFinished(count: number): void {
    const { state } = this;
    state.finishedCount += count;
    state.fruitlessTurns = 0;
    endTurn(state.spinDetector, 'finished');
  }

  private giveTurnTo(group: Workgroup): void {
    const position = this.resident.indexOf(group);
    if (position < 0 || position === this.state.turn) return;
    this.state.turn = position;
    endTurn(this.state.spinDetector, 'works');
    this.startPass();
  }

  /** The waiting wave itself once its barrier is complete; until then, in turn, those that have yet to signal it. */
  private waveToRunFor(waiting: Wave): Wave | undefined {
    const { state, dispatch } = this;
    const { waves } = waiting.group;
    const current = waves[state.waveIndex];
    // A wave that has begun its quantum ends it, or a cut just after its signal would change the order.
    if (current?.state === 'ready' && state.quantum > 0 && state.quantum < QUANTUM) return current;
    if (dispatch.passBarrier(waiting)) return waiting;
    const first = state.waveIndex + (state.quantum === QUANTUM ? 0 : 1);
    for (let step = 0; step < waves.length; step++) {
      const other = waves[(first + step) % waves.length];
      if (other === undefined || other.state === 'ended' || other.barrierSignals >= waiting.awaitedBarrier) continue;
      if (other.state === 'waiting' && !dispatch.passBarrier(other)) continue;
      state.waveIndex = other.index;
      state.quantum = QUANTUM;
      return other;
    }
    return undefined;
  }

  private barrierDeadlock(group: Workgroup): Stop {
    const heading = 'deadlock: a barrier can never complete, because a wave waits for it without having signalled it';
    const lines = describePositions([group], this.dispatch.options.describePlace);
    return { kind: 'deadlock', message: [heading, ...lines].join('\n') };
  }
}

function residentLimitOf({ plan, memory }: Dispatch): number {
  const { machine, wavesPerGroup, vgprs, agprs, ldsBytes, scratchBytes, fixedScratchBytes } = plan;
  const { waveSize } = machine;
  const pageBytes = 4096;
  // Of a dynamic stack, a lane seldom touches more than a page.
  const usedPerLane = (vgprs + agprs) * 4 + Math.min(scratchBytes, fixedScratchBytes + pageBytes);
  const used = ldsBytes + wavesPerGroup * (pageBytes + usedPerLane * waveSize);
  const reserved = groupLayoutOf(plan).bytes;
  const reservable = Math.min(RESIDENT_RESERVED_BYTES, memory.freeBytes / 2);
  const limit = Math.min(RESIDENT_WAVES / wavesPerGroup, RESIDENT_USED_BYTES / used, reservable / reserved);
  return Math.max(1, Math.floor(limit));
}
