/** The instructions whose results are worth checking for NaNs and infinities. */
import type { Instruction } from '../../isa/instruction';
import type { RegisterAccess } from '../../isa/semantics/accesses';
import type { Code } from '../program/code';
import { type FloatOperand, floatOperandsOf } from './float-operands';

/** An instruction, or one half of a VOPD pair. */
export interface FloatOperation {
  readonly mnemonic: string;
  readonly result: FloatOperand;
  readonly sources: readonly FloatOperand[];
}

/**
 * By address. The steps from `v_div_scale` to `v_div_fixup` make NaNs even of 0 / 1, which the last step puts right.
 * So they are left out, and that step counts as the division of its other two sources.
 */
export function findFloatOperations(code: Code): Map<number, FloatOperation[]> {
  const operations = new Map<number, FloatOperation[]>();
  const interim = new Set<number>();
  for (const { pc, instruction } of code.lines) {
    if (!instruction) continue;
    if (code.ends.has(pc) || code.transfers.has(pc)) interim.clear();
    const halves = instruction.dual ? [instruction, instruction.dual] : [instruction];
    const readsInterim = vectorsIn(interim.size > 0 ? code.accessesAt(pc)?.reads : []).filter((v) => interim.has(v));
    const steps = halves.filter((half) => isDivisionStep(half, readsInterim));
    for (const half of halves) {
      for (const register of resultRegisters(half)) interim[steps.includes(half) ? 'add' : 'delete'](register);
    }
    const found = halves.filter((half) => !steps.includes(half)).flatMap((half) => operationOf(half, code));
    if (found.length > 0) operations.set(pc, found);
  }
  return operations;
}

function isDivisionStep({ mnemonic, operands }: Instruction, interimReads: readonly number[]): boolean {
  if (mnemonic.startsWith('v_div_fixup')) return false;
  return (
    mnemonic.startsWith('v_div_scale') ||
    operands.some(({ value }) => value.kind === 'vector' && interimReads.includes(value.index))
  );
}

function operationOf(instruction: Instruction, { machine }: Code): FloatOperation[] {
  const { mnemonic } = instruction;
  const { result, sources } = floatOperandsOf(instruction, machine);
  const isDivision = /^v_div_fixup_f(32|64)/.test(mnemonic);
  return result ? [{ mnemonic, result, sources: isDivision ? sources.slice(1).reverse() : sources }] : [];
}

function resultRegisters({ operands }: Instruction): number[] {
  return vectorsIn(
    operands.flatMap(({ role, value }) =>
      role === 'vdst' && value.kind === 'vector' ? { ...value, file: 'vector' } : [],
    ),
  );
}

function vectorsIn(accesses: readonly Pick<RegisterAccess, 'file' | 'index' | 'count'>[] = []): number[] {
  return accesses
    .filter(({ file }) => file === 'vector')
    .flatMap(({ index, count }) => Array.from({ length: count }, (_, offset) => index + offset));
}
