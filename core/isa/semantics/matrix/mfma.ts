/** CDNA's matrix instructions: MFMA and the sparse SMFMAC. */
import type { OperandRole } from '../../instruction';
import { isSelected } from '../operands/sources';
import type { Step } from '../step';
import { DOUBLE, HALF, SINGLE } from '../values/float-format';
import { isModeBitSet, ModeField } from '../values/mode';
import { SMALL_FORMAT_NAMES } from '../values/small-floats';
import { type Layout, lengthAlong, mfmaFactor, mfmaResult, type Shape, transposed } from './layout';
import { elementNamed, type Form, integerFormat, matrixOperand, sparseIndices } from './operands';
import { HIGH_SIGN, type MatrixOperand, type MatrixProduct } from './product';

const LANES = 64;
const TERMS_PER_SCALE = 32;
/** An xf32 keeps as much of its fraction as an f16 has. */
const XF32_LOST_BITS = 2 ** (SINGLE.fractionBits - HALF.fractionBits) - 1;

/** By `blgp`: as they are, either half twice, rotated by 16, and one of the quarters four times. */
const LANES_OF_B = [
  { mask: 63, offset: 0 },
  { mask: 31, offset: 0 },
  { mask: 31, offset: 32 },
  { mask: 63, offset: 16 },
  ...[0, 16, 32, 48].map((offset) => ({ mask: 15, offset })),
];

export function mfmaProduct(step: Step, form: Form): MatrixProduct {
  const plain = plainProduct(step, form);
  if (form.a === 'f64') return withNegations(step, plain);
  const product = withDenormalRules(step, form, plain);
  if (form.isSparse) {
    const set = (step.modifier('cbsz') & 3) === 0 ? step.modifier('abid') : 0;
    return { ...product, indices: sparseIndices(step, product.a, set) };
  }
  if (form.a !== 'f8f6f4') return withBroadcasts(step, product);
  if (!step.has('src3')) return product;
  const layout = mfmaFactor({ blocks: 1, rows: form.side, columns: form.depth / TERMS_PER_SCALE }, 8);
  const scales = { a: scale(step, 'src3', 'src0', layout), b: scale(step, 'src4', 'src1', transposed(layout)) };
  return { ...product, scales, termsPerSum: TERMS_PER_SCALE };
}

function plainProduct(step: Step, form: Form): MatrixProduct {
  const { side, depth, isSparse } = form;
  const { mode, target } = step.context;
  const result = elementNamed(step, form.result);
  // There are as many blocks as it takes to fill the result's registers.
  const blocks = (step.registerCount('vdst') * 32 * LANES) / (side * side * result.bits);
  const shape = (columns: number): Shape => ({ blocks, rows: side, columns });
  const factor = (role: OperandRole, name: string, selector: string, columns: number): MatrixOperand => {
    const element = elementNamed(
      step,
      name === 'f8f6f4' ? (SMALL_FORMAT_NAMES[step.modifier(selector)] ?? 'fp8') : name,
    );
    const layout = mfmaFactor(shape(columns), element.bits);
    const operand = matrixOperand(step, role, role === 'src0' ? layout : transposed(layout), element);
    return name === 'xf32' ? { ...operand, clearedBits: XF32_LOST_BITS } : operand;
  };
  const resultLayout = mfmaResult(shape(side), result.bits);
  const terms = isSparse ? depth / 2 : depth;
  return {
    kind: 'matrixProduct',
    a: factor('src0', form.a, 'cbsz', terms),
    b: factor('src1', form.b, 'blgp', depth),
    c: matrixOperand(step, isSparse ? 'vdst' : 'src2', resultLayout, result),
    d: matrixOperand(step, 'vdst', resultLayout, result),
    indices: undefined,
    scales: undefined,
    termsPerSum: terms,
    saturates: result !== DOUBLE && target.features.has('saturatingMfma') && isModeBitSet(mode, ModeField.halfOverflow),
  };
}

/** The f64 forms have no broadcasts. From gfx942 on, the bits of `blgp` are called `neg`. */
function withNegations(step: Step, product: MatrixProduct): MatrixProduct {
  const negated = (operand: MatrixOperand, role: OperandRole): MatrixOperand => {
    return isSelected(step, 'neg', role) ? { ...operand, flippedBits: HIGH_SIGN } : operand;
  };
  return { ...product, a: negated(product.a, 'src0'), b: negated(product.b, 'src1'), c: negated(product.c, 'src2') };
}

function withDenormalRules(step: Step, form: Form, product: MatrixProduct): MatrixProduct {
  const { a, b, c, d } = product;
  const flushesAll = step.context.target.features.has('flushingMfma') && a.element.bits === 16;
  const flushesFactors = flushesAll || (form.a === 'f32' && step.rules(SINGLE).flushesInputs);
  return {
    ...product,
    a: { ...a, flushes: flushesFactors },
    b: { ...b, flushes: flushesFactors },
    c: { ...c, flushes: flushesAll },
    d: { ...d, flushes: flushesAll },
  };
}

/**
 * The blocks of A form groups of `2 ** cbsz`, and in each, block `abid` stands in for the others. The CDNA 3 and 4
 * manuals agree where one group has all blocks; for the rest this follows AMD's matrix instruction calculator.
 */
function withBroadcasts(step: Step, product: MatrixProduct): MatrixProduct {
  const { layout } = product.a;
  const blockLanes = lengthAlong(layout, 'row');
  const inGroup = Math.min(2 ** step.modifier('cbsz'), lengthAlong(layout, 'block')) - 1;
  const ofA = { mask: LANES - 1 - inGroup * blockLanes, offset: (step.modifier('abid') & inGroup) * blockLanes };
  const ofB = LANES_OF_B[step.modifier('blgp')];
  return {
    ...product,
    a: inGroup > 0 ? { ...product.a, broadcast: ofA } : product.a,
    b: step.modifier('blgp') && ofB ? { ...product.b, broadcast: ofB } : product.b,
  };
}

/** The selector bits of the factor pick a byte of its scale's register. */
function scale(step: Step, role: OperandRole, factor: OperandRole, layout: Layout): MatrixOperand {
  const operand = matrixOperand(step, role, layout, integerFormat(8, false));
  const byte = Number(isSelected(step, 'op_sel', factor)) + 2 * Number(isSelected(step, 'op_sel_hi', factor));
  return { ...operand, firstBit: operand.source.kind === 'constant' ? SINGLE.fractionBits : 8 * byte };
}
