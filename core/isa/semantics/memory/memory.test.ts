import { describe, expect, test } from 'vitest';
import { F32, laneNumbers, runBothWays } from '../../../../test-support/lanes';

/** Four lanes, with s[0:1] pointing at `words`, v0 = lane and v1 = 4 * lane. */
function run(text: string, target = 'gfx1201', words = laneNumbers(64).map((n) => 100 + n)) {
  const result = runBothWays(text.replaceAll(';', '\n'), {
    target,
    lanes: 4,
    registers: { 's[0:1]': '&data', v0: [0, 1, 2, 3], v1: [0, 4, 8, 12], v2: 0xaaaa_bbbb },
    buffers: { data: Uint32Array.from(words) },
  });
  return { ...result, lanes: (name = 'v2') => result.vector(name).slice(0, 4), data: [...result.buffers.data] };
}

describe('loads and stores', () => {
  test('narrow loads extend by their type', () => {
    expect(run('global_load_i8 v2, v0, s[0:1]', 'gfx1201', [0x807f_ff01]).lanes()).toEqual([
      1,
      -1 >>> 0,
      127,
      -128 >>> 0,
    ]);
    expect(run('s_load_i16 s2, s[0:1], 2', 'gfx1201', [0x8000_0001]).scalar('s2')).toBe(0xffff_8000);
  });

  test('a d16 load keeps the other half, except with the error correction of CDNA', () => {
    const text = 'global_load_short_d16_hi v2, v1, s[0:1]';
    expect(run(text, 'gfx900').lanes()[0]).toBe(0x0064_bbbb);
    expect(run(text, 'gfx90a').lanes()[0]).toBe(0x0064_0000);
  });

  test('a d16_hi store takes the high half', () => {
    expect(run('global_store_d16_hi_b8 v0, v2, s[0:1] offset:1', 'gfx1201', [0, 0]).data).toEqual([0xaaaa_aa00, 0xaa]);
  });

  test('block transfers skip the registers that M0 leaves out', () => {
    const result = run('s_mov_b32 m0, 5; v_mov_b32 v11, 7; global_load_block v[10:41], v1, s[0:1]');
    expect(['v10', 'v11', 'v12'].map((name) => result.lanes(name)[1])).toEqual([101, 7, 103]);
  });

  test('addtid addresses by lane', () => {
    expect(run('global_load_addtid_b32 v2, s[0:1] offset:8').lanes()).toEqual([102, 103, 104, 105]);
    expect(run('s_mov_b32 m0, 8; ds_store_addtid_b32 v0 offset:4; ds_load_b32 v2, v1 offset:12').lanes()).toEqual([
      0, 1, 2, 3,
    ]);
  });

  test('two-address LDS offsets count elements', () => {
    const result = run(
      'ds_store_2addr_stride64_b32 v1, v0, v1 offset0:1 offset1:2; ds_load_2addr_b32 v[2:3], v1 offset0:128 offset1:64',
    );
    expect([result.lanes('v2'), result.lanes('v3')]).toEqual([
      [0, 4, 8, 12],
      [0, 1, 2, 3],
    ]);
  });

  test('a scalar address is aligned as a whole, but on gfx12 part by part', () => {
    const text = 's_add_u32 s0, s0, 2; s_mov_b32 s3, 2; s_load_dword s2, s[0:1], s3';
    expect([run(text, 'gfx908').scalar('s2'), run(text, 'gfx1201').scalar('s2')]).toEqual([101, 100]);
  });

  test('scalar stores and atomics', () => {
    const result = run('s_mov_b32 s2, 5; s_store_dword s2, s[0:1], 4; s_atomic_add s2, s[0:1], 8 glc', 'gfx900');
    expect([result.data.slice(0, 3), result.scalar('s2')]).toEqual([[100, 5, 107], 102]);
  });
});

describe('atomics', () => {
  /** Every lane updates word 0. */
  const atomic = (text: string, start: number, target?: string) => {
    const result = run(`v_mov_b32 v9, 0; ${text}`, target, [start]);
    return [...result.lanes(), result.data[0]];
  };

  test('lanes take their turns and see the value before their own', () => {
    expect(atomic('v_mov_b32 v3, 2; global_atomic_inc_u32 v2, v9, v3, s[0:1] th:TH_ATOMIC_RETURN', 1)).toEqual([
      1, 2, 0, 1, 2,
    ]);
    expect(atomic('v_mov_b32 v3, 2; global_atomic_dec v2, v9, v3, s[0:1] glc', 7, 'gfx900')).toEqual([7, 2, 1, 0, 2]);
    expect(atomic('global_atomic_sub_clamp_u32 v2, v9, v0, s[0:1] th:TH_ATOMIC_RETURN', 4)).toEqual([4, 4, 3, 1, 0]);
    expect(atomic('global_atomic_cond_sub_u32 v2, v9, v0, s[0:1] th:TH_ATOMIC_RETURN', 4)).toEqual([4, 4, 3, 1, 1]);
  });

  test('compare-and-swap has its operands the other way round in LDS before gfx11', () => {
    expect(atomic('global_atomic_cmpswap_b32 v2, v9, v[0:1], s[0:1] th:TH_ATOMIC_RETURN', 8)).toEqual([8, 8, 8, 2, 2]);
    const lds = (name: string, target: string) =>
      run(`v_mov_b32 v9, 8; ds_write_b32 v9, v9; ${name} v2, v9, v1, v0`, target).lanes();
    expect(lds('ds_cmpst_rtn_b32', 'gfx900')).toEqual([8, 8, 8, 2]);
    expect(lds('ds_cmpstore_rtn_b32', 'gfx1100')).toEqual([8, 8, 8, 8]);
  });

  test('float additions flush denormals only on the first two CDNA generations', () => {
    const text = 'global_atomic_add_f32 v9, v0, s[0:1]';
    expect([atomic(text, 0, 'gfx90a').at(-1), atomic(text, 0, 'gfx942').at(-1)]).toEqual([0, 6]);
  });

  test('packed and float forms', () => {
    expect(atomic('v_mov_b32 v3, 0x40003f80; global_atomic_pk_add_bf16 v9, v3, s[0:1]', 0).at(-1)).toBe(0x4100_4080);
    expect(atomic('v_cvt_f32_u32 v3, v0; global_atomic_max_num_f32 v9, v3, s[0:1]', 0x7fc0_0000).at(-1)).toBe(
      Number(F32.bits(3)),
    );
  });

  test('ds_append counts the active lanes once', () => {
    expect(run('v_mov_b32 v9, 0; ds_store_b32 v9, v9; ds_append v2; ds_append v2').lanes()).toEqual([4, 4, 4, 4]);
  });

  test('src2 forms take their operand from LDS', () => {
    const text = 'ds_write2_b32 v1, v0, v1 offset1:16; ds_add_src2_u32 v1 offset:16; ds_read_b32 v2, v1';
    expect(run(text, 'gfx900').lanes()).toEqual([0, 5, 10, 15]);
  });
});

describe('buffers', () => {
  const FORMAT = { gfx9: 0x2_0000, later: 0x1_6000 };
  const [RAW, STRUCTURED, ADD_LANE, SWIZZLE] = [3 << 28, 0, 1 << 23, 0x8000_0000];
  const resource = (layout: number, records: number, flags: number) =>
    `s_or_b32 s1, s1, ${layout}; s_mov_b32 s2, ${records}; s_mov_b32 s3, ${flags};`;

  test('each dword of a raw access is checked by itself', () => {
    const result = run(`${resource(0, 12, RAW | FORMAT.later)} buffer_load_b64 v[2:3], v1, s[0:3], null offen`);
    expect([result.lanes('v2'), result.lanes('v3')]).toEqual([
      [100, 101, 102, 0],
      [101, 102, 0, 0],
    ]);
  });

  test('stores out of range are dropped, even far away', () => {
    const text = `${resource(0, 8, FORMAT.gfx9)} v_mul_lo_u32 v3, v0, -4; buffer_store_dword v0, v3, s[0:3], 0 offen`;
    expect(run(text, 'gfx900', [9, 9]).data).toEqual([0, 9]);
  });

  test('soffset counts against the size only from gfx10 on', () => {
    const load = 'buffer_load_dword v2, v1, s[0:3], 4 offen';
    expect(run(resource(0, 12, FORMAT.gfx9) + load, 'gfx900').lanes()).toEqual([101, 102, 103, 0]);
    expect(run(resource(0, 12, RAW | FORMAT.later) + load, 'gfx1030').lanes()).toEqual([101, 102, 0, 0]);
  });

  test('a structured buffer checks the index and the offset in the record', () => {
    const start = resource(12 << 16, 3, STRUCTURED | FORMAT.later);
    expect(run(`${start} buffer_load_b32 v2, v0, s[0:3], null idxen offset:8`).lanes()).toEqual([102, 105, 108, 0]);
    expect(run(`${start} buffer_load_b32 v2, v0, s[0:3], null idxen offset:12`).lanes()).toEqual([0, 0, 0, 0]);
  });

  test('swizzling interleaves the dwords of eight records', () => {
    const start = resource((SWIZZLE | (16 << 16)) >>> 0, 64, ADD_LANE);
    const result = run(`${start} buffer_load_dwordx2 v[2:3], off, s[0:3], 0 offset:4`, 'gfx900');
    expect([result.lanes('v2'), result.lanes('v3')]).toEqual([
      [108, 109, 110, 111],
      [116, 117, 118, 119],
    ]);
  });

  test('a resource with no format is unbound', () => {
    expect(run(`${resource(0, 64, 0)} buffer_load_dword v2, v1, s[0:3], 0 offen`, 'gfx900').lanes()).toEqual([
      0, 0, 0, 0,
    ]);
  });

  test('an atomic returns in place, and 0 out of range', () => {
    const result = run(`${resource(0, 8, FORMAT.gfx9)} buffer_atomic_swap v0, v1, s[0:3], 0 offen glc`, 'gfx900');
    expect([result.lanes('v0'), result.data.slice(0, 3)]).toEqual([
      [100, 101, 0, 0],
      [0, 1, 102],
    ]);
  });

  test('scalar loads give 0 for the dwords beyond the end', () => {
    const result = run(
      `${resource(0, 8, 0)} s_buffer_load_b64 s[4:5], s[0:3], 4; s_buffer_load_b32 s6, s[0:3], 0x7ffff0`,
    );
    expect(['s4', 's5', 's6'].map((name) => result.scalar(name))).toEqual([101, 0, 0]);
  });

  test('scalar atomics go through a resource too', () => {
    const result = run(`${resource(0, 8, 0)} s_mov_b32 s4, 1; s_buffer_atomic_add s4, s[0:3], 4 glc`, 'gfx900');
    expect([result.scalar('s4'), result.data[1]]).toEqual([101, 102]);
  });
});
