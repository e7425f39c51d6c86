/** Checks the length and alignment of registers. It runs last, as one operand can decide another's length. */
import { registerCount } from '../families/families';
import type { PlacedOperand } from '../families/family';
import { modifierNamed } from '../opcode';
import { scalarAlignment } from '../operand-codes';
import { refuse } from '../refusal';
import { printRegister, type Register, registerExists } from '../register-names';
import { Scalar } from '../registers';
import type { Statement } from '../statement';
import type { Draft } from './draft';
import { describeRole } from './operand-wording';

/** Its 96-bit result may start at any register. */
const UNALIGNED_RESULT = 'ds_read_b96_tr_b6';

export function checkWidth(draft: Draft, operand: PlacedOperand): void {
  const { spec, written } = operand;
  const { value } = written;
  if (value.kind !== 'vector' && value.kind !== 'scalar' && value.kind !== 'off') return;

  const needed = registerCount(spec, draft);
  if (value.kind === 'off') {
    if (needed > 0) refuse(written, 'operand', explained(draft, operand, `${subject(draft, operand)} can't be off`));
    return;
  }
  // SP3 always names a register, and ignores it where LLVM wants `off`.
  const widens = draft.options.widenRegisters === true;
  if (needed === 0 && (widens || spec.role === 'soffset')) return;
  if (needed === 0) {
    refuse(written, 'operand', explained(draft, operand, `${subject(draft, operand)} must be off`), 'off');
  }

  const isResized = widens && (value.count === 1 || (spec.type === 'laneMask' && isNamedPair(value)));
  const register = isResized ? { ...value, count: needed } : value;
  if (register.count !== needed && !draft.opcode.family.allowsCount?.(spec, draft, register.count)) {
    refuseWidth(draft, operand, { ...register, count: needed });
  }
  if (!registerExists(register, draft.machine.target)) {
    refuse(
      written,
      'register-range',
      `${subject(draft, operand)} takes ${needed} registers, which don't fit from here`,
    );
  }
  checkAlignment(draft, operand, register);
}

/** An instruction names either halves or whole registers, and only with halves may it always have `op_sel`. */
export function checkHalves({ opcode, machine }: Draft, placed: readonly PlacedOperand[], statement: Statement): void {
  if (!placed.some(({ written: { value } }) => value.kind === 'vector' && value.half !== undefined)) {
    const selector = statement.modifiers.find(({ name }) => name === 'op_sel');
    if (selector === undefined || modifierNamed(opcode, 'op_sel')?.use !== 'withHalves') return;
    refuse(selector, 'modifier', `${opcode.mnemonic} selects halves by name, as in v0.l and v0.h, not by op_sel alone`);
  }
  for (const { spec, written } of placed) {
    if (spec.halves === 'none' || written.value.kind !== 'vector' || written.value.half !== undefined) continue;
    const name = printRegister({ ...written.value, count: 1 }, machine.target);
    refuse(written, 'width', `other 16-bit operands name a half, so this one must too: use ${name}.l or ${name}.h`);
  }
}

function isNamedPair({ kind, index }: Register): boolean {
  return kind === 'scalar' && (index === Scalar.vccLo || index === Scalar.execLo);
}

function alignmentOf({ machine, opcode }: Draft, { kind, count }: Register): number {
  if (kind === 'scalar') return scalarAlignment(count);
  if (!machine.target.features.has('alignedVectorTuples') || opcode.mnemonic === UNALIGNED_RESULT) return 1;
  // Global wave sync reads its one register as if it were a pair.
  return count > 1 || opcode.mnemonic.startsWith('ds_gws') ? 2 : 1;
}

function aligned(draft: Draft, register: Register): Register {
  return { ...register, index: register.index - (register.index % alignmentOf(draft, register)) };
}

function checkAlignment(draft: Draft, { written }: PlacedOperand, register: Register): void {
  const alignment = alignmentOf(draft, register);
  if (register.index % alignment === 0) return;
  const { target } = draft.machine;
  const tuple = register.kind === 'scalar' ? `${register.count} SGPRs` : `on ${target.name}, vector tuples`;
  const start = alignment === 2 ? 'an even register' : `a multiple of ${alignment}`;
  refuse(
    written,
    'alignment',
    `${tuple} must start at ${start}, as ${printRegister(aligned(draft, register), target)} does`,
  );
}

function refuseWidth(draft: Draft, operand: PlacedOperand, wanted: Register): never {
  const { opcode, machine } = draft;
  const { spec, written } = operand;
  const bits = 32 * wanted.count;
  const isResult = spec.role === 'vdst' || spec.role === 'sdst';
  const general = isResult ? `${opcode.mnemonic} writes ${bits} bits` : `${subject(draft, operand)} has ${bits} bits`;
  const rule = spec.type === 'laneMask' ? `a lane mask has ${bits} bits in wave${machine.waveSize}` : general;

  const fixed = aligned(draft, wanted);
  const text = registerExists(fixed, machine.target) ? printRegister(fixed, machine.target) : undefined;
  const message = explained(draft, operand, rule) + (text === undefined ? '' : `: use ${text}`);
  const isPlain = !written.neg && !written.abs && !written.sext;
  return refuse(written, 'width', message, isPlain ? text : undefined);
}

function subject({ opcode }: Draft, { spec }: PlacedOperand): string {
  return `${describeRole(spec)} of ${opcode.mnemonic}`;
}

function explained(draft: Draft, { spec }: PlacedOperand, message: string): string {
  const reason = draft.opcode.family.explain?.(spec, draft);
  return reason === undefined ? message : `${message} (${reason})`;
}
