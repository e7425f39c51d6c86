/** The names of the matrix instructions, each of which spells out its types and its shape. */
import type { Define } from '../definition';
import type { Step } from '../step';
import { mfmaProduct } from './mfma';
import type { Form } from './operands';
import type { MatrixProduct } from './product';
import { describeProduct } from './pseudo-code';
import { wmmaProduct } from './wmma';

const BYTE_PAIRS = 'fp8_fp8 fp8_bf8 bf8_fp8 bf8_bf8';

/** A stem that ends in the result's type, the types of the factors, and shapes as M×N×K. */
type Row = readonly [stem: string, factors: string, shapes: string];

/** Until gfx90a, names leave out the number of blocks and the underscore after the shape. */
const MFMA_ROWS: readonly Row[] = [
  ['v_mfma_f32', 'f32', '32x32x1_2b 16x16x1_4b 4x4x1_16b 32x32x2 16x16x4'],
  ['v_mfma_f32', 'xf32', '32x32x4 16x16x8'],
  ['v_mfma_f32', 'f16 bf16', '32x32x4_2b 16x16x4_4b 4x4x4_16b 32x32x8 16x16x16 32x32x16 16x16x32'],
  ['v_mfma_f32', 'bf16', '32x32x2_2b 16x16x2_4b 4x4x2_16b 16x16x8'],
  ['v_mfma_f32', 'bf16_1k', '32x32x4_2b 16x16x4_4b 4x4x4_16b 32x32x8 16x16x16'],
  ['v_mfma_f32', BYTE_PAIRS, '32x32x16 16x16x32'],
  ['v_mfma_f32', 'f8f6f4', '32x32x64 16x16x128'],
  ['v_mfma_scale_f32', 'f8f6f4', '32x32x64 16x16x128'],
  ['v_mfma_f64', 'f64', '16x16x4 4x4x4_4b'],
  ['v_mfma_i32', 'i8', '32x32x4_2b 16x16x4_4b 4x4x4_16b 32x32x8 16x16x16 32x32x16 16x16x32 32x32x32 16x16x64'],
  ['v_smfmac_f32', 'f16 bf16', '32x32x16 16x16x32 32x32x32 16x16x64'],
  ['v_smfmac_f32', BYTE_PAIRS, '32x32x32 16x16x64 32x32x64 16x16x128'],
  ['v_smfmac_i32', 'i8', '32x32x32 16x16x64 32x32x64 16x16x128'],
];

const WMMA_ROWS: readonly Row[] = [
  ['v_wmma_f32', `f16 bf16 ${BYTE_PAIRS}`, '16x16x16'],
  ['v_wmma_f16', 'f16', '16x16x16'],
  ['v_wmma_bf16', 'bf16', '16x16x16'],
  ['v_wmma_i32', 'iu8', '16x16x16'],
  ['v_wmma_i32', 'iu4', '16x16x16 16x16x32'],
  ['v_swmmac_f32', `f16 bf16 ${BYTE_PAIRS}`, '16x16x32'],
  ['v_swmmac_f16', 'f16', '16x16x32'],
  ['v_swmmac_bf16', 'bf16', '16x16x32'],
  ['v_swmmac_i32', 'iu8', '16x16x32'],
  ['v_swmmac_i32', 'iu4', '16x16x32 16x16x64'],
];

export function defineMatrixProducts(define: Define): void {
  for (const { stem, shape, factors, form } of MFMA_ROWS.flatMap(expand)) {
    const names = `${stem}_${shape}_${factors} ${stem}_${shape.replace(/_.*/, '')}${factors}`;
    define(names, (step) => multiply(step, mfmaProduct(step, form)));
  }
  for (const { stem, shape, factors, form } of WMMA_ROWS.flatMap(expand)) {
    define(`${stem}_${shape}_${factors}`, (step) => multiply(step, wmmaProduct(step, form)));
  }
  define('v_mfma_ld_scale_b32', (step) => {
    step.fault('v_mfma_ld_scale_b32 works only as the first half of a v_mfma_scale instruction');
  });
}

function expand([stem, allFactors, shapes]: Row): { stem: string; shape: string; factors: string; form: Form }[] {
  return allFactors.split(' ').flatMap((factors) =>
    shapes.split(' ').map((shape) => {
      const [side = 0, , depth = 0] = shape.split(/\D+/).map(Number);
      const [a = '', b = a] = factors.replace('_1k', '').split('_');
      const result = stem.slice(stem.lastIndexOf('_') + 1);
      return { stem, shape, factors, form: { side, depth, a, b, result, isSparse: stem.startsWith('v_s') } };
    }),
  );
}

function multiply(step: Step, product: MatrixProduct): void {
  step.effects.push(product);
  if (product.indices) step.usage.readRoles.add('vdst');
  if (product.d.element.bits < product.d.itemBits) step.usage.partialRoles.add('vdst');
  for (const line of describeProduct(product)) step.say(line);
}
