/** Which rules each instruction can start or complete. It is worked out once, by mnemonic and then by operands. */
import type { Instruction } from '../../isa/instruction';
import type { Accesses } from '../../isa/semantics/accesses';
import type { Machine, Pipeline } from '../../isa/target';
import { memoize } from '../../support/memoize';
import type { FlowGraph } from '../flow/flow-graph';
import { type Party, waitStatesOf } from './rule';
import { RULES } from './rules';
import { type Kind, kindOf, type Step } from './step';

export interface StepWithRoles extends Step {
  readonly roles: Roles;
  /** Those of `roles.starts` that its operands allow. */
  starts: readonly number[];
  waitStates: number;
}

/** Rules go by their place in the pipeline's list. */
export interface Roles {
  readonly kind: Kind;
  readonly starts: readonly number[];
  readonly completes: readonly boolean[];
}

const rolesByMnemonic = memoize<Pipeline, Map<string, Roles[]>>(() => new Map());

/** What a bad line or a call does is unknown, so it has no step and ends every hazard. */
export function stepsOf({ instructions, footprints, machine }: FlowGraph): (StepWithRoles | undefined)[] {
  return footprints.map((footprint, index) => {
    const instruction = instructions[index];
    if (instruction === undefined || footprint.flow === 'call') return undefined;
    footprint.step ??= stepOf(instruction, footprint.accesses, machine);
    return footprint.step;
  });
}

function stepOf(instruction: Instruction, accesses: Accesses, machine: Machine): StepWithRoles {
  const { pipeline } = machine.target;
  const roles = rolesOf(instruction, pipeline);
  const step = { instruction, kind: roles.kind, accesses, machine, roles, starts: roles.starts, waitStates: 1 };
  step.waitStates = waitStatesOf(step);
  // Which registers an indexed move writes can't be told.
  const isPossible = (number: number): boolean => !accesses.indexed && takesPart(RULES[pipeline][number]?.first, step);
  if (!roles.starts.every(isPossible)) step.starts = roles.starts.filter(isPossible);
  return step;
}

function takesPart(party: Party | undefined, step: Step): boolean {
  if (party === undefined) return false;
  const { use, when } = party;
  const usesRegisters = use === undefined || step.accesses[use.verb].some((access) => use.of(access, step));
  return usesRegisters && when?.(step) !== false;
}

function rolesOf(instruction: Instruction, pipeline: Pipeline): Roles {
  const { mnemonic, format, extension } = instruction;
  const known = rolesByMnemonic(pipeline);
  const encodings = known.get(mnemonic) ?? [];
  const found = encodings.find(({ kind }) => kind.format === format && kind.extension === extension);
  if (found !== undefined) return found;

  const kind = kindOf(instruction);
  const rules = RULES[pipeline];
  const starts = [...rules.keys()].filter((number) => rules[number]?.first.is(kind));
  const roles = { kind, starts, completes: rules.map((rule) => rule.second.is(kind)) };
  known.set(mnemonic, [...encodings, roles]);
  return roles;
}
