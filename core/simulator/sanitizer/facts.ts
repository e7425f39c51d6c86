/** What the sanitizer needs to know of an instruction, worked out once. */
import { counterOf, type Queue, queuesOf, type WaitLimits, waitLimitsOf } from '../../isa/counters';
import type { Instruction } from '../../isa/instruction';
import { FIRST_AGPR } from '../../isa/registers';
import { accessesOf, type RegisterAccess } from '../../isa/semantics/accesses';
import type { DispatchPlan } from '../plan';

/**
 * - `plain` accesses race with any that conflicts with them.
 * - `atomic` ones race only with plain ones.
 * - `signalling` ones are how waves talk to each other: loads that bypass the caches, and exchanges.
 *   They race with nothing, since on most targets the atomic store that answers them looks plain.
 */
export const Ordering = { plain: 0, atomic: 1, signalling: 2 } as const;

export type Ordering = (typeof Ordering)[keyof typeof Ordering];

export interface Facts {
  readonly pc: number;
  /** A small number of its own. */
  readonly id: number;
  readonly instruction: Instruction | undefined;
  readonly reads: readonly RegisterAccess[];
  readonly writes: readonly RegisterAccess[];
  readonly namesMissingRegister: boolean;
  readonly isIndexed: boolean;
  readonly isScalar: boolean;
  readonly queues: readonly Queue[];
  readonly waitLimits: WaitLimits | undefined;
  readonly ordering: Ordering;
  /** The two halves of a fence between workgroups. */
  readonly awaitsStores: boolean;
  readonly invalidatesCache: boolean;
}

export function factsOf(instruction: Instruction | undefined, plan: DispatchPlan, pc: number, id: number): Facts {
  const { machine } = plan;
  const accesses = instruction && accessesOf(instruction, machine);
  const { reads = [], writes = [] } = accesses ?? {};
  const waitLimits = instruction && waitLimitsOf(instruction, machine.target);
  const mnemonic = instruction?.mnemonic ?? '';
  return {
    pc,
    id,
    instruction,
    reads,
    writes,
    namesMissingRegister: [...reads, ...writes].some((access) => isMissing(access, 0, plan)),
    isIndexed: accesses?.indexed ?? false,
    isScalar: mnemonic.startsWith('s_'),
    queues: instruction ? queuesOf(instruction, machine) : [],
    waitLimits,
    ordering: instruction && accesses?.memory ? orderingOf(instruction, accesses.memory.kind) : Ordering.plain,
    awaitsStores: waitLimits?.[counterOf('vectorStore', machine.target)] === 0,
    invalidatesCache: /^(buffer|global)_.*inv/.test(mnemonic),
  };
}

/** Whether registers, `shift` places further on, reach beyond those that the kernel has. */
export function isMissing(
  { file, index, count }: RegisterAccess,
  shift: number,
  { vgprs, agprs }: DispatchPlan,
): boolean {
  return file === 'vector' && index + shift + count > (index < FIRST_AGPR ? vgprs : FIRST_AGPR + agprs);
}

function orderingOf({ mnemonic, modifiers }: Instruction, kind: 'load' | 'store' | 'atomic'): Ordering {
  if (kind === 'atomic') return /swap|cmpst|xchg/.test(mnemonic) ? Ordering.signalling : Ordering.atomic;
  const bypassesCache = Boolean(modifiers.glc || modifiers.sc0 || modifiers.sc1 || modifiers.scope);
  if (!bypassesCache) return Ordering.plain;
  return kind === 'load' ? Ordering.signalling : Ordering.atomic;
}
