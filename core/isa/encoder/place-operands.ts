/** Matches written operands to an opcode's, checks that each is of a kind it takes, and puts it in its field. */
import { countOrNone } from '../../support/wording';
import { presentOperands } from '../families/families';
import type { PlacedOperand } from '../families/family';
import { type Field, fieldsOverlap, readField, writeField } from '../formats/field';
import { classOfSpecial, modifierNamed, type OperandClass, type OperandSpec } from '../opcode';
import { codeOfScalar, codeOfSpecial, FIRST_VECTOR_CODE, HIGH_HALF_BIT } from '../operand-codes';
import { refuse } from '../refusal';
import { printRegister, type Register } from '../register-names';
import { FIRST_AGPR, Scalar } from '../registers';
import type { Span, Statement, WrittenOperand } from '../statement';
import { type Draft, nameOf } from './draft';
import { describeAccepted, describeRole, describeSyntax } from './operand-wording';
import { foldsSign, placeConstant, placeImmediate } from './place-numbers';

type Vector = Extract<Register, { kind: 'vector' }>;

export function matchOperands<Reference>(draft: Draft, statement: Statement<Reference>): PlacedOperand<Reference>[] {
  const present = presentOperands(draft);
  const { operands } = statement;
  const specs = operands.length < present.length ? present.filter((spec) => !spec.isOptional) : present;
  if (specs.length > operands.length) refuseCount(draft, present, statement);
  return operands.map((written, index) => {
    const spec = specs[index] ?? refuseCount(draft, present, statement);
    return { spec, written: joinList(draft, spec, written) };
  });
}

export function placeOperand<Reference>(draft: Draft<Reference>, { spec, written }: PlacedOperand<Reference>): void {
  placeSourceModifiers(draft, spec, written);
  const { place, flags } = spec;
  if (typeof place !== 'string' && spec.notation !== undefined) {
    placeImmediate(draft, spec, place, written);
    return;
  }
  const code = operandCode(draft, spec, written);
  if (code === undefined || typeof place === 'string') return;

  // An SDWA compare writes VCC unless a bit says that its field holds another register.
  if (spec.role === 'sdst' && flags.enable !== undefined) {
    if (code === Scalar.vccLo) return;
    writeField(flags.enable, draft.words, 1);
  }
  if (flags.scalar !== undefined) writeField(flags.scalar, draft.words, Number(code < FIRST_VECTOR_CODE));
  writeField(place, draft.words, code);
}

/** Operands whose choice between VGPRs and AGPRs is one and the same bit must agree. */
export function checkSharedFileBits(draft: Draft, placed: readonly PlacedOperand[]): void {
  for (const { spec, written } of placed) {
    const { acc } = spec.flags;
    if (acc === undefined || written.value.kind !== 'vector') continue;
    if (readField(acc, draft.words) === Number(written.value.index >= FIRST_AGPR)) continue;
    const sharing = placed.filter(
      (other) => other.spec.flags.acc !== undefined && fieldsOverlap(acc, other.spec.flags.acc),
    );
    const names = sharing.map((other) => describeRole(other.spec)).join(' and ');
    refuse(written, 'operand', `${names} of ${draft.opcode.mnemonic} must be all VGPRs or all AGPRs`);
  }
}

function refuseCount(draft: Draft, present: readonly OperandSpec[], statement: Statement): never {
  const { opcode } = draft;
  const { operands, mnemonicSpan } = statement;
  const varying = opcode.operands.find((spec) => opcode.family.isPresent !== undefined && spec.role === 'vdst');
  const isOffByOne = Math.abs(operands.length - present.length) === 1;
  const reason = varying && isOffByOne ? opcode.family.explain?.(varying, draft) : undefined;
  const span: Span = operands[present.length] ?? {
    start: mnemonicSpan.start,
    end: (operands.at(-1) ?? mnemonicSpan).end,
  };
  const syntax = present.length === 0 ? '' : ` (${describeSyntax(present)})`;
  const message = `${opcode.mnemonic} takes ${countOrNone(present.length, 'operand')}${syntax}, not ${operands.length}`;
  return refuse(span, 'operand-count', reason === undefined ? message : `${message}: ${reason}`);
}

/** Outside image addresses, `[v0, v1]` is another way to write `v[0:1]`. */
function joinList<Reference>(
  draft: Draft,
  spec: OperandSpec,
  written: WrittenOperand<Reference>,
): WrittenOperand<Reference> {
  if (written.value.kind !== 'vectorList') return written;
  const { registers } = written.value;
  if (registers.length > 1 && draft.opcode.family.takesList?.(spec, draft.machine.target)) {
    if (registers.some(({ index }) => index >= FIRST_AGPR)) refuseKind(draft, spec, written, 'an AGPR');
    return written;
  }
  const index = registers[0]?.index ?? 0;
  let count = 0;
  for (const register of registers) {
    if (register.index !== index + count) refuse(written, 'operand', 'the registers of this list must be consecutive');
    count += register.count;
  }
  return { ...written, value: { kind: 'vector', index, count } };
}

function placeSourceModifiers(draft: Draft, spec: OperandSpec, written: WrittenOperand): void {
  if (!written.neg && !written.abs && !written.sext) return;
  for (const name of ['neg', 'abs', 'sext'] as const) {
    if (!written[name] || (name !== 'sext' && foldsSign(draft.opcode, spec, written))) continue;
    const flag = spec.flags[name];
    if (flag === undefined) {
      const advice = name === 'neg' && modifierNamed(draft.opcode, 'neg_lo') ? ': use neg_lo and neg_hi' : '';
      refuse(written, 'operand', `${describeRole(spec)} of ${nameOf(draft.opcode)} takes no ${name} modifier${advice}`);
    }
    writeField(flag, draft.words, 1);
  }
}

/** Nothing for operands that the format's family encodes. */
function operandCode<Reference>(
  draft: Draft<Reference>,
  spec: OperandSpec,
  written: WrittenOperand<Reference>,
): number | undefined {
  const { value } = written;
  const { target } = draft.machine;
  const requireClass = (kind: OperandClass, found: string): void => {
    if (!spec.accepts.has(kind)) refuseKind(draft, spec, written, found);
  };
  if (spec.place === 'vcc' && (value.kind !== 'scalar' || value.index !== Scalar.vccLo)) {
    refuseOtherThanVcc(draft, spec, written);
  }

  switch (value.kind) {
    case 'vector':
      if (value.index >= FIRST_AGPR) requireClass('agpr', 'an AGPR');
      else requireClass('vgpr', 'a VGPR');
      return FIRST_VECTOR_CODE + vectorNumber(draft, spec, written, value);
    case 'scalar':
      if (value.index === Scalar.m0) requireClass('m0', 'm0');
      else if (value.index >= Scalar.execLo) requireClass('exec', 'exec');
      else requireClass('sgpr', 'an SGPR');
      return codeOfScalar(value.index, target);
    case 'special': {
      const code =
        codeOfSpecial(value.name, target) ?? refuse(written, 'operand', `${target.name} has no ${value.name}`);
      requireClass(classOfSpecial(value.name), value.name);
      return code;
    }
    case 'integer':
    case 'float':
    case 'reference':
      return placeConstant(draft, spec, written, value);
    case 'vectorList':
      return undefined;
    case 'off':
      return draft.opcode.family.mayBeOff?.includes(spec.role) ? undefined : refuseKind(draft, spec, written, 'off');
    case 'name':
      return refuseKind(draft, spec, written, value.name);
  }
}

function vectorNumber(draft: Draft, spec: OperandSpec, written: WrittenOperand, register: Vector): number {
  const { opcode, words, machine } = draft;
  const number = register.index % FIRST_AGPR;
  if (spec.flags.acc !== undefined) writeField(spec.flags.acc, words, Number(register.index >= FIRST_AGPR));
  if (spec.halves === 'none') {
    if (register.half === undefined) return number;
    const whole = printRegister({ ...register, half: undefined }, machine.target);
    refuse(written, 'width', `${describeRole(spec)} of ${opcode.mnemonic} is a whole register: use ${whole}`, whole);
  }
  if (spec.flags.half !== undefined) {
    placeHalf(draft, spec.flags.half, written, register);
    return number;
  }
  if (number >= HIGH_HALF_BIT) {
    refuse(written, 'operand', `a 16-bit operand of ${nameOf(opcode)} must lie in v0 to v${HIGH_HALF_BIT - 1}`);
  }
  return register.half === 'high' ? number + HIGH_HALF_BIT : number;
}

function placeHalf({ words, modifiers }: Draft, flag: Field, written: WrittenOperand, { half }: Vector): void {
  if (half === undefined) return;
  const bit = Number(half === 'high');
  if (modifiers.op_sel && readField(flag, words) !== bit) {
    refuse(written, 'modifier', `this names the ${half} half, but op_sel selects the other`);
  }
  writeField(flag, words, bit);
}

function refuseOtherThanVcc({ opcode, machine }: Draft, spec: OperandSpec, written: WrittenOperand): never {
  const vcc = machine.waveSize === 32 ? 'vcc_lo' : 'vcc';
  return refuse(written, 'operand', `${describeRole(spec)} of ${nameOf(opcode)} is always ${vcc}`);
}

function refuseKind({ opcode }: Draft, spec: OperandSpec, written: WrittenOperand, found: string): never {
  const message = `${describeRole(spec)} of ${nameOf(opcode)} must be ${describeAccepted(spec)}, not ${found}`;
  return refuse(written, 'operand', message);
}
