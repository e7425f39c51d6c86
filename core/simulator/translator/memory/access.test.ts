import { describe, expect, test } from 'vitest';
import { kernelSource } from '../../../../test-support/kernel-source';
import { MODES, runAssembly, runSource } from '../../../../test-support/run-assembly';

const LANES = Array.from({ length: 32 }, (_, lane) => lane);
const counting = (first: number) => Uint32Array.from({ length: 64 }, (_, index) => first + index);

describe.each(MODES)('in %s mode', (mode) => {
  /** s[0:1] points to `a`, s[2:3] to `b`, and s[4:5] to the middle of `a`. */
  function run(text: string) {
    const registers = { 's[0:1]': '&a', 's[2:3]': '&b', 's[4:5]': '&a+128' };
    const buffers = { a: counting(100), b: counting(200) };
    return runAssembly(`v_lshlrev_b32 v1, 2, v0\n${text}`, { mode, registers, buffers });
  }

  /** Each lane has 32 bytes of scratch, which begin as its number in each dword. It stores v4 in `out`. */
  function inScratch(body: string) {
    const fill = [0, 4, 8, 12].map((offset) => `scratch_store_b32 off, v0, off offset:${offset}`).join('\n');
    const text = `${fill}\n${body}\nv_lshlrev_b32 v1, 2, v0\nglobal_store_b32 v1, v4, s[2:3]`;
    const source = kernelSource(text, 'gfx1201', { private_segment_fixed_size: 32, enable_private_segment: 1 });
    return [
      ...runSource(source, { mode, buffers: { out: new Uint32Array(32) }, registers: { 's[2:3]': '&out' } }).buffers
        .out,
    ];
  }

  test('lanes may reach into different buffers', () => {
    const { vector } = run(`v_cmp_gt_u32 vcc_lo, 16, v0
      v_mov_b32 v2, s2\nv_cndmask_b32 v2, v2, s0, vcc_lo\nv_add_nc_u32 v2, v2, v1\nv_mov_b32 v3, s1
      global_load_b32 v4, v[2:3], off`);
    expect(vector('v4')).toEqual(LANES.map((lane) => (lane < 16 ? 100 : 200) + lane));
  });

  test('a 32-bit offset never counts as negative', () => {
    const text = 'v_sub_nc_u32 v1, 64, v1\nglobal_store_b32 v1, v0, s[4:5]';
    expect(() => run(text)).toThrow(/lane 17 /);
  });

  test('only the active lanes of a row need lie in the buffer, and only they store', () => {
    const { buffers, warnings } = run('s_mov_b32 exec_lo, 0xb\nglobal_store_b32 v1, v0, s[0:1] offset:240');
    expect([...buffers.a.subarray(59)]).toEqual([159, 0, 1, 162, 3]);
    expect(warnings).toEqual([]);
  });

  test('of loads that are checked together, the one at fault is named', () => {
    const text = 'global_load_b32 v2, v1, s[0:1]\nglobal_load_b32 v3, v1, s[0:1] offset:8192';
    expect(() => run(text)).toThrow(/^test\.s:3: fault/);
  });

  test("a load sees other lanes' stores before it, and none after it", () => {
    const { vector } = run(`v_xor_b32 v2, 124, v1\nglobal_load_b32 v3, v2, s[0:1]
      global_store_b32 v1, v0, s[0:1]\nglobal_load_b32 v4, v2, s[0:1]`);
    expect([vector('v3'), vector('v4')]).toEqual([LANES.map((lane) => 131 - lane), LANES.toReversed()]);
  });

  test("an unaligned word in scratch takes its bytes from the lane's own next dword", () => {
    expect(inScratch('scratch_load_b32 v4, off, off offset:3')).toEqual(LANES.map((lane) => lane << 8));
    const stored = 'v_mov_b32 v2, -1\nscratch_store_b16 off, v2, off offset:3\nscratch_load_b32 v4, off, off offset:4';
    expect(inScratch(stored)).toEqual(LANES.map(() => 0xff));
  });

  test.each([
    ['at the same offset', 'v_mov_b32 v2, 6', () => 6],
    ["at each lane's own offset", 'v_and_b32 v2, 7, v0', (lane: number) => lane % 8],
    ['only after many aligned ones', 's_cmp_eq_u32 s10, 0\ns_cselect_b32 s11, 3, 0\nv_mov_b32 v2, s11', () => 3],
  ])('so does one through the private segment buffer, %s', (_, setOffset, offsetOf) => {
    const rounds = setOffset.includes('s10') ? 20_000 : 0;
    const text = `s_mov_b32 s10, ${rounds}\nv_mov_b32 v3, 0\nv_add_nc_u32 v4, 0x44332200, v0
      .Lround: ${[0, 4, 8].map((offset) => `buffer_store_dword v3, off, s[0:3], 0 offset:${offset}`).join('\n')}
      ${setOffset}
      buffer_store_dword v4, v2, s[0:3], 0 offen
      buffer_load_dword v8, v2, s[0:3], 0 offen
      buffer_load_dwordx3 v[5:7], off, s[0:3], 0
      s_sub_u32 s10, s10, 1\ns_cbranch_scc0 .Lround
      v_lshlrev_b32 v1, 4, v0\nglobal_store_dwordx4 v1, v[5:8], s[8:9]`;
    const fields = { private_segment_fixed_size: 16, user_sgpr_private_segment_buffer: 1 };
    const settings = { mode, block: [32], buffers: { out: new Uint8Array(32 * 16) }, registers: { 's[8:9]': '&out' } };
    const expected = LANES.flatMap((lane) => {
      const word = [lane, 0x22, 0x33, 0x44];
      return [...Array.from({ length: 12 }, (_, byte) => word[byte - offsetOf(lane)] ?? 0), ...word];
    });
    expect([...runSource(kernelSource(text, 'gfx1030', fields), settings).buffers.out]).toEqual(expected);
  });

  test('a flat pointer to private memory reaches what scratch instructions do', () => {
    const body = `s_mov_b64 s[6:7], src_private_base\nv_mov_b32 v3, s7\nv_and_b32 v2, 8, v0\nflat_load_b64 v[5:6], v[2:3]
      v_add_nc_u32 v4, v5, v6`;
    expect(inScratch(body)).toEqual(LANES.map((lane) => 2 * lane));
  });
});

test.each([
  ['gfx90a', 0x0000_1234],
  ['gfx90a:sramecc-', 0xffff_1234],
  ['gfx906:sramecc+', 0x0000_1234],
])('on %s, loading half of a register full of ones leaves %i', (target, expected) => {
  const text = 'v_mov_b32 v1, 0\nv_mov_b32 v2, -1\nglobal_load_short_d16 v2, v1, s[0:1]';
  const { vector } = runAssembly(text, {
    target,
    registers: { 's[0:1]': '&a' },
    buffers: { a: Uint16Array.of(0x1234) },
  });
  expect(vector('v2')[0]).toBe(expected);
});
