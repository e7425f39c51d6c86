/** A dispatch under the user's control: where it stands, who has the focus, and moving both. */
import { setImmediate } from 'node:timers/promises';
import { isFindingKind } from '../simulator/sanitizer/finding';
import type { Wave } from '../simulator/wave';
import { UserError } from '../support/errors';
import type { Watched } from './breakpoints/watch';
import { catchUpCounts, lineCounts } from './control/count';
import type { Halt } from './control/halt';
import { haltAtNextWave, resume } from './control/resume';
import { reverseContinue, stepBack } from './control/reverse';
import type { Run } from './control/run';
import { seek } from './control/seek';
import { step } from './control/step';
import { haltBeforeEnd, waveNow } from './control/travel';
import { findOtherAccess } from './control/who-raced';
import { findWriter } from './control/who-wrote';
import { describeError } from './describe-error';
import { activeLanes, isActive } from './execution/exec-mask';
import type { Location } from './expression/value';
import type { Lane } from './grid';
import { checkWritable } from './inspection/memory';
import type { WaveScope } from './inspection/wave-scope';
import type {
  Failure,
  FocusDescription,
  Granularity,
  LineCount,
  Motion,
  OutputCategory,
  Progress,
  StopReport,
} from './model';
import { arrivalDepth } from './program/source-map';

export interface SessionListener {
  stopped(stop: StopReport, focus: FocusDescription): void;
  counted(lines: readonly LineCount[]): void;
  /** Every so often during a long motion, and without `progress` after it. */
  progressed(progress?: Progress): void;
  print(category: OutputCategory, text: string): void;
  /** The run can't go on. */
  failed(): void;
  finished(): Promise<void>;
}

interface Stop {
  readonly waveId: number;
  /** How many source frames of the focused wave's instruction are shown. */
  readonly depth: number;
  /** The instruction that other waves are brought to when they take the focus, and how it is shown. */
  readonly anchor: { readonly pc: number; readonly depth: number };
  readonly failure: Failure | undefined;
}

/** VS Code takes quadratic time to merge lists of threads. */
const MOST_LISTED_WAVES = 256;

const PROGRESS_MILLISECONDS = 1000;

export class Session {
  /** While waves run, the one that had the focus last. */
  focusedId = 1;
  /** Whether to stop before the last instruction of the dispatch. */
  stopsAtEnd = false;
  private stop: Stop | undefined;
  private readonly lanes = new Map<number, number>();
  /** The user has changed something since the last failure, so the run may get past it now. */
  private isMended = false;

  constructor(
    readonly run: Run,
    private readonly listener: SessionListener,
  ) {}

  get isStopped(): boolean {
    return this.stop !== undefined;
  }

  get focus(): Lane {
    return this.laneOf(this.currentStop().waveId);
  }

  failureOf(waveId: number): Failure | undefined {
    const stop = this.currentStop();
    return stop.waveId === waveId ? stop.failure : undefined;
  }

  /** The focused workgroup's waves are always among them. */
  listedWaves(): Wave[] {
    const { timeline, grid } = this.run;
    const focusedGroup = grid.groupIndexOf(this.focusedId);
    const isElsewhere = (wave: Wave): number => Number(wave.group.index !== focusedGroup);
    return timeline
      .liveWaves()
      .sort((left, right) => isElsewhere(left) - isElsewhere(right))
      .slice(0, MOST_LISTED_WAVES)
      .sort((left, right) => grid.idOf(left) - grid.idOf(right));
  }

  stoppedWave(waveId: number): Wave {
    this.currentStop();
    const { timeline, grid } = this.run;
    const wave = timeline.liveWave(grid.resolve({ threadId: waveId }, { waveId: 1, lane: 0 }).waveId);
    if (wave) return wave;
    throw new UserError(`wave ${grid.positionOf(waveId)} has ended or not yet started; 'thread ${waveId}' goes to it`);
  }

  /** A wave that has never had the focus shows its first active lane. */
  laneOf(waveId: number): Lane {
    const lane = this.lanes.get(waveId) ?? activeLanes(this.stoppedWave(waveId), this.run.grid.waveSize)[0];
    return { waveId, lane: lane ?? 0 };
  }

  depthOf(waveId: number): number {
    const stop = this.currentStop();
    const { place } = this.stoppedWave(waveId);
    if (waveId === stop.waveId) return stop.depth;
    return place === stop.anchor.pc ? stop.anchor.depth : arrivalDepth(this.run.sourceMap.framesAt(place));
  }

  describeFocus(waveId: number): FocusDescription {
    const { grid } = this.run;
    const focus = this.laneOf(waveId);
    return {
      threadId: waveId,
      workgroup: grid.workgroupOf(waveId),
      wave: grid.waveInGroup(waveId),
      lane: focus.lane,
      workItem: grid.workItemOf(focus),
      laneIsActive: isActive(this.stoppedWave(waveId), focus.lane),
      label: `${grid.positionOf(waveId)} lane ${focus.lane}`,
      grid: grid.size,
      block: grid.block,
      waveSize: grid.waveSize,
    };
  }

  /** With a `focus`, that wave's hit of a breakpoint comes first. */
  start(stopOnEntry: boolean, focus?: Lane): Promise<void> {
    const { run } = this;
    run.sourceMap.level = run.breakpoints.commonLevel ?? run.sourceMap.level;
    if (focus) this.lanes.set(focus.waveId, focus.lane);
    if (stopOnEntry) return this.perform(() => haltAtNextWave(run, 'entry'));
    if (focus) run.timeline.admit(run.grid.groupIndexOf(focus.waveId));
    return this.perform(() => resume(run, focus?.waveId));
  }

  /** Throws at once if the wave can't move; the promise is kept when it has stopped again. */
  move(motion: Motion, waveId: number, granularity: Granularity): Promise<void> {
    const { run } = this;
    const { failure } = this.currentStop();
    const { lane } = this.laneOf(waveId);
    const start = { wave: this.stoppedWave(waveId), depth: this.depthOf(waveId), lane, granularity };
    this.lanes.set(waveId, lane);
    switch (motion) {
      case 'continue':
        return failure && !isFindingKind(failure.kind) && !this.isMended
          ? this.giveUp()
          : this.perform(() => resume(run, waveId));
      case 'back':
        return this.perform(() => stepBack(run, start));
      case 'reverseContinue':
        return this.perform(() => reverseContinue(run, waveId));
      default:
        return this.perform(() => step(run, start, motion));
    }
  }

  /** Makes no new stop. */
  chooseLane({ waveId, lane }: Lane): void {
    this.stoppedWave(waveId);
    this.lanes.set(waveId, this.run.grid.checkLane(lane));
  }

  /** Within the wave that `fromId` names, only the lane changes. */
  moveFocus(target: Lane, fromId: number): Promise<void> {
    const stop = this.currentStop();
    this.lanes.set(target.waveId, target.lane);
    if (target.waveId !== fromId) {
      const { pc, depth } = stop.anchor;
      return this.perform(async () => {
        const halt = await seek(this.run, target.waveId, pc, stop.waveId);
        return halt.reason === 'focus' ? { ...halt, depth: halt.wave.place === pc ? depth : undefined } : halt;
      }, stop.anchor);
    }
    const failure = this.failureOf(fromId);
    const halt = { wave: this.stoppedWave(fromId), depth: this.depthOf(fromId), failure };
    this.comeToRest({ ...halt, reason: failure ? 'exception' : 'focus' }, stop.anchor);
    return Promise.resolve();
  }

  findWriter(watched: Watched, name: string): Promise<void> {
    const depth = this.depthOf(watched.waveId);
    return this.perform(async () => ({ depth, ...(await findWriter(this.run, watched, name)) }));
  }

  findOtherAccess(): Promise<void> {
    const { failure, waveId } = this.currentStop();
    const { kind, race } = this.run.findings.shown ?? {};
    if (!race || failure?.kind !== kind) throw new UserError('the kernel has not stopped for a race');
    return this.perform(() => findOtherAccess(this.run, race, kind === 'ldsRace', waveId));
  }

  /** Comes to the same stop once more. */
  stopAgain(): Promise<void> {
    const { waveId, depth, failure, anchor } = this.currentStop();
    const halt: Halt = { wave: this.stoppedWave(waveId), depth, failure, reason: failure ? 'exception' : 'focus' };
    return this.perform(async () => halt, anchor);
  }

  pause(): void {
    this.run.pacer.pauseRequested = !this.isStopped;
  }

  edit(scope: WaveScope, location: Location, bytes: Uint8Array): void {
    checkWritable(scope, location, bytes);
    this.run.timeline.edit(scope.wave, location, bytes);
    this.isMended = this.currentStop().failure?.kind === 'fault';
  }

  private currentStop(): Stop {
    if (!this.stop) throw new UserError('the kernel is not stopped');
    return this.stop;
  }

  private async giveUp(): Promise<void> {
    this.stop = undefined;
    await setImmediate();
    this.listener.failed();
  }

  private async perform(motion: () => Promise<Halt | undefined>, anchor?: Stop['anchor']): Promise<void> {
    const left = this.stop && this.stoppedWave(this.stop.waveId);
    if (left) this.leaveBreakpoint(left);
    this.stop = undefined;
    this.isMended = false;
    // The request that began the motion is answered before the motion's events.
    await setImmediate();
    this.run.pacer.beginTurn();
    try {
      const halt = await this.withCounts(await this.withProgress(this.withStopAtEnd(motion)));
      if (!halt) return await this.listener.finished();
      if (halt.note) this.listener.print('console', halt.note);
      if (halt.failure) this.listener.print('stderr', halt.failure.message);
      if (halt.failure && isFindingKind(halt.failure.kind)) this.run.findings.dismissLatest();
      this.comeToRest(halt, halt.reason === 'focus' ? anchor : undefined);
    } catch (error) {
      this.listener.print('stderr', describeError(error));
      this.listener.failed();
    }
  }

  private async withStopAtEnd(motion: () => Promise<Halt | undefined>): Promise<Halt | undefined> {
    const { timeline } = this.run;
    const start = timeline.now;
    const halt = await motion();
    return halt ?? (this.stopsAtEnd && timeline.now > start + 1 ? haltBeforeEnd(this.run) : undefined);
  }

  private withProgress<Result>(work: Promise<Result>): Promise<Result> {
    const { kernelName: kernel, timeline, grid } = this.run;
    let isShown = false;
    const timer = setInterval(() => {
      isShown = true;
      this.listener.progressed({ kernel, finished: timeline.scheduler.finishedCount, total: grid.workgroupCount });
    }, PROGRESS_MILLISECONDS);
    return work.finally(() => {
      clearInterval(timer);
      if (isShown) this.listener.progressed();
    });
  }

  private async withCounts(halt: Halt | undefined): Promise<Halt | undefined> {
    const { run } = this;
    if (!run.executor.tally) return halt;
    const waveId = halt ? run.grid.idOf(halt.wave) : 0;
    await catchUpCounts(run);
    this.listener.counted(lineCounts(run));
    return halt && { ...halt, wave: waveNow(run, waveId) };
  }

  /** A wave never stops for a breakpoint where the user already sees it. */
  private leaveBreakpoint(wave: Wave): void {
    if (wave.state === 'ready') this.run.breakpoints.meet(wave, this.run.executor.trackOf(wave));
  }

  private comeToRest(halt: Halt, anchor: Stop['anchor'] | undefined): void {
    const { wave, reason, breakpointIds, failure } = halt;
    const { grid, sourceMap } = this.run;
    const waveId = grid.idOf(wave);
    sourceMap.level = halt.level ?? sourceMap.level;
    const frames = sourceMap.framesAt(wave.place);
    const depth = Math.min(halt.depth ?? arrivalDepth(frames), frames.length);
    this.stop = { waveId, depth, anchor: anchor ?? { pc: wave.place, depth }, failure };
    this.focusedId = waveId;
    this.run.pacer.pauseRequested = false;
    // A breakpoint shows a lane that is at work, but a step keeps its lane through divergence.
    const keptLane = this.lanes.get(waveId);
    if (breakpointIds && keptLane !== undefined && !isActive(wave, keptLane)) this.lanes.delete(waveId);
    this.lanes.set(waveId, halt.lane ?? this.laneOf(waveId).lane);
    this.listener.stopped({ reason, breakpointIds, failure }, this.describeFocus(waveId));
  }
}
