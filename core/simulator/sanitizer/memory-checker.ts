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
import { bytesIn, entryOf, idIn, laneIn, type Mark, markOf, orderingIn, Shadow } from './shadow';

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
    const { ldsBytes } = this.context.plan;
    if (address + this.access.bytes > ldsBytes) {
      this.report('outOfRange', () => `${this.action()}, but the workgroup has ${countOf(ldsBytes, 'byte')}`);
      return;
    }
    if (this.access.kind !== 'store' && this.facts.ordering !== Ordering.signalling && !this.isWritten()) {
      this.report('unwrittenLds', () => `${this.action()}, which nothing in the workgroup has written yet`);
    }
    this.visitDwords(this.group);
  }

  inGlobal(shadows: Shadows, lane: number, address: number): void {
    this.moveTo(false, lane, address);
    this.visitDwords(shadows);
    if (this.access.kind === 'store' && this.history.stores === 'none') this.history.stores = 'unfenced';
  }

  private moveTo(isLds: boolean, lane: number, address: number): void {
    this.isLds = isLds;
    this.lane = lane;
    this.address = address;
  }

  /** Compilers widen loads over padding, so one written dword is enough. */
  private isWritten(): boolean {
    if (!this.group.isComplete) return true;
    for (let dword = this.address >>> 2; dword * 4 < this.address + this.access.bytes; dword++) {
      if (this.isRecent(this.group.writes.find(dword)?.[entryOf(dword)] ?? 0)) return true;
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
      this.compare(writes, dword, mark, 'wrote');
      if (kind !== 'load') {
        this.compare(reads, dword, mark, 'read');
        writes.record(dword, this.stamp, mark);
      } else if (facts.ordering === Ordering.plain && !this.hasConcurrentEntry(reads, dword)) {
        // Of two readers that nothing orders, the earlier is kept: waves take turns, so the later one writes next.
        reads.record(dword, this.stamp, mark);
      }
    }
  }

  private hasConcurrentEntry(shadow: Shadow, dword: number): boolean {
    const stamp = shadow.find(dword)?.[entryOf(dword)] ?? 0;
    if (stamp === this.stamp || !this.isRecent(stamp)) return false;
    const needsFence =
      this.access.kind === 'load' && this.facts.ordering === Ordering.plain && shadow !== this.group.reads;
    return !this.order.precedes(stamp, this.wave, this.group.order, needsFence);
  }

  private synchronise(writes: Shadow, dword: number): void {
    const { order, access } = this;
    if (access.kind !== 'load') order.release(this.stamp, this.isLds || this.history.stores !== 'unfenced');
    const page = writes.find(dword);
    const writer = page?.[entryOf(dword)] ?? 0;
    if (this.facts.writes.length === 0 || !this.isRecent(writer) || order.isSameWave(writer, this.wave)) return;
    // What looked like a plain store turns out to have been a signal.
    if (orderingIn(page?.[entryOf(dword) + 1] ?? 0) === Ordering.plain && this.facts.ordering === Ordering.signalling) {
      order.release(writer, true);
    }
    order.observe(this.group.order);
  }

  private compare(shadow: Shadow, dword: number, mark: Mark, verb: 'wrote' | 'read'): void {
    if (!this.hasConcurrentEntry(shadow, dword)) return;
    const page = shadow.find(dword);
    const [stamp, other] = [page?.[entryOf(dword)] ?? 0, page?.[entryOf(dword) + 1] ?? 0];
    // Two atomics add up to as much as one signalling access.
    const isAllowed = orderingIn(mark) + orderingIn(other) >= Ordering.signalling;
    if ((bytesIn(mark) & bytesIn(other)) === 0 || isAllowed || (verb === 'wrote' && this.storesSameValue())) return;
    const otherFacts = this.context.factsWithId(idIn(other));
    if (otherFacts) {
      const describe = (): string =>
        this.describeRace(stamp, otherFacts.isScalar ? undefined : laneIn(other), verb, otherFacts.pc);
      this.report(this.isLds ? 'ldsRace' : 'globalRace', describe, otherFacts.pc);
    }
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
