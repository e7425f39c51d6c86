/** Encodes operands that are numbers: inline constants, literals and immediates. */
import { hex } from '../../support/wording';
import { constantWidth, encodeConstant } from '../constants';
import { signedRange } from '../families/family';
import { type Field, writeField } from '../formats/field';
import type { ImmediateNotation } from '../instruction';
import type { Opcode, OperandSpec } from '../opcode';
import { LITERAL_CODE } from '../operand-codes';
import { refuse, requireRange } from '../refusal';
import type { WrittenOperand, WrittenValue } from '../statement';
import { GPR_INDEX_MODES, isNamedNotation, valueOfName } from '../symbolic/immediates';
import { type Draft, nameOf } from './draft';
import { describeAccepted, describeRole } from './operand-wording';

type WrittenNumber<Reference> = Extract<WrittenValue<Reference>, { kind: 'integer' | 'float' | 'reference' }>;

const HIGHEST_PREFETCH_LENGTH = 31;
const NOT_INLINE = 'this is no inline constant (-16 to 64, ±0.5, ±1.0, ±2.0, ±4.0, 1/2π)';

/** Whether `neg` and `abs` go into the number itself, because the encoding has no bits for them. */
export function foldsSign({ mnemonic, format }: Opcode, spec: OperandSpec, { value }: WrittenOperand): boolean {
  const isNumber = value.kind === 'float' || (value.kind === 'integer' && constantWidth(spec.constantType) < 64);
  const takesFloats = /^b?f\d/.test(spec.type) || mnemonic === 'v_cndmask_b32';
  return isNumber && takesFloats && /^VOP[12C]$/.test(format) && spec.accepts.has('literal');
}

/** Returns the operand code, and records the literal if it takes one. */
export function placeConstant<Reference>(
  draft: Draft<Reference>,
  spec: OperandSpec,
  written: WrittenOperand<Reference>,
  number: WrittenNumber<Reference>,
): number {
  if (number.kind === 'reference') {
    requireLiteralAllowed(draft, spec, written, 'a value that is not known yet needs a literal');
    useLiteral(draft, written, undefined);
    draft.shared.fixups.push({ kind: 'literal', reference: number.reference, start: written.start, end: written.end });
    return LITERAL_CODE;
  }

  const folds = foldsSign(draft.opcode, spec, written);
  const constant = { value: number.value, neg: folds && written.neg === true, abs: folds && written.abs === true };
  const encoded = encodeConstant(constant, spec.constantType);
  if (typeof encoded === 'string') refuse(written, 'range', encoded);
  const { inlineCode, literal } = encoded;
  if (inlineCode !== undefined && spec.accepts.has('inline') && !number.forceLiteral) return inlineCode;

  requireLiteralAllowed(draft, spec, written, number.forceLiteral ? 'lit() asks for a literal' : NOT_INLINE);
  if (literal === undefined) refuse(written, 'range', 'this number does not fit in a literal, which has 32 bits');
  useLiteral(draft, written, literal);
  return LITERAL_CODE;
}

export function placeImmediate<Reference>(
  draft: Draft<Reference>,
  spec: OperandSpec,
  field: Field,
  written: WrittenOperand<Reference>,
): void {
  const { value, start, end } = written;
  const { notation = 'number' } = spec;
  const what = `${describeRole(spec)} of ${draft.opcode.mnemonic}`;
  if (isNamedNotation(notation)) {
    const name = value.kind === 'name' || value.kind === 'special' ? value.name : 'this';
    writeField(field, draft.words, valueOfName(written, name, notation, draft.machine.target));
  } else if (value.kind === 'integer') {
    const [lowest, highest] = immediateRange(draft, notation, field);
    const number = requireRange(written, what, Number(BigInt.asIntN(64, value.value)), lowest, highest);
    writeField(field, draft.words, number);
  } else if (value.kind === 'reference' && notation === 'branch') {
    draft.shared.fixups.push({ kind: 'branch', reference: value.reference, start, end });
  } else {
    const expected = notation === 'branch' ? 'a label or an integer' : 'an integer';
    refuse(written, 'operand', `${what} must be ${expected}${value.kind === 'reference' ? ' that is known here' : ''}`);
  }
}

function immediateRange(
  { opcode, machine }: Draft,
  notation: ImmediateNotation,
  field: Field,
): readonly [number, number] {
  const highest = 2 ** field.width - 1;
  if (field.name === 'sdata') return [0, machine.target.generation === 'gfx12' ? HIGHEST_PREFETCH_LENGTH : highest];
  switch (notation) {
    case 'offset':
      return opcode.family.offsetRange?.(opcode, machine.target) ?? [0, highest];
    case 'gprIndexMode':
      return [0, 2 ** GPR_INDEX_MODES.size - 1];
    case 'unsignedHex':
    case 'optionalNumber':
    case 'hwreg':
    case 'sendmsg':
      return [0, highest];
    default:
      return [signedRange(field.width)[0], highest];
  }
}

function requireLiteralAllowed(draft: Draft, spec: OperandSpec, written: WrittenOperand, reason: string): void {
  if (spec.accepts.has('literal')) return;
  const { opcode, machine } = draft;
  const what = `${describeRole(spec)} of ${nameOf(opcode)}`;
  if (!spec.accepts.has('inline')) {
    refuse(written, 'operand', `${what} must be ${describeAccepted(spec)}, not a number`);
  }
  const isLongWithoutLiterals = opcode.format.startsWith('VOP3') && machine.target.generation === 'gfx9';
  const rule = isLongWithoutLiterals
    ? `${opcode.format} takes no literal on ${machine.target.name}`
    : `${what} takes no literal`;
  refuse(written, 'literal', `${reason}, and ${rule}: put it in a register first`);
}

function useLiteral({ shared }: Draft, { start, end }: WrittenOperand, word: number | undefined): void {
  const earlier = shared.literal;
  if (earlier !== undefined && (word === undefined || earlier.word !== word)) {
    const other = earlier.word === undefined ? '' : ` and ${hex(earlier.word)} is one already`;
    refuse({ start, end }, 'literal', `an instruction has room for one literal${other}: put this one in a register`);
  }
  shared.literal = { start, end, word };
}
