/** A typical instruction for each table row, for code and tests that walk the tables. */
import { decode } from './decode';
import { writeField } from './formats/field';
import type { Instruction } from './instruction';
import { type Opcode, type OperandSpec, takesVectors } from './opcode';
import { secondHalfNamed } from './opcodes';
import { codeOfScalar, codeOfSpecial, FIRST_VECTOR_CODE } from './operand-codes';
import { Scalar } from './registers';
import type { Machine } from './target';

/** Room for the widest tuple. The operands start at v0, v32, v64 and so on. */
const VGPR_SPACING = 32;
const SOURCE_SGPR = 16;
const RESULT_SGPR = 32;
const LITERAL = 0x1234;

/** Values that make each instruction valid and give it all its operands. */
const MODIFIER_VALUES: Partial<Record<string, number>> = { offen: 1, dmask: 1, dpp_ctrl: 0x151 };
const FIELD_VALUES = { imm: 1, en: 0xf };
const MULTISAMPLED_2D = 6;

/** A VOPD opcode comes back as a half without its partner, sharing its words with a `v_dual_mov_b32`. */
export function sampleInstruction(opcode: Opcode, machine: Machine): Instruction {
  const second = opcode.format === 'VOPD' ? secondHalfNamed(machine.target, opcode.mnemonic) : undefined;
  const words = sampleWords(second ?? opcode, machine);
  if (second !== undefined) words[0] = ((words[0] ?? 0) | DUAL_MOVE.first) >>> 0;
  if (second !== undefined) words[1] = ((words[1] ?? 0) | DUAL_MOVE.second) >>> 0;

  const instruction = decode(machine, [...words, LITERAL], 0);
  const sample = second === undefined ? instruction : instruction?.dual;
  if (sample === undefined) throw new Error(`the sample of ${opcode.mnemonic} does not decode`);
  return sample;
}

/** The bits of `v_dual_mov_b32 v1, 0` as a first half. */
const DUAL_MOVE = { first: (8 << 22) | 128, second: 1 << 24 };

function sampleWords(opcode: Opcode, machine: Machine): number[] {
  const { layout, mnemonic } = opcode;
  const words = [...opcode.defaults];
  writeField(layout.opcode, words, opcode.number);
  for (const [name, value] of Object.entries(FIELD_VALUES)) {
    const field = layout.fields.get(name);
    if (field !== undefined) writeField(field, words, value);
  }
  for (const { name, field, use } of opcode.modifiers) {
    const required = name === 'dim' ? (mnemonic.includes('msaa') ? MULTISAMPLED_2D : 0) : 1;
    const value = name === 'dmask' && mnemonic.includes('cmpswap') ? 3 : MODIFIER_VALUES[name];
    if (value !== undefined || use === 'required') writeField(field, words, value ?? required);
  }
  opcode.operands.forEach((spec, position) => {
    if (typeof spec.place === 'string' || spec.notation !== undefined) return;
    writeField(spec.place, words, sampleCode(spec, position, machine));
    if (spec.flags.enable !== undefined) writeField(spec.flags.enable, words, 1);
  });
  return words;
}

function sampleCode(spec: OperandSpec, position: number, { target }: Machine): number {
  if (takesVectors(spec)) return FIRST_VECTOR_CODE + position * VGPR_SPACING;
  if (spec.accepts.has('sgpr')) return spec.role === 'sdst' ? RESULT_SGPR : SOURCE_SGPR;
  return spec.accepts.has('m0') ? codeOfScalar(Scalar.m0, target) : (codeOfSpecial('null', target) ?? 0);
}
