import type { Stretch } from '../scheduling/scheduler';

const Slot = { nextGroup: 0, finishedByWorkers: 1, isStopping: 2, count: 3 } as const;

/** A claim takes this share of what is left, so that claims are rare and yet all threads end together. */
const SHARE = 1 / 256;
const LONGEST_STRETCH = 1024;

/** The workgroups of a dispatch, from which each thread takes the next few. */
export class SharedGrid {
  constructor(
    readonly slots: BigInt64Array,
    private readonly workgroupCount: number,
  ) {}

  static create(workgroupCount: number): SharedGrid {
    return new SharedGrid(new BigInt64Array(new SharedArrayBuffer(Slot.count * 8)), workgroupCount);
  }

  get unclaimedCount(): number {
    return Math.max(0, this.workgroupCount - Number(Atomics.load(this.slots, Slot.nextGroup)));
  }

  get finishedByWorkers(): number {
    return Number(Atomics.load(this.slots, Slot.finishedByWorkers));
  }

  get isStopping(): boolean {
    return Atomics.load(this.slots, Slot.isStopping) !== 0n;
  }

  claim(): Stretch | undefined {
    const length = Math.min(Math.ceil(this.unclaimedCount * SHARE), LONGEST_STRETCH);
    const start = Number(Atomics.add(this.slots, Slot.nextGroup, BigInt(length)));
    return start < this.workgroupCount ? { start, end: Math.min(start + length, this.workgroupCount) } : undefined;
  }

  addFinished(count: number): void {
    Atomics.add(this.slots, Slot.finishedByWorkers, BigInt(count));
  }

  askToStop(): void {
    Atomics.store(this.slots, Slot.isStopping, 1n);
  }
}
