/** Races, and LDS accesses that are out of range or read what nobody wrote. */
import type { WatchedAccess } from '../translator/engine';
import type { Wave } from '../wave';
import type { CodeFacts, Facts } from './facts';
import type { Race, ReportFinding } from './finding';
import { Footprint } from './footprint';
import { outOfRangeFinding, type Setting } from './memory-findings';
import { Order, type WaveOrder } from './order';
import { Shadow } from './shadow';
import { Visit } from './visit';

export interface CheckerContext extends Setting {
  readonly report: ReportFinding;
  readonly code: CodeFacts;
}

/** What is remembered of a wave. */
export interface WaveHistory {
  order: WaveOrder;
  /** False if its workgroup was under way before the sanitizer began to look. */
  isComplete: boolean;
  /** Of its latest instruction. */
  reachedLds: boolean;
  storedGlobally: boolean;
}

/** The kinds of access, which are remembered apart so that none hides another. */
export interface Kind {
  readonly shadow: Shadow;
  readonly verb: Race['verb'];
}

export class MemoryChecker {
  readonly order = new Order();
  /** Of the access under way. */
  readonly footprint = new Footprint();
  readonly stores: Kind = { shadow: new Shadow(), verb: 'wrote' };
  readonly loads: Kind = { shadow: new Shadow(), verb: 'read' };
  readonly atomicWrites: Kind = { shadow: new Shadow(), verb: 'wrote' };
  readonly atomicLoads: Kind = { shadow: new Shadow(), verb: 'read' };
  /** By an instruction's id, how many bytes each of its lanes takes. */
  readonly laneBytes: number[] = [];

  constructor(readonly context: CheckerContext) {}

  /** The memory that all this takes. */
  get bytes(): number {
    const { order, stores, loads, atomicWrites, atomicLoads } = this;
    return (
      order.bytes + stores.shadow.bytes + loads.shadow.bytes + atomicWrites.shadow.bytes + atomicLoads.shadow.bytes
    );
  }

  check(history: WaveHistory, facts: Facts, access: WatchedAccess): void {
    const { footprint } = this;
    const { space } = access;
    if (space === 'scratch') return;
    this.laneBytes[facts.id] = access.bytes;
    if (space !== 'global') {
      footprint.setToLds(access, history.order.wave.group.lds);
      if (footprint.strayRun >= 0) this.reportStray(history.order.wave, access, footprint.strayRun);
      history.reachedLds ||= footprint.count > 0;
      if (footprint.count > 0) new Visit(this, history, facts, access, true).check();
    }
    if (space !== 'lds') {
      footprint.setToGlobal(access);
      history.storedGlobally ||= footprint.count > 0 && access.kind === 'store';
      if (footprint.count > 0) new Visit(this, history, facts, access, false).check();
    }
  }

  private reportStray(wave: Wave, { kind, bytes, lanes, lowWords }: WatchedAccess, run: number): void {
    const start = lowWords[run] ?? 0;
    const position = Math.max(0, Math.floor((wave.group.lds.length - start) / bytes));
    const subject = { wave, lane: (lanes[run] ?? 0) + position, kind, bytes, address: start + position * bytes };
    this.context.report(outOfRangeFinding(this.context, { ...subject, isLds: true }));
  }
}
