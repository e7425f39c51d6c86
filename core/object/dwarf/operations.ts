/** Decodes a DWARF expression, AMD's `DW_OP_LLVM_user` operations included. */
import { integerOfBytes } from '../bytes';
import { Cursor } from './cursor';
import type { Unit } from './units';

export interface Operation {
  /** Operations that differ only in how their operands are stored share a name. */
  readonly name: OperationName;
  readonly operands: readonly bigint[];
  /** Of an implicit value. */
  readonly bytes?: Uint8Array;
  readonly offset: number;
  /** Whether it is one of AMD's. */
  readonly isExtension: boolean;
}

export type OperationName = (typeof STANDARD | typeof EXTENSIONS)[number][1] | 'unknown';

/** A size in bytes, negative for a number with a sign; or a LEB128 number; or one of the unit's addresses. */
type OperandForm = number | 'unsigned' | 'signed' | 'address' | 'addressIndex';
type Row = readonly [code: number, name: string, ...operands: OperandForm[]];

const STANDARD = [
  [0x03, 'address', 'address'],
  [0x06, 'deref'],
  [0x08, 'constant', 1],
  [0x09, 'constant', -1],
  [0x0a, 'constant', 2],
  [0x0b, 'constant', -2],
  [0x0c, 'constant', 4],
  [0x0d, 'constant', -4],
  [0x0e, 'constant', 8],
  [0x0f, 'constant', -8],
  [0x10, 'constant', 'unsigned'],
  [0x11, 'constant', 'signed'],
  [0x12, 'dup'],
  [0x13, 'drop'],
  [0x14, 'over'],
  [0x15, 'pick', 1],
  [0x16, 'swap'],
  [0x17, 'rot'],
  [0x18, 'xderef'],
  [0x19, 'abs'],
  [0x1a, 'and'],
  [0x1b, 'div'],
  [0x1c, 'minus'],
  [0x1d, 'mod'],
  [0x1e, 'mul'],
  [0x1f, 'neg'],
  [0x20, 'not'],
  [0x21, 'or'],
  [0x22, 'plus'],
  [0x23, 'plusConstant', 'unsigned'],
  [0x24, 'shl'],
  [0x25, 'shr'],
  [0x26, 'shra'],
  [0x27, 'xor'],
  [0x28, 'branch', -2],
  [0x29, 'eq'],
  [0x2a, 'ge'],
  [0x2b, 'gt'],
  [0x2c, 'le'],
  [0x2d, 'lt'],
  [0x2e, 'ne'],
  [0x2f, 'skip', -2],
  [0x90, 'register', 'unsigned'],
  [0x91, 'frameOffset', 'signed'],
  [0x92, 'registerOffset', 'unsigned', 'signed'],
  [0x93, 'piece', 'unsigned'],
  [0x94, 'deref', 1],
  [0x96, 'nop'],
  [0x9d, 'bitPiece', 'unsigned', 'unsigned'],
  [0x9e, 'implicitValue', 'unsigned'],
  [0x9f, 'stackValue'],
  [0xa1, 'address', 'addressIndex'],
  [0xa6, 'derefType', 1, 'unsigned'],
  [0xa8, 'convert', 'unsigned'],
] as const satisfies readonly Row[];

const EXTENSIONS = [
  [1, 'nop'],
  [2, 'formAddress'],
  [3, 'pushLane'],
  [4, 'offset'],
  [5, 'offsetConstant', 'unsigned'],
  [6, 'bitOffset'],
  [7, 'entryRegister', 'unsigned'],
  [8, 'undefined'],
  [9, 'spaceRegisterOffset', 'unsigned', 'signed'],
  [10, 'pieceEnd'],
  [11, 'extend', 'unsigned', 'unsigned'],
  [12, 'selectBitPiece', 'unsigned', 'unsigned'],
] as const satisfies readonly Row[];

const EXTENSION_PREFIX = 0xe9;

/** Runs of 32 codes that hold their first operand. */
const FIRST_SHORT_CODE = 0x30;
const SHORT_RUNS = ['constant', 'register', 'registerOffset'] as const;

/** The list ends with the first operation that is unknown, since its length is unknown too. */
export function decodeExpression(bytes: Uint8Array, unit: Unit): Operation[] {
  const cursor = new Cursor('a location', bytes);
  const operations: Operation[] = [];
  while (!cursor.isAtEnd && operations.at(-1)?.name !== 'unknown') operations.push(decodeOperation(cursor, unit));
  return operations;
}

function decodeOperation(cursor: Cursor, unit: Unit): Operation {
  const { offset } = cursor;
  const first = cursor.byte();
  const isExtension = first === EXTENSION_PREFIX;
  const short = SHORT_RUNS[Math.floor((first - FIRST_SHORT_CODE) / 32)];
  if (short) {
    const rest = short === 'registerOffset' ? [cursor.bigLeb128('signed')] : [];
    return { name: short, operands: [BigInt((first - FIRST_SHORT_CODE) % 32), ...rest], offset, isExtension };
  }
  const code = isExtension ? cursor.uleb128() : first;
  const row = (isExtension ? EXTENSIONS : STANDARD).find(([candidate]) => candidate === code);
  if (!row) return { name: 'unknown', operands: [], offset, isExtension };
  const [, name, ...forms] = row;
  const operands = forms.map((form) => readOperand(cursor, form, unit));
  const bytes = name === 'implicitValue' ? cursor.bytes(Number(operands[0])) : undefined;
  return { name, operands, bytes, offset, isExtension };
}

function readOperand(cursor: Cursor, form: OperandForm, unit: Unit): bigint {
  if (form === 'address') return BigInt(cursor.unsigned(unit.format.addressSize));
  if (form === 'addressIndex') return BigInt(unit.addressAt(cursor.uleb128()));
  if (typeof form === 'string') return cursor.bigLeb128(form);
  const value = integerOfBytes(cursor.bytes(Math.abs(form)));
  return form < 0 ? BigInt.asIntN(-form * 8, value) : value;
}
