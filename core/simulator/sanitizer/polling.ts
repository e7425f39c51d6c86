/** A load that waits for a flag is atomic in the source, but inside a workgroup its machine code needn't say so. */
import { branchDistance } from '../../isa/branch';
import { type Instruction, sizeInBytes } from '../../isa/instruction';
import { FIRST_AGPR, Scalar } from '../../isa/registers';
import { type Accesses, accessesOf, type RegisterAccess } from '../../isa/semantics/accesses';
import type { Machine } from '../../isa/target';

export type InstructionReader = (pc: number) => Instruction | undefined;

interface Line extends Accesses {
  readonly pc: number;
  readonly instruction: Instruction;
}

const LONGEST_LOOP = 24;

/** Scalar registers are numbered after the vector ones here. */
const FIRST_SCALAR = 2 * FIRST_AGPR;

/** Whether a short loop that stores nothing reads one address over and over with the instruction at `pc`. */
export function isPolling(pc: number, read: InstructionReader, machine: Machine): boolean {
  const [load, ...following] = instructionsFrom(pc, read, machine);
  if (!load?.memory) return false;
  const branches = following.filter((line) => targetOf(line) <= line.pc);
  return branches.some((branch) => {
    const loop = instructionsFrom(targetOf(branch), read, machine).filter((line) => line.pc <= branch.pc);
    // Compilers copy a loop's first load to before it.
    const poll = loop.find((line) => line.pc === pc) ?? loop.find((line) => isCopy(line, load));
    return poll !== undefined && loop.at(-1)?.pc === branch.pc && hasFixedAddress(poll, loop);
  });
}

/** As far as the next barrier or store. */
function instructionsFrom(start: number, read: InstructionReader, machine: Machine): Line[] {
  const lines: Line[] = [];
  for (let pc = start; lines.length < LONGEST_LOOP; ) {
    const instruction = read(pc);
    if (!instruction || /^s_(barrier|endpgm)/.test(instruction.mnemonic)) break;
    const accesses = accessesOf(instruction, machine);
    if (accesses.memory && accesses.writes.length === 0) break;
    lines.push({ ...accesses, pc, instruction });
    pc += sizeInBytes(instruction);
  }
  return lines;
}

function targetOf({ pc, instruction }: Line): number {
  return pc + (branchDistance(instruction) ?? Number.POSITIVE_INFINITY);
}

function isCopy({ instruction }: Line, { instruction: original }: Line): boolean {
  return instruction.mnemonic === original.mnemonic && instruction.modifiers.offset === original.modifiers.offset;
}

function hasFixedAddress(poll: Line, loop: readonly Line[]): boolean {
  const varying = new Set(loop.flatMap(({ writes }) => registersIn(writes)));
  const isFixed = ({ reads }: Line): boolean => !registersIn(reads).some((register) => varying.has(register));
  for (const line of loop.slice(0, loop.indexOf(poll))) {
    if (!line.memory && isFixed(line)) for (const register of registersIn(line.writes)) varying.delete(register);
  }
  return isFixed(poll);
}

/** Apart from EXEC, which a loop changes as its lanes leave it. */
function registersIn(accesses: readonly RegisterAccess[]): number[] {
  return accesses.flatMap(({ file, index, count }) => {
    if (file === 'scalar' && (index === Scalar.execLo || index === Scalar.execHi)) return [];
    return Array.from({ length: count }, (_, offset) => (file === 'scalar' ? FIRST_SCALAR : 0) + index + offset);
  });
}
