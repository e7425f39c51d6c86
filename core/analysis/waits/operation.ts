/** What an instruction means to the wait counters, worked out once. */
import {
  type Counter,
  counterOf,
  countersOf,
  maximumCount,
  type Queue,
  queuesOf,
  type WaitLimits,
  waitLimitsOf,
} from '../../isa/counters';
import type { Instruction } from '../../isa/instruction';

import type { Machine, Target } from '../../isa/target';
import type { FlowGraph } from '../flow/flow-graph';
import type { Footprint } from '../flow/footprint';
import { EXEC_SLOTS, FIRST_SCALAR_SLOT, type Slot } from '../registers/register-set';

export interface Operation {
  readonly instruction: Instruction;
  readonly parts: readonly Part[];
  readonly limits: WaitLimits | undefined;
  /** Those of `limits` that can hold a wave up. */
  readonly awaited: readonly Bound[];
  /** `fills` is a load from memory straight into LDS. */
  readonly lds: 'reads' | 'writes' | 'fills' | undefined;
  readonly isFlat: boolean;
  readonly isBarrier: boolean;
}

/** A counter's `position` is its place in `countersOf`. */
export interface Bound {
  readonly counter: Counter;
  readonly position: number;
  readonly count: number;
}

/** An operation's place in one queue. */
export interface Part {
  readonly queue: Queue;
  readonly counter: Counter;
  /** The counter's place in `countersOf`. */
  readonly position: number;
  /** It has yet to write these registers, or to read them if it `holdsSources`. */
  readonly slots: readonly Slot[];
  readonly holdsSources: boolean;
  /** Equal for parts that do the same to the same registers. */
  readonly likeness: number;
}

const BARRIER = /^s_barrier(_signal(_isfirst)?)?$/;
/** These go through the LDS hardware, but leave its memory alone. */
const LANE_EXCHANGE = /^ds_(b?permute|swizzle|nop)/;

const likenesses = new Map<string, number>();

/** Undefined for all that neither joins a queue nor waits. */
export function operationAt({ instructions, footprints, machine }: FlowGraph, index: number): Operation | undefined {
  const footprint = footprints[index];
  if (footprint !== undefined && footprint.operation === undefined) {
    const instruction = instructions[index];
    footprint.operation = instruction === undefined ? null : describe(instruction, footprint, machine);
  }
  return footprint?.operation ?? undefined;
}

/** An instruction that does nothing but wait for counters. */
export function isPlainWait({ instruction: { mnemonic }, limits }: Pick<Operation, 'instruction' | 'limits'>): boolean {
  return limits !== undefined && mnemonic.startsWith('s_');
}

export function entriesOf(limits: WaitLimits): [Counter, number][] {
  return Object.entries(limits) as [Counter, number][];
}

/** Limits that are as strict as both. */
export function stricter(one: WaitLimits, other: WaitLimits): WaitLimits {
  const limits = { ...one };
  for (const [counter, count] of entriesOf(other)) limits[counter] = Math.min(count, one[counter] ?? count);
  return limits;
}

function describe(instruction: Instruction, footprint: Footprint, machine: Machine): Operation | null {
  if (instruction.format.startsWith('VOP')) return null;
  const queues = queuesOf(instruction, machine);
  const limits = waitLimitsOf(instruction, machine.target);
  const isBarrier = BARRIER.test(instruction.mnemonic);
  if (queues.length === 0 && limits === undefined && !isBarrier) return null;
  const isFlat = instruction.mnemonic.startsWith('flat_');
  const parts = queues.map((queue) => partIn(queue, instruction, footprint, machine.target));
  return {
    instruction,
    parts,
    limits,
    awaited: awaitedBy(limits ?? {}, machine.target),
    lds: ldsUseOf(instruction, queues, footprint),
    isFlat,
    isBarrier,
  };
}

function partIn(queue: Queue, instruction: Instruction, { reads, writes }: Footprint, target: Target): Part {
  const holdsSources = queue === 'gdsData' || queue.endsWith('Export');
  const slots = holdsSources ? reads.filter((slot) => slot < FIRST_SCALAR_SLOT || EXEC_SLOTS.includes(slot)) : writes;
  const counter = counterOf(queue, target);
  const position = countersOf(target).indexOf(counter);
  const outline = `${queue} ${instruction.mnemonic} ${slots.join()}`;
  const likeness = likenesses.get(outline) ?? likenesses.size;
  likenesses.set(outline, likeness);
  return { queue, counter, position, slots, holdsSources, likeness };
}

function ldsUseOf(instruction: Instruction, queues: readonly Queue[], { accesses }: Footprint): Operation['lds'] {
  const { mnemonic, modifiers } = instruction;
  if (mnemonic.includes('_load_') && (modifiers.lds || mnemonic.includes('_lds_'))) return 'fills';
  if (queues[0] !== 'lds' || LANE_EXCHANGE.test(mnemonic)) return undefined;
  return accesses.memory?.kind === 'load' ? 'reads' : 'writes';
}

/** A field of all ones means no wait. */
function awaitedBy(limits: WaitLimits, target: Target): Bound[] {
  return entriesOf(limits)
    .filter(([counter, count]) => count < maximumCount(counter, target))
    .map(([counter, count]) => ({ counter, position: countersOf(target).indexOf(counter), count }));
}
