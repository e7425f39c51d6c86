/** Where in the source a wait goes. A line of a macro or a repetition stands for many instructions. */

import type { MacroCall } from '../../assembler/assembly';
import type { WaitLimits } from '../../isa/counters';
import { operandWithRole } from '../../isa/instruction';
import type { SourceRange } from '../../support/diagnostic';
import { blockAt } from '../flow/flow-graph';
import type { Routine } from '../routine';
import { operationAt, stricter } from './operation';
import { limitsFor, type Need } from './trace';

/** Waits to write before a statement. */
export interface Insertion {
  readonly before: SourceRange;
  readonly limits: WaitLimits;
}

const LONGEST_CLAUSE = 64;
/** A wait isn't moved further up than this, which keeps the search short in a very long macro. */
const FURTHEST_MOVE = 500;

/** Before the outermost macro call that the loads precede, so that other calls aren't slowed; else at the use. */
export function placeWait(routine: Routine, need: Need): Insertion {
  const { index, conflicts } = need;
  for (const call of callsOf(routine, index)) {
    const limits = limitsAt(routine, startOfCall(routine, index, call), need);
    if (limits !== undefined) return { before: call.range, limits };
  }
  const clause = startOfClause(routine, index);
  const limits = limitsAt(routine, clause, need);
  const before = rangeAt(routine, clause !== undefined && limits !== undefined ? clause : index);
  return { before, limits: limits ?? limitsFor(conflicts) };
}

/** One insertion for each place, strict enough for every time that the place is assembled. */
export function mergeInsertions(insertions: readonly Insertion[]): Map<string, Insertion> {
  const merged = new Map<string, Insertion>();
  for (const { before, limits } of insertions) {
    const key = keyOfPlace(before);
    merged.set(key, { before, limits: stricter(limits, merged.get(key)?.limits ?? {}) });
  }
  return merged;
}

export function keyOfPlace({ file, line, column }: SourceRange): string {
  return `${line}:${column}:${file}`;
}

export function rangeAt(routine: Routine, index: number): SourceRange {
  return routine.placed(index)?.range ?? routine.source.range;
}

/** Outermost first. */
function callsOf(routine: Routine, index: number): MacroCall[] {
  const calls = [];
  for (let call = routine.placed(index)?.call; call !== undefined; call = call.caller) calls.unshift(call);
  return calls;
}

/** Undefined unless the call runs straight from its start to `index`. */
function startOfCall(routine: Routine, index: number, call: MacroCall): number | undefined {
  const earliest = Math.max(blockAt(routine.graph, index)?.first ?? index, index - FURTHEST_MOVE);
  for (let start = index; start > earliest; start--) {
    if (!callsOf(routine, start - 1).includes(call)) return start;
  }
  // The call may begin with a label, which a wait before the call would not follow.
  return undefined;
}

/** A wait isn't allowed inside a clause. */
function startOfClause({ graph }: Routine, index: number): number | undefined {
  const earliest = Math.max(blockAt(graph, index)?.first ?? index, index - LONGEST_CLAUSE);
  for (let start = index - 1; start >= earliest; start--) {
    const instruction = graph.instructions[start];
    if (instruction?.mnemonic !== 's_clause') continue;
    const operand = operandWithRole(instruction, 'simm')?.value;
    const length = operand?.kind === 'immediate' ? (operand.value % LONGEST_CLAUSE) + 1 : 0;
    return index <= start + length ? start : undefined;
  }
  return undefined;
}

/** The counts at an earlier instruction of the block, unless one of the awaited operations is issued from there on. */
function limitsAt({ graph }: Routine, start: number | undefined, { index, conflicts }: Need): WaitLimits | undefined {
  if (start === undefined || conflicts.some(({ pending }) => pending.index >= start && pending.index < index)) {
    return undefined;
  }

  const limits = limitsFor(conflicts);
  for (let passed = start; passed < index; passed++) {
    for (const { queue, counter } of operationAt(graph, passed)?.parts ?? []) {
      const count = limits[counter];
      if (count !== undefined && queue !== 'scalar') limits[counter] = Math.max(0, count - 1);
    }
  }
  return limits;
}
