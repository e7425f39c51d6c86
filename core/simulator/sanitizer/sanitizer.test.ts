import { describe, expect, test } from 'vitest';
import { compileKernel } from '../../../test-support/compile-kernel';
import { kernelSource } from '../../../test-support/kernel-source';
import { runAssembly, runProgram, runSource } from '../../../test-support/run-assembly';
import { describeWithLlvm } from '../../../test-support/tools';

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
      'test.s:5: fault: lane 0 of wave (0,0,0)/0 reads v2 while the load at test.s:2 is still in flight; wait for loadcnt 1 first',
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

describeWithLlvm('between workgroups', () => {
  const PRELUDE = `#define GROUP __builtin_amdgcn_workgroup_id_x()
    #define FENCE(order) __builtin_amdgcn_fence(order, "agent")
    #define NO_FENCE(order) __asm volatile("" ::: "memory")
    __attribute__((amdgpu_kernel)) void k(unsigned *counter, unsigned *data) {
      if (__builtin_amdgcn_workitem_id_x()) return;`;

  function check(target: string, body: string) {
    const buffers = { counter: new Uint32Array(1), data: new Uint32Array(8) };
    const settings = { sanitize: true, grid: [4], block: [64], buffers, args: ['&counter', '&data'] };
    return runProgram(compileKernel(`${PRELUDE}${body}}`, target), settings).findings;
  }

  const lastSums = (release: string, acquire: string) => `data[GROUP] = GROUP + 1; ${release}(__ATOMIC_RELEASE);
    if (__atomic_fetch_add(counter, 1, __ATOMIC_RELAXED) != 3) return;
    ${acquire}(__ATOMIC_ACQUIRE); data[4] = data[0] + data[1] + data[2];`;

  describe.each(['gfx90a', 'gfx942', 'gfx1030', 'gfx1201'])('on %s', (target) => {
    test('the last one may sum up what the others wrote, with both fences', () => {
      expect(check(target, lastSums('FENCE', 'FENCE'))).toEqual([]);
      expect(check(target, lastSums('FENCE', 'NO_FENCE'))[0]).toMatch(
        /race: .* of buffer data .* wave \(0,0,0\)\/0 wrote/,
      );
    });

    test('a lock orders a plain update', () => {
      const update = 'data[0] += GROUP + 1;';
      const lock = 'while (__atomic_exchange_n(counter, 1, __ATOMIC_ACQUIRE));';
      expect(check(target, `${lock} ${update} __atomic_store_n(counter, 0, __ATOMIC_RELEASE);`)).toEqual([]);
      expect(check(target, update)[0]).toMatch(/no fences and atomics order the two workgroups/);
    });
  });

  test('an atomic publishes nothing until its wave has waited for its stores', () => {
    expect(check('gfx1201', lastSums('NO_FENCE', 'FENCE'))[0]).toMatch(/race/);
  });
});
