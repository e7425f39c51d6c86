/** What the analyses need to know of one instruction, worked out once. */
import { type Instruction, operandWithRole } from '../../isa/instruction';
import { Scalar } from '../../isa/registers';
import { type Accesses, accessesOf, type ControlFlow, type RegisterAccess } from '../../isa/semantics/accesses';
import type { Machine } from '../../isa/target';
import type { StepWithRoles } from '../hazards/roles';
import { FIRST_SCALAR_SLOT, NO_SLOTS, type Slot, slotsOfAll } from '../registers/register-set';
import type { Operation } from '../waits/operation';

export interface Footprint {
  /** By operand. The lists below have the same registers one by one. */
  readonly accesses: Accesses;
  readonly reads: readonly Slot[];
  readonly writes: readonly Slot[];
  /** Those of `writes` in which some bits or lanes keep their value, even if all lanes are active. */
  readonly partialWrites: readonly Slot[];
  readonly flow: ControlFlow;
  readonly execChange: ExecChange | undefined;
  /** It may use registers that aren't listed: a bad line, a call or an indexed access. */
  readonly isOpaque: boolean;
  /** The checks of waits and hazards keep here what they derive, which is several times as quick as a map. */
  operation: Operation | null | undefined;
  step: StepWithRoles | undefined;
}

/** How the set of active lanes changes: as at an `if`, at an `else`, at the end of either, or to all lanes. */
export type ExecChange = 'narrows' | 'switches' | 'widens' | 'fills';

const BAD_LINE: Footprint = {
  accesses: { reads: [], writes: [], flow: 'next', memory: undefined, indexed: false },
  reads: [],
  writes: [],
  partialWrites: [],
  flow: 'next',
  execChange: undefined,
  isOpaque: true,
  operation: null,
  step: undefined,
};

const EXEC_SLOT = FIRST_SCALAR_SLOT + Scalar.execLo;

/** An instruction is decoded for one machine, so it is key enough. */
const footprints = new WeakMap<Instruction, Footprint>();

export function footprintOf(instruction: Instruction | undefined, machine: Machine): Footprint {
  if (instruction === undefined) return BAD_LINE;
  let footprint = footprints.get(instruction);
  if (footprint === undefined) {
    footprint = measure(instruction, machine);
    footprints.set(instruction, footprint);
  }
  return footprint;
}

function measure(instruction: Instruction, machine: Machine): Footprint {
  const accesses = accessesOf(instruction, machine);
  const { reads, writes, flow, indexed } = accesses;
  const written = slotsOfAll(writes);
  return {
    accesses,
    reads: slotsOfAll(reads),
    writes: written,
    partialWrites: writes.some(isPartial) ? slotsOfAll(writes.filter(isPartial)) : NO_SLOTS,
    flow,
    execChange: written.includes(EXEC_SLOT) ? execChangeOf(instruction) : undefined,
    isOpaque: indexed || flow === 'call' || instruction.mnemonic === 's_set_gpr_idx_on',
    operation: undefined,
    step: undefined,
  };
}

function isPartial({ partial }: RegisterAccess): boolean {
  return partial;
}

function execChangeOf(instruction: Instruction): ExecChange | undefined {
  const { mnemonic } = instruction;
  // This only prepares for the s_xor of an `else`, or for a few whole-wave instructions.
  if (mnemonic.startsWith('s_or_saveexec')) return undefined;
  if (/^s_(or|wqm)_b/.test(mnemonic)) return 'widens';
  if (mnemonic.startsWith('s_mov_b')) {
    const source = operandWithRole(instruction, 'src0')?.value;
    return source?.kind === 'inlineInteger' && source.value === -1 ? 'fills' : 'switches';
  }
  return /^s_(xor_b|not_b|(andn2|and_not1)_saveexec)/.test(mnemonic) ? 'switches' : 'narrows';
}
