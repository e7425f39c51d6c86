import type { WatchedAccess } from '../translator/engine';
import type { Facts } from './facts';
import type { Footprint } from './footprint';
import type { Kind, MemoryChecker, WaveHistory } from './memory-checker';
import { raceFinding, type Subject, unwrittenFinding } from './memory-findings';
import type { Ordering } from './memory-model';
import type { Caching, Gap, Order, Stamp, WaveOrder } from './order';
import type { Mark, Visitor } from './shadow';
import { GLOBAL, type Reach } from './sightings';

/** A mark is an instruction's id, and the low bits of the address that its lane 0 would have had. */
const ORIGIN_BITS = 10;
const ORIGIN_MASK = 2 ** ORIGIN_BITS - 1;

const UNCACHED: Caching = { needsRelease: false, needsAcquire: false };

/** One instruction's access to one memory, a run of lanes at a time. Addresses are linear, in the LDS too. */
export class Visit implements Visitor {
  readonly stamp: Stamp;
  mark: Mark = 0;
  private readonly order: Order;
  private readonly own: WaveOrder;
  private readonly ordering: Ordering;
  private readonly footprint: Footprint;
  private run = 0;
  /** What is being scanned. */
  private other: Kind;
  private metUnwritten = false;
  /** It has met a write that it is waiting for. */
  private isPoll = false;
  /** Neighbouring bytes mostly have one history, so the last verdicts are remembered. */
  private orderedStamp: Stamp = 0;
  private replacedStamp: Stamp = 0;
  private isReplacedConcurrent = false;

  constructor(
    private readonly checker: MemoryChecker,
    private readonly history: WaveHistory,
    private readonly facts: Facts,
    private readonly access: WatchedAccess,
    private readonly isLds: boolean,
  ) {
    const { order } = checker;
    const own = history.order;
    this.order = order;
    this.own = own;
    this.other = checker.stores;
    this.footprint = checker.footprint;
    const isLoad = access.kind === 'load';
    // LDS instructions have no bits that could mark the store that answers a load.
    this.ordering = isLds && isLoad && facts.ordering === 'atomic' ? 'signalling' : facts.ordering;
    if (!isLoad && this.ordering !== 'plain') this.stamp = order.stampOfAtomic(own);
    else this.stamp = isLoad || isLds ? order.stampOfLoad(own) : order.stampOfStore(own);
  }

  check(): void {
    const { checker, access, ordering } = this;
    const isLoad = access.kind === 'load';
    if (ordering !== 'signalling') this.compareWithWrites();
    if (!isLoad && ordering !== 'signalling') this.compareWith(checker.loads);
    if (!isLoad && ordering === 'plain') this.compareWith(checker.atomicLoads);
    if (ordering !== 'plain' || this.isPoll) this.synchronise();
    if (ordering === 'plain') this.recordIn(isLoad ? checker.loads : checker.stores);
    else if (!isLoad) this.recordIn(checker.atomicWrites);
    else if (ordering === 'atomic') this.recordIn(checker.atomicLoads);
  }

  meet(stamp: Stamp, mark: Mark, start: number, end: number): void {
    if (!this.isRecent(stamp)) {
      this.metUnwritten = true;
      return;
    }
    if (stamp === this.orderedStamp) return;
    const { other } = this;
    const needsAcquire = other.verb === 'wrote' && this.access.kind === 'load' && this.ordering === 'plain';
    const gap = this.order.gapAfter(stamp, this.own, { needsRelease: other === this.checker.stores, needsAcquire });
    if (gap === undefined) this.orderedStamp = stamp;
    else this.judge(stamp, mark, start, end, gap);
  }

  /** Two accesses that nothing orders are kept, if possible of different workgroups: a third can't follow both. */
  prefers(latest: Stamp, earlier: Stamp): boolean {
    if (latest !== this.replacedStamp) {
      this.replacedStamp = latest;
      this.isReplacedConcurrent = this.isConcurrent(latest);
    }
    if (!this.isReplacedConcurrent) return false;
    return this.isLds || this.order.isOfGroup(earlier, this.own.group) || !this.isConcurrent(earlier);
  }

  /** What the memory's own addresses are counted from. */
  private get base(): number {
    return this.isLds ? this.own.wave.group.lds.byteOffset : 0;
  }

  private isConcurrent(stamp: Stamp): boolean {
    return this.isRecent(stamp) && this.order.gapAfter(stamp, this.own, UNCACHED) !== undefined;
  }

  /** Whether a stamp is set, and in the LDS also whether it is this workgroup's. */
  private isRecent(stamp: Stamp): boolean {
    return stamp >= (this.isLds ? this.own.group.leader : 1);
  }

  private compareWithWrites(): void {
    const { checker } = this;
    this.compareWith(checker.stores);
    const mayBeUnwritten = this.metUnwritten || checker.stores.shadow.isEmpty;
    if (this.ordering === 'plain') this.compareWith(checker.atomicWrites);
    if (mayBeUnwritten && this.isLds && this.access.kind !== 'store' && this.history.isComplete) this.checkWritten();
  }

  private compareWith(other: Kind): void {
    if (other.shadow.isEmpty) return;
    this.other = other;
    this.orderedStamp = 0;
    for (this.run = 0; this.run < this.footprint.count; this.run++) {
      other.shadow.scan(this.footprint.startOf(this.run), this.footprint.endOf(this.run), this);
    }
  }

  private recordIn({ shadow }: Kind): void {
    const { access } = this;
    for (let run = 0; run < this.footprint.count; run++) {
      const start = this.footprint.startOf(run);
      const origin = start - this.footprint.firstLaneOf(run) * access.bytes;
      this.mark = (this.facts.id << ORIGIN_BITS) | (origin & ORIGIN_MASK);
      shadow.record(start, this.footprint.endOf(run), this);
    }
  }

  /** Compilers widen loads over padding, so one written byte is enough for a lane. */
  private checkWritten(): void {
    const { context, stores, atomicWrites } = this.checker;
    const { bytes } = this.access;
    for (this.run = 0; this.run < this.footprint.count; this.run++) {
      for (
        let start = this.footprint.startOf(this.run);
        start + bytes <= this.footprint.endOf(this.run);
        start += bytes
      ) {
        const isWritten = ({ shadow }: Kind): boolean => this.isRecent(shadow.latestIn(start, start + bytes));
        if (isWritten(stores) || isWritten(atomicWrites)) continue;
        return context.report(unwrittenFinding(context, this.subjectAt(start)));
      }
    }
  }

  /** Sees the signals that are at the access's addresses, and leaves one there if it writes. */
  private synchronise(): void {
    const { order, access, checker } = this;
    const reach = { memory: this.isLds ? this.own.group.leader : GLOBAL, ...this.footprint.extent() };
    // An atomic that returns nothing sees nothing.
    const sees = this.facts.writes.length > 0;
    for (let run = 0; run < this.footprint.count && (sees || order.isRelaying); run++) {
      const [start, end] = [this.footprint.startOf(run), this.footprint.endOf(run)];
      const mayReveal = sees && (this.ordering !== 'atomic' || this.isPoll);
      const stored = mayReveal ? checker.stores.shadow.latestIn(start, end) : 0;
      if (this.isRecent(stored)) {
        order.reveal(stored, reach);
        this.follow(stored, reach, sees);
      }
      const updated = checker.atomicWrites.shadow.latestIn(start, end);
      if (this.isRecent(updated)) this.follow(updated, reach, sees);
    }
    if (access.kind !== 'load') order.signal(this.stamp, reach);
  }

  private follow(signal: Stamp, reach: Reach, sees: boolean): void {
    if (sees) this.order.see(this.own, signal, reach);
    if (this.access.kind !== 'load') this.order.succeed(this.stamp, signal);
  }

  /** Reports an earlier access that nothing orders, unless the two can do each other no harm. */
  private judge(stamp: Stamp, mark: Mark, start: number, end: number, gap: Gap): void {
    const { order, checker, other } = this;
    const { context } = checker;
    const facts = context.code.withId(mark >>> ORIGIN_BITS);
    // A plain load would wait for another workgroup in vain, since it may be answered from the cache for ever.
    const polls = (access: Facts): boolean =>
      (gap === 'barrier' || access.ordering !== 'plain') && context.code.isPolling(access);
    this.isPoll ||= other.verb === 'wrote' && polls(this.facts);
    if (this.isPoll || facts.ordering === 'signalling' || polls(facts) || order.hasSeen(this.own, stamp, start)) return;
    const address = other.verb === 'wrote' ? this.firstChange(start, end) : start;
    if (address === end) return;
    const lane = Math.floor(((address - mark) & ORIGIN_MASK) / (checker.laneBytes[facts.id] ?? 1));
    const race = {
      address: address - this.base,
      verb: other.verb,
      pc: facts.pc,
      groupIndex: order.groupIndexOf(stamp),
      waveIndex: order.waveIndexOf(stamp),
      lane: facts.isScalar ? undefined : lane,
    };
    context.report(raceFinding(context, this.subjectAt(address), race, gap));
  }

  /** Many waves may set one flag to one value; their order can't matter. Gives `end` if a store changes nothing. */
  private firstChange(start: number, end: number): number {
    const { access, run } = this;
    const { memory } = this.checker.context;
    if (access.kind !== 'store' || !(this.isLds || memory.allocationAt(end - 1))) return start;
    const changed = memory.bytes(start, end - start).findIndex((byte, index) => {
      const offset = start + index - this.footprint.startOf(run);
      const inLane = offset % access.bytes;
      const word = access.storedWord(this.footprint.firstLaneOf(run) + Math.floor(offset / access.bytes), inLane >> 2);
      return word === undefined || ((word >>> (8 * (inLane & 3))) & 0xff) !== byte;
    });
    return changed < 0 ? end : start + changed;
  }

  /** The lane of the current run that reaches an address. */
  private subjectAt(address: number): Subject {
    const { access, run, isLds } = this;
    const position = Math.floor((address - this.footprint.startOf(run)) / access.bytes);
    return {
      wave: this.own.wave,
      lane: this.facts.isScalar ? undefined : this.footprint.firstLaneOf(run) + position,
      kind: access.kind,
      bytes: access.bytes,
      isLds,
      address: this.footprint.startOf(run) + position * access.bytes - this.base,
    };
  }
}
