import { describe, expect, test } from 'vitest';
import { kernelSource } from '../../../test-support/kernel-source';
import { runAssembly, runSource } from '../../../test-support/run-assembly';

/** v0 is the work-item, v1 four times that, and s[0:1] points to `data`. The text starts on line 2. */
function findings(text: string, settings = {}) {
  const buffers = { data: new Uint32Array(256) };
  const defaults = { sanitize: true, block: [64], sharedMemory: 1024, buffers, registers: { 's[0:1]': '&data' } };
  return runAssembly(`v_lshlrev_b32 v1, 2, v0\n${text.trim()}`, { ...defaults, ...settings }).findings;
}

const BARRIER = 's_barrier_signal -1\ns_barrier_wait -1';
const one = (pattern: RegExp) => [expect.stringMatching(pattern)];

describe('in the LDS', () => {
  const exchange = (between: string) => `ds_store_b32 v1, v0\n${BARRIER}
    v_xor_b32 v2, 128, v1\nds_load_b32 v3, v2\ns_wait_dscnt 0\n${between}\nds_store_b32 v1, v3`;

  test('a write after another wave has read names both lines and lanes', () => {
    expect(findings(exchange(''))[0]).toBe(
      'test.s:9: fault: race: lane 0 of wave (0,0,0)/0 writes 4 bytes at LDS offset 0, ' +
        'which lane 0 of wave (0,0,0)/1 read at test.s:6; no barrier lies between them',
    );
  });

  test('a barrier orders them', () => {
    expect(findings(exchange(BARRIER))).toEqual([]);
  });

  test('a signal without its wait does not', () => {
    expect(findings(`${exchange('s_barrier_signal -1')}\ns_barrier_wait -1`)).toEqual(one(/race/));
  });

  test('waves may share a dword if they keep to their own bytes', () => {
    expect(findings('v_add_nc_u32 v2, 1, v0\nds_store_b8 v2, v2')).toEqual([]);
  });

  test('a byte that nobody wrote is unwritten, though its neighbour is not', () => {
    expect(findings('ds_store_b8 v1, v0\nds_load_b32 v2, v1')).toEqual([]);
    expect(findings('ds_store_b8 v1, v0\nds_load_u8 v2, v1 offset:1')).toEqual(one(/nothing in the workgroup/));
  });

  test('both lanes are exact where accesses of different sizes overlap', () => {
    const text = `v_readfirstlane_b32 s4, v0\ns_cmp_eq_u32 s4, 0\ns_cbranch_scc0 second
      v_mul_u32_u24 v2, 12, v0\nds_store_b96 v2, v[4:6] offset:16\ns_endpgm
      second: v_lshlrev_b32 v2, 1, v0\ns_mov_b32 exec_lo, 0x100\nds_load_u16 v3, v2 offset:100`;
    expect(findings(text)).toEqual(one(/lane 8 .* reads 2 bytes at LDS offset 180, which lane 13 of wave .*0 wrote/));
  });

  test('all waves may store one value, but not different ones', () => {
    expect(findings('v_mov_b32 v2, 0\nv_mov_b32 v3, 7\nds_store_b32 v2, v3')).toEqual([]);
    expect(findings('v_mov_b32 v2, 0\nds_store_b32 v2, v0')).toEqual(one(/race/));
  });

  test('what an earlier workgroup wrote is unwritten', () => {
    const text = 's_cmp_eq_u32 ttmp9, 0\ns_cbranch_scc0 read\nds_store_b32 v1, v0\nread: ds_load_b32 v2, v1';
    expect(findings(text, { grid: [2] })).toEqual(
      one(/:5: .*lane 0 of wave \(1,0,0\)\/0 reads .* nothing in the workgroup/),
    );
  });

  test('the first lane past the end is named', () => {
    expect(findings('ds_store_b32 v1, v0 offset:1000')).toEqual(
      one(/lane 6 .* offset 1024, but the workgroup has 1024 bytes/),
    );
  });
});

describe('a load in flight', () => {
  const twoLoads = 'global_load_b32 v2, v1, s[0:1]\nglobal_load_b32 v3, v1, s[0:1]';

  test('is proved complete by as many younger loads as the wait allows', () => {
    expect(findings(`${twoLoads}\ns_wait_loadcnt 1\nv_mov_b32 v4, v2`)).toEqual([]);
    expect(findings(`${twoLoads}\ns_wait_loadcnt 2\nv_mov_b32 v4, v2`)).toEqual([
      'test.s:5: fault: lane 0 of wave (0,0,0)/0 reads v2 while the load at test.s:2 is still in flight; ' +
        'wait for loadcnt 1 first',
    ]);
  });

  test('may be overwritten only by a later load of its kind', () => {
    expect(findings(`${twoLoads}\nglobal_load_b32 v2, v1, s[0:1]`)).toEqual([]);
    expect(findings(`${twoLoads}\nv_mov_b32 v3, 0`)).toEqual(one(/overwrites v3/));
  });

  test('of scalars needs a wait for zero, since they return in any order', () => {
    const loads = 's_load_dword s4, s[0:1], 0\ns_load_dword s5, s[0:1], 4';
    expect(findings(`${loads}\ns_waitcnt lgkmcnt(1)\ns_mov_b32 s6, s4`, { target: 'gfx942' })).toEqual(
      one(/reads s4 .* lgkmcnt 0/),
    );
  });

  test('does not concern lanes that were inactive in it', () => {
    const text = 's_mov_b32 exec_lo, 0xf0\nglobal_load_b32 v2, v1, s[0:1]\ns_mov_b32 exec_lo, MASK\nv_mov_b32 v2, 0';
    expect(findings(text.replace('MASK', '0x0f'))).toEqual([]);
    expect(findings(text.replace('MASK', '0x2f'))).toEqual(one(/lane 5 /));
  });
});

test('registers beyond the descriptor are out of range, also through an index', () => {
  const check = (body: string) => runSource(kernelSource(body), { sanitize: true }).findings;
  expect(check('v_mov_b32 v15, 0')).toEqual([]);
  expect(check('v_mov_b32 v16, 0')).toEqual(one(/uses v16, but the kernel has 16 VGPRs/));
  expect(check('s_mov_b32 m0, 12\nv_movrels_b32 v15, v3')).toEqual([]);
  expect(check('s_mov_b32 m0, 13\nv_movrels_b32 v15, v3')).toEqual(one(/uses v3 plus the index 13/));
});
