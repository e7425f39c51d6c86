import { describe, expect, it } from 'vitest';
import { runBothWays } from '../../../../test-support/lanes';
import { singleBits as f32 } from '../values/float-format';

/** `sources` go in v0, which is also the result, and up. */
function check(target: string, text: string, sources: number[], expected: number) {
  const registers = Object.fromEntries(sources.map((value, index) => [`v${index}`, value]));
  expect(runBothWays(text, { target, registers }).vector('v0')[0], text).toBe(expected);
}

/** The halves (1, 2) and (3, 4), low first. */
const [A, B] = [0x4000_3c00, 0x4400_4200];
const [BRAIN_A, BRAIN_B] = [0x4000_3f80, 0x4080_4040];

describe('float dot products', () => {
  it('add both products to the third source or to the destination', () => {
    check('gfx906', 'v_dot2_f32_f16 v0, v1, v2, v3', [0, A, B, f32(0.5)], f32(11.5));
    check('gfx908', 'v_dot2c_f32_f16 v0, v1, v2', [f32(0.5), A, B], f32(11.5));
    check('gfx950', 'v_dot2c_f32_bf16 v0, v1, v2', [f32(0.5), BRAIN_A, BRAIN_B], f32(11.5));
    check('gfx1100', 'v_dual_dot2acc_f32_f16 v0, v1, v2 :: v_dual_mov_b32 v5, v4', [f32(1), A, B], f32(12));
  });

  it.each(['gfx908', 'gfx90a', 'gfx942', 'gfx950', 'gfx1030', 'gfx1150'])('use both halves on %s', (target) => {
    check(target, 'v_dot2_f32_f16 v0, v1, v2, 0', [0, A, B], f32(11));
    if (target !== 'gfx1150') check(target, 'v_dot2_i32_i16 v0, v1, v2, 0', [0, 0x0002_0001, 0x0004_0003], 11);
  });

  it('select and negate halves', () => {
    check('gfx1030', 'v_dot2_f32_f16 v0, v1, v2, 0 op_sel:[1,0,0] op_sel_hi:[0,1,1]', [0, A, B], f32(10));
    check('gfx1201', 'v_dot2_f32_f16 v0, v1, v2, 1.0 neg_lo:[0,0,1] neg_hi:[1,0,0]', [0, A, B], f32(-6));
  });

  it('round once', () => {
    const tiny = 0x0c00_0c00;
    check('gfx1201', 'v_dot2_f32_f16 v0, v1, v1, 1.0', [0, tiny], f32(1 + 2 ** -23));
  });

  it('write one half for a 16-bit result', () => {
    check('gfx1100', 'v_dot2_f16_f16 v0.h, v1, v2, v3.h', [0x1234, A, B, 0x3c00_0000], 0x4a00_1234);
    check('gfx1100', 'v_dot2_bf16_bf16 v0.l, v1, v2, 1.0', [0x1234_0000, BRAIN_A, BRAIN_B], 0x1234_4140);
  });

  it('repeat an inline constant in both halves on gfx12', () => {
    check('gfx1201', 'v_dot2_f32_f16 v0, v1, 2.0, 0', [0, A], f32(6));
  });

  it('flush f16 denormals from gfx90a to gfx950', () => {
    check('gfx90a', 'v_dot2_f32_f16 v0, v1, v2, 0', [0, 0x0001, A], 0);
    check('gfx1100', 'v_dot2_f32_f16 v0, v1, v2, 0', [0, 0x0001, A], f32(2 ** -24));
  });

  it('clamp to 1', () => check('gfx906', 'v_dot2_f32_f16 v0, v1, v2, 0 clamp', [0, A, B], f32(1)));

  it('mix fp8 and bf8, with neg_hi as the absolute value of the addend', () => {
    // (1, 2, -1, 448) by (1, 0.5, 4, 2)
    check('gfx1201', 'v_dot4_f32_fp8_bf8 v0, v1, v2, -1.0 neg_hi:[0,0,1]', [0, 0x7eb8_4038, 0x4044_383c], f32(895));
  });
});

describe('integer dot products', () => {
  it('extend their elements by type', () => {
    check('gfx906', 'v_dot2_i32_i16 v0, v1, v2, 10', [0, 0xffff_0002, 0x0003_0004], 15);
    check('gfx906', 'v_dot2_u32_u16 v0, v1, v2, 10', [0, 0xffff_0002, 0x0003_0004], 3 * 0xffff + 18);
    check('gfx906', 'v_dot4_i32_i8 v0, v1, v2, 0', [0, 0x80ff_0201, 0xff01_0101], 130);
    check('gfx908', 'v_dot8c_i32_i4 v0, v1, v2', [100, 0x8f00_0021, 0x1100_0011], 94);
    check('gfx1030', 'v_dot8_u32_u4 v0, v1, v2, 0', [0, 0x8f00_0021, 0x1100_0011], 26);
  });

  it('take the sign of each side from neg_lo', () => {
    check('gfx1100', 'v_dot4_i32_iu8 v0, v1, v1, 0 neg_lo:[1,0,0]', [0, 0xff], -255 >>> 0);
  });

  it('saturate with clamp', () => {
    check('gfx906', 'v_dot2_i32_i16 v0, v1, v1, 0 clamp', [0, 0x8000_8000], 0x7fff_ffff);
    check('gfx906', 'v_dot2_u32_u16 v0, v1, v1, 0 clamp', [0, 0xffff_ffff], 0xffff_ffff);
    check('gfx906', 'v_dot4_i32_i8 v0, v1, v2, v3 clamp', [0, 0xff, 0x7f, 0x8000_0001], 0x8000_0000);
  });
});
