import type { Instruction } from '../isa/instruction';
import { FIRST_AGPR } from '../isa/registers';
import type { Target } from '../isa/target';

/** The highest numbered register that instructions name, plus one. */
export interface RegisterExtents {
  vgprs: number;
  sgprs: number;
}

export function includeRegisters(counts: RegisterExtents, instruction: Instruction | undefined, target: Target): void {
  if (instruction === undefined) return;
  const includeVectors = ({ index, count }: { index: number; count: number }): void => {
    if (index < FIRST_AGPR) counts.vgprs = Math.max(counts.vgprs, index + count);
  };
  for (const { value } of instruction.operands) {
    if (value.kind === 'vector') includeVectors(value);
    if (value.kind === 'vectorList') value.registers.forEach(includeVectors);
    if (value.kind === 'scalar' && value.index < target.limits.sgprs)
      counts.sgprs = Math.max(counts.sgprs, value.index + value.count);
  }
  includeRegisters(counts, instruction.dual, target);
}
