import { expect, test } from 'vitest';
import { bare, calls, rotate, scale } from '../../test-support/debug-launches';
import { check, fixture } from '../../test-support/debug-transcript';

test('a step over passes macros and calls', () =>
  check(
    calls(),
    `> start
    entry in (0,0,0)/0 lane 0: v_mov_b32 v1, 1
    > next
    step in (0,0,0)/0 lane 0: quadruple v1
    > next
    step in (0,0,0)/0 lane 0: s_call_b64 s[30:31], outer
    > next
    step in (0,0,0)/0 lane 0: v_mov_b32 v2, v1
    > v1
    8`,
  ));

test('macro calls are frames', () =>
  check(
    calls(),
    `> start
    entry in (0,0,0)/0 lane 0: v_mov_b32 v1, 1
    > step in
    step in (0,0,0)/0 lane 0: quadruple v1
    > step in
    step in (0,0,0)/0 lane 0: double \\register
    > next
    step in (0,0,0)/0 lane 0: double \\register
    > v1
    2
    > step in
    step in (0,0,0)/0 lane 0: v_mov_b32 v9, \\register
    > stack
    double: v_mov_b32 v9, \\register
    quadruple: double \\register
    main: quadruple v1
    > step out
    step in (0,0,0)/0 lane 0: s_call_b64 s[30:31], outer`,
  ));

test('calls through registers are frames, and a breakpoint inside one ends a step over it', () =>
  check(
    calls({ stopOnEntry: false }),
    `> break s_call_b64
    > break s_setpc_b64 s[32:33]
    > start
    breakpoint in (0,0,0)/0 lane 0: s_call_b64 s[30:31], outer
    > next
    breakpoint in (0,0,0)/0 lane 0: s_setpc_b64 s[32:33]
    > stack
    inner: s_setpc_b64 s[32:33]
    outer: s_swappc_b64 s[32:33], s[20:21]
    main: s_call_b64 s[30:31], outer
    > step out
    step in (0,0,0)/0 lane 0: s_setpc_b64 s[30:31]
    > next
    step in (0,0,0)/0 lane 0: v_mov_b32 v2, v1
    > stack
    main: v_mov_b32 v2, v1`,
  ));

test('a step by instruction enters macros', () =>
  check(
    calls(),
    `> start
    entry in (0,0,0)/0 lane 0: v_mov_b32 v1, 1
    > next instruction
    step in (0,0,0)/0 lane 0: v_mov_b32 v9, \\register
    > next instruction
    step in (0,0,0)/0 lane 0: v_add_nc_u32 \\register, \\register, v9`,
    [fixture('macros.inc')],
  ));

test('a step passes over alignment padding', () =>
  check(
    bare('s_mov_b32 s0, 1\n.p2align 6\ns_endpgm', { stopOnEntry: true }),
    `> start
    entry in (0,0,0)/0 lane 0: s_mov_b32 s0, 1
    > next
    step in (0,0,0)/0 lane 0: s_endpgm
    > step back
    step in (0,0,0)/0 lane 0: s_mov_b32 s0, 1`,
  ));

test('a step moves only the focused wave, and others as its barriers require', () =>
  check(
    rotate(1, 1),
    `> break ds_store_b32
    > start
    breakpoint in (0,0,0)/0 lane 0: ds_store_b32 v1, v3
    > next
    step in (0,0,0)/0 lane 0: s_wait_dscnt 0
    > next
    step in (0,0,0)/0 lane 0: s_barrier_signal -1
    > next
    step in (0,0,0)/0 lane 0: s_barrier_wait -1
    > info threads
    Id  Target Id                      Place
    *  1   AMDGPU Wave 1:1:1:1 (0,0,0)/0  rotate.s:23
    2   AMDGPU Wave 1:1:1:2 (0,0,0)/1  rotate.s:20
    > next
    step in (0,0,0)/0 lane 0: ds_load_b32 v3, v2
    > select 2
    s_barrier_wait -1
    > next
    step in (0,0,0)/1 lane 0: ds_load_b32 v3, v2`,
  ));

test('a step keeps its lane when that becomes inactive', () =>
  check(
    scale(),
    `> break v_cmpx_gt_u32 if v1 == 155
    > start
    breakpoint in (2,0,0)/0 lane 27: v_cmpx_gt_u32 s9, v[vgprIndex]
    > next
    step in (2,0,0)/0 lane 27: s_cbranch_execz .Ldone`,
  ));

test('a step off the end of a wave goes to the next wave', () =>
  check(
    bare('main:\ns_endpgm', { grid: [2], stopOnEntry: true }),
    `> start
    entry in (0,0,0)/0 lane 0: s_endpgm
    > next
    Wave (0,0,0)/0 has ended.
    step in (1,0,0)/0 lane 0: s_endpgm
    > next
    main finished on gfx1201: 2 workgroups of 1 wave
    exited with 0`,
  ));

test('a pause stops an endless loop, even inside a step', async () => {
  const user = await check(
    bare('s_call_b64 s[0:1], .Lspin\ns_endpgm\n.Lspin:\ns_branch .Lspin', { stopOnEntry: true }),
    `> start
    entry in (0,0,0)/0 lane 0: s_call_b64 s[0:1], .Lspin`,
  );
  await user.client.request('next', { threadId: 1 });
  await user.play(`> pause
    pause in (0,0,0)/0 lane 0: s_branch .Lspin`);
  expect(await user.act('stack')).toHaveLength(2);
});
