import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bare, calls, rotate, scale } from '../../test-support/debug-launches';
import { check } from '../../test-support/debug-transcript';

const STORE = 'global_store_b32 v3, v[vgprValue], s[6:7]';

/** The focused wave's registers in all lanes, its LDS, and the buffers. */
async function stateOf(user) {
  const vectors = [0, 1, 2, 3, 4, 5, 6].map((register) => `Vector registers/v${register}`);
  const paths = [...vectors, 'Scalar registers', 'State', 'Buffers/LDS', 'Buffers/result', 'Buffers/counter'];
  return Promise.all(paths.map((path) => user.act(`open ${path}`)));
}

test('a step back undoes a step over, memory included', () =>
  check(
    scale(),
    `> break s_nop 0 if v1 == 70
    > start
    breakpoint in (1,0,0)/0 lane 6: s_nop 0
    > y[70]
    175
    > step back
    step in (1,0,0)/0 lane 6: ${STORE}
    > y[70]
    0
    > step back
    step in (1,0,0)/0 lane 6: v_mul_f32 v[vgprValue], s8, v[vgprValue]
    > v2.f32
    70
    > continue
    breakpoint in (1,0,0)/0 lane 6: s_nop 0`,
  ));

test('a step back passes calls and macros, and stops at the start of the wave', () =>
  check(
    calls({ stopOnEntry: false }),
    `> break v_mov_b32 v2
    > start
    breakpoint in (0,0,0)/0 lane 0: v_mov_b32 v2, v1
    > step back
    step in (0,0,0)/0 lane 0: s_call_b64 s[30:31], outer
    > step in
    step in (0,0,0)/0 lane 0: s_getpc_b64 s[20:21]
    > step back
    step in (0,0,0)/0 lane 0: s_call_b64 s[30:31], outer
    > step back
    step in (0,0,0)/0 lane 0: quadruple v1
    > v1
    1
    > step back
    step in (0,0,0)/0 lane 0: v_mov_b32 v1, 1
    > step back
    This is the first instruction of the wave.
    step in (0,0,0)/0 lane 0: v_mov_b32 v1, 1`,
  ));

test("reverse continue goes to the focused wave's last hit, then to that of others, then to the start", () =>
  check(
    rotate(2, 3),
    `> break s_endpgm if blockIdx.x == 1 && threadIdx.x == 0
    > start
    breakpoint in (1,0,0)/0 lane 0: s_endpgm
    > break ds_load_b32 if s9 == 1 && threadIdx.x == 3
    > reverse continue
    breakpoint in (1,0,0)/0 lane 3: ds_load_b32 v3, v2
    > reverse continue
    breakpoint in (0,0,0)/0 lane 3: ds_load_b32 v3, v2
    > counter[0]
    64
    > reverse continue
    entry in (0,0,0)/0 lane 3: s_load_b128 s[4:7], s[0:1], 0`,
  ));

test('a hit that is run again is not counted again', () =>
  check(
    rotate(1, 4),
    `> break s_cmp_lt_u32 if threadIdx.x == 0 hits 2
    > start
    breakpoint in (0,0,0)/0 lane 0: s_cmp_lt_u32 s9, s8
    > reverse continue
    entry in (0,0,0)/0 lane 0: s_load_b128 s[4:7], s[0:1], 0
    > continue
    breakpoint in (0,0,0)/0 lane 0: s_cmp_lt_u32 s9, s8
    > s9
    2`,
  ));

test('"who wrote" goes back to the instruction, wave and lane', () =>
  check(
    scale(),
    `> break s_endpgm if v1 == 140
    > start
    breakpoint in (2,0,0)/0 lane 12: s_endpgm
    > who wrote x[3]
    No instruction has written x[3].
    focus in (2,0,0)/0 lane 12: s_endpgm
    > who wrote y[45]
    Lane 13 of wave (0,0,0)/1 is about to write y[45] at scale.s:23.
    focus in (0,0,0)/1 lane 13: ${STORE}
    > who wrote v2
    Lane 13 of wave (0,0,0)/1 is about to write v2 at scale.s:22.
    focus in (0,0,0)/1 lane 13: v_mul_f32 v[vgprValue], s8, v[vgprValue]
    > who wrote s8
    Wave (0,0,0)/1 is about to write s8 at scale.s:13.
    focus in (0,0,0)/1 lane 13: s_load_b64 s[8:9], s[0:1], 16`,
  ));

test('a write to a register counts if the value stays, but not if the lane is off', () =>
  check(
    bare('v_mov_b32 v1, 7\nv_or_b32 v1, 1, v1\ns_mov_b32 exec_lo, 2\nv_mov_b32 v1, 9\ns_endpgm'),
    `> break s_endpgm
    > start
    breakpoint in (0,0,0)/0 lane 1: s_endpgm
    > who wrote v1@0
    Lane 0 of wave (0,0,0)/0 is about to write v1@0 at kernel.s:2.
    focus in (0,0,0)/0 lane 0: v_or_b32 v1, 1, v1`,
  ));

test('stepping, running and replaying reach the same state', async () => {
  const opening = `> start
    entry in (0,0,0)/0 lane 0: s_load_b128 s[4:7], s[0:1], 0`;
  const stepped = await check(rotate(1, 3, { stopOnEntry: true }), opening);
  const states = [await stateOf(stepped)];
  while (!(await stepped.act('next'))[0].includes('global_store_b32')) states.push(await stateOf(stepped));
  const last = await stateOf(stepped);

  const run = await check(rotate(1, 3, { stopOnEntry: true }), opening);
  await run.act('break global_store_b32');
  await run.act('continue');
  expect(await stateOf(run)).toEqual(last);

  expect(states).toHaveLength(9 + 3 * 13 + 1);
  for (const state of states.reverse()) {
    await stepped.act('step back');
    expect(await stateOf(stepped)).toEqual(state);
  }
});

test('after any mix of motions and edits, a replay comes to the state that the user saw', async () => {
  const actions = [
    'next',
    'next',
    'continue',
    'step back',
    'v3 = v3 + 1',
    'counter[0] = 5000',
    'focus wave 1',
    'focus wave 0',
  ];
  const anyAction = fc.oneof(
    { arbitrary: fc.constantFrom(...actions), weight: 3 },
    fc.nat(2).map((workgroup) => `focus ${workgroup}`),
  );
  for (const script of fc.sample(fc.array(anyAction, { minLength: 25, maxLength: 25 }), { seed: 7, numRuns: 8 })) {
    const user = await check(rotate(3, 40), '> break ds_load_b32 if s9 > 0');
    await user.act('start');
    for (const action of script) await user.act(action);
    const seen = await stateOf(user);
    await user.act('next');
    await user.act('step back');
    expect(await stateOf(user), script.join('; ')).toEqual(seen);
  }
});

test('a long run is replayed from its snapshots', async () => {
  const user = await check(rotate(400, 100), '> break global_store_b32 if blockIdx.x == 399 && threadIdx.x == 0');
  await user.act('start');
  const seen = await stateOf(user);
  const early = await user.value('result[200 * 64 + 5]');
  await user.play(`> focus (200,0,0)/0 lane 5
    focus in (200,0,0)/0 lane 5: global_store_b32 v1, v3, s[4:5]
    > counter[0]
    ${201 * 100 * 64}`);
  expect(await user.value('v3.u32')).toBe(early);
  await user.act('focus (399,0,0)/0 lane 0');
  expect(await stateOf(user)).toEqual(seen);
});
