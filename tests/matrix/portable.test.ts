import { expect, it, vi } from 'vitest';
import { runAssembly } from '../../test-support/run-assembly';

vi.mock('../../core/simulator/translator/wasm/features', () => ({ hasFusedMultiplyAdd: () => false }));

const run = (text: string, registers: object) => runAssembly(text, { target: 'gfx942', registers: { ...registers } });

it('products are the same on a host without a fused multiply-add', () => {
  const singles = { v4: { f32: 1 + 2 ** -13 }, v5: { f32: 1 - 2 ** -13 } };
  expect(run('v_mfma_f32_4x4x1_16b_f32 v[0:3], v4, v5, -1.0', singles).floats('v3')[62]).toBe(-(2 ** -26));

  // Four times (1 + x)(1 - x) from -4: only the last step is small enough to keep its -x².
  const doubles = { 'v[4:5]': { f64: 1 + 2 ** -30 }, 'v[6:7]': { f64: 1 - 2 ** -30 } };
  expect(run('v_mfma_f64_4x4x4_4b_f64 v[0:1], v[4:5], v[6:7], -4.0', doubles).vector('v1')[63]).toBe(0xbc30_0000);

  const halves = { v4: 0x4000_3c00, v5: 0x4400_4200 };
  expect(run('v_mfma_f32_4x4x4_16b_f16 v[0:3], v[4:5], v[4:5], 1.0', halves).floats('v0')[1]).toBe(31);
});
