/** Where AMD's assembler reads an instruction, or encodes it, otherwise than LLVM's. */
import { decode } from '../../../isa/decode';
import { encode } from '../../../isa/encode';
import { writeField } from '../../../isa/formats/field';
import type { Instruction } from '../../../isa/instruction';
import type { Opcode } from '../../../isa/opcode';
import { opcodeOf, opcodesNamed } from '../../../isa/opcodes';
import type { EncodeResult, Span, Statement, WrittenModifier } from '../../../isa/statement';
import type { Machine } from '../../../isa/target';
import { hex } from '../../../support/wording';

/** A reference is the position of the operand that holds a label. */
export type AmdEncoding = EncodeResult<number> & { readonly warning?: Span & { readonly message: string } };

type Written = Statement<number>;

const UNUSED_SCALAR = 0x7f;
const SCALAR_OFFSET_RANGE = 2n ** 20n;

export function encodeAsAmd(written: Written, machine: Machine): AmdEncoding {
  const [opcode] = opcodesNamed(machine.target, written.mnemonic);
  const respelled = opcode ? withoutDummy(withScalarBase(withJoinedOffset(written, opcode), opcode), opcode) : written;
  const { statement, warning } = withCutOffset(respelled, opcode, machine);
  const result = encode(statement, machine, { widenRegisters: true });
  if ('error' in result) return result;
  return { instruction: withUnusedFields(result.instruction, machine), fixups: result.fixups, warning };
}

/** `ds_ordered_count` has its offset in two bytes. */
function withJoinedOffset(statement: Written, { mnemonic }: Opcode): Written {
  const isByte = ({ name, value }: WrittenModifier): boolean =>
    /^offset[01]$/.test(name) && typeof value === 'number' && value >> 8 === 0;
  const bytes = mnemonic === 'ds_ordered_count' ? statement.modifiers.filter(isByte) : [];
  if (bytes[0] === undefined) return statement;
  const value = bytes.reduce((bits, byte) => bits | (Number(byte.value) << (byte.name === 'offset1' ? 8 : 0)), 0);
  const others = statement.modifiers.filter((modifier) => !isByte(modifier));
  return { ...statement, modifiers: [...others, { ...bytes[0], name: 'offset', value }] };
}

/** There is no `off`: a global or scratch access without a scalar base just leaves it out. */
function withScalarBase(statement: Written, { format, operands }: Opcode): Written {
  const last = statement.operands.at(-1);
  const lacksBase = /GLOBAL|SCRATCH/.test(format) && operands.at(-1)?.role === 'saddr' && last?.value.kind === 'vector';
  return lacksBase
    ? { ...statement, operands: [...statement.operands, { ...last, value: { kind: 'off' } }] }
    : statement;
}

/** A load to LDS and an atomic that returns nothing name a destination all the same. */
function withoutDummy(statement: Written, { format, access, operands }: Opcode): Written {
  const isOn = (...names: string[]): boolean =>
    statement.modifiers.some(({ name, value }) => names.includes(name) && value !== 0);
  const returns =
    isOn('glc', 'sc0') ||
    statement.modifiers.some(({ name, value }) => name === 'th' && /RETURN|RT$/.test(String(value)));
  const isFlatAtomic = access === 'atomic' && /FLAT|GLOBAL/.test(format);
  const isUnused = isFlatAtomic ? !returns : access === 'load' && isOn('lds');
  const hasDummy = isUnused && operands[0]?.role === 'vdst' && statement.operands.length === operands.length;
  return hasDummy ? { ...statement, operands: statement.operands.slice(1) } : statement;
}

/** On gfx9 a scalar memory offset that is too large loses its high bits. */
function withCutOffset(
  statement: Written,
  opcode: Opcode | undefined,
  { target }: Machine,
): { statement: Written; warning?: AmdEncoding['warning'] } {
  const last = statement.operands.at(-1);
  if (opcode?.format !== 'SMEM' || target.generation !== 'gfx9' || last?.value.kind !== 'integer') return { statement };
  const { value } = last.value;
  if (value < SCALAR_OFFSET_RANGE) return { statement };
  const kept = value % SCALAR_OFFSET_RANGE;
  const message = `a scalar memory offset has 20 bits, so ${hex(Number(value))} is cut to ${hex(Number(kept))}`;
  return {
    statement: {
      ...statement,
      operands: statement.operands.with(-1, { ...last, value: { kind: 'integer', value: kept } }),
    },
    warning: { start: last.start, end: last.end, message },
  };
}

/** On gfx9 these scalar fields hold all ones where LLVM leaves zeros. */
function withUnusedFields(instruction: Instruction, machine: Machine): Instruction {
  const name =
    instruction.format === 'FLAT' ? 'saddr' : instruction.mnemonic === 's_setreg_imm32_b32' ? 'sdst' : undefined;
  const field =
    name && machine.target.generation === 'gfx9' && opcodeOf(instruction, machine.target).layout.fields.get(name);
  if (!field) return instruction;
  const words = [...instruction.words];
  writeField(field, words, UNUSED_SCALAR);
  return decode(machine, words, 0) ?? instruction;
}
