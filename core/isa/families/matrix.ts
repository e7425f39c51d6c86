import type { Encoding } from '../opcode';
import { refuse, requireRange } from '../refusal';
import { type Family, type PlacedOperand, writtenWithRole } from './family';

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

  finish(encoding, placed, statement) {
    const key = statement.modifiers.find(({ name }) => name === 'index_key');
    if (key !== undefined) {
      const what = `in wave${encoding.machine.waveSize}, index_key`;
      requireRange(key, what, key.value, 0, indexSetsPerRegister(encoding) - 1);
    }
    const { mnemonic } = encoding.opcode;
    if (mnemonic.startsWith('v_mfma') && !mnemonic.endsWith('f8f6f4')) checkAddendOverlap(encoding, placed);
  },
};

/** Each element of a sparse matrix has an index of two bits, and one register holds as many sets of them as fit. */
function indexSetsPerRegister({ opcode, machine }: Encoding): number {
  const elementBits = Number(/\d+$/.exec(opcode.mnemonic)?.[0]);
  const registers = opcode.operands.find(({ role }) => role === 'src0')?.counts[machine.waveSize] ?? 1;
  return elementBits / (2 * registers);
}

function checkAddendOverlap({ opcode }: Encoding, placed: readonly PlacedOperand[]): void {
  const result = writtenWithRole(placed, 'vdst')?.value;
  const addend = writtenWithRole(placed, 'src2');
  const count = opcode.operands[0]?.counts[64] ?? 0;
  if (result?.kind !== 'vector' || addend?.value.kind !== 'vector' || count <= SINGLE_PASS_REGISTERS) return;
  const distance = Math.abs(result.index - addend.value.index);
  if (distance > 0 && distance < count) {
    refuse(addend, 'overlap', 'the addend must be the same registers as the result, or not overlap it at all');
  }
}
