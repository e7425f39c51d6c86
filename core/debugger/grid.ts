/** Coordinates and names of waves and lanes. */
import type { Wave } from '../simulator/wave';
import { UserError } from '../support/errors';
import type { FocusTarget } from './commands';
import { HOST_THREAD, type Point } from './model';

export interface Lane {
  /** Waves are numbered from 1 through the whole grid, so an id never changes. */
  readonly waveId: number;
  readonly lane: number;
}

const MAX_WAVES = HOST_THREAD.id - 1;

export class Grid {
  readonly workgroupCount: number;
  readonly wavesPerGroup: number;
  readonly waveCount: number;

  constructor(
    readonly size: Point,
    readonly block: Point,
    readonly waveSize: number,
    /** Counted from 1 through a program's launches. */
    readonly dispatchNumber = 1,
  ) {
    this.workgroupCount = volume(size);
    this.wavesPerGroup = Math.ceil(volume(block) / waveSize);
    this.waveCount = this.workgroupCount * this.wavesPerGroup;
    if (this.waveCount > MAX_WAVES) {
      throw new UserError(`the grid has ${this.waveCount} waves, and at most ${MAX_WAVES} can be debugged`);
    }
  }

  /** ROCgdb's agent, queue and dispatch numbers. */
  get dispatchId(): string {
    return `1:1:${this.dispatchNumber}`;
  }

  idOf(wave: Wave): number {
    return this.idAt(wave.group.index, wave.index);
  }

  groupIndexOf(waveId: number): number {
    return Math.floor((waveId - 1) / this.wavesPerGroup);
  }

  waveInGroup(waveId: number): number {
    return (waveId - 1) % this.wavesPerGroup;
  }

  workgroupOf(waveId: number): Point {
    return pointAt(this.groupIndexOf(waveId), this.size);
  }

  workItemOf({ waveId, lane }: Lane): Point {
    return pointAt(this.waveInGroup(waveId) * this.waveSize + lane, this.block);
  }

  /** The last wave of a workgroup may have fewer work-items than lanes. */
  workItemCount(waveId: number): number {
    return Math.min(this.waveSize, volume(this.block) - this.waveInGroup(waveId) * this.waveSize);
  }

  /** `(2,1,3)/1` */
  positionOf(waveId: number): string {
    return `${formatPoint(this.workgroupOf(waveId))}/${this.waveInGroup(waveId)}`;
  }

  waveName(waveId: number): string {
    return `AMDGPU Wave ${this.dispatchId}:${waveId} ${this.positionOf(waveId)}`;
  }

  laneName(lane: Lane): string {
    const workgroup = formatPoint(this.workgroupOf(lane.waveId));
    const workItem = this.workItemOf(lane).join(',');
    return `AMDGPU Lane ${this.dispatchId}:${lane.waveId}/${lane.lane} ${workgroup}[${workItem}]`;
  }

  checkLane(lane: number): number {
    return checkRange('lane', lane, 0, this.waveSize, 'a wave has');
  }

  /** The lane that a command names, with what it leaves out taken from `current`. */
  resolve(target: FocusTarget, current: Lane): Lane {
    const groupIndex = target.workgroup
      ? indexOf(target.workgroup, this.size, 'workgroup', 'grid')
      : this.groupIndexOf(current.waveId);
    if (target.workItem) {
      const index = indexOf(target.workItem, this.block, 'thread', 'block');
      return { waveId: this.idAt(groupIndex, Math.floor(index / this.waveSize)), lane: index % this.waveSize };
    }
    const wave = target.wave ?? this.waveInGroup(current.waveId);
    const waveId =
      target.threadId === undefined
        ? this.idAt(groupIndex, checkRange('wave', wave, 0, this.wavesPerGroup, 'a workgroup has'))
        : checkRange('thread', target.threadId, 1, this.waveCount, 'the dispatch has');
    if (target.lane !== undefined) return { waveId, lane: this.checkLane(target.lane) };
    return { waveId, lane: current.lane < this.workItemCount(waveId) ? current.lane : 0 };
  }

  neighbour(current: Lane, unit: 'lane' | 'wave' | 'workgroup', distance: number): Lane {
    if (unit === 'lane') return { ...current, lane: wrap(current.lane + distance, this.workItemCount(current.waveId)) };
    const waves = unit === 'wave' ? distance : distance * this.wavesPerGroup;
    return this.resolve({ threadId: wrap(current.waveId - 1 + waves, this.waveCount) + 1 }, current);
  }

  idAt(groupIndex: number, waveInGroup: number): number {
    return groupIndex * this.wavesPerGroup + waveInGroup + 1;
  }
}

export function formatPoint(point: Point): string {
  return `(${point.join(',')})`;
}

function volume([x, y, z]: Point): number {
  return x * y * z;
}

function wrap(value: number, count: number): number {
  return ((value % count) + count) % count;
}

function pointAt(index: number, [width, height]: Point): Point {
  return [index % width, Math.floor(index / width) % height, Math.floor(index / (width * height))];
}

function indexOf(point: Point, size: Point, part: string, whole: string): number {
  const [x, y, z] = point;
  const [width, height, depth] = size;
  if (x < width && y < height && z < depth) return x + width * (y + height * z);
  const last = formatPoint([width - 1, height - 1, depth - 1]);
  throw new UserError(`there is no ${part} ${formatPoint(point)}: the ${whole} runs from (0,0,0) to ${last}`);
}

function checkRange(noun: string, value: number, first: number, count: number, owner: string): number {
  if (value >= first && value < first + count) return value;
  const range = count === 1 ? `only ${noun} ${first}` : `${noun}s ${first} to ${first + count - 1}`;
  throw new UserError(`there is no ${noun} ${value}: ${owner} ${range}`);
}
