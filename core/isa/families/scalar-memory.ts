/** A scalar load adds a register, a number or both to its base. A number alone takes the register's place. */
import { hex } from '../../support/wording';
import { fieldNamed } from '../formats/format';
import { type Encoding, modifierNamed, type Opcode } from '../opcode';
import { codeOfSpecial, scalarWithCode } from '../operand-codes';
import { refuse } from '../refusal';
import { type Family, getField, nonNegativeRange, setField, signedRange, writtenWithRole } from './family';

export const SCALAR_MEMORY: Family = {
  mayBeOff: ['soffset'],

  offsetRange(opcode) {
    const isBuffer = opcode.operands.some(({ role }) => role === 'resource');
    return (isBuffer ? nonNegativeRange : signedRange)(fieldNamed(opcode.layout, 'offset').width);
  },

  normalize(statement, opcode) {
    if (!hasMergedOffset(opcode)) return statement;
    const position = opcode.operands.length - 1;
    const { operands, modifiers, mnemonicSpan } = statement;
    if (operands.length === position && !modifiers.some(({ name }) => name === 'offset')) {
      return { ...statement, operands: [...operands, { ...mnemonicSpan, value: { kind: 'off' } }] };
    }
    const written = operands[position];
    if (written?.value.kind === 'off') refuse(written, 'operand', 'the offset must be a number or an SGPR');
    if (written?.value.kind !== 'integer') return statement;
    const { start, end } = written;
    return {
      ...statement,
      operands: operands.with(position, { ...written, value: { kind: 'off' } }),
      modifiers: [{ start, end, name: 'offset', value: Number(BigInt.asIntN(64, written.value.value)) }, ...modifiers],
    };
  },

  registerCount(spec, encoding) {
    if (spec.role !== 'soffset' || !hasMergedOffset(encoding.opcode)) return undefined;
    return registerOffsetCode(encoding) === undefined ? 0 : 1;
  },

  read(spec, encoding) {
    const code = spec.role === 'soffset' ? registerOffsetCode(encoding) : undefined;
    return code === undefined ? undefined : scalarWithCode(code, 1, encoding.machine.target);
  },

  finish(encoding, placed, { modifiers }) {
    const written = writtenWithRole(placed, 'soffset');
    if (written === undefined) return;
    const hasRegister = written.value.kind !== 'off';
    const nullCode = codeOfSpecial('null', encoding.machine.target);
    if (nullCode !== undefined) {
      if (!hasRegister) setField(encoding, 'soffset', nullCode);
    } else if (!hasRegister || modifiers.some(({ name }) => name === 'offset')) {
      setField(encoding, 'imm', 1);
      setField(encoding, 'soffset.enable', Number(hasRegister));
    } else {
      setField(encoding, 'offset', getField(encoding, 'soffset'));
      setField(encoding, 'soffset', 0);
    }
  },
};

/** False for prefetches, which list their register and their number as two operands. */
export function hasMergedOffset(opcode: Opcode): boolean {
  return opcode.format === 'SMEM' && modifierNamed(opcode, 'offset') !== undefined;
}

/** False where gfx9 uses the offset field for the register's code instead. */
export function hasNumberOffset(encoding: Encoding): boolean {
  return !encoding.opcode.layout.fields.has('imm') || getField(encoding, 'imm') === 1;
}

/** `register` is the text of the `soffset` operand, if there is one. */
export function printMergedOffset(encoding: Encoding, register: string | undefined): string {
  const { generation } = encoding.machine.target;
  const offset = encoding.modifiers.offset ?? 0;
  const showsZero = generation === 'gfx12' || (generation === 'gfx9' && hasNumberOffset(encoding));
  if (offset === 0 && !showsZero) return register ?? 'null';
  return register === undefined ? hex(offset) : `${register} offset:${hex(offset)}`;
}

function registerOffsetCode(encoding: Encoding): number | undefined {
  const code = getField(encoding, 'soffset');
  const nullCode = codeOfSpecial('null', encoding.machine.target);
  if (nullCode !== undefined) return code === nullCode ? undefined : code;
  if (getField(encoding, 'soffset.enable') === 1) return code;
  return hasNumberOffset(encoding) ? undefined : getField(encoding, 'offset') & 0xff;
}
