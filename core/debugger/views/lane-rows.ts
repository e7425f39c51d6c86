/** Which rows the grid of lanes has: the instruction's operands, the watches, and the vector registers. */
import { nameOfRegisters } from '../../analysis/registers/names';
import { overlap, type RegisterRange, registersOf } from '../../analysis/registers/register-set';
import type { Instruction, Operand, OperandRole, OperandType } from '../../isa/instruction';
import { FIRST_AGPR, Scalar } from '../../isa/registers';
import type { RegisterAccess } from '../../isa/semantics/accesses';
import type { MatrixOperand, MatrixProduct } from '../../isa/semantics/matrix/product';
import type { Debuggee } from '../debuggee';
import { registerUseOf } from '../inspection/registers';
import type { Code } from '../program/code';
import { findProduct } from './matrices';
import { FORMATS, type Format, type LaneRow } from './model';

export interface RowSource extends Pick<LaneRow, 'section' | 'expression' | 'name' | 'access' | 'format'> {
  readonly registers?: RegisterRange;
}

const OPERAND_FORMATS: Partial<Record<OperandType, Format>> = {
  f16: 'f16',
  bf16: 'bf16',
  f32: 'f32',
  f64: 'f64',
  pk_b16: 'u16x2',
  pk_f16: 'f16x2',
  pk_bf16: 'bf16x2',
  pk_f32: 'f32',
  laneMask: 'mask',
};

/** In the order of the syntax, and then what the instruction uses without naming it. */
export function operandRows(code: Code, pc: number): RowSource[] {
  const instruction = code.lineAt(pc)?.instruction;
  const accesses = code.accessesAt(pc);
  if (!instruction || !accesses) return [];
  const found = findProduct(code, pc);
  const product = found?.pc === pc ? found.product : undefined;
  const named = [instruction, instruction.dual ?? []]
    .flat()
    .flatMap((half) => half.operands.flatMap((operand) => rowsOfOperand(code, operand, half, product)));
  // The columns show EXEC already, and nearly everything reads MODE.
  const isWorthARow = ({ index }: RegisterAccess): boolean => index !== Scalar.execLo && index !== Scalar.mode;
  const implicit = [...accesses.writes, ...accesses.reads.filter(isWorthARow)]
    .filter(({ role }) => role === undefined)
    .flatMap((registers) => {
      const isMask = registers.index === Scalar.execLo || registers.index === Scalar.vccLo;
      return registerRow(code, 'operand', registers, isMask ? 'mask' : undefined);
    });
  const rows = [...named, ...implicit];
  return rows
    .filter((row, index) => rows.findIndex(({ name }) => name === row.name) === index)
    .map((row) => {
      const isAmong = (list: readonly RegisterAccess[]): boolean =>
        list.some((access) => row.registers !== undefined && overlap(access, row.registers));
      if (!isAmong(accesses.writes)) return { ...row, access: 'in' };
      return { ...row, access: isAmong(accesses.reads) ? 'in/out' : 'out' };
    });
}

export function vectorRows({ code, dispatch, hasDescriptor }: Debuggee): RowSource[] {
  const use = registerUseOf(code);
  const file = (first: number, length: number): RowSource[] =>
    Array.from({ length }, (_, offset) => {
      return registerRow(code, 'register', { file: 'vector', index: first + offset, count: 1 }, undefined);
    }).flat();
  return [...file(0, hasDescriptor ? dispatch.plan.vgprs : Math.max(1, use.vgprs)), ...file(FIRST_AGPR, use.agprs)];
}

function rowsOfOperand(code: Code, operand: Operand, instruction: Instruction, product?: MatrixProduct): RowSource[] {
  const { type, role, value } = operand;
  const half = value.kind === 'vector' ? value.half : undefined;
  const suffix = half === undefined ? '' : `.${half.charAt(0)}`;
  const mayTakeHighHalf = half === undefined && (instruction.modifiers.op_sel || instruction.extension === 'sdwa');
  const plain = (product && matrixFormat(product, role)) ?? OPERAND_FORMATS[type];
  const format: Format | undefined = mayTakeHighHalf && (plain === 'f16' || plain === 'bf16') ? `${plain}x2` : plain;
  return registersOf(operand).flatMap((registers) => {
    const isPaired = plain === 'f64' || (registers.count === 2 && (type === 'b64' || role === 'vaddr'));
    const parts = registers.file === 'scalar' ? [registers] : partsOf(registers, isPaired ? 2 : 1);
    return parts.flatMap((part) => registerRow(code, 'operand', part, format, suffix));
  });
}

function matrixFormat({ a, b, c, d, indices }: MatrixProduct, role: OperandRole): Format | undefined {
  const operands: Partial<Record<OperandRole, MatrixOperand>> = {
    src0: a,
    src1: b,
    src2: indices ? undefined : c,
    vdst: d,
  };
  const { element, itemBits = 32 } = operands[role] ?? {};
  if (!element) return undefined;
  const name = itemBits < 32 ? `${element.name}x${32 / itemBits}` : element.name;
  return FORMATS.find((format) => format === name);
}

function partsOf({ file, index, count }: RegisterRange, size: number): RegisterRange[] {
  return Array.from({ length: count / size }, (_, part) => ({ file, index: index + part * size, count: size }));
}

function registerRow(
  { machine }: Code,
  section: RowSource['section'],
  registers: RegisterRange,
  format: Format | undefined,
  suffix = '',
): RowSource[] {
  const name = nameOfRegisters(registers, machine);
  // With the `$`, no symbol or buffer of the same name can hide the register.
  return name === undefined
    ? []
    : [{ section, name: name + suffix, expression: `$${name}${suffix}`, registers, format }];
}
