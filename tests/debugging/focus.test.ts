import { expect, test } from 'vitest';
import { bare, scale } from '../../test-support/debug-launches';
import { check } from '../../test-support/debug-transcript';

const MULTIPLY = 'v_mul_f32 v[vgprValue], s8, v[vgprValue]';

const inSecondWorkgroup = `
  > break v_mul_f32 if v1 == 70
  > start
  breakpoint in (1,0,0)/0 lane 6: ${MULTIPLY}`;

test('a wave that has not started is run to the stop, and one that has finished is replayed', () =>
  check(
    scale(),
    `${inSecondWorkgroup}
    > focus (2,0,0)/0
    focus in (2,0,0)/0 lane 6: ${MULTIPLY}
    > v2.f32
    134
    > focus block (0,0,0) thread (40,0,0)
    focus in (0,0,0)/1 lane 8: ${MULTIPLY}
    > v2.f32
    40
    > y[40]
    0
    > thread 3
    focus in (1,0,0)/0 lane 8: ${MULTIPLY}
    > y[40]
    100`,
  ));

test('a wave that never gets there stops at its end, and the next one still goes to the stop', () =>
  check(
    scale(),
    `${inSecondWorkgroup}
    > focus (2,0,0)/1
    Wave (2,0,0)/1 never reaches scale.s:22, so it is at its end.
    focus in (2,0,0)/1 lane 6: s_endpgm
    > focus wave 0
    focus in (2,0,0)/0 lane 6: ${MULTIPLY}`,
  ));

test('a wave that is past the stop is brought back to it', () =>
  check(
    scale(),
    `${inSecondWorkgroup}
    > next
    step in (1,0,0)/0 lane 6: global_store_b32 v3, v[vgprValue], s[6:7]
    > select 4
    ${MULTIPLY}
    > step back
    step in (1,0,0)/1 lane 0: s_wait_loadcnt 0
    > step back
    step in (1,0,0)/1 lane 0: global_load_b32 v[vgprValue], v3, s[4:5]
    > thread 3
    focus in (1,0,0)/0 lane 0: global_load_b32 v[vgprValue], v3, s[4:5]`,
  ));

test('edits survive a replay, and output does not repeat', () =>
  check(
    scale(),
    `> break s_wait_loadcnt log {$_dispatch_pos}
    > break v_mul_f32 if v1 == 70
    > start
    (0,0,0)/0
    (0,0,0)/1
    (1,0,0)/0
    (1,0,0)/1
    breakpoint in (1,0,0)/0 lane 6: ${MULTIPLY}
    > v2 = 1000.0
    0x447a0000 (f32 1000)
    > focus (0,0,0)/0
    focus in (0,0,0)/0 lane 6: ${MULTIPLY}
    > break s_endpgm if blockIdx.x == 2 && threadIdx.x == 0
    > continue
    breakpoint in (1,0,0)/0 lane 6: ${MULTIPLY}
    > continue
    (2,0,0)/0
    breakpoint in (2,0,0)/0 lane 0: s_endpgm
    > y[69:71]
    {172.5, 2500, 177.5}`,
  ));

test('a wave that waits for an earlier workgroup can take the focus', () =>
  check(
    bare(
      `v_mov_b32 v1, 0
      .Lwait:
      global_load_b32 v2, v1, s[0:1] scope:SCOPE_DEV
      s_wait_loadcnt 0
      v_cmp_eq_u32 vcc_lo, ttmp9, v2
      s_cbranch_vccz .Lwait
      v_add_nc_u32 v2, 1, v2
      global_store_b32 v1, v2, s[0:1] scope:SCOPE_DEV
      s_endpgm`,
      { grid: [5], buffers: { turn: { type: 'u32', count: 1 } }, registers: { 's[0:1]': '&turn' } },
    ),
    `> break v_add_nc_u32 if blockIdx.x == 0
    > start
    breakpoint in (0,0,0)/0 lane 0: v_add_nc_u32 v2, 1, v2
    > focus 4
    focus in (4,0,0)/0 lane 0: v_add_nc_u32 v2, 1, v2
    > turn[0]
    4`,
  ));

test('coordinates outside the grid are refused with its size', () =>
  check(
    scale(),
    `${inSecondWorkgroup}
    > focus (3,0,0)/0
    error: there is no workgroup (3,0,0): the grid runs from (0,0,0) to (2,0,0)
    > focus (0,0,0)/2
    error: there is no wave 2: a workgroup has waves 0 to 1
    > focus thread (0,1,0)
    error: there is no thread (0,1,0): the block runs from (0,0,0) to (63,0,0)
    > lane 32
    error: there is no lane 32: a wave has lanes 0 to 31
    > thread 0
    error: there is no thread 0: the dispatch has threads 1 to 6
    > select 1
    error: wave (0,0,0)/0 has ended or not yet started; 'thread 1' goes to it`,
  ));

test('in a grid of a million workgroups, ids are stable and at most 256 waves are listed', async () => {
  const user = await check(
    bare('s_nop 0\ns_endpgm', { grid: [1000, 1000], block: [1024] }),
    `> break s_endpgm
    > start
    breakpoint in (0,0,0)/0 lane 0: s_endpgm`,
  );
  for (let x = 990; x < 1000; x++) await user.act(`focus (${x},999,0)/31`);
  const threads = await user.act('threads');
  expect(threads).toHaveLength(256);
  expect(threads.at(-1)).toBe('AMDGPU Wave 1:1:1:32000000 (999,999,0)/31');
  await user.play(`> info dispatches
    Id  Target Id              Grid           Block       Kernel  Workgroups
    *  1   AMDGPU Dispatch 1:1:1  (1000,1000,1)  (1024,1,1)  .text   0 finished, 12 running, 999988 to start`);
});

test('the client can move the focus and ask for that of any wave', async () => {
  const user = await check(scale(), inSecondWorkgroup);
  const move = async (how) => {
    await user.client.request('lanewise/moveFocus', how);
    return (await user.act('wait')).at(-1).split(':')[0];
  };
  expect(await move({ by: -7, unit: 'lane' })).toBe('focus in (1,0,0)/0 lane 31');
  expect(await move({ by: 1, unit: 'wave' })).toBe('focus in (1,0,0)/1 lane 31');
  expect(await move({ by: 2, unit: 'workgroup' })).toBe('focus in (0,0,0)/1 lane 31');
  expect(await move({ to: '(2,0,0)/0 lane 22' })).toBe('focus in (2,0,0)/0 lane 22');
  expect(await user.client.request('lanewise/describeFocus', { threadId: 5 })).toMatchObject({
    workgroup: [2, 0, 0],
    workItem: [22, 0, 0],
    laneIsActive: false,
  });
});
