/** How many registers are live at each instruction. */
import type { Target } from '../../isa/target';
import type { FlowGraph } from '../flow/flow-graph';
import { computeLiveness } from './liveness';
import {
  AGPR_SLOTS,
  FIRST_SCALAR_SLOT,
  NO_REGISTERS,
  type RegisterCounts,
  type RegisterSet,
  SLOT_COUNT,
  type Slot,
  sgprSlots,
} from './register-set';
import { findSurvivors } from './survivors';

export interface Pressure {
  /** For each kind, the larger of what an instruction needs before it runs and what it holds afterwards. */
  at(index: number): RegisterCounts;
  /** The largest count of each kind, wherever it is. */
  readonly peak: RegisterCounts;
  /** The first instruction with the most vector registers live, or with the most SGPRs if there are none. */
  readonly peakIndex: number;
  readonly curves: Curves;
}

/** The counts at each instruction, in a form that can pass between threads. */
export type Curves = Readonly<Record<keyof RegisterCounts, Uint16Array>>;

type ChangeListener = (slot: Slot, isCounted: boolean) => void;

export function computePressure(graph: FlowGraph, initialized: RegisterSet): Pressure {
  const { length } = graph.instructions;
  const [vgprs, agprs, sgprs] = [new Uint16Array(length), new Uint16Array(length), new Uint16Array(length)];
  sweep(graph, initialized, (index, counts) => {
    vgprs[index] = Math.max(vgprs[index] ?? 0, counts.vgprs);
    agprs[index] = Math.max(agprs[index] ?? 0, counts.agprs);
    sgprs[index] = Math.max(sgprs[index] ?? 0, counts.sgprs);
  });
  return pressureFrom({ vgprs, agprs, sgprs });
}

export function pressureFrom(curves: Curves): Pressure {
  const { vgprs, agprs, sgprs } = curves;
  const vectors = vgprs.map((count, index) => count + (agprs[index] ?? 0));
  const deciding = largest(vectors) > 0 ? vectors : sgprs;
  return {
    at: (index) => ({ vgprs: vgprs[index] ?? 0, agprs: agprs[index] ?? 0, sgprs: sgprs[index] ?? 0 }),
    peak: { vgprs: largest(vgprs), agprs: largest(agprs), sgprs: largest(sgprs) },
    peakIndex: Math.max(0, deciding.indexOf(largest(deciding))),
    curves,
  };
}

export function largerCounts(one: RegisterCounts, other: RegisterCounts): RegisterCounts {
  return {
    vgprs: Math.max(one.vgprs, other.vgprs),
    agprs: Math.max(one.agprs, other.agprs),
    sgprs: Math.max(one.sgprs, other.sgprs),
  };
}

/** For each register, the first and the last instruction of each stretch in which it counts. */
export function findLiveRanges(graph: FlowGraph, initialized: RegisterSet): Map<Slot, number[]> {
  const bounds = new Map<Slot, number[]>();
  let changes: (readonly [slot: Slot, isCounted: boolean])[] = [];
  let reported = -1;
  const report = (index: number): void => {
    // What stops counting before an instruction's first report was last counted at the next instruction.
    const first = index === reported ? index : index + 1;
    for (const [slot, isCounted] of changes) {
      const own = bounds.get(slot) ?? [];
      own.push(isCounted ? index : first);
      bounds.set(slot, own);
    }
    [changes, reported] = [[], index];
  };
  sweep(graph, initialized, report, (slot, isCounted) => changes.push([slot, isCounted]));
  for (const own of bounds.values()) {
    const isLiveAtEntry = own.length % 2 === 1;
    if (isLiveAtEntry) own.push(0);
    own.reverse();
  }
  return bounds;
}

/** Goes backwards through the code, and reports the counts after each instruction and before it. */
function sweep(
  graph: FlowGraph,
  initialized: RegisterSet,
  report: (index: number, counts: RegisterCounts) => void,
  onChange?: ChangeListener,
): void {
  const liveness = computeLiveness(graph, initialized);
  const survivors = findSurvivors(graph);
  const tally = new Tally(graph.machine.target, onChange);
  for (const block of graph.blocks.toReversed()) {
    tally.replaceLive(liveness.liveAfter(block));
    for (let index = block.end - 1; index >= block.first; index--) {
      const writes = graph.footprints[index]?.writes ?? [];
      // A result takes a register even if nothing reads it.
      for (const slot of writes) tally.markLive(slot);
      report(index, tally);
      for (const slot of writes) tally.release(slot);
      for (const slot of liveness.reads[index] ?? []) tally.markLive(slot);
      for (const slot of survivors.get(index) ?? []) tally.markSurviving(slot);
      report(index, tally);
    }
  }
}

function largest(counts: Uint16Array): number {
  return counts.reduce((most, count) => Math.max(most, count), 0);
}

/** Counts the registers that are live or surviving, a change at a time. */
class Tally implements RegisterCounts {
  vgprs = 0;
  agprs = 0;
  sgprs = 0;
  private live = NO_REGISTERS.copy();
  private readonly surviving = NO_REGISTERS.copy();
  private readonly isCounted = new Uint8Array(SLOT_COUNT);
  private readonly sgprEnd: Slot;

  constructor(
    target: Target,
    private readonly onChange: ChangeListener | undefined,
  ) {
    this.sgprEnd = sgprSlots(target).end;
  }

  markLive(slot: Slot): void {
    this.live.add(slot);
    this.recount(slot);
  }

  markSurviving(slot: Slot): void {
    this.surviving.add(slot);
    this.recount(slot);
  }

  release(slot: Slot): void {
    this.live.delete(slot);
    this.surviving.delete(slot);
    this.recount(slot);
  }

  replaceLive(live: RegisterSet): void {
    const changed = live.copy().deleteAll(this.live);
    changed.addAll(this.live.deleteAll(live));
    this.live = live;
    for (const slot of changed.slots()) this.recount(slot);
  }

  private recount(slot: Slot): void {
    const counted = this.live.has(slot) || this.surviving.has(slot) ? 1 : 0;
    const change = counted - (this.isCounted[slot] ?? 0);
    this.isCounted[slot] = counted;
    if (change !== 0) this.onChange?.(slot, change > 0);
    if (slot < AGPR_SLOTS.first) this.vgprs += change;
    else if (slot < FIRST_SCALAR_SLOT) this.agprs += change;
    else if (slot < this.sgprEnd) this.sgprs += change;
  }
}
