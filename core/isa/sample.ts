/** A typical instruction for each table row, for code and tests that walk the tables. */
import { decode } from './decode';
import { writeField } from './formats/field';
import { fieldNamed } from './formats/format';
import type { Instruction } from './instruction';
import { type ModifierSpec, type Opcode, type OperandSpec, takesVectors } from './opcode';
import { secondHalfNamed } from './opcodes';
import { codeOfScalar, codeOfSpecial, FIRST_VECTOR_CODE } from './operand-codes';
import { Scalar } from './registers';
import type { Machine, Target } from './target';

/** Room for the widest tuple. The operands start at v0, v32, v64 and so on. */
const VGPR_SPACING = 32;
const SOURCE_SGPR = 16;
const RESULT_SGPR = 32;
const LITERAL = 0x1234;

const ROW_SHIFT_RIGHT_1 = 0x111;
const ROW_BROADCAST_1 = 0x151;
const MULTISAMPLED_2D = 6;
const ALL_CHANNELS = 0xf;

/** The bits of `v_dual_mov_b32 v1, 0` as the first half of a pair. */
const DUAL_MOVE = [(8 << 22) | 128, 1 << 24];

/** A VOPD opcode comes back as the second half of a pair whose first half is a move. */
export function sampleInstruction(opcode: Opcode, machine: Machine): Instruction {
  const { target } = machine;
  const second = opcode.format === 'VOPD' ? secondHalfNamed(target, opcode.mnemonic) : undefined;
  const words = second
    ? sampleWords(second, target).map((word, index) => (word | (DUAL_MOVE[index] ?? 0)) >>> 0)
    : sampleWords(opcode, target);

  const instruction = decode(machine, [...words, LITERAL], 0);
  const sample = second ? instruction?.dual : instruction;
  if (sample === undefined) throw new Error(`the sample of ${opcode.mnemonic} does not decode`);
  return sample;
}

function sampleWords(opcode: Opcode, target: Target): number[] {
  const { layout, operands } = opcode;
  const words = [...opcode.defaults];
  writeField(layout.opcode, words, opcode.number);
  for (const spec of opcode.modifiers) {
    const value = sampleModifier(opcode, spec, target);
    if (value !== undefined) writeField(spec.field, words, value);
  }
  if (layout.fields.has('en')) writeField(fieldNamed(layout, 'en'), words, ALL_CHANNELS);

  operands.forEach((spec, position) => {
    const isScratchAddress = spec.role === 'vaddr' && layout.name.endsWith('SCRATCH');
    if (typeof spec.place === 'string' || spec.notation !== undefined) return;
    if (isScratchAddress && !target.features.has('scratchWithBothAddresses')) return;
    writeField(spec.place, words, sampleCode(spec, position, target));
    if (spec.flags.enable && (spec.role !== 'vaddr' || isScratchAddress)) writeField(spec.flags.enable, words, 1);
    if (spec.role === 'soffset' && layout.fields.has('imm')) writeField(fieldNamed(layout, 'imm'), words, 1);
  });
  return words;
}

/** A value that makes the instruction valid or gives it all its operands, for those modifiers that need one. */
function sampleModifier(opcode: Opcode, { name, use }: ModifierSpec, target: Target): number | undefined {
  switch (name) {
    case 'dpp_ctrl':
      return target.features.has('wideDpp') ? ROW_BROADCAST_1 : ROW_SHIFT_RIGHT_1;
    case 'dim':
      return opcode.mnemonic.includes('msaa') ? MULTISAMPLED_2D : 0;
    case 'dmask':
      return opcode.mnemonic.includes('cmpswap') ? 0b11 : 0b1;
    case 'offen':
      return 1;
    default: {
      const asksForResult =
        opcode.access === 'atomic' && opcode.operands[0]?.role === 'vdst' && /^(glc|sc0|th)$/.test(name);
      return use === 'required' || asksForResult ? 1 : undefined;
    }
  }
}

function sampleCode(spec: OperandSpec, position: number, target: Target): number {
  if (takesVectors(spec)) return FIRST_VECTOR_CODE + position * VGPR_SPACING;
  if (spec.accepts.has('sgpr')) return spec.role === 'sdst' ? RESULT_SGPR : SOURCE_SGPR;
  return spec.accepts.has('m0') ? codeOfScalar(Scalar.m0, target) : (codeOfSpecial('null', target) ?? 0);
}
