/** A decoded instruction: what the printer, the analyses and the simulator all read. */
export interface Instruction {
  /** LLVM's name on this target, without `_e32`, `_e64`, `_dpp` or `_sdwa`. */
  readonly mnemonic: string;
  /** The encoding as AMD's manuals name it: `SOP2`, `VOP3`, `VOPD`, `VGLOBAL`. */
  readonly format: string;
  readonly extension: 'dpp16' | 'dpp8' | 'sdwa' | undefined;
  /** Every 32-bit word, a trailing literal included. */
  readonly words: readonly number[];
  /** In the order of LLVM's syntax. A VCC that the syntax spells out is an operand too. */
  readonly operands: readonly Operand[];
  readonly modifiers: Modifiers;
  /** The Y half of a VOPD pair. It shares `words` with the X half that holds it. */
  readonly dual: Instruction | undefined;
}

export interface Operand {
  readonly role: OperandRole;
  readonly type: OperandType;
  readonly value: OperandValue;
  /** Source modifiers as written: `-x`, `|x|`, `sext(x)`. */
  readonly neg: boolean;
  readonly abs: boolean;
  readonly sext: boolean;
  /** How an `immediate` value is written. */
  readonly notation?: ImmediateNotation | undefined;
}

export type ImmediateNotation =
  /** Decimal while it is small, then hex. */
  | 'number'
  /** Left out when it is 0. */
  | 'optionalNumber'
  | 'hex'
  | 'unsignedHex'
  /** A signed byte offset. */
  | 'offset'
  /** A signed count of words from the next instruction. */
  | 'branch'
  | 'hwreg'
  | 'sendmsg'
  | 'waitcnt'
  | 'depctr'
  | 'delay'
  | 'version'
  | 'gprIndexMode'
  /** The attribute's number times 4, plus its channel. */
  | 'attribute'
  | 'parameter'
  | 'exportTarget';

/**
 * What an operand is for, whichever bit field holds it. Results are always `vdst` or `sdst`
 * (loads, compares, carries and lane reads too), ALU inputs are `src0`.. in written order (K
 * constants and carry-ins too), and what goes to memory is `data0` and `data1`. An atomic that
 * returns its result in place has `data0` alone.
 */
export type OperandRole =
  | 'vdst'
  | 'sdst'
  | 'src0'
  | 'src1'
  | 'src2'
  | 'src3'
  | 'src4'
  /** The 16-bit field of SOPK and SOPP: a branch distance, a count, `hwreg()`, a message. */
  | 'simm'
  | 'data0'
  | 'data1'
  | 'vaddr'
  /** The scalar base of a global, scratch or scalar-memory access. */
  | 'saddr'
  | 'soffset'
  | 'resource'
  | 'sampler'
  | 'attribute'
  | 'exportTarget';

/** How an operand's bits are read, which decides what a constant in its place means. */
export type OperandType =
  | 'b16'
  | 'f16'
  | 'bf16'
  | 'b32'
  | 'f32'
  | 'b64'
  | 'f64'
  | 'pk_b16'
  | 'pk_f16'
  | 'pk_bf16'
  | 'pk_b32'
  | 'pk_f32'
  /** One bit per lane: one SGPR in wave32, a pair in wave64. */
  | 'laneMask'
  /** Registers taken as they are: memory data, descriptors, matrices. */
  | 'words'
  | 'immediate';

export type OperandValue =
  /** Numbered as in registers.ts. `half` is set for `v0.l` and `v0.h`. */
  | { readonly kind: 'vector'; readonly index: number; readonly count: number; readonly half?: 'low' | 'high' }
  | { readonly kind: 'scalar'; readonly index: number; readonly count: number }
  /** The separate address registers of an image instruction. */
  | { readonly kind: 'vectorList'; readonly registers: readonly { index: number; count: number }[] }
  | { readonly kind: 'special'; readonly name: SpecialOperand }
  /** An inline constant: an integer from -16 to 64, or a float that takes the operand's width. */
  | { readonly kind: 'inlineInteger' | 'inlineFloat'; readonly value: number }
  /** The trailing literal word, unsigned and not yet widened to the operand. */
  | { readonly kind: 'literal'; readonly value: number }
  /** A number held in its own field, unsigned as stored. */
  | { readonly kind: 'immediate'; readonly value: number }
  | { readonly kind: 'off' };

export type SpecialOperand =
  | 'null'
  | 'src_scc'
  | 'src_vccz'
  | 'src_execz'
  | 'src_shared_base'
  | 'src_shared_limit'
  | 'src_private_base'
  | 'src_private_limit'
  | 'src_pops_exiting_wave_id'
  | 'src_lds_direct';

/**
 * Field values under LLVM's modifier names; an absent one is 0.
 *
 * - `offset` is in bytes with its sign applied, also for scalar memory. Two-address LDS
 *   instructions have `offset0` and `offset1` instead.
 * - `op_sel`, `op_sel_hi`, `neg_lo` and `neg_hi` hold source N in bit N, and `op_sel` holds the
 *   destination in bit 3.
 * - `omod`, `dpp_ctrl`, `dpp8`, `dst_sel`, `dst_unused`, `src0_sel`, `src1_sel`, `format`, `th` and
 *   the like hold the hardware's own codes.
 */
export type Modifiers = Readonly<Partial<Record<string, number>>>;

/** An image instruction with all its separate addresses. */
export const LONGEST_INSTRUCTION_WORDS = 5;

export function operandWithRole(instruction: Instruction, role: OperandRole): Operand | undefined {
  return instruction.operands.find((operand) => operand.role === role);
}

export function sizeInBytes(instruction: Instruction): number {
  return instruction.words.length * 4;
}
