/** The rules: which operations in flight an instruction has to wait for. */
import { writesInOrder } from '../../isa/counters';
import type { Instruction } from '../../isa/instruction';
import type { Target } from '../../isa/target';
import type { Footprint } from '../flow/footprint';
import { FIRST_SCALAR_SLOT, type Slot } from '../registers/register-set';
import { usesOtherHalf } from './halves';
import type { Operation } from './operation';
import type { Pending, Scoreboard } from './scoreboard';

export interface Conflict {
  readonly kind: 'read' | 'overwrite' | 'ldsRead' | 'barrier' | 'unknownUse';
  /** A `notable` conflict is real, but may be meant. Of a `possible` one the code doesn't tell. */
  readonly certainty: 'certain' | 'notable' | 'possible';
  readonly pending: Readonly<Pending>;
  readonly slot: Slot | undefined;
}

export interface User {
  readonly instruction: Instruction;
  readonly footprint: Footprint;
  readonly operation: Operation | undefined;
  /** It may use registers that it doesn't name, or lead to code that does. */
  readonly isOpaque: boolean;
}

export interface Surroundings {
  readonly target: Target;
  /** False in code that shows no way to get a flat address of LDS. */
  readonly flatMayReachLds: boolean;
}

export function conflictsOf(user: User, board: Scoreboard, surroundings: Surroundings): Conflict[] {
  const conflicts: Conflict[] = [];
  for (const pending of board.pending) {
    const conflict = ldsConflict(user, pending, board) ?? registerConflict(user, pending, surroundings);
    // The scoreboard goes on to change its own.
    if (conflict !== undefined) conflicts.push({ ...conflict, pending: { ...pending } });
  }
  return conflicts;
}

function ldsConflict({ operation }: User, pending: Pending, board: Scoreboard): Conflict | undefined {
  const { lds } = pending.operation;
  if (lds === undefined || operation === undefined) return undefined;
  if (operation.isBarrier) return { kind: 'barrier', certainty: 'notable', pending, slot: undefined };
  if (lds !== 'fills' || operation.lds === undefined || operation.lds === 'fills') return undefined;
  // Addresses are unknown, and a kernel may well read one buffer while it fills another.
  const certainty = operation.lds === 'reads' && board.isLdsEmpty ? 'certain' : 'possible';
  return { kind: 'ldsRead', certainty, pending, slot: undefined };
}

function registerConflict(user: User, pending: Pending, surroundings: Surroundings): Conflict | undefined {
  const { slots, holdsSources, queue } = pending.part;
  if (slots.length === 0) return undefined;
  if (user.isOpaque) return { kind: 'unknownUse', certainty: 'possible', pending, slot: undefined };

  const { reads, writes } = user.footprint;
  const read = holdsSources ? undefined : reads.find((slot) => slots.includes(slot));
  const slot = read ?? writes.find((written) => slots.includes(written));
  if (slot === undefined) return undefined;
  if (read === undefined && landsLater(user, pending, surroundings)) return undefined;

  const kind = read === undefined ? 'overwrite' : 'read';
  const mayBeOtherLanes = kind === 'overwrite' && pending.lanesChanged && slot < FIRST_SCALAR_SLOT;
  if (mayBeOtherLanes || usesOtherHalf(pending.operation.instruction, user.instruction, slot)) {
    return { kind, certainty: 'possible', pending, slot };
  }
  const isIdlePart = pending.operation.isFlat && queue === 'lds' && !surroundings.flatMayReachLds;
  return { kind, certainty: isIdlePart ? 'notable' : 'certain', pending, slot };
}

function landsLater({ instruction, operation }: User, pending: Pending, surroundings: Surroundings): boolean {
  const { queue } = pending.part;
  if (!operation?.parts.some((part) => part.queue === queue)) return false;
  if (operation.isFlat && surroundings.flatMayReachLds) return false;
  return writesInOrder(pending.operation.instruction, instruction, queue, surroundings.target);
}
