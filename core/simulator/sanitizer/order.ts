/**
 * Which accesses are ordered before which. A wave's accesses between two of its barriers, fences or atomics share a
 * *stamp*. An atomic write is a *signal*: it stands for what its wave did before, and for what the workgroup did
 * before the last barrier. A wave that has seen the signal, or a later one at its address, comes after all that.
 */
import type { Wave } from '../wave';
import { enlarged } from './enlarged';
import { GLOBAL, type Reach, Sightings } from './sightings';

/** Counted from 1, in the order in which they are given out. */
export type Stamp = number;

/** What keeps an earlier access from being ordered before a later one. */
export type Gap = 'barrier' | 'signal' | 'release' | 'acquire';

/** Which caches lie between two accesses of different workgroups. */
export interface Caching {
  readonly needsRelease: boolean;
  readonly needsAcquire: boolean;
}

/** The words of a stamp's record. */
const Field = {
  /** The first stamp of its workgroup. */
  leader: 0,
  groupIndex: 1,
  waveIndex: 2,
  /** How many barriers the wave had signalled, and passed. */
  signalled: 3,
  passed: 4,
  /** The workgroup's stores up to this stamp had left its caches. */
  released: 5,
  /** The number of the sightings that go to whoever sees it as a signal. */
  relayed: 6,
  /** Of a signal: its addresses, its `Signal` bits, and the workgroup's previous one. */
  start: 7,
  end: 8,
  signal: 9,
  previousSignal: 10,
  /** Of a leader. */
  latestSignal: 11,
} as const;

const RECORD_WORDS = 12;

/** What sightings take at most. */
const SIGHTINGS_BYTES = 512;

/** On many targets an atomic store looks like a plain one, which is `revealed` as a signal only when it is read. */
const Signal = { inLds: 1, inGlobal: 2, revealed: 4 } as const;

/** An access is taken to be ordered if its workgroup has sent more signals than this since. */
const MOST_SEARCHED_SIGNALS = 256;

/** What a workgroup has done and knows. */
export class GroupOrder {
  leader: Stamp = 0;
  released: Stamp = 0;
  /** Signals up to this one were seen before the workgroup's caches were invalidated. */
  acquired: Stamp = 0;
  /** What its waves had seen before they signalled the barrier after `sharedEpoch`, and before the previous one. */
  private shared = Sightings.NONE;
  private sharedEarlier = Sightings.NONE;
  private sharedEpoch = 0;

  share(seen: Sightings, epoch: number): void {
    if (epoch > this.sharedEpoch) [this.sharedEarlier, this.sharedEpoch] = [this.shared, epoch];
    if (epoch < this.sharedEpoch) this.sharedEarlier = this.sharedEarlier.merge(seen);
    this.shared = this.shared.merge(seen);
  }

  seenAfter(barriersPassed: number): Sightings {
    return barriersPassed > this.sharedEpoch ? this.shared : this.sharedEarlier;
  }
}

/** What a wave has done and knows. */
export class WaveOrder {
  /** 0 if its next access needs a new one. */
  stamp: Stamp = 0;
  signalled = 0;
  passed = 0;
  seen = Sightings.NONE;

  constructor(
    readonly wave: Wave,
    readonly group: GroupOrder,
  ) {}

  /** Takes note of the barriers since it was last asked. */
  catchUp(): void {
    const passed = this.wave.barriersPassed;
    const signalled = Math.max(this.wave.barrierSignals, passed);
    if (passed === this.passed && signalled === this.signalled) return;
    this.stamp = 0;
    this.passed = passed;
    this.signalled = signalled;
    this.seen = this.seen.merge(this.group.seenAfter(passed));
  }

  /** The second half of a fence between workgroups. */
  acquire(): void {
    this.catchUp();
    this.group.acquired = Math.max(this.group.acquired, this.seen.latest);
  }
}

export class Order {
  private latest: Stamp = 0;
  private records = new Uint32Array(256 * RECORD_WORDS);
  /** Whoever sees a signal also comes after those that its sender had seen. */
  private readonly relayed = [Sightings.NONE];

  get bytes(): number {
    return this.latest * RECORD_WORDS * 4 + this.relayed.length * SIGHTINGS_BYTES;
  }

  /** False for as long as no signal has anything to hand on. */
  get isRelaying(): boolean {
    return this.relayed.length > 1;
  }

  groupIndexOf(stamp: Stamp): number {
    return this.field(stamp, Field.groupIndex);
  }

  waveIndexOf(stamp: Stamp): number {
    return this.field(stamp, Field.waveIndex);
  }

  isOfGroup(stamp: Stamp, { leader }: GroupOrder): boolean {
    return stamp >= leader && this.field(stamp, Field.leader) === leader;
  }

  stampOfLoad(own: WaveOrder): Stamp {
    own.catchUp();
    return (own.stamp ||= this.addStamp(own));
  }

  /** A store must not share a stamp with those that have been released. */
  stampOfStore(own: WaveOrder): Stamp {
    if (own.stamp <= own.group.released) own.stamp = 0;
    return this.stampOfLoad(own);
  }

  /** An atomic write has a stamp to itself. */
  stampOfAtomic(own: WaveOrder): Stamp {
    own.catchUp();
    own.stamp = 0;
    return this.addStamp(own);
  }

  /** The first half of a fence between workgroups. The waves of a workgroup share their way to memory. */
  release(group: GroupOrder): void {
    group.released = this.latest;
  }

  /** For the stamp of an atomic write. */
  signal(stamp: Stamp, reach: Reach): void {
    this.addSignal(stamp, reach, 0);
  }

  /** For the stamp of a plain store that has been read as a signal. */
  reveal(stamp: Stamp, reach: Reach): void {
    this.addSignal(stamp, reach, Signal.revealed);
  }

  /** An atomic write hands on all that the one before it did, even if its own wave sees nothing. */
  succeed(stamp: Stamp, earlier: Stamp): void {
    this.setRelayed(stamp, this.relayedBy(earlier).merge(this.relayedBy(stamp)));
  }

  /** The wave has read what was written with a stamp. */
  see(own: WaveOrder, stamp: Stamp, reach: Reach): void {
    const { group } = own;
    // A signal inside a workgroup needs no release, and leaves that to the wave that sees it.
    if (this.isOfGroup(stamp, group) && this.waveIndexOf(stamp) !== own.wave.index) {
      this.setField(stamp, Field.released, stamp);
    }
    const seen = own.seen.merge(this.relayedBy(stamp)).with({ ...reach, clock: stamp });
    if (seen === own.seen) return;
    own.seen = seen;
    own.stamp = 0;
    group.share(seen, own.signalled);
  }

  /** Whether the wave has read this very address as a signal since it was written with a stamp. */
  hasSeen({ seen }: WaveOrder, stamp: Stamp, address: number): boolean {
    const isSignalHere = this.field(stamp, Field.start) <= address && address < this.field(stamp, Field.end);
    return isSignalHere && stamp <= this.clockOf(stamp, seen);
  }

  /** Undefined if an earlier access is ordered before what the wave does now. */
  gapAfter(stamp: Stamp, own: WaveOrder, caching: Caching): Gap | undefined {
    const isOfGroup = this.isOfGroup(stamp, own.group);
    if (isOfGroup && (this.waveIndexOf(stamp) === own.wave.index || this.field(stamp, Field.signalled) < own.passed)) {
      return undefined;
    }
    if (own.seen.latest < stamp) return isOfGroup ? 'barrier' : 'signal';
    return this.searchSignals(stamp, own, isOfGroup ? undefined : caching);
  }

  /** Goes back through the signals of the workgroup that made an access. Only between two are there caches. */
  private searchSignals(stamp: Stamp, { seen, group }: WaveOrder, caching: Caching | undefined): Gap | undefined {
    let gap: Gap = caching ? 'signal' : 'barrier';
    let signal = this.field(this.field(stamp, Field.leader), Field.latestSignal);
    for (let left = MOST_SEARCHED_SIGNALS; left > 0; left--, signal = this.field(signal, Field.previousSignal)) {
      const bits = this.field(signal, Field.signal);
      // Signals are listed as they become known, which for a revealed one is later than its stamp says.
      if (signal < stamp && (bits & Signal.revealed) === 0) return gap;
      // A signal in another workgroup's LDS can only have been relayed, with a release of its own.
      const isRelayed = (bits & Signal.inGlobal) === 0;
      if (signal > this.clockOf(signal, seen) || !this.standsFor(signal, stamp)) continue;
      if (caching?.needsRelease && !isRelayed && this.field(signal, Field.released) < stamp) gap = 'release';
      else if (caching?.needsAcquire && group.acquired < signal) gap = 'acquire';
      else return undefined;
    }
    return undefined;
  }

  private standsFor(signal: Stamp, stamp: Stamp): boolean {
    if (this.waveIndexOf(signal) === this.waveIndexOf(stamp)) return stamp <= signal;
    return this.field(stamp, Field.signalled) < this.field(signal, Field.passed);
  }

  private addSignal(stamp: Stamp, { memory, start, end }: Reach, bits: number): void {
    const earlierBits = this.field(stamp, Field.signal);
    if (earlierBits === 0) {
      const leader = this.field(stamp, Field.leader);
      this.setField(stamp, Field.previousSignal, this.field(leader, Field.latestSignal));
      this.setField(leader, Field.latestSignal, stamp);
    }
    this.setField(stamp, Field.signal, earlierBits | bits | (memory === GLOBAL ? Signal.inGlobal : Signal.inLds));
    this.setField(stamp, Field.start, earlierBits === 0 ? start : Math.min(start, this.field(stamp, Field.start)));
    this.setField(stamp, Field.end, Math.max(end, this.field(stamp, Field.end)));
  }

  /** The latest stamp that has been seen at a signal's addresses. */
  private clockOf(signal: Stamp, seen: Sightings): Stamp {
    const bits = this.field(signal, Field.signal);
    const [start, end] = [this.field(signal, Field.start), this.field(signal, Field.end)];
    const inLds = bits & Signal.inLds ? seen.clockIn({ memory: this.field(signal, Field.leader), start, end }) : 0;
    return Math.max(inLds, bits & Signal.inGlobal ? seen.clockIn({ memory: GLOBAL, start, end }) : 0);
  }

  private relayedBy(stamp: Stamp): Sightings {
    return this.relayed[this.field(stamp, Field.relayed)] ?? Sightings.NONE;
  }

  private setRelayed(stamp: Stamp, seen: Sightings): void {
    if (seen.latest === 0) return;
    if (seen !== this.relayed.at(-1)) this.relayed.push(seen);
    this.setField(stamp, Field.relayed, this.relayed.length - 1);
  }

  private addStamp({ wave, group, signalled, passed, seen }: WaveOrder): Stamp {
    const stamp = ++this.latest;
    if (stamp * RECORD_WORDS === this.records.length) this.records = enlarged(this.records);
    group.leader ||= stamp;
    this.setField(stamp, Field.leader, group.leader);
    this.setField(stamp, Field.groupIndex, wave.group.index);
    this.setField(stamp, Field.waveIndex, wave.index);
    this.setField(stamp, Field.signalled, signalled);
    this.setField(stamp, Field.passed, passed);
    this.setField(stamp, Field.released, group.released);
    this.setRelayed(stamp, seen);
    return stamp;
  }

  private field(stamp: Stamp, field: number): number {
    return this.records[stamp * RECORD_WORDS + field] ?? 0;
  }

  private setField(stamp: Stamp, field: number, value: number): void {
    this.records[stamp * RECORD_WORDS + field] = value;
  }
}
