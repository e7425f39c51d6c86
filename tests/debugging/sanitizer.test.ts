import { expect, test } from 'vitest';
import { check, programOf } from '../../test-support/debug-transcript';

const CODE = `main:
  v_lshlrev_b32 v1, 2, v0
  ds_store_b32 v1, v0
  ds_load_b32 v2, v1 offset:116
  s_wait_dscnt 0
  s_endpgm`;
const FINDING =
  'kernel.s:4: fault: lane 3 of wave (0,0,0)/0 reads 4 bytes at LDS offset 128, ' +
  'which nothing in the workgroup has written yet';
const FINISHED = 'main finished on gfx1201: 2 workgroups of 1 wave';

const launch = (more = {}) => ({
  program: programOf(CODE),
  target: 'gfx1201',
  grid: [2],
  block: [32],
  args: [],
  ...more,
});

test('a finding stops on its lane once, and neither a replay nor the next workgroup repeats it', async () => {
  await check(
    launch(),
    `> start
    ${FINDING}
    exception in (0,0,0)/0 lane 3: ds_load_b32 v2, v1 offset:116
    > exception
    Read of unwritten LDS: ${FINDING.replace('kernel.s:4: fault: ', '')}
    > next
    step in (0,0,0)/0 lane 3: s_wait_dscnt 0
    > step back
    step in (0,0,0)/0 lane 3: ds_load_b32 v2, v1 offset:116
    > continue
    ${FINISHED}
    exited with 0`,
  );
});

test('a finding passes if its filter or the sanitizer is off', async () => {
  const user = await check(launch(), '');
  await user.client.request('setExceptionBreakpoints', { filters: ['ldsRace', 'inFlight'] });
  expect((await user.act('start')).join()).not.toContain('fault');
  await check(launch({ sanitize: false }), `> start\n${FINISHED}\nexited with 0`);
});

test('a store that races with several loads stops once, and leads back to the load that it names', async () => {
  const code = `v_lshlrev_b32 v1, 2, v0
    v_xor_b32 v2, 128, v1
    ds_store_b32 v1, v0
    s_barrier_signal -1
    s_barrier_wait -1
    v_cmp_gt_u32 vcc_lo, 32, v0
    s_cbranch_vccz second
    s_mov_b32 exec_lo, 0xffff
    again: ds_load_b32 v3, v2
    v_xor_b32 v2, 128, v2
    s_add_co_u32 s9, s9, 1
    s_cmp_lt_u32 s9, 2
    s_cbranch_scc1 again
    ds_load_b32 v3, v2 offset:64
    s_endpgm
    second: ds_store_b32 v1, v1
    s_endpgm`;
  const user = await check({ program: programOf(code), target: 'gfx1201', block: [64], args: [] }, '');
  await user.client.request('setExceptionBreakpoints', { filters: ['ldsRace'] });
  const race = /writes 4 bytes at LDS offset 128, which lane 0 of wave \(0,0,0\)\/0 read at .*kernel.s:9;/;
  expect((await user.act('start')).join()).toMatch(race);
  await user.play(`> who raced
    focus in (0,0,0)/0 lane 0: again: ds_load_b32 v3, v2
    > s9
    0
    > who raced
    error: the kernel has not stopped for a race`);
  expect((await user.act('continue')).at(-1)).toBe('exited with 0');
});
