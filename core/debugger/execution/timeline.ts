/**
 * The history of a dispatch. The simulator is deterministic, so a short log of what it was asked to do, and a few
 * snapshots, are enough to go back to any moment. Time is the number of instructions that all waves have executed.
 */
import { DeadlockWatch } from '../../simulator/scheduling/deadlock-watch';
import type { Dispatch } from '../../simulator/dispatch';
import { SanitizerFault } from '../../simulator/sanitizer/sanitizer';
import { Scheduler } from '../../simulator/scheduling/scheduler';
import type { Wave } from '../../simulator/wave';
import type { Location } from '../expression/value';
import type { Grid } from '../grid';
import type { Failure } from '../model';
import { type Executor, FREELY, HALT, type Observer } from './executor';
import type { FindingFilter } from './finding-filter';
import type { Pacer } from './pacer';
import { Snapshots } from './snapshots';
import { writeStorage } from './storage';
import { liveWavesOf, type Track } from './tracks';
import { WaveTable } from './wave-table';

export type Outcome =
  /** The observer, or the user, stopped the run before an instruction of this wave. */
  | { readonly kind: 'halted' | 'paused'; readonly wave: Wave }
  | { readonly kind: 'failed'; readonly wave: Wave; readonly lane?: number; readonly failure: Failure }
  /** The wave that was to run has ended, or else all have. */
  | { readonly kind: 'ended' };

type Action = { readonly start: number; end: number } & (
  | { readonly kind: 'run'; readonly leadId: number | undefined }
  | { readonly kind: 'admit'; readonly groupIndex: number }
  | { readonly kind: 'edit'; readonly edit: Edit }
);

interface Edit {
  readonly waveId: number;
  readonly executed: number;
  readonly location: Location;
  readonly bytes: Uint8Array;
}

/** Proving a deadlock reads all of memory, so waves must have seemed stuck for this long. */
const SUSPICIOUS_MILLISECONDS = 250;

const UNOBSERVED: Observer = { before: () => FREELY, onlyAtMarks: true };

export class Timeline {
  readonly scheduler: Scheduler;
  readonly snapshots: Snapshots;
  /** When each wave executed its first instruction. */
  readonly startTimes = new WaveTable();
  /** Counts towards the timeout. */
  runningMilliseconds = 0;
  private readonly actions: Action[] = [];
  /** How many actions are wholly done. Any others are the future, which stays until something else is done. */
  private done = 0;
  /** Edits from a future that was dropped. Each is made again when its wave has come as far. */
  private undoneEdits: Edit[] = [];

  constructor(
    private readonly dispatch: Dispatch,
    private readonly grid: Grid,
    private readonly executor: Executor,
    private readonly pacer: Pacer,
    private readonly findings: FindingFilter,
    private readonly timeoutSeconds: number | undefined,
  ) {
    this.scheduler = new Scheduler(dispatch, (wave, fuel) => executor.runWave(wave, fuel));
    this.snapshots = new Snapshots(this.scheduler, executor);
  }

  get now(): number {
    return this.executor.time;
  }

  get end(): number {
    return this.actions.at(-1)?.end ?? 0;
  }

  liveWaves(): Wave[] {
    return liveWavesOf(this.scheduler);
  }

  liveWave(waveId: number): Wave | undefined {
    const groupIndex = this.grid.groupIndexOf(waveId);
    const wave = this.scheduler.resident.find(({ index }) => index === groupIndex)?.waves[
      this.grid.waveInGroup(waveId)
    ];
    return wave?.state === 'ended' ? undefined : wave;
  }

  /** Starts a workgroup ahead of its turn. */
  admit(groupIndex: number): void {
    this.dropFuture();
    this.scheduler.admit(groupIndex);
    this.log({ kind: 'admit', groupIndex, start: this.now, end: this.now });
  }

  edit(wave: Wave, location: Location, bytes: Uint8Array): void {
    this.dropFuture();
    this.redoEdits(wave);
    const { waveId, executed } = this.executor.trackOf(wave);
    this.makeEdit({ waveId, executed, location, bytes });
  }

  /** Runs one wave, with others as its barriers require, or else all waves. */
  async run(leadId: number | undefined, observer: Observer): Promise<Outcome> {
    const checkForDeadlock = deadlockCheckOf(this.scheduler);
    for (;;) {
      this.dropFuture();
      const [start, started] = [this.now, performance.now()];
      const { outcome, isIncidental } = this.runTurn(leadId, observer);
      this.log({ kind: 'run', leadId, start, end: this.now });
      const milliseconds = performance.now() - started;
      this.runningMilliseconds += milliseconds;
      if (outcome.kind !== 'halted' || !isIncidental) {
        this.snapshots.noteWork(milliseconds, this.done);
        return outcome;
      }
      const { wave } = outcome;
      this.redoEdits(wave);
      this.snapshots.noteWork(milliseconds, this.done);
      await this.pacer.giveWay();
      if (this.pacer.pauseRequested) return { kind: 'paused', wave };
      const failure = this.checkTimeout() ?? (leadId === undefined ? checkForDeadlock() : undefined);
      if (failure) return { kind: 'failed', wave, failure };
    }
  }

  /** Goes back or forth to just before the next instruction, with all that the user did at that moment done. */
  async goTo(time: number): Promise<void> {
    const snapshot = this.snapshots.latestAt(time);
    if (time < this.now || this.snapshots.isAhead(snapshot, this.done)) {
      this.snapshots.restore(snapshot);
      this.done = snapshot.actionCount;
    }
    const started = performance.now();
    await this.replay(time, UNOBSERVED);
    this.snapshots.noteReplay(performance.now() - started, this.done);
  }

  /** Goes on through the log until `time`, or until the observer halts. */
  async replay(time: number, observer: Observer): Promise<void> {
    for (let action = this.actions[this.done]; action && action.start <= time; action = this.actions[this.done]) {
      const limit = Math.min(action.end, time);
      if (action.kind === 'admit') this.scheduler.admit(action.groupIndex);
      if (action.kind === 'edit') this.write(action.edit);
      if (action.kind === 'run' && !(await this.rerun(action.leadId, limit, observer))) return;
      if (limit < action.end) return;
      this.done++;
    }
  }

  private checkTimeout(): Failure | undefined {
    if (this.timeoutSeconds === undefined || this.runningMilliseconds <= this.timeoutSeconds * 1000) return undefined;
    return { kind: 'timeout', message: `timeout: the kernel was still running after ${this.timeoutSeconds} s` };
  }

  /** Says whether it came to `limit`. */
  private async rerun(leadId: number | undefined, limit: number, observer: Observer): Promise<boolean> {
    let isHalted = false;
    this.findings.isReplaying = true;
    const before = (wave: Wave, track: Track): number => {
      if (this.now === limit || this.pacer.isTurnOver) return HALT;
      const stride = observer.before(wave, track);
      isHalted = stride === HALT;
      return Math.min(stride, limit - this.now);
    };
    do {
      await this.pacer.giveWay();
      const { kind } = this.schedule(leadId, { before, after: observer.after, onlyAtMarks: observer.onlyAtMarks });
      if (kind !== 'halted' && this.now < limit) throw new Error(`the replay went astray at instruction ${this.now}`);
    } while (this.now < limit && !isHalted);
    return !isHalted;
  }

  /** Runs until the observer halts, or, incidentally, until the turn is over or an edit is due. */
  private runTurn(leadId: number | undefined, observer: Observer): { outcome: Outcome; isIncidental: boolean } {
    let isIncidental = false;
    this.findings.isReplaying = false;
    const before = (wave: Wave, track: Track): number => {
      const untilEdit = this.undoneEdits.length === 0 ? FREELY : this.distanceToEdit(track);
      isIncidental = untilEdit === 0 || this.pacer.isTurnOver;
      const stride = isIncidental ? HALT : Math.min(observer.before(wave, track), untilEdit);
      if (track.executed === 0 && stride !== HALT) this.startTimes.set(track.waveId, this.now);
      return stride;
    };
    const onlyAtMarks = observer.onlyAtMarks && this.undoneEdits.length === 0;
    const outcome = this.schedule(leadId, { before, after: observer.after, onlyAtMarks });
    return { outcome, isIncidental };
  }

  private schedule(leadId: number | undefined, observer: Observer): Outcome {
    this.executor.observeWith(observer);
    const lead = leadId === undefined ? undefined : this.liveWave(leadId);
    if (leadId !== undefined && !lead) return { kind: 'ended' };
    const stop = lead ? this.scheduler.runWave(lead, FREELY) : this.scheduler.run(FREELY);
    const fault = this.executor.takeFault();
    if (fault) {
      const kind = fault instanceof SanitizerFault ? fault.kind : 'fault';
      const { wave, lane, message, note } = fault;
      return { kind: 'failed', wave, lane, failure: { kind, message, withoutPlace: note.text } };
    }
    if (stop.kind === 'breakpoint') return { kind: 'halted', wave: stop.wave };
    if (stop.kind !== 'deadlock') return { kind: 'ended' };
    const stuck = lead ?? this.liveWaves().find(({ state }) => state === 'waiting');
    if (!stuck) throw new Error('a barrier is deadlocked, but no wave waits');
    return { kind: 'failed', wave: stuck, failure: { kind: 'deadlock', message: stop.message } };
  }

  private log(action: Action): void {
    this.done = this.actions.push(action);
  }

  private dropFuture(): void {
    const current = this.actions[this.done];
    if (!current) return;
    current.end = this.now;
    this.snapshots.dropFuture(this.done);
    const dropped = this.actions.splice(++this.done);
    this.undoneEdits.unshift(...dropped.flatMap((action) => (action.kind === 'edit' ? [action.edit] : [])));
    this.startTimes.deleteFrom(this.now);
  }

  private distanceToEdit({ waveId, executed }: Track): number {
    const ahead = this.undoneEdits.filter((edit) => edit.waveId === waveId && edit.executed >= executed);
    return Math.min(...ahead.map((edit) => edit.executed - executed));
  }

  private redoEdits(wave: Wave): void {
    const { waveId, executed } = this.executor.trackOf(wave);
    const due = this.undoneEdits.filter((edit) => edit.waveId === waveId && edit.executed === executed);
    this.undoneEdits = this.undoneEdits.filter((edit) => !due.includes(edit));
    for (const edit of due) this.makeEdit(edit);
  }

  private makeEdit(edit: Edit): void {
    this.write(edit);
    this.log({ kind: 'edit', edit, start: this.now, end: this.now });
  }

  private write({ waveId, location, bytes }: Edit): void {
    const wave = this.liveWave(waveId);
    if (!wave) throw new Error(`the replay lost wave ${waveId}`);
    writeStorage(this.dispatch, wave, location, bytes);
  }
}

/** Gives a function to call between the turns of one run of all waves. */
function deadlockCheckOf(scheduler: Scheduler): () => Failure | undefined {
  let watch: DeadlockWatch | undefined;
  let lastSignOfLife = performance.now();
  return () => {
    if (!scheduler.isSpinning) [watch, lastSignOfLife] = [undefined, performance.now()];
    if (performance.now() - lastSignOfLife < SUSPICIOUS_MILLISECONDS) return undefined;
    watch ??= new DeadlockWatch(scheduler, scheduler.dispatch.plan.workgroupCount - scheduler.finishedCount);
    const message = watch.check();
    return message === undefined ? undefined : { kind: 'deadlock', message };
  };
}
