import { expect, it } from 'vitest';
import { compileKernel } from '../../test-support/compile-kernel';
import { MODES, runProgram } from '../../test-support/run-assembly';
import { describeWithLlvm } from '../../test-support/tools';
import { range, scrambled } from './reference';

const DEPTH = 64;
const [A, B] = [scrambled(1, [-2, -1, 0, 1, 3]), scrambled(2, [-1, 0, 2, 4])];

/** One wave multiplies 16 rows of A by 16 columns of B, the way that AMD's tutorials load them. */
function gemm(builtin: string, factors: number, results: number, firstK: string, row: string) {
  return `
    typedef _Float16 Factors __attribute__((ext_vector_type(${factors})));
    typedef float Results __attribute__((ext_vector_type(${results})));
    __attribute__((amdgpu_kernel)) void gemm(const float *a, const float *b, float *d) {
      int lane = __builtin_amdgcn_workitem_id_x() % 16, group = __builtin_amdgcn_workitem_id_x() / 16;
      Results sums = 0;
      for (int k = 0; k < ${DEPTH}; k += 16) {
        Factors left, right;
        for (int n = 0; n < ${factors}; n++) {
          left[n] = a[lane * ${DEPTH} + k + ${firstK} + n];
          right[n] = b[(k + ${firstK} + n) * 16 + lane];
        }
        sums = __builtin_amdgcn_${builtin};
      }
      for (int n = 0; n < ${results}; n++) d[(${row}) * 16 + lane] = sums[n];
    }`;
}

const MFMA = gemm('mfma_f32_16x16x16f16(left, right, sums, 0, 0, 0)', 4, 4, '4 * group', '4 * group + n');
const RDNA3 = gemm('wmma_f32_16x16x16_f16_w32(left, right, sums)', 16, 8, '0', '2 * n + group');
const RDNA4 = gemm('wmma_f32_16x16x16_f16_w32_gfx12(left, right, sums)', 8, 8, '8 * group', '8 * group + n');

const flat = (rows: number, columns: number, element: (row: number, column: number) => number) =>
  Float32Array.from(range(rows * columns), (index) => element(Math.floor(index / columns), index % columns));

describeWithLlvm('a compiled matrix product', () => {
  it.each([
    ['gfx908', 64, MFMA],
    ['gfx90a', 64, MFMA],
    ['gfx942', 64, MFMA],
    ['gfx950', 64, MFMA],
    ['gfx1100', 32, RDNA3],
    ['gfx1201', 32, RDNA4],
  ])('is right on %s', (target, lanes, source) => {
    const program = compileKernel(source, target);
    const buffers = {
      a: flat(16, DEPTH, (i, k) => A(0, i, k)),
      b: flat(DEPTH, 16, (k, j) => B(0, k, j)),
      d: new Float32Array(256),
    };
    const expected = flat(16, 16, (i, j) => range(DEPTH).reduce((sum, k) => sum + A(0, i, k) * B(0, k, j), 0));
    for (const mode of MODES) {
      expect(runProgram(program, { mode, lanes, buffers, args: ['&a', '&b', '&d'] }).buffers.d).toEqual(expected);
    }
  });
});
