/** A 16-bit load leaves the other half of its register free for use. */
import type { Instruction, Operand } from '../../isa/instruction';
import { sdwaField } from '../../isa/semantics/operands/sdwa';
import type { Slot } from '../registers/register-set';

const Half = { low: 1, high: 2, both: 3 } as const;

const SOURCE_ROLES = ['src0', 'src1', 'src2'];
const DESTINATION_SELECT_BIT = 3;

/** Whether `user` keeps to the half of a vector register that `load` leaves alone. */
export function usesOtherHalf(load: Instruction, user: Instruction, slot: Slot): boolean {
  if (!load.mnemonic.includes('_d16')) return false;
  const loaded = load.mnemonic.includes('_d16_hi') ? Half.high : Half.low;
  return [user, user.dual ?? user].every((instruction) =>
    instruction.operands.every((operand) => !names(operand, slot) || (halvesOf(instruction, operand) & loaded) === 0),
  );
}

function names({ value }: Operand, slot: Slot): boolean {
  if (value.kind === 'vectorList') return true;
  return value.kind === 'vector' && slot >= value.index && slot < value.index + value.count;
}

function halvesOf(instruction: Instruction, { role, type, value }: Operand): number {
  const { mnemonic, modifiers } = instruction;
  if (value.kind === 'vector' && value.half !== undefined) return Half[value.half];
  const field = sdwaField(instruction, role);
  if (field !== undefined) return field.low < 16 ? Half.low : Half.high;
  if (role === 'vdst' || role === 'data0') {
    if (mnemonic.includes('_d16_hi')) return Half.high;
    if (/_d16|_(store|write)_(byte|short|b8|b16)$/.test(mnemonic)) return Half.low;
  }
  const bit = role === 'vdst' ? DESTINATION_SELECT_BIT : SOURCE_ROLES.indexOf(role);
  const selectedBy = (select = 0): number => ((select >> bit) & 1 ? Half.high : Half.low);
  if (bit < 0 || !type.endsWith('16')) return Half.both;
  if (!type.startsWith('pk_')) return selectedBy(modifiers.op_sel);
  const selectsHalves = role !== 'vdst' && instruction.format === 'VOP3P';
  return selectsHalves ? selectedBy(modifiers.op_sel) | selectedBy(modifiers.op_sel_hi) : Half.both;
}
