/** Compilers and people both read unwritten registers where the result doesn't depend on them. */
import type { Instruction, OperandRole } from '../../isa/instruction';
import { Scalar } from '../../isa/registers';
import { type Accesses, accessesOf, type RegisterAccess } from '../../isa/semantics/accesses';
import type { FlowGraph } from '../flow/flow-graph';
import { overlap } from '../registers/register-set';
import { originsOf, readersOf } from '../registers/value-flow';

export interface UnwrittenRead {
  readonly instruction: Instruction;
  readonly accesses: Accesses;
  readonly access: RegisterAccess;
  /** No register of the operand has been written. */
  readonly isWhole: boolean;
  readonly hasScratch: boolean;
}

const COPY = /^[sv]_(dual_mov|mov_b|accvgpr_|readfirstlane_)/;
/** These pick lanes, bytes or bits of a source, and may pick none. */
const SELECTING = /_(cndmask|cmov|cselect|writelane|perm|bfi|alignb|swap|pk_mov|pack|cvt_(scalef32_)?(pk|sr))/;
const CANCELLING = /^[sv]_(dual_)?(xor|sub|cmp_eq_[iu]|cmpx_eq_[iu])/;
const CLEARING = /^[sv]_(dual_)?(and_b|mul_)/;
/** A lane mask is built up with these, some lanes at a time. */
const MERGING_MASKS = /^s_(and|or|andn2|and_not1|orn2|or_not1|xor)_b/;
const ADDRESS_ROLES: readonly (OperandRole | undefined)[] = ['vaddr', 'saddr', 'soffset', 'resource'];

export function affectsResult({ instruction, accesses, access, isWhole, hasScratch }: UnwrittenRead): boolean {
  const { memory } = accesses;
  if (memory !== undefined && memory.space !== 'image' && ADDRESS_ROLES.includes(access.role)) return true;
  // The upper half of a 64-bit source is often left as it is.
  if (!isWhole && !/^v_s?[mw][fm]ma/.test(instruction.mnemonic)) return false;
  if (memory !== undefined) {
    const maySpill = memory.space === 'scratch' || (memory.space === 'buffer' && hasScratch);
    return !maySpill && memory.space !== 'image';
  }
  return ![instruction, instruction.dual].some((half) => half !== undefined && mayIgnore(half, access, accesses));
}

/** Whether anything depends on what instruction `index` makes of an unwritten register. */
export function hasConsequence(graph: FlowGraph, index: number, hasScratch: boolean): boolean {
  const instruction = graph.instructions[index];
  if (instruction === undefined) return false;
  const { writes, memory, flow } = accessesOf(instruction, graph.machine);
  const [result] = writes;
  const isState = result?.file === 'scalar' && result.index >= Scalar.m0;
  if (result === undefined || isState || memory !== undefined || flow !== 'next') return true;
  if (instruction.dual !== undefined) return !isCopy(instruction);

  const readers = readersOf(graph, index, result);
  // Compilers set up the scratch resource from a register that isn't there when no callee needs it after all.
  if (!isCopy(instruction))
    return readers.some((reader) => result.file === 'vector' || !isCopy(graph.instructions[reader]));
  const reader = readers.find((candidate) => dependsOnCopy(graph, candidate, result, hasScratch));
  return reader !== undefined && originsOf(graph, reader, result).writes.length === 1;
}

function dependsOnCopy(graph: FlowGraph, index: number, copied: RegisterAccess, hasScratch: boolean): boolean {
  const instruction = graph.instructions[index];
  if (instruction === undefined || isCopy(instruction)) return false;
  const accesses = accessesOf(instruction, graph.machine);
  return accesses.reads.some(
    (access) =>
      overlap(access, copied) &&
      affectsResult({ instruction, accesses, access, isWhole: access.count <= copied.count, hasScratch }),
  );
}

function isCopy(instruction: Instruction | undefined): boolean {
  return [instruction, instruction?.dual].some((half) => half !== undefined && COPY.test(half.mnemonic));
}

function mayIgnore({ mnemonic, operands }: Instruction, access: RegisterAccess, { reads }: Accesses): boolean {
  const isSelector = access.role === undefined || (access.role === 'src2' && mnemonic.includes('cndmask'));
  if (SELECTING.test(mnemonic)) return !isSelector;
  if (CANCELLING.test(mnemonic) && reads.filter((read) => overlap(read, access)).length > 1) return true;
  if (CLEARING.test(mnemonic) && operands.some(({ value }) => value.kind === 'inlineInteger' && value.value === 0)) {
    return true;
  }
  return MERGING_MASKS.test(mnemonic) && reads.some(({ file, index }) => file === 'scalar' && index === Scalar.execLo);
}
