/** What a front end hands to the encoder, and what it gets back. Nothing here belongs to one dialect. */
import type { Instruction, SpecialOperand } from './instruction';

/** Offsets into whatever text the front end read. The encoder only passes them back. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** `Reference` is the front end's own handle for a value that it doesn't know yet, such as a label. */
export interface Statement<Reference = unknown> {
  /** In lower case. It may be an alias, and may end in `_e32`, `_e64`, `_dpp` or `_sdwa`. */
  readonly mnemonic: string;
  readonly mnemonicSpan: Span;
  readonly operands: readonly WrittenOperand<Reference>[];
  readonly modifiers: readonly WrittenModifier[];
  /** The Y half of a VOPD pair. */
  readonly dual?: Statement<Reference>;
}

export interface WrittenOperand<Reference = unknown> extends Span {
  readonly value: WrittenValue<Reference>;
  readonly neg?: boolean;
  readonly abs?: boolean;
  readonly sext?: boolean;
}

export type WrittenValue<Reference = unknown> =
  /** Numbered as in registers.ts. */
  | { readonly kind: 'vector'; readonly index: number; readonly count: number; readonly half?: 'low' | 'high' }
  | { readonly kind: 'scalar'; readonly index: number; readonly count: number }
  | { readonly kind: 'vectorList'; readonly registers: readonly { index: number; count: number }[] }
  | { readonly kind: 'special'; readonly name: SpecialOperand }
  /** `forceLiteral` is `lit(x)`: a literal word even where an inline constant would do. */
  | { readonly kind: 'integer'; readonly value: bigint; readonly forceLiteral?: boolean }
  | { readonly kind: 'float'; readonly value: number; readonly forceLiteral?: boolean }
  | { readonly kind: 'reference'; readonly reference: Reference }
  /** An export target, an attribute or an interpolation parameter: `mrt0`, `attr3.x`, `p10`. */
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'off' };

/** Under LLVM's name: `glc`, `offset:16`, `op_sel:[1,0]`, `th:TH_LOAD_NT`, `format:[BUF_FMT_32_FLOAT]`. */
export interface WrittenModifier extends Span {
  readonly name: string;
  /** Absent for a bare flag, which may also be given as 0 or 1. */
  readonly value?: ModifierArgument | readonly ModifierArgument[];
}

export type ModifierArgument = number | string;

/** One term of a symbolic operand: `hwreg(HW_REG_MODE, 0, 4)`, `vmcnt(0)`, `swizzle(SWAP, 16)`. */
export interface Call extends Span {
  readonly name: string;
  readonly arguments: readonly ModifierArgument[];
}

export interface EncodeOptions {
  /** A single register stands for the tuple that starts there, and `vcc` or `exec` for its low half, as needed. */
  readonly widenRegisters?: boolean;
  /** Modifiers must come in LLVM's order. */
  readonly orderedModifiers?: boolean;
}

export type EncodeResult<Reference = unknown> = Encoded<Reference> | { readonly error: EncodeError };

export interface Encoded<Reference = unknown> {
  /** Its `words` are the machine code, with zeros where a fixup goes. */
  readonly instruction: Instruction;
  readonly fixups: readonly Fixup<Reference>[];
}

export interface Fixup<Reference = unknown> extends Span {
  /**
   * `branch`: the low 16 bits of the word get (target - end of the instruction) / 4.
   * `literal`: the whole word gets the value.
   */
  readonly kind: 'branch' | 'literal';
  readonly wordIndex: number;
  readonly reference: Reference;
}

export interface EncodeError extends Span {
  readonly code: `syntax/${string}`;
  readonly message: string;
  /** Text to put in place of the span, where one fix is clearly right. */
  readonly replacement?: string;
}
