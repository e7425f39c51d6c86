import { expect, test } from 'vitest';
import { kernelSource } from '../../../test-support/kernel-source';
import { MODES, runSource } from '../../../test-support/run-assembly';

const BARRIER = 's_barrier_signal -1\ns_barrier_wait -1';

/** v1 is the work-item's offset in a workgroup's 96 words, and v2 that in the whole grid's, which is 50 wide. */
function run(body: string, mode: (typeof MODES)[number], words = 50 * 3 * 96) {
  const text = `s_mul_i32 s4, ttmp7, 50\ns_add_co_u32 s4, s4, ttmp9
    v_lshlrev_b32 v1, 2, v0\nv_mad_u32_u24 v2, s4, 384, v1\n${body}`;
  const source = kernelSource(text, 'gfx1201', { group_segment_fixed_size: 384 });
  const buffers = { out: new Uint32Array(words) };
  return runSource(source, { mode, grid: [50, 3], block: [96], buffers, registers: { 's[2:3]': '&out' } }).buffers.out;
}

const reversed = `ds_store_b32 v1, v2\n${BARRIER}\nv_sub_nc_u32 v1, 380, v1\nds_load_b32 v3, v1\nglobal_store_b32 v2, v3, s[2:3]`;

test('every workgroup runs once, with its own ids and its barriers', () => {
  const expected = new Uint32Array(50 * 3 * 96).map((_, item) => (item - (item % 96) + 95 - (item % 96)) * 4);
  expect(run(reversed, 'fast')).toEqual(expected);
});

test.each([
  ['one wave ends early', 'v_cmp_gt_u32 vcc_lo, 32, v0\ns_cbranch_vccz usual\ns_endpgm'],
  ['one wave sleeps', 'v_cmp_gt_u32 vcc_lo, 64, v0\ns_cbranch_vccnz usual\ns_sleep 1'],
  ['the waves outrun their quantum', 's_mov_b32 s5, 20000\nspin: s_sub_co_u32 s5, s5, 1\ns_cbranch_scc0 spin'],
  ['the waves come to new code', 's_denorm_mode 0'],
])('the scheduler takes over where in some workgroups %s', (_, oddity) => {
  const body = `s_and_b32 s5, s4, 7\ns_cmp_eq_u32 s5, 5\ns_cbranch_scc0 usual\ns_cmp_gt_u32 s4, 30\ns_cbranch_scc0 usual
    ${oddity}\nusual:\n${reversed}`;
  expect(run(body, 'fast')).toEqual(run(body, 'debug'));
});

test('a fault names the workgroup that is running', () => {
  expect(() => run(reversed, 'fast', 90 * 96 + 40)).toThrow('lane 8 of wave (40,1,0)/1 stores');
});
