/** The operations that may be in flight at one point of a routine, over all the paths that lead there. */
import { type Counter, countersOf, maximumCount, type WaitLimits } from '../../isa/counters';
import type { Target } from '../../isa/target';
import { SLOT_COUNT, type Slot } from '../registers/register-set';
import type { Bound, Operation, Part } from './operation';

export interface Pending {
  /** The instruction that issued it. */
  readonly index: number;
  readonly operation: Operation;
  readonly part: Part;
  readonly counter: Counter;
  readonly isOrdered: boolean;
  /** The fewest operations that must complete after it. So a wait for this count or less proves it complete. */
  younger: number;
  /** The same over only those paths that surely exist. `NEVER` if it is in flight on none of them. */
  surelyYounger: number;
  /** The latest wait on its counter that let it pass, or -1. */
  weakWait: number;
  /** EXEC may since have come to select other lanes. */
  lanesChanged: boolean;
}

/** What a block starts from. It only ever grows, so the search over loops ends. */
export interface Snapshot {
  readonly pending: Map<number, Pending>;
  readonly highest: Counts;
  isLdsEmpty: boolean;
  isIndexing: boolean;
}

export interface Edge {
  readonly closesLoop: boolean;
  /** It may never be taken by a wave that came this way. */
  readonly isDoubtful: boolean;
  /** The operations themselves aren't carried along it. */
  readonly countsOnly: boolean;
}

/** In the order of `countersOf`. */
type Counts = number[];

/** Above every count. Unlike Infinity, it keeps the field a small integer. */
export const NEVER = 1000;

/** More than all counters can hold at once. Only a union of very many paths gets here, and the rest is dropped. */
const MOST_PENDING = 200;

const NO_CLAIMS: readonly number[] = Array.from({ length: SLOT_COUNT }, () => 0);

export class Scoreboard {
  /** Oldest first, as far as paths agree. */
  pending: Pending[] = [];
  /** On some path, nothing has been put into LDS yet. */
  isLdsEmpty = false;
  /** Between `s_set_gpr_idx_on` and `s_set_gpr_idx_off`. */
  isIndexing = false;
  /** The most that each counter can hold. */
  private highest: Counts;
  private readonly claims = NO_CLAIMS.slice();
  private readonly maximum: Counts;

  /** Only a hover `listsAll` operations: no register waits for a store to memory. */
  constructor(
    target: Target,
    private readonly listsAll: boolean,
  ) {
    this.maximum = countersOf(target).map((counter) => maximumCount(counter, target));
    this.highest = this.maximum.map(() => 0);
  }

  /** Whether any of the registers belongs to an operation in flight. */
  isClaimed(slots: readonly Slot[]): boolean {
    for (const slot of slots) if (this.claims[slot] !== 0) return true;
    return false;
  }

  /** Whether a wait for these counts can't hold the wave up on any path. */
  satisfies(bounds: readonly Bound[]): boolean {
    return bounds.every(({ position, count }) => (this.highest[position] ?? 0) <= count);
  }

  issue(index: number, operation: Operation, part: Part, isOrdered: boolean): void {
    const { counter, position } = part;
    const maximum = this.maximum[position] ?? 0;
    // A scalar load counts for more than one.
    this.highest[position] = part.queue === 'scalar' ? maximum : Math.min(maximum, (this.highest[position] ?? 0) + 1);
    let isSaturated = false;
    for (const older of isOrdered ? this.pending : []) {
      if (!older.isOrdered || older.part.queue !== part.queue) continue;
      if (++older.younger >= maximum) isSaturated = true;
      older.surelyYounger = older.surelyYounger + 1 < maximum ? older.surelyYounger + 1 : NEVER;
    }
    // A wave stalls rather than let a counter overflow, which is as good as a wait.
    if (isSaturated) this.remove((older) => older.counter === counter && older.younger >= maximum);
    const isStore = part.slots.length === 0 && operation.lds === undefined && part.queue.startsWith('vector');
    if ((isStore && !this.listsAll) || this.pending.length >= MOST_PENDING) return;
    const issued = {
      index,
      operation,
      part,
      counter,
      isOrdered,
      younger: 0,
      surelyYounger: 0,
      weakWait: -1,
      lanesChanged: false,
    };
    this.add(issued);
  }

  /** Returns what the wait at `index` retires. */
  wait(index: number, { awaited }: Operation): Pending[] {
    const retired: Pending[] = [];
    for (const { counter, position, count } of awaited) {
      this.highest[position] = Math.min(this.highest[position] ?? 0, count);
      this.remove((pending) => pending.counter === counter && pending.younger >= count, retired);
      for (const passed of this.pending) {
        if (passed.counter !== counter) continue;
        passed.weakWait = index;
        if (passed.surelyYounger >= count) passed.surelyYounger = NEVER;
      }
    }
    return retired;
  }

  /** Also for a wait that is missing: the mistake is then reported once, and the real waits stay needed. */
  retire(limits: WaitLimits): void {
    this.remove(({ counter, younger }) => younger >= (limits[counter] ?? Infinity));
  }

  /** For an operation that was in flight only on paths that may not exist. */
  dismiss({ index, part }: Pending): void {
    this.remove((pending) => pending.index === index && pending.part === part && pending.surelyYounger === NEVER);
  }

  /** Unknown code may have waited for anything, and issued anything. */
  forget(): void {
    this.clear();
    this.highest = this.maximum.slice();
    this.isLdsEmpty = false;
  }

  emptySnapshot(): Snapshot {
    return { pending: new Map(), highest: this.maximum.map(() => 0), isLdsEmpty: false, isIndexing: false };
  }

  /** It takes the snapshot over, and changes it from then on. */
  restore({ pending, highest, isLdsEmpty, isIndexing }: Snapshot): void {
    this.clear();
    for (const each of pending.values()) this.add(each);
    this.highest = highest;
    this.isLdsEmpty = isLdsEmpty;
    this.isIndexing = isIndexing;
  }

  /** Says whether the snapshot grew. A count that grows around a loop goes straight to its maximum. */
  mergeInto(snapshot: Snapshot, { closesLoop, isDoubtful, countsOnly }: Edge): boolean {
    let grew = (this.isLdsEmpty && !snapshot.isLdsEmpty) || (this.isIndexing && !snapshot.isIndexing);
    snapshot.isLdsEmpty ||= this.isLdsEmpty;
    snapshot.isIndexing ||= this.isIndexing;
    for (let position = 0; position < this.highest.length; position++) {
      const count = this.highest[position] ?? 0;
      if (count <= (snapshot.highest[position] ?? 0)) continue;
      snapshot.highest[position] = closesLoop ? (this.maximum[position] ?? count) : count;
      grew = true;
    }
    for (const each of countsOnly ? [] : this.pending) {
      grew = mergePending(snapshot.pending, this.keyOf(each, isDoubtful), each, isDoubtful) || grew;
    }
    return grew;
  }

  /** A ladder of branches would pile up doubtful loads, of which only the youngest for each register matters. */
  private keyOf({ index, operation, part, surelyYounger }: Pending, isDoubtful: boolean): number {
    const isReplaceable = isDoubtful || surelyYounger >= NEVER || part.slots.length === 0;
    if (isReplaceable && operation.lds !== 'fills' && !this.listsAll) return -1 - part.likeness;
    // An operation has at most two parts.
    return index * 2 + operation.parts.indexOf(part);
  }

  private add(pending: Pending): void {
    this.pending.push(pending);
    this.claim(pending, 1);
  }

  private remove(isComplete: (pending: Pending) => boolean, removed?: Pending[]): void {
    let kept = 0;
    for (const pending of this.pending) {
      if (isComplete(pending)) {
        this.claim(pending, -1);
        if (pending.operation.lds === 'fills') this.isLdsEmpty = false;
        removed?.push(pending);
      } else this.pending[kept++] = pending;
    }
    if (kept < this.pending.length) this.pending.length = kept;
  }

  private clear(): void {
    for (const pending of this.pending) this.claim(pending, -1);
    this.pending = [];
  }

  private claim({ part }: Pending, change: number): void {
    for (const slot of part.slots) this.claims[slot] = (this.claims[slot] ?? 0) + change;
  }
}

export function copyOfSnapshot({ pending, highest, isLdsEmpty, isIndexing }: Snapshot): Snapshot {
  const copies = new Map<number, Pending>();
  for (const [key, each] of pending) copies.set(key, copyOf(each, each.surelyYounger, each.lanesChanged));
  return { pending: copies, highest: highest.slice(), isLdsEmpty, isIndexing };
}

function mergePending(all: Snapshot['pending'], key: number, pending: Pending, isDoubtful: boolean): boolean {
  const surelyYounger = isDoubtful ? NEVER : pending.surelyYounger;
  const known = all.get(key);
  if (known === undefined) {
    if (all.size >= MOST_PENDING) return false;
    all.set(key, copyOf(pending, surelyYounger, pending.lanesChanged));
    return true;
  }
  const isYounger = pending.younger < known.younger;
  const lanesChanged = known.lanesChanged && pending.lanesChanged;
  if (!isYounger && surelyYounger >= known.surelyYounger && lanesChanged === known.lanesChanged) return false;
  all.set(key, copyOf(isYounger ? pending : known, Math.min(known.surelyYounger, surelyYounger), lanesChanged));
  return true;
}

/** Several times as fast as a spread. */
function copyOf(pending: Pending, surelyYounger: number, lanesChanged: boolean): Pending {
  const { index, operation, part, counter, isOrdered, younger, weakWait } = pending;
  return { index, operation, part, counter, isOrdered, younger, surelyYounger, weakWait, lanesChanged };
}
