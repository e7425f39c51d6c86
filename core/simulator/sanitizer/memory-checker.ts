/** Races, and LDS accesses that are out of range or read what nobody wrote. */
import { Aperture } from '../../isa/registers';
import { countOf } from '../../support/wording';
import { describeAddress } from '../addresses';
import { type DeviceMemory, deviceAddress } from '../device-memory';
import { GLOBAL_APERTURE } from '../layout';
import type { DispatchPlan } from '../plan';
import type { DescribePlace } from '../reports';
import { positionIn } from '../request';
import type { WatchedAccess } from '../translator/engine';
import { describeWave, type Wave } from '../wave';
import { type Facts, Ordering } from './facts';
import { describeActor, type FindingKind, type ReportFinding } from './finding';
import { GroupOrder, Order, type Stamp, segmentOf, waveIndexOf } from './order';
import { bytesIn, idIn, laneIn, type Mark, markOf, orderingIn, Shadow } from './shadow';

export interface CheckerContext {
  readonly memory: DeviceMemory;
  readonly plan: DispatchPlan;
  readonly describePlace: DescribePlace;
  readonly report: ReportFinding;
  factsWithId(id: number): Facts | undefined;
}

interface Shadows {
  readonly writes: Shadow;
  readonly reads: Shadow;
}

/** What is remembered of a workgroup. Its shadows may hold entries of an earlier one, with earlier segments. */
export interface GroupHistory extends Shadows {
  order: GroupOrder;
  /** False if the workgroup was under way before the sanitizer began to look. */
  isComplete: boolean;
}

/** What is remembered of a wave. */
export interface WaveHistory {
  readonly wave: Wave;
  readonly group: GroupHistory;
  /** Its stores may lag behind an atomic until it has waited for them once, which is the first half of a fence. */
  stores: 'none' | 'unfenced' | 'fenced';
  reachedLds: boolean;
}

const VERBS = { load: 'reads', store: 'writes', atomic: 'atomically updates' } as const;

export function createGroupHistory(): GroupHistory {
  return { writes: new Shadow(), reads: new Shadow(), order: new GroupOrder(), isComplete: true };
}

export class MemoryChecker {
  readonly order = new Order();
  private readonly global: Shadows = { writes: new Shadow(), reads: new Shadow() };

  constructor(private readonly context: CheckerContext) {}

  check(history: WaveHistory, facts: Facts, access: WatchedAccess): void {
    if (access.space === 'scratch') return;
    const visit = new Visit(this.context, this.order, history, facts, access);
    for (let position = 0; position < access.laneCount; position++) {
      const lane = access.lanes[position] ?? 0;
      const address = access.lowWords[position] ?? 0;
      const aperture = access.space === 'lds' ? Aperture.shared : access.highWords[position];
      // Lanes often read one word together, and the first says all there is to say.
      const isRepeat = position > 0 && address === access.lowWords[position - 1] && access.space !== 'flat';
      if (isRepeat && access.kind === 'load') continue;
      if (aperture === Aperture.shared) visit.inLds(lane, address);
      else if (aperture === GLOBAL_APERTURE) visit.inGlobal(this.global, lane, address);
    }
  }
}

/** One instruction's access, lane by lane. */
class Visit {
  private readonly stamp: Stamp;
  private readonly wave: Wave;
  private readonly group: GroupHistory;
  private isLds = false;
  private lane = 0;
  private address = 0;
  /** Neighbouring dwords mostly have one writer, so the last that proved to come earlier is remembered. */
  private earlierWriter: Stamp = 0;

  constructor(
    private readonly context: CheckerContext,
    private readonly order: Order,
    private readonly history: WaveHistory,
    private readonly facts: Facts,
    private readonly access: WatchedAccess,
  ) {
    this.wave = history.wave;
    this.group = history.group;
    this.stamp = order.stampOf(this.wave, this.group.order);
  }

  inLds(lane: number, address: number): void {
    this.moveTo(true, lane, address);
    this.history.reachedLds = true;
    if (address + this.access.bytes > this.context.plan.ldsBytes) {
      this.reportOutOfRange();
      return;
    }
    if (this.access.kind !== 'store' && this.facts.ordering !== Ordering.signalling && !this.isWritten()) {
      this.reportUnwritten();
    }
    this.visitDwords(this.group);
  }

  inGlobal(shadows: Shadows, lane: number, address: number): void {
    this.moveTo(false, lane, address);
    this.visitDwords(shadows);
    if (this.access.kind === 'store' && this.history.stores === 'none') this.history.stores = 'unfenced';
  }

  private moveTo(isLds: boolean, lane: number, address: number): void {
    if (isLds !== this.isLds) this.earlierWriter = 0;
    this.isLds = isLds;
    this.lane = lane;
    this.address = address;
  }

  /** Compilers widen loads over padding, so one written dword is enough. */
  private isWritten(): boolean {
    if (!this.group.isComplete) return true;
    for (let dword = this.address >>> 2; dword * 4 < this.address + this.access.bytes; dword++) {
      if (this.isRecent(this.group.writes.stampAt(dword))) return true;
    }
    return false;
  }

  /** Whether a stamp is set, and in the LDS also whether it is this workgroup's. */
  private isRecent(stamp: Stamp): boolean {
    return stamp !== 0 && (!this.isLds || segmentOf(stamp) >= this.group.order.first);
  }

  private visitDwords({ writes, reads }: Shadows): void {
    const { address, facts } = this;
    const { kind, bytes } = this.access;
    const end = address + bytes;
    for (let dword = address >>> 2; dword * 4 < end; dword++) {
      const touched = (0xf << Math.max(0, address - dword * 4)) & (0xf >> Math.max(0, dword * 4 + 4 - end));
      const mark = markOf(facts.id, this.lane, facts.ordering) | touched;
      if (facts.ordering !== Ordering.plain) this.synchronise(writes, dword);
      if (writes.stampAt(dword) !== this.earlierWriter) this.compare(writes, dword, mark, 'wrote');
      if (kind !== 'load') {
        this.compare(reads, dword, mark, 'read');
        writes.record(dword, this.stamp, mark);
      } else if (facts.ordering === Ordering.plain && !this.isConcurrent(reads.stampAt(dword), false)) {
        // Of two readers that nothing orders, the earlier is kept: waves take turns, so the later one writes next.
        reads.record(dword, this.stamp, mark);
      }
    }
  }

  private isConcurrent(stamp: Stamp, isWrite: boolean): boolean {
    if (stamp === this.stamp || !this.isRecent(stamp)) return false;
    const needsFence = isWrite && this.access.kind === 'load' && this.facts.ordering === Ordering.plain;
    return !this.order.precedes(stamp, this.wave, this.group.order, needsFence);
  }

  private synchronise(writes: Shadow, dword: number): void {
    const { order, access } = this;
    if (access.kind !== 'load') order.release(this.stamp, this.isLds || this.history.stores !== 'unfenced');
    const writer = writes.stampAt(dword);
    if (this.facts.writes.length === 0 || !this.isRecent(writer) || order.isSameWave(writer, this.wave)) return;
    // What looked like a plain store turns out to have been a signal.
    if (orderingIn(writes.markAt(dword)) === Ordering.plain && this.facts.ordering === Ordering.signalling) {
      order.release(writer, true);
    }
    order.observe(this.group.order);
  }

  private compare(shadow: Shadow, dword: number, mark: Mark, verb: 'wrote' | 'read'): void {
    const stamp = shadow.stampAt(dword);
    if (!this.isConcurrent(stamp, verb === 'wrote')) {
      if (verb === 'wrote') this.earlierWriter = stamp;
      return;
    }
    const other = shadow.markAt(dword);
    // Two atomics add up to as much as one signalling access.
    const isAllowed = orderingIn(mark) + orderingIn(other) >= Ordering.signalling;
    if ((bytesIn(mark) & bytesIn(other)) === 0 || isAllowed || (verb === 'wrote' && this.storesSameValue())) return;
    this.reportRace(stamp, other, verb);
  }

  /** Many waves may set one flag to one value; their order can't matter. */
  private storesSameValue(): boolean {
    const { access, address } = this;
    const { memory } = this.context;
    if (access.kind !== 'store' || !(this.isLds || memory.allocationAt(address + access.bytes - 1))) return false;
    const present = this.isLds
      ? this.wave.group.lds.subarray(address, address + access.bytes)
      : memory.bytes(address, access.bytes);
    return present.every((byte, position) => {
      const word = access.storedWord(this.lane, position >> 2);
      return word !== undefined && ((word >>> (8 * (position & 3))) & 0xff) === byte;
    });
  }

  private reportOutOfRange(): void {
    const { ldsBytes } = this.context.plan;
    this.report('outOfRange', () => `${this.action()}, but the workgroup has ${countOf(ldsBytes, 'byte')}`);
  }

  private reportUnwritten(): void {
    this.report('unwrittenLds', () => `${this.action()}, which nothing in the workgroup has written yet`);
  }

  private reportRace(stamp: Stamp, mark: Mark, verb: string): void {
    const other = this.context.factsWithId(idIn(mark));
    if (!other) throw new Error('a shadow names an unknown instruction');
    const describe = (): string => this.describeRace(stamp, other.isScalar ? undefined : laneIn(mark), verb, other.pc);
    this.report(this.isLds ? 'ldsRace' : 'globalRace', describe, other.pc);
  }

  private describeRace(stamp: Stamp, lane: number | undefined, verb: string, pc: number): string {
    const { plan, describePlace } = this.context;
    const groupIndex = this.order.groupIndexOf(stamp);
    const [x, y, z] = positionIn(plan.grid, groupIndex);
    const other = describeActor(describeWave({ group: { x, y, z }, index: waveIndexOf(stamp) }), lane);
    const missing =
      groupIndex === this.wave.group.index
        ? 'no barrier lies between them'
        : 'no fences and atomics order the two workgroups';
    return `race: ${this.action()}, which ${other} ${verb} at ${describePlace(pc)}; ${missing}`;
  }

  private action(): string {
    const { memory, plan } = this.context;
    const place = this.isLds
      ? `LDS offset ${this.address}`
      : describeAddress(memory, plan, deviceAddress(this.address));
    const actor = describeActor(describeWave(this.wave), this.ownLane);
    return `${actor} ${VERBS[this.access.kind]} ${countOf(this.access.bytes, 'byte')} at ${place}`;
  }

  private get ownLane(): number | undefined {
    return this.facts.isScalar ? undefined : this.lane;
  }

  private report(kind: FindingKind, describe: () => string, otherPc?: number): void {
    this.context.report({ kind, wave: this.wave, lane: this.ownLane, otherPc, describe });
  }
}
