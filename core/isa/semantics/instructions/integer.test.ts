import { describe, test } from 'vitest';
import { anyBits, check, checkAgainst } from '../../../../test-support/lanes';

const [word, long] = [anyBits(32), anyBits(64)];
const unsigned = (width: number, value: bigint) => BigInt.asUintN(width, value);
const signed = (width: number, value: bigint) => BigInt.asIntN(width, value);
const within = (low: bigint, high: bigint, value: bigint) => (value < low ? low : value > high ? high : value);
const saturated = (width: number, value: bigint) =>
  within(-(1n << BigInt(width - 1)), (1n << BigInt(width - 1)) - 1n, value);
const digits = (value: bigint) => value.toString(2).padStart(32, '0');
const middle = (...values: bigint[]) => values.sort((a, b) => Number(a - b))[1]!;

type Oracle = (a: bigint, b: bigint, c: bigint) => bigint | number;

describe('agrees with BigInt arithmetic', () => {
  test.each<[string, Oracle]>([
    ['v_add_nc_u32 v6, v0, v2 clamp', (a, b) => within(0n, 0xffff_ffffn, a + b)],
    ['v_sub_nc_u32 v6, v0, v2 clamp', (a, b) => within(0n, 0xffff_ffffn, a - b)],
    ['v_add_nc_i32 v6, v0, v2 clamp', (a, b) => saturated(32, signed(32, a) + signed(32, b))],
    ['v_sub_nc_i32 v6, v0, v2 clamp', (a, b) => saturated(32, signed(32, a) - signed(32, b))],
    ['v_subrev_nc_u32 v6, v0, v2', (a, b) => b - a],
    ['v_sub_nc_i16 v6, v0, v2 clamp', (a, b) => unsigned(16, saturated(16, signed(16, a) - signed(16, b)))],
    ['v_mad_u16 v6, v0, v2, v4 clamp', (a, b, c) => within(0n, 0xffffn, (a & 0xffffn) * (b & 0xffffn) + (c & 0xffffn))],
    ['v_mad_i32_i24 v6, v0, v2, v4', (a, b, c) => signed(24, a) * signed(24, b) + c],
    ['v_mad_i32_i24 v6, v0, v2, v4 clamp', (a, b, c) => saturated(32, signed(24, a) * signed(24, b) + signed(32, c))],
    ['v_mul_hi_i32 v6, v0, v2', (a, b) => (signed(32, a) * signed(32, b)) >> 32n],
    ['v_mul_hi_u32_u24 v6, v0, v2', (a, b) => (unsigned(24, a) * unsigned(24, b)) >> 32n],
    ['v_med3_i32 v6, v0, v2, v4', (a, b, c) => middle(signed(32, a), signed(32, b), signed(32, c))],
    ['v_bfe_u32 v6, v0, v2, v4', (a, b, c) => unsigned(Number(c & 31n), a >> (b & 31n))],
    ['v_bfe_i32 v6, v0, v2, v4', (a, b, c) => signed(Number(c & 31n), signed(32, a) >> (b & 31n))],
    ['v_alignbit_b32 v6, v0, v2, v4', (a, b, c) => ((a << 32n) | b) >> (c & 31n)],
    ['v_alignbyte_b32 v6, v0, v2, v4', (a, b, c) => ((a << 32n) | b) >> (8n * (c & 3n))],
    ['v_ashrrev_i16 v6, v0, v2', (a, b) => unsigned(16, signed(16, b) >> (a & 15n))],
    ['v_bfrev_b32 v6, v0', (a) => Number.parseInt(digits(a).split('').reverse().join(''), 2)],
    ['v_clz_i32_u32 v6, v0', (a) => digits(a).indexOf('1')],
    ['v_cls_i32 v6, v0', (a) => digits(a).indexOf(a >> 31n ? '0' : '1')],
    ['v_bcnt_u32_b32 v6, v0, v2', (a, b) => BigInt(digits(a).replaceAll('0', '').length) + b],
    ['v_sad_u32 v6, v0, v2, v4', (a, b, c) => (a > b ? a - b : b - a) + c],
  ])('%s', (text, oracle) => {
    checkAgainst(text, [word, word, word], (a, b, c) => unsigned(32, BigInt(oracle(a, b, c))));
  });

  test.each<[string, Oracle]>([
    ['v_add_co_u32 v6, s0, v0, v2 \n v_add_co_ci_u32 v7, s0, v1, v3, s0', (a, b) => a + b],
    ['v_sub_co_u32 v6, s0, v0, v2 \n v_sub_co_ci_u32 v7, s0, v1, v3, s0', (a, b) => a - b],
    ['v_subrev_co_u32 v6, s0, v0, v2 \n v_subrev_co_ci_u32 v7, s0, v1, v3, s0', (a, b) => b - a],
    ['v_mad_co_i64_i32 v[6:7], null, v0, v2, v[4:5]', (a, b, c) => signed(32, a) * signed(32, b) + c],
    ['v_ashrrev_i64 v[6:7], v0, v[2:3]', (a, b) => signed(64, b) >> (a & 63n)],
    [
      'v_mad_co_u64_u32 v[8:9], s0, v0, v2, v[4:5] \n v_cndmask_b32 v6, 0, 1, s0',
      (a, b, c) => (unsigned(32, a) * unsigned(32, b) + c) >> 64n,
    ],
    [
      'v_add_co_u32 v8, s0, v0, v2 \n v_add_co_ci_u32 v8, s0, v1, v3, s0 \n v_cndmask_b32 v6, 0, 1, s0',
      (a, b) => (a + b) >> 64n,
    ],
    ['v_cmp_lt_i64 s0, v[0:1], v[2:3] \n v_cndmask_b32 v6, 0, 1, s0', (a, b) => Number(signed(64, a) < signed(64, b))],
  ])('%s', (text, oracle) => {
    checkAgainst(text, [long, long, long], (a, b, c) => unsigned(64, BigInt(oracle(a, b, c))));
  });
});

test('v_bitop3 looks each bit up in its table', () => {
  const tables = [0x00, 0x1b, 0x80, 0x96, 0xca, 0xe8, 0xf1, 0xfe];
  // With these inputs, bit N of the result is row N of the table.
  for (const table of tables) {
    check(`v_bitop3_b32 v6, v0, v2, v4 bitop3:${table} \n v_and_b32 v6, 0xff, v6`, [0xf0, 0xcc, 0xaa], table, {
      target: 'gfx950',
    });
  }
});

test('v_perm_b32 picks bytes, signs and constants', () => {
  check('v_perm_b32 v6, v0, v2, v4', [0x7766_5544, 0x3322_1100, 0x0007_0304], 0x0077_3344);
  check('v_perm_b32 v6, v0, v2, v4', [0x8000_0000, 0x0000_8000, 0x0b0a_0908], 0xff00_00ff);
  check('v_perm_b32 v6, v0, v2, v4', [1, 1, 0x0c0d_0cff], 0x00ff_00ff);
});

test('sums of distances', () => {
  check('v_sad_u8 v6, v0, v2, v4', [0x0a00_ff01, 0x0005_0003, 100], 10 + 5 + 255 + 2 + 100);
  check('v_msad_u8 v6, v0, v2, v4', [0x0a00_ff01, 0x0005_0003, 100], 5 + 2 + 100);
  check('v_qsad_pk_u16_u8 v[6:7], v[0:1], v2, v[4:5]', [0x0807_0605_0403_0201n, 0, 1n << 48n], 0x0017_0012_000e_000an);
  check('v_lerp_u8 v6, v0, v2, v4', [0xff01_0001, 0xff02_0002, 0x0000_0001], 0xff01_0002);
});

test('v_screen_partition_4se_b32 names the engines under a rectangle', () => {
  const engines = (rectangle: number, expected: number) =>
    check('v_screen_partition_4se_b32 v6, v0', [rectangle], expected, { target: 'gfx900' });
  engines(0x00, 0b0001);
  engines(0x02, 0b0111);
  engines(0x04, 0b0101);
  engines(0x33, 0b1000);
});
