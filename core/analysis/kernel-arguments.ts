/** Which of a kernel's arguments a scalar load fetches. */
import { type Instruction, type OperandRole, operandWithRole } from '../isa/instruction';
import type { KernelArgument } from '../object/metadata';
import { type RegisterRange, registersOf } from './registers/register-set';
import { originsOf } from './registers/value-flow';
import type { Routine } from './routine';

export interface LoadedArgument {
  readonly argument: KernelArgument;
  /** Its place in the kernel's list. */
  readonly position: number;
  readonly registers: RegisterRange;
}

/** How many times the kernarg pointer may have been copied. */
const LONGEST_COPY_CHAIN = 3;

/** Where in the kernarg segment instruction `index` loads from, if it is known to load from there. */
export function kernargOffsetOf(routine: Routine, index: number): number | undefined {
  const instruction = routine.graph.instructions[index];
  if (instruction === undefined || !instruction.mnemonic.startsWith('s_load_')) return undefined;
  const base = registersIn(instruction, 'saddr');
  if (base === undefined || registersIn(instruction, 'soffset') !== undefined) return undefined;
  return holdsKernargPointer(routine, index, base, LONGEST_COPY_CHAIN)
    ? (instruction.modifiers.offset ?? 0)
    : undefined;
}

export function argumentsLoadedBy(routine: Routine, index: number): LoadedArgument[] {
  const instruction = routine.graph.instructions[index];
  const destination = instruction && registersIn(instruction, 'sdst');
  const offset = kernargOffsetOf(routine, index);
  if (instruction === undefined || destination === undefined || offset === undefined) return [];

  const narrowBits = /_[iu](8|16)$/.exec(instruction.mnemonic)?.[1];
  const bytes = narrowBits === undefined ? destination.count * 4 : Number(narrowBits) / 8;
  return argumentsIn(routine, offset, bytes, destination);
}

/** The arguments among some bytes of the kernarg segment, which lie in `destination`. */
export function argumentsIn(
  routine: Routine,
  offset: number,
  bytes: number,
  destination: RegisterRange,
): LoadedArgument[] {
  return (routine.source.kernel?.metadata?.args ?? []).flatMap((argument, position) => {
    const start = Math.max(argument.offset - offset, 0);
    const end = Math.min(argument.offset + argument.size - offset, bytes);
    if (start >= end) return [];
    const first = Math.floor(start / 4);
    const registers = { ...destination, index: destination.index + first, count: Math.ceil(end / 4) - first };
    return [{ argument, position, registers }];
  });
}

function holdsKernargPointer(routine: Routine, index: number, registers: RegisterRange, copiesLeft: number): boolean {
  const pointer = routine.entryValues?.find(({ userSgpr }) => userSgpr === 'kernarg_segment_ptr');
  if (pointer === undefined || registers.file !== 'scalar') return false;
  const { writes, reachesEntry } = originsOf(routine.graph, index, registers);
  if (reachesEntry) return writes.length === 0 && registers.index === pointer.index;

  const [write = -1, ...otherWrites] = writes;
  const copy = routine.graph.instructions[write];
  if (copiesLeft === 0 || otherWrites.length > 0 || copy?.mnemonic !== 's_mov_b64') return false;
  const source = registersIn(copy, 'src0');
  return source !== undefined && holdsKernargPointer(routine, write, source, copiesLeft - 1);
}

function registersIn(instruction: Instruction, role: OperandRole): RegisterRange | undefined {
  const operand = operandWithRole(instruction, role);
  return operand && registersOf(operand)[0];
}
