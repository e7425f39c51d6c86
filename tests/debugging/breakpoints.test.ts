import { test } from 'vitest';
import { bare, calls, rotate, scale } from '../../test-support/debug-launches';
import { check, fixture } from '../../test-support/debug-transcript';

const SCALED = `scale finished on gfx1201: 3 workgroups of 2 waves
  y: f32[192] = 0, 2.5, 5, 7.5, 10, 12.5, 15, 17.5, ...
  exited with 0`;

const COUNT_TO_FIVE = `
  s_mov_b32 s0, 0
.Lloop:
  s_add_co_u32 s0, s0, 1
  s_cmp_lt_u32 s0, 5
  s_cbranch_scc1 .Lloop
  s_endpgm`;

test('waves that reach a breakpoint together are one stop', () =>
  check(
    scale(),
    `> break v_cmpx_gt_u32
    > start
    breakpoint in (0,0,0)/0 lane 0: v_cmpx_gt_u32 s9, v[vgprIndex]
    > threads
    AMDGPU Wave 1:1:1:1 (0,0,0)/0
    AMDGPU Wave 1:1:1:2 (0,0,0)/1
    AMDGPU Wave 1:1:1:3 (1,0,0)/0
    AMDGPU Wave 1:1:1:4 (1,0,0)/1
    AMDGPU Wave 1:1:1:5 (2,0,0)/0
    AMDGPU Wave 1:1:1:6 (2,0,0)/1
    > select 6
    v_cmpx_gt_u32 s9, v[vgprIndex]
    > continue
    ${SCALED}`,
  ));

test("the focused wave's next hit comes first, also across barriers", () =>
  check(
    rotate(2, 3),
    `> break ds_load_b32
    > start
    breakpoint in (0,0,0)/0 lane 0: ds_load_b32 v3, v2
    > focus (1,0,0)/1 lane 9
    focus in (1,0,0)/1 lane 9: ds_load_b32 v3, v2
    > continue
    breakpoint in (1,0,0)/1 lane 9: ds_load_b32 v3, v2
    > s9
    1
    > select 1
    ds_load_b32 v3, v2
    > s9
    1`,
  ));

test('a wave that meets another breakpoint on the way gets a stop of its own', () =>
  check(
    bare('s_cmp_eq_u32 ttmp9, 2\ns_cbranch_scc1 .Lrare\ns_nop 1\ns_endpgm\n.Lrare:\ns_nop 2\ns_endpgm', { grid: [4] }),
    `> break s_nop 1
    > break s_nop 2
    > start
    breakpoint in (0,0,0)/0 lane 0: s_nop 1
    > continue
    breakpoint in (2,0,0)/0 lane 0: s_nop 2`,
  ));

test('a breakpoint slides to the next code, and stops even if EXEC is zero', () =>
  check(
    scale(),
    `> break .Ldone: if exec == 0
    bound to: s_nop 0
    > break .amdgpu_metadata
    unverified: no code follows this line
    > start
    breakpoint in (2,0,0)/1 lane 0: s_nop 0`,
  ));

test('the first active lane that meets a condition takes the focus', () =>
  check(
    scale(),
    `> break global_store_b32 v3 if v2.f32 > 200 && v1 < 90 || v1 > 149
    > start
    breakpoint in (1,0,0)/0 lane 17: global_store_b32 v3, v[vgprValue], s[6:7]
    > continue
    ${SCALED}`,
  ));

test('other waves of the workgroup keep step with one that meets a condition', () =>
  check(
    rotate(2, 5),
    `> break ds_load_b32 if blockIdx.x == 1 && s9 == 3 && threadIdx.x == 5
    > start
    breakpoint in (1,0,0)/0 lane 5: ds_load_b32 v3, v2
    > select 4
    ds_load_b32 v3, v2
    > s9
    3`,
  ));

test('a condition that makes no sense is refused, and one that fails stops', () =>
  check(
    scale(),
    `> break s_wait_kmcnt if v1 = 3
    unverified: unexpected '=' after 'v1'; to compare, write '=='
    > break s_wait_loadcnt hits often
    unverified: 'often' is not a hit count; hits count from 1, as in 5, >= 5, < 5 or % 5
    > break v_mul_f32 if x[v1 * 8] < 0
    > start
    The condition 'x[v1 * 8] < 0' failed: index 192 is outside 0 to 191
    The condition 'x[v1 * 8] < 0' failed: index 256 is outside 0 to 191
    The breakpoint also holds for 1 other wave of this workgroup.
    breakpoint in (0,0,0)/0 lane 24: v_mul_f32 v[vgprValue], s8, v[vgprValue]`,
  ));

test('hit counts', () =>
  check(
    bare(COUNT_TO_FIVE),
    `> break s_cmp_lt_u32 hits % 2
    > start
    breakpoint in (0,0,0)/0 lane 0: s_cmp_lt_u32 s0, 5
    > s0
    2
    > break s_endpgm hits 1
    > continue
    breakpoint in (0,0,0)/0 lane 0: s_cmp_lt_u32 s0, 5
    > s0
    4
    > continue
    breakpoint in (0,0,0)/0 lane 0: s_endpgm`,
  ));

test('a logpoint prints once for each wave, in the lane that meets its condition', () =>
  check(
    scale(),
    `> break global_store_b32 v3 if v1 % 50 == 49 log {$_dispatch_pos}: y[{v1}] = {v2.f32} {nothing}
    > start
    (0,0,0)/1: y[49] = 122.5 <unknown name 'nothing'>
    (1,0,0)/1: y[99] = 247.5 <unknown name 'nothing'>
    (2,0,0)/0: y[149] = 372.5 <unknown name 'nothing'>
    ${SCALED}`,
  ));

test("a breakpoint in a macro's body, in an included file, binds to every expansion", () =>
  check(
    calls({ stopOnEntry: false }),
    `> break v_add_nc_u32
    > break s_nop 7
    unverified: unused has no code from this line on
    > start
    breakpoint in (0,0,0)/0 lane 0: v_add_nc_u32 \\register, \\register, v9
    > continue
    breakpoint in (0,0,0)/0 lane 0: v_add_nc_u32 \\register, \\register, v9
    > continue
    breakpoint in (0,0,0)/0 lane 0: v_add_nc_u32 \\register, \\register, v9
    > v1
    4`,
    [fixture('macros.inc')],
  ));

test('a breakpoint on a macro call binds to each of its instructions, but a step passes them', () =>
  check(
    calls({ stopOnEntry: false }),
    `> break quadruple v1
    > start
    breakpoint in (0,0,0)/0 lane 0: quadruple v1
    > continue
    breakpoint in (0,0,0)/0 lane 0: quadruple v1
    > stack
    main (partway through quadruple): quadruple v1
    > v9
    1
    > next
    step in (0,0,0)/0 lane 0: s_call_b64 s[30:31], outer`,
  ));

test('sliding passes over macro definitions, and lines that a condition leaves out stay unverified', () =>
  check(
    bare('; top\n.macro pad\ns_nop 1\n.endm\n.if 0\ns_nop 2\n.endif\ns_nop 3\npad\ns_endpgm'),
    `> break ; top
    bound to: s_nop 3
    > break s_nop 2
    unverified: a condition leaves this line out`,
  ));

test('function breakpoints take functions, labels and macros', () =>
  check(
    calls({ stopOnEntry: false }),
    `> break function inner
    bound to: double v1
    > break function quadruple
    bound to: double \\register
    > break function outre
    unverified: no function, macro or label is named outre; did you mean outer?
    > start
    function breakpoint in (0,0,0)/0 lane 0: double \\register
    > continue
    function breakpoint in (0,0,0)/0 lane 0: double v1`,
  ));

test('"Break here" comments stop unless their filter is off', async () => {
  const text = 's_nop 1\n; Break here\n\ns_nop 2\ns_nop 3 // Break here\ns_endpgm';
  await check(
    bare(text),
    `> start
    breakpoint in (0,0,0)/0 lane 0: s_nop 2
    > continue
    breakpoint in (0,0,0)/0 lane 0: s_nop 3`,
  );
  await check(
    bare(text),
    `> ignore comments
    > break s_endpgm
    > start
    breakpoint in (0,0,0)/0 lane 0: s_endpgm`,
  );
});

test('a breakpoint on the first instruction stops once', () =>
  check(
    scale({ stopOnEntry: false }),
    `> break s_load_b128
    > start
    breakpoint in (0,0,0)/0 lane 0: s_load_b128 s[4:7], s[0:1], 0
    > continue
    ${SCALED}`,
  ));

test('breakpoints can be set while the kernel runs', async () => {
  const user = await check(
    bare('s_nop 0\n.Lloop:\ns_add_co_u32 s0, s0, 1\ns_branch .Lloop', { stopOnEntry: true }),
    `> start
    entry in (0,0,0)/0 lane 0: s_nop 0
    > run
    > s0
    error: the kernel is not stopped
    > break s_branch
    > wait
    breakpoint in (0,0,0)/0 lane 0: s_branch .Lloop
    > clear
    > run`,
  );
  await user.client.request('pause', { threadId: 1 });
  await user.client.until('stopped');
});

test('a data breakpoint stops after the instruction that changes memory, in whichever wave', () =>
  check(
    scale({ stopOnEntry: true }),
    `> start
    entry in (0,0,0)/0 lane 0: s_load_b128 s[4:7], s[0:1], 0
    > break data y[100]
    > break data v1 + 1
    refused: only registers and memory are written
    > continue
    data breakpoint in (1,0,0)/1 lane 4: s_nop 0
    > y[100]
    250
    > continue
    ${SCALED}`,
  ));

test("a data breakpoint on a register watches one wave's, and may have a condition", () =>
  check(
    bare(COUNT_TO_FIVE, { grid: [2], stopOnEntry: true }),
    `> start
    entry in (0,0,0)/0 lane 0: s_mov_b32 s0, 0
    > thread 2
    focus in (1,0,0)/0 lane 0: s_mov_b32 s0, 0
    > break data s0 if s0 > 3
    > select 1
    s_mov_b32 s0, 0
    > continue
    data breakpoint in (1,0,0)/0 lane 0: s_cmp_lt_u32 s0, 5
    > s0
    4`,
  ));
