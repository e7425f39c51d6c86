import { type Checkpoint, restoreCheckpoint, takeCheckpoint } from '../../simulator/scheduling/checkpoint';
import type { Scheduler } from '../../simulator/scheduling/scheduler';
import type { Executor } from './executor';
import { liveWavesOf, type SavedTracks } from './tracks';

/** All state at one moment of the timeline. */
export interface Snapshot {
  readonly time: number;
  /** How many actions were wholly done. */
  readonly actionCount: number;
  readonly tracks: SavedTracks;
  readonly state: Checkpoint;
}

/** Going to any moment replays about this much work. */
const SHORTEST_INTERVAL_MILLISECONDS = 30;

/** Snapshots may take one part in this many of the running time. */
const WORK_PER_SNAPSHOT_TIME = 6;

const MOST_SNAPSHOTS = 256;
const MOST_BYTES = 512 << 20;

/** Snapshots at intervals that grow with their cost and with the length of the run. */
export class Snapshots {
  private readonly first: Snapshot;
  private later: Snapshot[] = [];
  private laterBytes = 0;
  private interval = SHORTEST_INTERVAL_MILLISECONDS;
  private cost = 0;
  private workSinceLast = 0;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly executor: Executor,
  ) {
    this.first = this.take(0, undefined);
  }

  /** In the order of time. */
  get all(): readonly Snapshot[] {
    return [this.first, ...this.later];
  }

  latestAt(time: number): Snapshot {
    return this.later.findLast((snapshot) => snapshot.time <= time) ?? this.first;
  }

  restore(snapshot: Snapshot): void {
    restoreCheckpoint(this.scheduler, snapshot.state);
    this.executor.tracks.restore(liveWavesOf(this.scheduler), snapshot.tracks);
    this.executor.time = snapshot.time;
  }

  /** After waves have run for the first time. */
  noteWork(milliseconds: number, actionCount: number): void {
    this.workSinceLast += milliseconds;
    if (this.workSinceLast < Math.max(this.interval, this.cost * WORK_PER_SNAPSHOT_TIME)) return;
    this.add(actionCount);
    this.workSinceLast = 0;
  }

  /** Whoever went to a moment that was far from a snapshot is likely to go to others near it. */
  noteReplay(milliseconds: number, actionCount: number): void {
    if (milliseconds > 2 * Math.max(SHORTEST_INTERVAL_MILLISECONDS, this.cost)) this.add(actionCount);
  }

  dropFuture(actionCount: number): void {
    const kept = this.later.filter((snapshot) => !this.isAhead(snapshot, actionCount));
    if (kept.length < this.later.length) this.keep(kept);
  }

  isAhead(snapshot: Snapshot, actionCount: number): boolean {
    return snapshot.time > this.executor.time || snapshot.actionCount > actionCount;
  }

  private add(actionCount: number): void {
    if (this.later.length >= MOST_SNAPSHOTS || this.laterBytes > MOST_BYTES) {
      this.keep(this.later.filter((_, index) => index % 2 === 1));
      this.interval *= 2;
    }
    const previous = this.latestAt(this.executor.time);
    const snapshot = this.take(actionCount, previous);
    this.later.splice(this.later.indexOf(previous) + 1, 0, snapshot);
    this.laterBytes += snapshot.state.bytes;
  }

  /** Snapshots share what didn't change, so what some of them hold must be counted anew. */
  private keep(snapshots: Snapshot[]): void {
    const held = new Set(snapshots.flatMap(chunksOf));
    for (const chunk of chunksOf(this.first)) held.delete(chunk);
    this.later = snapshots;
    this.laterBytes = [...held].reduce((sum, { byteLength }) => sum + byteLength, 0);
  }

  private take(actionCount: number, previous: Snapshot | undefined): Snapshot {
    const started = performance.now();
    const state = takeCheckpoint(this.scheduler, previous?.state);
    this.cost = performance.now() - started;
    const tracks = this.executor.tracks.save(liveWavesOf(this.scheduler));
    return { time: this.executor.time, actionCount, tracks, state };
  }
}

function chunksOf({ state }: Snapshot): ArrayBufferLike[] {
  return [...state.contents.values()].flat().map(({ buffer }) => buffer);
}
