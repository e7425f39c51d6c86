import { expect, test } from 'vitest';
import { bare } from '../../test-support/debug-launches';
import { check, programOf } from '../../test-support/debug-transcript';
import { describeWithLlvm } from '../../test-support/tools';

const BOTH = ['nan', 'infinity'];

async function start(launch, filters: string[]) {
  const user = await check(launch, '');
  await user.client.request('setExceptionBreakpoints', { filters });
  return user;
}

/** What each stop says, up to the end of the run. */
async function findings(code: string, filters = BOTH, target = 'gfx1201') {
  const user = await start(bare(`${code}\ns_endpgm`, { target }), filters);
  const found = [];
  for (let lines = await user.act('start'); !lines.at(-1).startsWith('exited'); lines = await user.act('continue')) {
    found.push(/fault: (.*)/.exec(lines.join('\n'))[1].replace(' of wave (0,0,0)/0', ''));
  }
  return found;
}

const POLE = `v_cvt_f32_u32 v1, v0
  v_subrev_f32 v1, 5.0, v1
  v_mov_b32 v2, v1
  v_rcp_f32 v1, v1
  v_add_f32 v1, 1.0, v1
  v_mul_f32 v1, v1, -v2
  v_add_f32 v1, 1.0, v1`;

test('a wave stops before the instruction, with its sources intact, and goes on to the same result', async () => {
  const user = await start(bare(`${POLE}\ns_endpgm`, { grid: [2] }), ['infinity']);
  await user.play(
    `> start
    kernel.s:4: fault: lane 5 of wave (0,0,0)/0 produces inf in v1: v_rcp_f32 of v1 = 0
    exception in (0,0,0)/0 lane 5: v_rcp_f32 v1, v1
    > v1.f32@7
    2
    > next
    step in (0,0,0)/0 lane 5: v_add_f32 v1, 1.0, v1
    > v1.f32@7
    0.5
    > step back
    step in (0,0,0)/0 lane 5: v_rcp_f32 v1, v1
    > continue
    .text finished on gfx1201: 2 workgroups of 1 wave
    exited with 0`,
  );
});

test('the filters are off at first', async () => {
  const user = await check(bare(`${POLE}\ns_endpgm`), '');
  expect((await user.act('start')).at(-1)).toBe('exited with 0');
});

test('what is only handed on is not produced', async () => {
  const nan = 'lane 5 produces nan in v1: v_mul_f32 of v1 = inf, v2 = 0';
  expect(await findings(POLE)).toEqual(['lane 5 produces inf in v1: v_rcp_f32 of v1 = 0', nan]);
  expect(await findings(POLE, ['nan'])).toEqual([nan]);
  expect(await findings('v_add_f32 v1, 0xff800000, v1\nv_fmac_f32 v1, v2, v2')).toEqual([]);
});

test('lanes that are off produce nothing', async () => {
  expect(await findings(`v_mov_b32 v1, -1\ns_mov_b32 exec_lo, 4\nv_mov_b32 v2, 1.0\nv_rcp_f32 v1, v2`)).toEqual([]);
});

test.each([
  [
    'gfx1201',
    's_mov_b32 s4, 3e38\ns_add_f32 s4, s4, s4',
    'wave (0,0,0)/0 produces inf in s4: s_add_f32 of s4 = 3e+38, s4 = 3e+38',
  ],
  ['gfx1201', 'v_sqrt_f64 v[2:3], -1.0', 'lane 0 produces nan in v[2:3]: v_sqrt_f64 of -1.0'],
  ['gfx1201', 'v_cvt_f16_f32 v1.h, 70000.0', 'lane 0 produces inf in v1.h: v_cvt_f16_f32 of 70000'],
  [
    'gfx900',
    'v_mov_b32 v1, 0x5c003c00\nv_pk_mul_f16 v2, v1, v1',
    'lane 0 produces inf in v2: v_pk_mul_f16 of v1 = {1, 256}, v1 = {1, 256}',
  ],
  [
    'gfx1201',
    'v_mov_b32 v1, 1e30\nv_dual_mov_b32 v2, v0 :: v_dual_mul_f32 v3, v1, v1',
    'lane 0 produces inf in v3: v_dual_mul_f32 of v1 = 1e+30, v1 = 1e+30',
  ],
  [
    'gfx942',
    'v_mov_b32 v1, 1e30\ns_nop 4\nv_mfma_f32_16x16x4_f32 v[4:7], v1, v1, 0',
    'lane 0 produces inf in v[4:7]: v_mfma_f32_16x16x4_f32 of v1 across lanes (all finite), ' +
      'v1 across lanes (all finite)',
  ],
])('on %s: %s', async (target, code, finding) => {
  expect(await findings(code, BOTH, target)).toEqual([finding]);
});

test('the steps of a division count as one', async () => {
  const divide = (numerator, denominator) => `v_mov_b32 v1, ${numerator}
    v_mov_b32 v2, ${denominator}
    v_div_scale_f32 v3, null, v2, v2, v1
    v_rcp_f32 v4, v3
    v_fma_f32 v5, -v3, v4, 1.0
    v_fmac_f32 v4, v5, v4
    v_div_scale_f32 v5, vcc_lo, v1, v2, v1
    v_mul_f32 v6, v5, v4
    v_fma_f32 v3, -v3, v6, v5
    v_div_fmas_f32 v3, v3, v4, v6
    v_div_fixup_f32 v3, v3, v2, v1`;
  expect(await findings(divide(0, '2.0'))).toEqual([]);
  expect(await findings(divide('1.0', '0x7f800000'))).toEqual([]);
  expect(await findings(divide(0, 0))).toEqual(['lane 0 produces nan in v3: v_div_fixup_f32 of v1 = 0, v2 = 0']);
});

describeWithLlvm('in compiled code', () => {
  test.each(['-O0', '-O2'])('at %s, only the division that goes wrong stops', async (level) => {
    const source = `__global__ void divide(float *singles, double *doubles) {
      int id = threadIdx.x;
      singles[id] = singles[id] / (id + 1.0f);
      doubles[id] = doubles[id] / (id + 1.0);
      singles[id + 32] = singles[id + 32] / (id - 9.0f);
    }`;
    const buffers = { singles: { type: 'f32', count: 64 }, doubles: { type: 'f64', count: 32 } };
    const program = programOf(source, 'divide.hip');
    const launch = { program, kernel: 'divide', target: 'gfx1201', compilerFlags: [level], block: [32], buffers };
    const user = await start({ ...launch, args: ['&singles', '&doubles'] }, BOTH);
    expect((await user.act('start')).join()).toMatch(/divide.hip:5 .* lane 9 .* produces nan .* v_div_fixup_f32/);
    expect((await user.act('continue')).at(-1)).toBe('exited with 0');
  });
});
