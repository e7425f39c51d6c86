/** The 9-bit codes by which a field names a register or a constant. Narrower fields hold the lower codes. */
import { inlineConstantWithCode } from './constants';
import type { OperandValue, SpecialOperand } from './instruction';
import { Scalar } from './registers';
import type { Generation, Target } from './target';

export const LITERAL_CODE = 255;
export const FIRST_VECTOR_CODE = 256;

/** In an 8-bit register number of a 16-bit operand, this bit selects the high half. */
export const HIGH_HALF_BIT = 0x80;

type SpecialCodes = Readonly<Partial<Record<SpecialOperand, number>>>;

const COMMON: SpecialCodes = {
  src_shared_base: 235,
  src_shared_limit: 236,
  src_private_base: 237,
  src_private_limit: 238,
  src_scc: 253,
};
const UNTIL_GFX10: SpecialCodes = { src_pops_exiting_wave_id: 239, src_vccz: 251, src_execz: 252, src_lds_direct: 254 };

const SPECIAL_CODES: Record<Generation, SpecialCodes> = {
  gfx9: { ...COMMON, ...UNTIL_GFX10 },
  gfx10: { ...COMMON, ...UNTIL_GFX10, null: 125 },
  gfx11: { ...COMMON, null: 124 },
  gfx12: { ...COMMON, null: 124 },
};

const M0_CODES: Record<Generation, number> = { gfx9: 124, gfx10: 124, gfx11: 125, gfx12: 125 };

export function codeOfSpecial(name: SpecialOperand, target: Target): number | undefined {
  return SPECIAL_CODES[target.generation][name];
}

export function codeOfScalar(index: number, target: Target): number {
  return index === Scalar.m0 ? M0_CODES[target.generation] : index;
}

/** SGPR pairs start at an even number, and longer tuples at a multiple of 4. */
export function scalarAlignment(count: number): number {
  return count > 2 ? 4 : count;
}

/** What a code below `LITERAL_CODE` means for an operand of `count` registers. */
export function scalarWithCode(code: number, count: number, target: Target): OperandValue | undefined {
  if (code < Scalar.m0 || code === Scalar.execLo || code === Scalar.execHi) {
    return { kind: 'scalar', index: code - (code % scalarAlignment(count)), count };
  }
  if (code === M0_CODES[target.generation]) return { kind: 'scalar', index: Scalar.m0, count };
  return inlineConstantWithCode(code) ?? specialWithCode(code, target);
}

function specialWithCode(code: number, target: Target): OperandValue | undefined {
  const codes = SPECIAL_CODES[target.generation];
  const name = (Object.keys(codes) as SpecialOperand[]).find((candidate) => codes[candidate] === code);
  return name && { kind: 'special', name };
}
