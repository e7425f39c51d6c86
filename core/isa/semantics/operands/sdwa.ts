/** SDWA: sources and the result are bytes or halves of their registers. */
import type { Instruction, OperandRole } from '../../instruction';
import type { Int } from '../values/int';

export interface SdwaField {
  readonly low: number;
  readonly width: number;
}

/** The values of `dst_unused`. */
export const Unused = { zero: 0, signExtend: 1, preserve: 2 } as const;

const FIRST_HALF = 4;
const WHOLE_WORD = 6;
const SELECTORS: Partial<Record<OperandRole, string>> = { src0: 'src0_sel', src1: 'src1_sel', vdst: 'dst_sel' };

/** The part of its register that SDWA selects for an operand; undefined for the whole register. */
export function sdwaField({ extension, modifiers }: Instruction, role: OperandRole): SdwaField | undefined {
  const selector = SELECTORS[role];
  if (extension !== 'sdwa' || selector === undefined) return undefined;
  const select = modifiers[selector] ?? 0;
  if (select >= WHOLE_WORD) return undefined;
  return select < FIRST_HALF ? { low: 8 * select, width: 8 } : { low: 16 * (select - FIRST_HALF), width: 16 };
}

/** A result in its field of an otherwise empty register. */
export function placeInField(result: Int, { low, width }: SdwaField, unused: number): Int {
  return (unused === Unused.signExtend ? result.signedField(0, width) : result.field(0, width)).shl(low);
}
