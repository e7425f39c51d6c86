import { expect, test } from 'vitest';
import { runBothWays } from '../../../../test-support/lanes';

function check(text: string, expected: Record<string, number>, target = 'gfx1201') {
  const run = runBothWays(text.replaceAll(';', '\n'), { target });
  const actual = Object.fromEntries(Object.keys(expected).map((name) => [name, run.scalar(name)]));
  expect(actual, text).toEqual(expected);
}

test('SCC is the carry of unsigned sums and the overflow of signed ones', () => {
  check('s_add_co_u32 s0, -1, 1', { s0: 0, scc: 1 });
  check('s_add_co_i32 s0, -1, 1', { s0: 0, scc: 0 });
  check('s_add_co_i32 s0, 0x7fffffff, 1', { s0: 0x8000_0000, scc: 1 });
  check('s_cmp_eq_u32 0, 0; s_add_co_ci_u32 s0, 5, -1', { s0: 5, scc: 1 });
  check('s_cmp_eq_u32 0, 0; s_sub_co_ci_u32 s0, 5, 5', { s0: 0xffff_ffff, scc: 1 });
  check('s_lshl2_add_u32 s0, 0x40000001, 1', { s0: 5, scc: 1 });
  check('s_movk_i32 s0, 0x8000; s_addk_co_i32 s0, 0x8000', { s0: 0xffff_0000, scc: 0 });
});

test('s_max sets SCC for equal operands from CDNA 3 and RDNA 3.5 on', () => {
  for (const target of ['gfx942', 'gfx950', 'gfx1150', 'gfx1201']) check('s_max_i32 s0, 3, 3', { scc: 1 }, target);
  for (const target of ['gfx900', 'gfx90a', 'gfx1030', 'gfx1100']) check('s_max_u32 s0, 3, 3', { scc: 0 }, target);
});

test('s_cmpk extends its constant by the type of the comparison', () => {
  check('s_mov_b32 s0, -1; s_cmpk_eq_i32 s0, 0xffff', { scc: 1 }, 'gfx1030');
  check('s_mov_b32 s0, -1; s_cmpk_eq_u32 s0, 0xffff', { scc: 0 }, 'gfx1030');
});

test('bit fields, counts and masks', () => {
  check('s_mov_b32 s1, 0xabcd; s_bfe_i32 s0, s1, 0x80004', { s0: 0xffff_ffbc, scc: 1 });
  check('s_mov_b32 s1, 0xabcd; s_bfe_u32 s0, s1, 0x200004', { s0: 0xabc });
  check('s_bfm_b64 s[0:1], 8, 28', { s0: 0xf000_0000, s1: 0xf });
  check('s_bfm_b64 s[2:3], 1, 40; s_ctz_i32_b64 s0, s[2:3]; s_clz_i32_u64 s1, s[2:3]', { s0: 40, s1: 23 });
  check('s_cls_i32_i64 s0, -1; s_cls_i32_i64 s1, -2', { s0: 0xffff_ffff, s1: 63 });
  check('s_wqm_b32 s0, 0x80000102; s_quadmask_b32 s1, s0', { s0: 0xf000_0f0f, s1: 0x85 });
  check('s_bitreplicate_b64_b32 s[0:1], 0x80010005', { s0: 0x33, s1: 0xc000_0003 });
  check('s_mov_b64 s[0:1], 0; s_bitset1_b64 s[0:1], 33', { s0: 0, s1: 2 });
  check('s_pack_hl_b32_b16 s0, 0x12345678, 9', { s0: 0x0009_1234 });
});

test('a literal widens by the type of its operand', () => {
  check('s_mov_b64 s[0:1], 0x80000000', { s0: 0x8000_0000, s1: 0 });
  check('s_ashr_i64 s[0:1], 0x80000000, 0', { s0: 0x8000_0000, s1: 0xffff_ffff });
  check('s_mov_b64 s[0:1], -2', { s0: 0xffff_fffe, s1: 0xffff_ffff });
});

test('saveexec keeps the old mask and wrexec the new one', () => {
  check('s_mov_b32 exec_lo, 12; s_and_not1_saveexec_b32 s0, 10', { s0: 12, exec_lo: 2, scc: 1 });
  check('s_mov_b32 exec_lo, 12; s_and_not0_wrexec_b32 s0, 12', { s0: 0, exec_lo: 0, scc: 0 });
  check(
    's_mov_b64 exec, 12; s_orn2_saveexec_b64 s[0:1], 4',
    { s0: 12, exec_lo: 0xffff_fff7, exec_hi: 0xffff_ffff },
    'gfx900',
  );
});

test('M0 indexes scalar registers, and nothing is written beyond them', () => {
  check('s_mov_b32 s7, 9; s_mov_b32 m0, 3; s_movrels_b32 s0, s4; s_movreld_b32 s10, 5', { s0: 9, s13: 5 });
  check('s_mov_b32 s0, 1; s_mov_b32 m0, 116; s_movreld_b32 s10, 0', { s0: 1, exec_lo: 0xffff_ffff });
});

test('calls return', () => {
  check('s_call_b64 s[4:5], f; s_mul_i32 s0, s0, 2; s_branch done; f: s_mov_b32 s0, 21; s_setpc_b64 s[4:5]; done:', {
    s0: 42,
  });
});

test('a fork runs both sides, each with its own lanes', () => {
  const text = `s_mov_b64 s[20:21], 3; s_mov_b32 s22, 0; s_cbranch_i_fork s[20:21], taken
    s_mov_b32 s30, exec_lo; s_branch join
    taken: s_mov_b32 s31, exec_lo
    join: s_cbranch_join s22`;
  check(text, { s30: 0xffff_fffc, s31: 3 }, 'gfx900');
});

test('a subvector loop runs once for each half of a wave64', () => {
  const text = `s_subvector_loop_begin s4, done
    body: s_bcnt1_i32_b64 s1, exec
    s_lshl4_add_u32 s0, s0, s1
    s_subvector_loop_end s4, body
    done:`;
  const run = runBothWays(text, { target: 'gfx1010', waveSize: 64, lanes: 35, registers: { s0: 0 } });
  expect([run.scalar('s0'), run.scalar64('exec')]).toEqual([32 * 16 + 3, 2n ** 35n - 1n]);
});

test('hardware registers', () => {
  check('s_denorm_mode 5; s_round_mode 9; s_getreg_b32 s0, hwreg(HW_REG_MODE, 2, 6)', { s0: 0b01_0110 }, 'gfx1100');
  check(
    `s_getreg_b32 s0, hwreg(HW_REG_SH_MEM_BASES, 16, 16); s_mov_b64 s[2:3], src_shared_base
    s_lshr_b32 s1, s3, 16; s_cmp_eq_u32 s0, s1`,
    { scc: 1 },
    'gfx900',
  );
  check('s_mov_b64 vcc, 0; s_cmp_eq_u32 0, 0; s_getreg_b32 s0, hwreg(HW_REG_STATUS, 0, 11)', { s0: 0x401 }, 'gfx900');
  check('s_memtime s[0:1]; s_memtime s[2:3]; s_waitcnt 0; s_cmp_gt_u32 s2, s0', { scc: 1 }, 'gfx900');
});

test('the waves of a workgroup have different hardware ids', () => {
  for (const [target, register] of [
    ['gfx942', 'HW_REG_HW_ID'],
    ['gfx1030', 'HW_REG_HW_ID1'],
  ]) {
    const run = runBothWays(`s_getreg_b32 s0, hwreg(${register})`, { target, lanes: 512 });
    expect(new Set(run.waves.map((_, wave) => run.scalar('s0', wave))).size).toBe(run.waves.length);
  }
});

test('a split barrier tells who came first and how many have come', () => {
  const run = runBothWays('s_barrier_signal_isfirst -1\ns_get_barrier_state s0, -1\ns_barrier_wait -1', { lanes: 96 });
  expect([0, 1, 2].map((wave) => run.scalar('scc', wave))).toEqual([1, 0, 0]);
  expect([0, 1].map((wave) => run.scalar('s0', wave))).toEqual([0x1_0031, 0x2_0031]);
});

test('what cannot go on stops the run by name', () => {
  expect(() => runBothWays('s_trap 1')).toThrow('s_trap 1');
  expect(() => runBothWays('s_sethalt 1')).toThrow('halted');
  expect(() => runBothWays('ds_add_u32 v0, v1 gds', { target: 'gfx900' })).toThrow(
    'ds_add_u32 on GDS is not simulated',
  );
  expect(() => runBothWays('image_load v0, v0, s[0:7] dmask:1', { target: 'gfx900' })).toThrow(
    'image_load is not simulated',
  );
  check('s_trap 3; s_mov_b32 s0, 1', { s0: 1 });
});
