import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileKernel } from '../../../../test-support/compile-kernel';
import { MODES, runProgram } from '../../../../test-support/run-assembly';
import { describeWithLlvm } from '../../../../test-support/tools';

const SOURCE = `__attribute__((amdgpu_kernel)) void root(double *x) {
  unsigned item = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();
  x[item] = __builtin_sqrt(x[item]);
}`;

/** Doubles whose root is as near as can be to halfway between two doubles: odd squares, less a small `excess`. */
function hardestInputs() {
  const inputs: number[] = [];
  for (let excess = -2047n; excess < 2048n; excess += 8n) {
    let root = 1n;
    for (let bit = 3n; bit < 55n; bit++) if (((root * root - excess) >> bit) & 1n) root += 1n << (bit - 1n);
    for (const odd of [root, -root, root + (1n << 53n), -root + (1n << 53n)].map((m) => BigInt.asUintN(54, m))) {
      if (odd >> 53n) inputs.push(Number(odd * odd - excess));
    }
  }
  return inputs;
}

describeWithLlvm('a compiled f64 square root', () => {
  test('is correctly rounded, step by step and fused', () => {
    const x = new Float64Array(4096);
    const hardest = hardestInputs();
    x.set([...hardest, ...fc.sample(fc.double(), { seed: 1, numRuns: x.length - hardest.length })]);
    const program = compileKernel(SOURCE, 'gfx1201');
    for (const mode of MODES) {
      const { buffers } = runProgram(program, { mode, grid: [16], block: [256], buffers: { x }, args: ['&x'] });
      expect(
        Array.from(x).filter((input, item) => !Object.is(buffers.x[item], Math.sqrt(input))),
        mode,
      ).toEqual([]);
    }
  });
});
