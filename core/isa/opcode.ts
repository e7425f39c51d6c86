import type { ConstantType } from './constants';
import type { Family } from './families/family';
import type { Field } from './formats/field';
import type { Extension, Format } from './formats/format';
import type { ImmediateNotation, OperandRole, OperandType, SpecialOperand } from './instruction';
import type { Machine } from './target';

/** One instruction in one encoding: a row of an opcode table. */
export interface Opcode extends Signature {
  readonly mnemonic: string;
  readonly format: string;
  readonly family: Family;
  readonly number: number;
  readonly extension: Extension | undefined;
  /** What it does to memory, as far as its syntax depends on that. */
  readonly access: 'load' | 'store' | 'atomic';
}

/** How an instruction is written and where its parts go. Many opcodes share one. */
export interface Signature {
  readonly layout: Format;
  /** What LLVM prints after the mnemonic, such as `_e32`. */
  readonly suffix: string;
  readonly operands: readonly OperandSpec[];
  /** In the order of LLVM's syntax. */
  readonly modifiers: readonly ModifierSpec[];
  /** The words before the opcode number, any operand or any modifier is put in. */
  readonly defaults: readonly number[];
}

export interface OperandSpec {
  readonly role: OperandRole;
  readonly type: OperandType;
  /** How LLVM turns a written number into bits. Nearly always `type`. */
  readonly constantType: ConstantType;
  readonly notation: ImmediateNotation | undefined;
  /** `vcc` is spelled out but not encoded, and `literal` is the trailing word. */
  readonly place: Field | 'vcc' | 'literal';
  /** Registers in wave32 and in wave64, unless a modifier or another operand changes that. */
  readonly counts: Readonly<Record<Machine['waveSize'], number>>;
  readonly accepts: ReadonlySet<OperandClass>;
  readonly isOptional: boolean;
  /** Whether a 16-bit half can be named, and whether LLVM prints `.l` even when no high half is in use. */
  readonly halves: 'none' | 'printed' | 'implied';
  /** The bits that qualify the operand, where it may have them. */
  readonly flags: Readonly<Record<OperandFlag, Field | undefined>>;
}

export type OperandClass =
  | 'vgpr'
  | 'agpr'
  /** Also VCC and the trap registers. */
  | 'sgpr'
  | 'm0'
  | 'exec'
  | 'null'
  /** `src_scc`, `src_shared_base` and the like. */
  | 'state'
  | 'ldsDirect'
  | 'inline'
  | 'literal';

export type OperandFlag = 'neg' | 'abs' | 'sext' | 'half' | 'acc' | 'scalar' | 'enable';

export interface ModifierSpec {
  readonly name: string;
  readonly field: Field;
  readonly defaultValue: number;
  /** `withHalves` is an `op_sel` that exists only beside operands such as `v0.h`. */
  readonly use: 'optional' | 'required' | 'withHalves';
  /** For a list, the bit that each entry sets, if any. */
  readonly bits: readonly (number | undefined)[];
}

/** An instruction on its way from or to words. Its modifiers are settled before its operands. */
export interface Encoding {
  readonly opcode: Opcode;
  readonly machine: Machine;
  readonly words: number[];
  readonly modifiers: Partial<Record<string, number>>;
}

export function modifierNamed(signature: Signature, name: string): ModifierSpec | undefined {
  return signature.modifiers.find((modifier) => modifier.name === name);
}

export function classOfSpecial(name: SpecialOperand): OperandClass {
  if (name === 'null') return 'null';
  return name === 'src_lds_direct' ? 'ldsDirect' : 'state';
}

export function takesVectors(spec: OperandSpec): boolean {
  return spec.accepts.has('vgpr') || spec.accepts.has('agpr');
}
