/** Which bits of its operands an instruction takes for floats. */
import { type Instruction, type Operand, type OperandRole, operandWithRole } from '../../isa/instruction';
import { effectsOf } from '../../isa/semantics/effects';
import type { MatrixOperand, MatrixProduct } from '../../isa/semantics/matrix/product';
import { sdwaField } from '../../isa/semantics/operands/sdwa';
import { neutralContext } from '../../isa/semantics/step';
import type { Machine } from '../../isa/target';
import { sizeOf } from '../expression/value';

export interface FloatOperand {
  readonly operand: Operand;
  readonly type: FloatType;
  /** Where each element that takes part starts in a lane's registers, in bytes. */
  readonly offsets: readonly number[];
  /** A lane's result may come from any lane of this source; or this result is written in all lanes. */
  readonly spansLanes: boolean;
}

export interface FloatOperands {
  readonly result: FloatOperand | undefined;
  readonly sources: readonly FloatOperand[];
}

const FLOAT_TYPES = ['f16', 'bf16', 'f32', 'f64'] as const;

type FloatType = (typeof FLOAT_TYPES)[number];

/** In the order of their bits in `op_sel` and `op_sel_hi`. */
const SELECTED_ROLES: readonly OperandRole[] = ['src0', 'src1', 'src2', 'vdst'];

const HIGH_HALF_OFFSET = 2;

/** Of one half, if the instruction is a VOPD pair. Floats of eight bits and fewer are left out. */
export function floatOperandsOf(instruction: Instruction, machine: Machine): FloatOperands {
  if (/mfma|wmma/.test(instruction.mnemonic)) {
    const [effect] = effectsOf(instruction, neutralContext(machine));
    if (effect?.kind === 'matrixProduct') return matricesOf(instruction, effect);
  }
  const floats = instruction.operands.flatMap((operand) => floatOperandOf(instruction, operand) ?? []);
  const result = floats.find(({ operand }) => operand.role === 'vdst' || operand.role === 'sdst');
  const accumulates = /mac_|dot2c|dot2acc/.test(instruction.mnemonic);
  return { result, sources: floats.filter((float) => accumulates || float !== result) };
}

function floatTypeNamed(name: string): FloatType | undefined {
  return FLOAT_TYPES.find((type) => type === name);
}

function floatOperandOf(instruction: Instruction, operand: Operand): FloatOperand | undefined {
  const { mnemonic, extension = '' } = instruction;
  const { role, value } = operand;
  const isSelected = (modifier: string): boolean =>
    SELECTED_ROLES.includes(role) &&
    (((instruction.modifiers[modifier] ?? 0) >> SELECTED_ROLES.indexOf(role)) & 1) === 1;
  const isMixedSource = mnemonic.includes('_mix') && role !== 'vdst';
  const type = floatTypeNamed(isMixedSource && !isSelected('op_sel_hi') ? 'f32' : operand.type.replace('pk_', ''));
  // The tables give the packed bytes that these convert the type f16.
  if (!type || (role === 'src0' && /_[bf][fp]8$/.test(mnemonic) && mnemonic.startsWith('v_cvt_pk_f32'))) {
    return undefined;
  }

  const common = { operand, type, spansLanes: role === 'src0' && extension.startsWith('dpp') };
  if (operand.type.startsWith('pk_')) {
    const hasSelectors = instruction.format === 'VOP3P' && mnemonic.startsWith('v_pk_') && role !== 'vdst';
    const elements = hasSelectors ? new Set([isSelected('op_sel'), isSelected('op_sel_hi')]) : [false, true];
    return { ...common, offsets: [...elements].map((isHigh) => (isHigh ? sizeOf(type) : 0)) };
  }
  const isHigh =
    (value.kind === 'vector' && value.half === 'high') ||
    isSelected('op_sel') ||
    sdwaField(instruction, role)?.low === 16 ||
    (role === 'vdst' && mnemonic.includes('_mixhi'));
  return { ...common, offsets: [isHigh && sizeOf(type) === 2 ? HIGH_HALF_OFFSET : 0] };
}

function matricesOf(instruction: Instruction, { a, b, c, d }: MatrixProduct): FloatOperands {
  const floatsOf = (role: OperandRole, { element, firstBit, itemBits }: MatrixOperand): FloatOperand[] => {
    const operand = operandWithRole(instruction, role);
    const type = floatTypeNamed(element.name);
    if (!type || operand?.value.kind !== 'vector') return [];
    const length = Math.ceil((operand.value.count * 32 - firstBit) / itemBits);
    const offsets = Array.from({ length }, (_, item) => (firstBit + item * itemBits) / 8);
    return [{ operand, type, offsets, spansLanes: true }];
  };
  const isSparse = /smfmac|swmmac/.test(instruction.mnemonic);
  return {
    result: floatsOf('vdst', d)[0],
    sources: [...floatsOf('src0', a), ...floatsOf('src1', b), ...floatsOf(isSparse ? 'vdst' : 'src2', c)],
  };
}
