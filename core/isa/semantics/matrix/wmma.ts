/** RDNA's matrix instructions: WMMA and the sparse SWMMAC. */
import type { OperandRole } from '../../instruction';
import { isSelected } from '../operands/sources';
import type { Step } from '../step';
import { isModeBitSet, ModeField } from '../values/mode';
import { rdna3Factor, rdna3Result, rdna4Factor, rdna4Result, transposed } from './layout';
import { elementNamed, type Form, integerFormat, matrixOperand, sparseIndices } from './operands';
import { HIGH_SIGN, isInteger, LOW_SIGN, type MatrixOperand, type MatrixProduct } from './product';

export function wmmaProduct(step: Step, form: Form): MatrixProduct {
  const terms = form.isSparse ? form.depth / 2 : form.depth;
  const a = factor(step, 'src0', form.a, terms);
  const d = result(step, 'vdst', form);
  const clamps = isInteger(d.element) && step.clamps;
  return {
    kind: 'matrixProduct',
    a,
    b: factor(step, 'src1', form.b, form.depth),
    c: form.isSparse ? { ...d } : withAddendSigns(step, result(step, 'src2', form), a),
    d,
    indices: form.isSparse ? sparseIndices(step, a, step.modifier('index_key')) : undefined,
    scales: undefined,
    // gfx12 saturates after each half of the terms.
    termsPerSum: clamps && !isRdna3(step) ? terms / 2 : terms,
    saturates: clamps || (form.result === 'f16' && isModeBitSet(step.context.mode, ModeField.halfOverflow)),
  };
}

function isRdna3({ context }: Step): boolean {
  return context.target.generation === 'gfx11';
}

/** For integers, `neg_lo` says that they are signed. */
function factor(step: Step, role: OperandRole, name: string, columns: number): MatrixOperand {
  const { waveSize } = step.context;
  const element = elementNamed(step, name);
  const layoutOfA = isRdna3(step) ? rdna3Factor(waveSize) : rdna4Factor(columns, element.bits, waveSize);
  const operand = matrixOperand(step, role, role === 'src0' ? layoutOfA : transposed(layoutOfA), element);
  const [negatesLow, negatesHigh] = [isSelected(step, 'neg_lo', role), isSelected(step, 'neg_hi', role)];
  if (isInteger(element)) return { ...operand, element: integerFormat(element.bits, negatesLow) };
  if (element.bits !== 16) return operand;
  return { ...operand, flippedBits: (negatesLow ? LOW_SIGN : 0) + (negatesHigh ? HIGH_SIGN : 0) };
}

/** On gfx11 a 16-bit result has a register to itself, and `op_sel` picks the half. */
function result(step: Step, role: OperandRole, form: Form): MatrixOperand {
  const { waveSize } = step.context;
  const element = elementNamed(step, form.result);
  if (!isRdna3(step)) return matrixOperand(step, role, rdna4Result(waveSize), element);
  const firstBit = element.bits === 16 && isSelected(step, 'op_sel', 'src2') ? 16 : 0;
  return { ...matrixOperand(step, role, rdna3Result(waveSize), element), firstBit, itemBits: 32 };
}

/** `neg_hi` takes the absolute value. Both work only with 16-bit factors. */
function withAddendSigns(step: Step, addend: MatrixOperand, a: MatrixOperand): MatrixOperand {
  if (a.element.bits !== 16) return addend;
  const signs = addend.element.bits === 16 ? LOW_SIGN + HIGH_SIGN : HIGH_SIGN;
  return {
    ...addend,
    clearedBits: isSelected(step, 'neg_hi', 'src2') ? signs : 0,
    flippedBits: isSelected(step, 'neg_lo', 'src2') ? signs : 0,
  };
}
