import { describe, expect, test } from 'vitest';
import { check, F32, F64, laneNumbers, runBothWays } from '../../../../test-support/lanes';

const [GFX9, GFX10, GFX11] = ['gfx900', 'gfx1030', 'gfx1100'].map((target) => ({ target }));
const OLD = 0xaaaa_bbbb;

test('a constant takes the type of its operand', () => {
  check('v_add_f16 v6, 0.15915494, 0', [], 0x3118);
  check('v_add_f64 v[6:7], 0.15915494309189532, 0', [], 0x3fc4_5f30_6dc9_c882n);
  check('v_add_f64 v[6:7], 0x40090000, 0', [], F64.bits(3.125));
  check('v_pk_add_f16 v6, -2.0, 0', [], 0x0000_c000);
  check('v_pk_add_f16 v6, -2.0, 0 op_sel_hi:[0,0]', [], 0xc000_c000);
});

test('abs comes before neg, also on a move', () => {
  check('v_add_f32 v6, -|v0|, 0', [F32.bits(3)], F32.bits(-3));
  check('v_cndmask_b32 v6, 0, -v0, exec_lo', [0x7f80_0001], 0xff80_0001);
});

test('omod scales before clamp limits', () => {
  check('v_add_f32 v6, v0, 0 mul:4', [F32.bits(0.375)], F32.bits(1.5));
  check('v_add_f32 v6, v0, 0 clamp mul:4', [F32.bits(0.375)], F32.bits(1));
  check('v_mul_f32 v6, v0, 1.0 div:2', [F32.bits(-0)], 0);
});

test('before gfx12, omod works only with denormals flushed and IEEE mode off', () => {
  const text = 'v_add_f32 v6, 1.0, 0 mul:2';
  check(text, [], F32.bits(2), { ...GFX10, floatMode: 0 });
  check(text, [], F32.bits(1), { ...GFX10, floatMode: 0xf0 });
  check(text, [], F32.bits(1), { ...GFX10, floatMode: 0x200 });
});

test('clamp turns NaN into 0 only under DX10_CLAMP, which gfx12 always has', () => {
  const text = 'v_add_f32 v6, v0, 0 clamp';
  check(text, [0x7fc0_0000], 0x7fc0_0000, GFX10);
  check(text, [0x7fc0_0000], 0, { ...GFX10, floatMode: 0x100 });
  check(text, [0x7fc0_0000], 0);
});

test('a 16-bit result clears the other half on gfx9, unless the instruction has op_sel', () => {
  const inputs = [2, 3, 4, OLD];
  check('v_mul_lo_u16 v6, v0, v2', inputs, 6, GFX9);
  check('v_mad_legacy_u16 v6, v0, v2, v4', inputs, 10, GFX9);
  check('v_mad_u16 v6, v0, v2, v4', inputs, 0xaaaa_000a, GFX9);
  check('v_mul_lo_u16 v6, v0, v2', inputs, 0xaaaa_0006, GFX10);
});

test('halves are chosen by op_sel or by name', () => {
  check('v_mad_u16 v6, v0, v2, v4 op_sel:[1,0,0,1]', [0x0005_0002, 3, 4, OLD], 0x0013_bbbb, GFX9);
  check('v_mov_b16 v6.h, v0.l', [0x1111_2222, 0, 0, OLD], 0x2222_bbbb, GFX11);
  check('v_swap_b16 v6.h, v6.l', [0, 0, 0, OLD], 0xbbbb_aaaa, GFX11);
});

test('packed operands', () => {
  check('v_pk_sub_u16 v6, v0, v2 op_sel:[1,0] op_sel_hi:[0,1] clamp', [0x0009_0002, 0x0003_0004], 0x0000_0005);
  check('v_pk_mul_f16 v6, v0, v0 neg_hi:[1,0]', [0x4000_4200], 0xc400_4880);
  const pair = (low: number, high: number) => (F32.bits(high) << 32n) | F32.bits(low);
  const cdna = { target: 'gfx942' };
  check(
    'v_pk_add_f32 v[6:7], v[0:1], v[2:3] op_sel:[1,0] neg_lo:[0,1]',
    [pair(1, 2), pair(10, 20)],
    pair(-8, 22),
    cdna,
  );
  check('v_pk_mov_b32 v[6:7], v[0:1], v[2:3] op_sel:[1,0]', [pair(1, 2), pair(3, 4)], pair(2, 3), cdna);
});

test('SDWA', () => {
  const sdwa = (text: string, expected: number) => check(text, [0x1280_3456, 1, 0, OLD], expected, GFX9);
  sdwa('v_add_u32_sdwa v6, v0, v2 dst_unused:UNUSED_PAD src0_sel:BYTE_2', 0x81);
  sdwa('v_mov_b32_sdwa v6, v0 dst_unused:UNUSED_PAD src0_sel:BYTE_0', 0x56);
  sdwa('v_mov_b32_sdwa v6, v0 dst_sel:BYTE_0 dst_unused:UNUSED_PRESERVE', 0xaaaa_bb56);
  sdwa('v_add_u32_sdwa v6, sext(v0), v2 dst_unused:UNUSED_PAD src0_sel:BYTE_2', 0xffff_ff81);
  sdwa('v_mov_b32_sdwa v6, v0 dst_sel:BYTE_1 dst_unused:UNUSED_PAD src0_sel:WORD_1', 0x0000_8000);
  sdwa('v_mov_b32_sdwa v6, v0 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:WORD_1', 0xffff_8000);
  sdwa('v_mov_b32_sdwa v6, v0 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE src0_sel:WORD_1', 0xaaaa_80bb);
});

test('both halves of a VOPD pair see the old registers', () => {
  check('v_dual_mov_b32 v7, v6 :: v_dual_add_nc_u32 v6, v0, v2', [1, 2, 0, 9], (9n << 32n) | 3n);
});

test('inactive lanes keep their registers and give 0 to masks', () => {
  const run = runBothWays('s_mov_b32 exec_lo, 5 \n v_mov_b32 v1, 7 \n v_cmp_eq_u32 vcc_lo, 0, 0', {
    registers: { v1: 1 },
  });
  expect([run.vector('v1').slice(0, 4), run.scalar('vcc_lo')]).toEqual([[7, 1, 7, 1], 5]);
});

test('v_cmpx also writes its destination on gfx9', () => {
  const run = runBothWays('v_cmpx_lt_u32 s[2:3], 61, v1', { ...GFX9, registers: { v1: laneNumbers(64) } });
  expect([run.scalar64('exec'), run.scalar64('s[2:3]')]).toEqual([3n << 62n, 3n << 62n]);
});

test('vector registers are indexed by movrel, and on gfx9 by a mode', () => {
  check('s_mov_b32 m0, 2 \n v_movrels_b32 v6, v2', [1, 2, 3], 3);
  check('s_mov_b32 m0, 2 \n v_movreld_b32 v4, v2', [1, 2, 3], 2);
  check('s_mov_b32 m0, 300 \n v_movrels_b32 v6, v2', [1, 2, 3], 1);
  check(
    's_set_gpr_idx_on 2, gpr_idx(SRC1,DST) \n v_add_u32 v4, v0, v2 \n s_set_gpr_idx_off \n v_add_u32 v6, v6, v2',
    [100, 20, 3],
    123,
    GFX9,
  );
});

test('s_setvskip skips vector instructions', () => {
  check('s_setvskip 1, 0 \n v_mov_b32 v6, 1 \n s_setvskip 0, 0 \n v_add_u32 v6, 2, v6', [], 2, GFX9);
});

describe('values between lanes', () => {
  const KEPT = 99;
  /** Lane N starts with 100 + N in v1. `source` names the lane that it must end with, 'zero' or 'kept'. */
  function moves(text: string, target: string, source: (lane: number) => number | 'zero' | 'kept') {
    const lanes = laneNumbers(64);
    const registers = { v0: lanes, v1: lanes.map((lane) => 100 + lane), v2: KEPT };
    const expected = lanes.map(source).map((from) => (from === 'zero' ? 0 : from === 'kept' ? KEPT : 100 + from));
    expect(runBothWays(text, { target, waveSize: 64, registers }).vector('v2'), text).toEqual(expected);
  }
  const WITHOUT_LANE_0 = 's_bitset0_b64 exec, 0 \n';

  test('DPP16 patterns', () => {
    const dpp = (control: string, target: string, source: Parameters<typeof moves>[2]) =>
      moves(`v_mov_b32 v2, v1 ${control}`, target, source);
    dpp('quad_perm:[3,3,0,1]', 'gfx900', (n) => n - (n % 4) + [3, 3, 0, 1][n % 4]!);
    dpp('row_shl:3', 'gfx900', (n) => (n % 16 < 13 ? n + 3 : 'kept'));
    dpp('row_shr:2 bound_ctrl:1', 'gfx900', (n) => (n % 16 >= 2 ? n - 2 : 'zero'));
    dpp('row_ror:1', 'gfx900', (n) => (n % 16 ? n - 1 : n + 15));
    dpp('wave_shl:1', 'gfx900', (n) => (n < 63 ? n + 1 : 'kept'));
    dpp('wave_ror:1', 'gfx900', (n) => (n + 63) % 64);
    dpp('row_half_mirror', 'gfx900', (n) => n + 7 - 2 * (n % 8));
    dpp('row_bcast:15 row_mask:0xa', 'gfx900', (n) => (n & 16 ? n - (n % 16) - 1 : 'kept'));
    dpp('row_bcast:31 row_mask:0xc', 'gfx900', (n) => (n >= 32 ? 31 : 'kept'));
    dpp('row_share:5 bank_mask:0x2', 'gfx1030', (n) => ((n >> 2) % 4 === 1 ? n - (n % 16) + 5 : 'kept'));
    dpp('row_xmask:9', 'gfx1201', (n) => n ^ 9);
  });

  test('an inactive lane is no source, unless fi is set', () => {
    const swapping = (second: number | 'zero' | 'kept') => (n: number) => (n === 0 ? 'kept' : n === 1 ? second : n ^ 1);
    moves(`${WITHOUT_LANE_0} v_mov_b32 v2, v1 row_xmask:1`, 'gfx1100', swapping('kept'));
    moves(`${WITHOUT_LANE_0} v_mov_b32 v2, v1 row_xmask:1 bound_ctrl:1`, 'gfx1100', swapping('zero'));
    moves(`${WITHOUT_LANE_0} v_mov_b32 v2, v1 row_xmask:1 fi:1`, 'gfx1100', swapping(0));
    moves(`${WITHOUT_LANE_0} v_mov_b32 v2, v1 dpp8:[1,0,3,2,5,4,7,6]`, 'gfx1100', swapping('zero'));
  });

  test('permutes', () => {
    moves(
      's_mov_b32 s0, 0x87654321 \n v_permlane16_b32 v2, v1, s0, 0x0fedcba9',
      'gfx1030',
      (n) => n - (n % 16) + ((n + 1) % 16),
    );
    moves('v_permlanex16_var_b32 v2, v1, v0', 'gfx1201', (n) => n ^ 16);
    moves('v_permlane64_b32 v2, v1', 'gfx1100', (n) => n ^ 32);
    moves('v_permlane32_swap_b32 v2, v1', 'gfx950', (n) => (n >= 32 ? n - 32 : 'kept'));
    moves('v_permlane16_swap_b32 v1, v2', 'gfx950', (n) => (n & 16 ? 'kept' : n + 16));
    moves('v_readlane_b32 s0, v1, 40 \n v_writelane_b32 v2, s0, 3', 'gfx900', (n) => (n === 3 ? 40 : 'kept'));
    moves(`${WITHOUT_LANE_0} v_readfirstlane_b32 s0, v1 \n v_mov_b32 v2, s0`, 'gfx900', (n) => (n ? 1 : 'kept'));
  });

  test('LDS permutes span half of a wave64 on gfx10 and gfx11', () => {
    const address = 'v_lshlrev_b32 v3, 2, v0 \n';
    moves(`${address} ds_bpermute_b32 v2, v3, v1 offset:4`, 'gfx900', (n) => (n + 1) % 64);
    moves(`${address} ds_bpermute_b32 v2, v3, v1 offset:4`, 'gfx1100', (n) => (n & 32) + ((n + 1) % 32));
    moves(`${address} ${WITHOUT_LANE_0} ds_permute_b32 v2, v3, v1 offset:4`, 'gfx1201', (n) =>
      n === 0 ? 'kept' : n === 1 ? 'zero' : n - 1,
    );
  });

  test('swizzles', () => {
    moves('ds_swizzle_b32 v2, v1 offset:swizzle(SWAP,16)', 'gfx900', (n) => n ^ 16);
    moves('ds_swizzle_b32 v2, v1 offset:swizzle(BROADCAST,8,3)', 'gfx900', (n) => n - (n % 8) + 3);
    moves(
      'ds_swizzle_b32 v2, v1 offset:swizzle(QUAD_PERM,1,1,2,0)',
      'gfx900',
      (n) => n - (n % 4) + [1, 1, 2, 0][n % 4]!,
    );
    moves('ds_swizzle_b32 v2, v1 offset:0xc020', 'gfx900', (n) => (n & 32) + ((n + 1) % 32));
  });

  test('v_mbcnt counts the lanes below', () => {
    moves('v_mbcnt_lo_u32_b32 v2, -1, 0 \n v_mbcnt_hi_u32_b32 v2, -1, v2 \n v_add_u32 v2, 100, v2', 'gfx900', (n) => n);
  });
});
