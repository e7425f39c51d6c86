import { refuse } from '../refusal';
import { type Family, writtenWithRole } from './family';

/** Registers of an `f8f6f4` matrix in each element format: fp8, bf8, fp6, bf6 and fp4. */
const REGISTERS_BY_ELEMENT_FORMAT = [8, 8, 6, 6, 4];

/** A result of this size is written in one pass, so it may lie anywhere over the addend. */
const SINGLE_PASS_REGISTERS = 4;

export const MATRIX: Family = {
  registerCount(spec, { opcode, modifiers }) {
    if (!opcode.mnemonic.endsWith('f8f6f4')) return undefined;
    if (spec.role === 'src0') return REGISTERS_BY_ELEMENT_FORMAT[modifiers.cbsz ?? 0];
    return spec.role === 'src1' ? REGISTERS_BY_ELEMENT_FORMAT[modifiers.blgp ?? 0] : undefined;
  },

  explain(spec, { opcode, machine }) {
    if (spec.counts[32] !== spec.counts[64]) return `this is wave${machine.waveSize}`;
    if (!opcode.mnemonic.endsWith('f8f6f4') || (spec.role !== 'src0' && spec.role !== 'src1')) return undefined;
    return `${spec.role === 'src0' ? 'cbsz' : 'blgp'} selects the size of its elements`;
  },

  finish({ opcode }, placed) {
    if (!opcode.mnemonic.startsWith('v_mfma') || opcode.mnemonic.endsWith('f8f6f4')) return;
    const result = writtenWithRole(placed, 'vdst')?.value;
    const addend = writtenWithRole(placed, 'src2');
    const count = opcode.operands[0]?.counts[64] ?? 0;
    if (result?.kind !== 'vector' || addend?.value.kind !== 'vector' || count <= SINGLE_PASS_REGISTERS) return;
    const distance = Math.abs(result.index - addend.value.index);
    if (distance > 0 && distance < count) {
      refuse(addend, 'overlap', 'the addend must be the same registers as the result, or not overlap it at all');
    }
  },
};
