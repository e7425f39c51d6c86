import type { AssembledFunction, Assembly, PlacedInstruction } from '../../assembler/assembly';
import { type Instruction, operandWithRole } from '../../isa/instruction';
import type { Code } from './flow-graph';

/** A far jump is `s_getpc`, a few instructions of address arithmetic, and `s_setpc` or `s_swappc`. */
const LONGEST_FAR_JUMP = 10;
const JUMPING_FORMATS: ReadonlySet<string> = new Set(['SOPP', 'SOPK', 'SOP1']);

export function extractCode(assembly: Assembly, { first, end }: AssembledFunction): Code {
  const instructions: (Instruction | undefined)[] = [];
  const destinations = new Map<number, number>();
  const all = assembly.instructions;
  for (let index = first; index < end; index++) {
    const placed = all[index];
    const instruction = placed?.instruction;
    instructions.push(instruction);

    if (instruction === undefined || !JUMPING_FORMATS.has(instruction.format)) continue;
    const destination = isRegisterJump(instruction) ? farDestination(assembly, index) : placed?.branchTarget;
    if (destination !== undefined && destination >= first && destination < end) {
      destinations.set(index - first, destination - first);
    }
  }
  return { machine: assembly.machine, instructions, destinations };
}

function isRegisterJump(instruction: Instruction | undefined): boolean {
  return instruction?.mnemonic === 's_setpc_b64' || instruction?.mnemonic === 's_swappc_b64';
}

/** The label that the address arithmetic before a register jump names, if there is just one. */
function farDestination(assembly: Assembly, index: number): number | undefined {
  const window = assembly.instructions.slice(Math.max(0, index - LONGEST_FAR_JUMP), index);
  const register = scalarIndex(assembly.instructions[index], 'src0');
  const start = window.findLastIndex((placed) => placed.instruction?.mnemonic === 's_getpc_b64');
  if (start < 0 || scalarIndex(window[start], 'sdst') !== register) return undefined;

  const arithmetic = window.slice(start + 1);
  if (arithmetic.some((placed) => placed.branchTarget !== undefined || isRegisterJump(placed.instruction))) {
    return undefined;
  }
  const labels = arithmetic.flatMap((placed) => assembly.symbols.get(placed.reference ?? '')?.instructionIndex ?? []);
  return new Set(labels).size === 1 ? labels[0] : undefined;
}

function scalarIndex(placed: PlacedInstruction | undefined, role: 'src0' | 'sdst'): number | undefined {
  const value = placed?.instruction && operandWithRole(placed.instruction, role)?.value;
  return value?.kind === 'scalar' ? value.index : undefined;
}
