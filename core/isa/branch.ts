import { signExtend } from './formats/field';
import { type Instruction, sizeInBytes } from './instruction';

/** Bytes from the start of a branch or call to its target, for those that hold the distance themselves. */
export function branchDistance(instruction: Instruction): number | undefined {
  const value = instruction.operands.find((operand) => operand.notation === 'branch')?.value;
  return value?.kind === 'immediate' ? sizeInBytes(instruction) + 4 * signExtend(value.value, 16) : undefined;
}
