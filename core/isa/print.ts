/** Instructions as LLVM spells them. */
import { hex } from '../support/wording';
import {
  type ConstantType,
  constantWidth,
  encodeConstant,
  INVERSE_TWO_PI,
  inlineFloatBits,
  isInlineInteger,
} from './constants';
import { hasMergedOffset, printMergedOffset } from './families/scalar-memory';
import { type Instruction, type Operand, operandWithRole } from './instruction';
import { printModifier } from './modifiers/modifiers';
import type { Encoding, Opcode, OperandSpec } from './opcode';
import { opcodeOf } from './opcodes';
import { printRegister } from './register-names';
import { printImmediate } from './symbolic/immediates';
import type { Machine } from './target';

export interface PrintOptions {
  /** Printed in place of a branch's distance. */
  readonly branchTarget?: string;
}

export function printInstruction(instruction: Instruction, machine: Machine, options: PrintOptions = {}): string {
  const opcode = opcodeOf(instruction, machine.target);
  const encoding: Encoding = { opcode, machine, words: [...instruction.words], modifiers: instruction.modifiers };
  const operands = printOperands(instruction, encoding, options).join(', ');
  const isMerged = hasMergedOffset(opcode);
  return [
    opcode.mnemonic + opcode.suffix,
    // No comma follows an export's target.
    operandWithRole(instruction, 'exportTarget') ? operands.replace(',', '') : operands,
    ...opcode.modifiers.map((spec) => (isMerged && spec.name === 'offset' ? '' : printModifier(spec, encoding))),
    instruction.dual ? `:: ${printInstruction(instruction.dual, machine)}` : '',
  ]
    .filter((text) => text !== '')
    .join(' ');
}

export function printOperand(operand: Operand, machine: Machine): string {
  return withSourceModifiers(operand, printValue(operand, operand.type, machine));
}

function printOperands(instruction: Instruction, encoding: Encoding, options: PrintOptions): string[] {
  const { opcode, machine } = encoding;
  const showsHalves = needsHalves(instruction, opcode);
  const texts = instruction.operands.map((operand) => {
    const spec = opcode.operands.find(({ role }) => role === operand.role);
    if (operand.notation === 'branch' && options.branchTarget !== undefined) return options.branchTarget;
    if (spec?.place === 'literal' && operand.value.kind === 'literal') {
      return printFixedLiteral(operand.value.value, opcode);
    }
    const shown = showsHalves ? operand : withoutImpliedHalf(operand, spec);
    return withSourceModifiers(operand, printValue(shown, spec?.constantType ?? operand.type, machine));
  });
  if (!hasMergedOffset(opcode)) return texts;
  const register = operandWithRole(instruction, 'soffset') && texts.pop();
  return [...texts, printMergedOffset(encoding, register)];
}

/** Where LLVM's default is to name whole registers, halves are shown only if nothing else can say "high". */
function needsHalves({ operands, modifiers }: Instruction, opcode: Opcode): boolean {
  const selector = opcode.modifiers.find(({ name }) => name === 'op_sel');
  if (selector !== undefined) return selector.use === 'withHalves' && Boolean(modifiers.op_sel);
  return operands.some(({ value }) => value.kind === 'vector' && value.half === 'high');
}

function withoutImpliedHalf(operand: Operand, spec: OperandSpec | undefined): Operand {
  if (spec?.halves !== 'implied' || operand.value.kind !== 'vector') return operand;
  return { ...operand, value: { kind: 'vector', index: operand.value.index, count: operand.value.count } };
}

function withSourceModifiers({ value, neg, abs, sext }: Operand, text: string): string {
  if (sext) return `sext(${text})`;
  if (abs) return neg ? `-|${text}|` : `|${text}|`;
  if (!neg) return text;
  // A minus sign would become part of a number.
  return 'value' in value ? `neg(${text})` : `-${text}`;
}

function printValue({ value, notation }: Operand, type: ConstantType, { target }: Machine): string {
  switch (value.kind) {
    case 'vector':
    case 'scalar':
      return printRegister(value, target);
    case 'vectorList': {
      const entries = value.registers.map((register) => printRegister({ kind: 'vector', ...register }, target));
      return `[${entries.join(', ')}]`;
    }
    case 'special':
      return value.name;
    case 'inlineInteger':
      return String(value.value);
    case 'inlineFloat':
      if (type === 'twice_f16') return hex(Number(inlineFloatBits(value.value, 'f16') * 0x1_0001n));
      if (value.value !== INVERSE_TWO_PI) return value.value.toFixed(1);
      return constantWidth(type) === 64 ? String(value.value) : value.value.toFixed(8);
    case 'literal':
      return printLiteral(value.value, type);
    case 'immediate':
      return printImmediate(value.value, notation ?? 'number', target);
    case 'off':
      return 'off';
  }
}

/** In a form that assembles to the same word again. */
function printLiteral(word: number, type: ConstantType): string {
  if (type === 'b16' && word > 0xffff) return printWideLiteral(word);
  const encoded = encodeConstant({ value: BigInt(word), neg: false, abs: false }, type);
  return typeof encoded === 'string' || encoded.inlineCode === undefined ? hex(word) : `lit(${hex(word)})`;
}

/** A 16-bit integer operand gets a literal with high bits from a negative number or from a float. */
function printWideLiteral(word: number): string {
  const [float = 0] = new Float32Array(Uint32Array.of(word).buffer);
  const value = Number.isFinite(float) ? float : BigInt(word | 0);
  const encoded = encodeConstant({ value, neg: false, abs: false }, 'b16');
  if (typeof encoded === 'string') return hex(word);
  const text = typeof value === 'bigint' ? hex(word | 0) : Object.is(value, -0) ? '-0.0' : value.toExponential(8);
  return encoded.inlineCode === undefined ? text : `lit(${text})`;
}

function printFixedLiteral(word: number, { format }: Opcode): string {
  return format === 'SOPK' && isInlineInteger(word | 0) ? String(word | 0) : hex(word);
}
