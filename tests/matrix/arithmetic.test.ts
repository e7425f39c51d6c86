import { getFloat16, f16round } from '@petamoriken/float16';
import { describe, expect, it } from 'vitest';
import { accessesOf } from '../../core/isa/semantics/accesses';
import { pseudoCodeOf } from '../../core/isa/semantics/pseudo-code';
import { singleBits as f32 } from '../../core/isa/semantics/values/float-format';
import { instructionOf, machineOf } from '../../test-support/instructions';
import { runBothWays } from '../../test-support/lanes';
import { runAssembly } from '../../test-support/run-assembly';
import { range } from './reference';

type Registers = Record<string, number | number[]>;

const ONES = 0x3c00_3c00;
const half = (bits: number) => getFloat16(new DataView(Uint16Array.of(bits).buffer), 0, true);
const filled = (first: number, count: number, word: number | number[]) =>
  Object.fromEntries(range(count).map((index) => [`v${first + index}`, word]));

function run(target: string, text: string, registers: Registers, name = 'v0') {
  return runBothWays(text, { target, registers }).vector(name);
}

describe('MFMA', () => {
  const F16 = 'v_mfma_f32_16x16x16f16 v[0:3], v[4:5], v[6:7]';

  it('takes a constant for every element of C', () => {
    expect(run('gfx942', `${F16}, 0.5`, filled(4, 4, ONES), 'v3')[63]).toBe(f32(16.5));
    const doubles = { v4: 0, v5: 0x4000_0000, v6: 0, v7: 0x4000_0000 };
    expect(run('gfx942', 'v_mfma_f64_4x4x4_4b_f64 v[0:1], v[4:5], v[6:7], 4.0', doubles, 'v1')[5]).toBe(0x4034_0000);
  });

  it('ignores EXEC', () => {
    expect(run('gfx942', `s_mov_b64 exec, 1\n${F16}, 0`, filled(4, 4, ONES))[40]).toBe(f32(16));
  });

  it('reads its factors before it overwrites them', () => {
    const text = 'v_mfma_f32_16x16x16_f16 v[0:3], v[0:1], v[2:3], 0';
    expect(run('gfx942', text, filled(0, 4, ONES), 'v3')[63]).toBe(f32(16));
  });

  it('sees the writes before it, and those after it see its own, in a loop', () => {
    const text = `v_mov_b32 v4, ${ONES}\nv_mov_b32 v5, v4\ns_mov_b32 s0, 3
      again: ${F16}, v[0:3]\nv_add_f32 v0, 1.0, v0\ns_sub_u32 s0, s0, 1\ns_cbranch_scc0 again`;
    expect(run('gfx942', text, { ...filled(0, 4, 0), v6: ONES, v7: ONES })[7]).toBe(f32(4 * 17));
  });

  it('rounds each step of an f32 product once', () => {
    const registers = { v4: f32(1 + 2 ** -13), v5: f32(1 - 2 ** -13) };
    expect(run('gfx942', 'v_mfma_f32_4x4x1_16b_f32 v[0:3], v4, v5, -1.0', registers)[0]).toBe(f32(-(2 ** -26)));
  });

  it('keeps ten fraction bits of an xf32', () => {
    const registers = { ...filled(4, 2, f32(1 + 2 ** -10 + 2 ** -11)), ...filled(6, 2, f32(1)) };
    expect(run('gfx942', 'v_mfma_f32_16x16x8_xf32 v[0:3], v[4:5], v[6:7], 0', registers)[0]).toBe(f32(8 + 2 ** -7));
  });

  it('flushes f16 denormals on gfx90a alone', () => {
    const registers = { v4: 0x0001_0001, v5: 0x0001_0001, v6: ONES, v7: ONES };
    expect(run('gfx90a', `${F16}, 0`, registers)[0]).toBe(0);
    expect(run('gfx942', `${F16}, 0`, registers)[0]).toBe(f32(2 ** -20));
  });

  it('passes on infinities and NaNs', () => {
    const sumWith = (v4: number) => run('gfx942', `${F16}, 0`, { ...filled(4, 4, ONES), v4 })[0]!;
    expect(sumWith(0xfc00_3c00)).toBe(f32(-Infinity));
    expect(sumWith(0x7e00_3c00) & 0x7fff_ffff).toBeGreaterThan(f32(Infinity));
  });

  it.each([
    ['gfx942', 0x7f, 240],
    ['gfx942', 0x01, 2 ** -10],
    ['gfx942', 0x80, NaN],
    ['gfx950', 0xfe, -448],
    ['gfx950', 0x01, 2 ** -9],
    ['gfx950', 0x7f, NaN],
  ])('on %s takes the fp8 %i for %d', (target, code, value) => {
    const registers = { v4: code, v5: 0, v6: target === 'gfx942' ? 0x40 : 0x38, v7: 0 };
    const text = 'v_mfma_f32_16x16x32_fp8_fp8 v[0:3], v[4:5], v[6:7], 0';
    expect(runAssembly(text, { target, registers }).floats('v0')[0]).toBe(4 * value);
  });

  it('lets extreme scales cancel, and gives NaN for the scale 255', () => {
    const text = 'v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:7], v[4:7], 0, v8, v9 op_sel_hi:[0,0,0] cbsz:4 blgp:4';
    const sum = (v8: number, v9: number) =>
      runAssembly(text, { target: 'gfx950', registers: { ...filled(4, 4, 0x7777_7777), v8, v9 } }).floats('v0')[0];
    expect(sum(254, 0)).toBe(128 * 36);
    expect(sum(255, 127)).toBeNaN();
  });

  it('saturates under FP16_OVFL', () => {
    const text = 'v_mfma_i32_16x16x32_i8 v[0:3], v[4:5], v[4:5], v[0:3]';
    const registers = { ...filled(0, 4, 0x7fff_fff0), ...filled(4, 2, 0x0101_0101) };
    expect(run('gfx942', text, registers)[0]).toBe(0x8000_0010);
    expect(run('gfx942', `s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1\n${text}`, registers)[0]).toBe(0x7fff_ffff);
  });

  it('leaves out the rows of B that a sparse A skips, even infinite ones', () => {
    const registers = { ...filled(0, 4, 0), ...filled(4, 2, ONES), ...filled(8, 4, 0x7c00_3c00), v12: 0x88 };
    expect(run('gfx942', 'v_smfmac_f32_16x16x32_f16 v[0:3], v[4:5], v[8:11], v12', registers)[0]).toBe(f32(16));
  });
});

describe('WMMA', () => {
  const byHalves = (low: number, high: number) => range(32).map((lane) => (lane < 16 ? low : high));

  it('writes the half that op_sel names on gfx11, and keeps the other', () => {
    const registers = { ...filled(0, 8, 0x4000_1234), ...filled(8, 8, ONES) };
    const text = 'v_wmma_f16_16x16x16_f16 v[0:7], v[8:15], v[8:15], v[0:7] op_sel:[0,0,1]';
    expect(run('gfx1100', text, registers)[0]).toBe(0x4c80_1234);
  });

  it('shows on gfx11 that the factors were not repeated in lanes 16 to 31', () => {
    const registers = filled(8, 8, byHalves(ONES, 0));
    const result = run('gfx1100', 'v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[8:15], 0', registers);
    expect([result[0], result[16]]).toEqual([f32(16), 0]);
  });

  it('rounds an f16 result to nearest', () => {
    // Only k = 0 has a product, so row 0 of the result is A[0][0] times row 0 of B.
    const factors = range(16).map((lane) => 0x0123 + lane * 0x07f1);
    for (const a of [0x3555, 0xc7ff, 0x1801]) {
      const registers = { ...filled(4, 8, 0), v4: a, v8: [...factors, ...factors.map(() => 0)] };
      const result = run('gfx1201', 'v_wmma_f16_16x16x16_f16 v[0:3], v[4:7], v[8:11], 0', registers).slice(0, 16);
      const unsignedZero = (value: number) => value + 0;
      expect(result.map(half).map(unsignedZero)).toEqual(factors.map((b) => f16round(half(a) * half(b)) + 0));
    }
  });

  it('clamps after each half of the terms on gfx12', () => {
    const registers = {
      ...filled(0, 8, 0x7fff_ffff),
      ...filled(8, 2, byHalves(0x0101_0101, 0xffff_ffff)),
      ...filled(10, 2, 0x0101_0101),
    };
    const text = 'v_wmma_i32_16x16x16_iu8 v[0:7], v[8:9], v[10:11], v[0:7] neg_lo:[1,1,0]';
    expect(run('gfx1201', text, registers)[0]).toBe(0x7fff_ffff);
    expect(run('gfx1201', `${text} clamp`, registers)[0]).toBe(0x7fff_fff7);
  });
});

describe('for the editor', () => {
  const accesses = (target: string, text: string) => {
    const { reads, writes } = accessesOf(instructionOf(text, target), machineOf(target));
    return { reads: reads.map(({ role }) => role), writes: writes.map(({ role, partial }) => [role, partial]) };
  };

  it('a sparse product reads its destination', () => {
    expect(accesses('gfx942', 'v_smfmac_f32_16x16x32_f16 a[0:3], v[4:5], v[8:11], v12')).toEqual({
      reads: ['vdst', 'src0', 'src1', 'src2'],
      writes: [['vdst', false]],
    });
  });

  it('a 16-bit result on gfx11 is a partial write', () => {
    expect(accesses('gfx1100', 'v_wmma_f16_16x16x16_f16 v[0:7], v[8:15], v[8:15], 0').writes).toEqual([['vdst', true]]);
  });

  it('the pseudo-code tells where the elements lie', () => {
    const instruction = instructionOf('v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[0:15]', 'gfx942');
    expect(pseudoCodeOf(instruction, machineOf('gfx942'))?.split('\n')).toEqual([
      'for each i < 32, j < 32, whatever EXEC is:',
      '  vdst[i][j].f32 = src2[i][j].f32 + sum(k < 8: src0[i][k].f16 * src1[k][j].f16)',
      '// src0: lane = {k[2], i[4:0]}, element = {k[1:0]}',
      '// src1: lane = {k[2], j[4:0]}, element = {k[1:0]}',
      '// vdst: lane = {i[2], j[4:0]}, element = {i[4:3], i[1:0]}',
    ]);
  });
});
