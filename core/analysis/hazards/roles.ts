/** Which rules each instruction can start or complete, worked out once for each mnemonic and encoding. */
import type { Instruction } from '../../isa/instruction';
import { memoize } from '../../isa/memoize';
import type { Pipeline } from '../../isa/target';
import type { FlowGraph } from '../flow/flow-graph';
import { RULES } from './rules';
import { type Kind, kindOf, type Step } from './step';

/** Rules go by their place in the pipeline's list. */
interface Roles {
  readonly kind: Kind;
  readonly starts: readonly number[];
  readonly completes: readonly boolean[];
}

export interface StepWithRoles extends Step {
  readonly roles: Roles;
}

const rolesByMnemonic = memoize<Pipeline, Map<string, Roles[]>>(() => new Map());

/** What a bad line or a call does is unknown, so it has no step and ends every hazard. */
export function stepsOf({ instructions, footprints, machine }: FlowGraph): (StepWithRoles | undefined)[] {
  const { pipeline } = machine.target;
  const known = rolesByMnemonic(pipeline);
  return footprints.map(({ accesses, flow }, index) => {
    const instruction = instructions[index];
    if (instruction === undefined || flow === 'call') return undefined;
    const roles = findRoles(known, instruction) ?? addRoles(known, instruction, pipeline);
    return { instruction, kind: roles.kind, accesses, machine, roles };
  });
}

function findRoles(
  known: ReadonlyMap<string, Roles[]>,
  { mnemonic, format, extension }: Instruction,
): Roles | undefined {
  return known.get(mnemonic)?.find(({ kind }) => kind.format === format && kind.extension === extension);
}

function addRoles(known: Map<string, Roles[]>, instruction: Instruction, pipeline: Pipeline): Roles {
  const kind = kindOf(instruction);
  const rules = RULES[pipeline];
  const starts = [...rules.keys()].filter((number) => rules[number]?.first.is(kind));
  const roles = { kind, starts, completes: rules.map((rule) => rule.second.is(kind)) };
  known.set(kind.mnemonic, [...(known.get(kind.mnemonic) ?? []), roles]);
  return roles;
}
