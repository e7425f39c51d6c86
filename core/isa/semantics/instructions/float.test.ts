import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { anyBits, check, checkAgainst, F16, F32, F64, KEEP_DENORMALS, resultsOf } from '../../../../test-support/lanes';

type Kind = typeof F32;
type Oracle = (a: number, b: number, c: number) => number;

const [UP, DOWN, TOWARD_ZERO] = [0b0101, 0b1010, 0b1111].map((bits) => ({ floatMode: KEEP_DENORMALS | bits }));
const [QUIET, SIGNALING, ONE] = [0x7fc0_0001, 0x7f80_0002, 0x3f80_0000];
const IEEE = 1 << 9;

function agrees(kind: Kind, text: string, oracle: Oracle) {
  const expected = (a: bigint, b: bigint, c: bigint) => kind.bits(oracle(kind.value(a), kind.value(b), kind.value(c)));
  checkAgainst(text, [kind.any, kind.any, kind.any], expected, { normalize: kind.normalize });
}

/** `v6, v0, v2` for 32 bits, and register pairs for 64. */
function operands(kind: Kind, count: number) {
  return [6, 0, 2, 4]
    .slice(0, count + 1)
    .map((n) => (kind === F64 ? `v[${n}:${n + 1}]` : `v${n}`))
    .join(', ');
}

describe.each([F16, F32, F64])('$name agrees with JavaScript', (kind) => {
  const preferNumber = (pick: (a: number, b: number) => number): Oracle => {
    return (a, b) => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : pick(a, b));
  };
  const exponentOf = (a: number) => {
    let exponent = -1080;
    while (2 ** exponent <= Math.abs(a)) exponent++;
    return exponent;
  };
  const scaled = (a: number, exponent: number) => a * 2 ** (exponent >> 1) * 2 ** (exponent - (exponent >> 1));
  test.each<[string, number, Oracle]>([
    ['add', 2, (a, b) => a + b],
    ['mul', 2, (a, b) => a * b],
    ['min_num', 2, preferNumber(Math.min)],
    ['max_num', 2, preferNumber(Math.max)],
    ['maximum', 2, (a, b) => Math.max(a, b)],
    ['floor', 1, (a) => Math.floor(a)],
    ['frexp_mant', 1, (a) => (a === 0 || !Number.isFinite(a) ? a : scaled(a, -exponentOf(a)))],
  ])('%s', (name, count, oracle) => agrees(kind, `v_${name}_${kind.name} ${operands(kind, count)}`, oracle));
});

test('ldexp rounds once, however far it scales', () => {
  const exponents = fc.integer({ min: -300, max: 300 }).map((exponent) => BigInt.asUintN(32, BigInt(exponent)));
  const oracle = (a: bigint, b: bigint) => F32.bits(F32.value(a) * 2 ** Number(BigInt.asIntN(32, b)));
  checkAgainst('v_ldexp_f32 v6, v0, v2', [F32.any, exponents], oracle, { normalize: F32.normalize });
  check('v_ldexp_f64 v[6:7], v[0:1], v2', [1n, 2097], F64.bits(2 ** 1023));
  check('v_ldexp_f64 v[6:7], v[0:1], v2', [F64.bits(1.5 * 2 ** 1023), -2097], 2n);
});

test('f16 fma rounds once', () => {
  agrees(F16, 'v_fma_f16 v6, v0, v2, v4', (a, b, c) => a * b + c);
  // 1025 * 1.5 lies halfway between two halves, and the tiny addend decides.
  check('v_fma_f16 v6, v0, v2, v4', [F16.bits(1025), F16.bits(1.5), 0x8001], F16.bits(1537));
});

describe.each([F32, F64])('the $name division sequence', (kind) => {
  const r = (n: number) => (kind === F64 ? `v[${n}:${n + 1}]` : `v${n}`);
  const [numerator, denominator, d, n, inverse, error, quotient] = [0, 2, 10, 12, 14, 16, 6].map(r);
  const refine = `v_fma_T ${error}, -${d}, ${inverse}, 1.0 \n v_fma_T ${inverse}, ${error}, ${inverse}, ${inverse}`;
  const residual = `v_fma_T ${error}, -${d}, ${quotient}, ${n}`;
  const text = `v_div_scale_T ${d}, null, ${denominator}, ${denominator}, ${numerator}
    v_div_scale_T ${n}, vcc_lo, ${numerator}, ${denominator}, ${numerator}
    v_rcp_T ${inverse}, ${d} \n ${refine} \n v_mul_T ${quotient}, ${n}, ${inverse} \n ${residual}
    v_fma_T ${quotient}, ${error}, ${inverse}, ${quotient} \n ${residual}
    v_div_fmas_T ${quotient}, ${error}, ${inverse}, ${quotient}
    v_div_fixup_T ${quotient}, ${quotient}, ${denominator}, ${numerator}`.replaceAll('_T', `_${kind.name}`);

  test('is correctly rounded', () => agrees(kind, text, (a, b) => a / b));

  test('rounds denormal quotients once', () => {
    const tiny = anyBits(kind === F64 ? 54 : 25);
    const near = anyBits(kind === F64 ? 52 : 23).map((fraction) => kind.bits(2) | fraction);
    checkAgainst(text, [tiny, near], (a, b) => kind.bits(kind.value(a) / kind.value(b)));
  });
});

describe('directed rounding', () => {
  /** `exact` must fit in an f64. */
  const roundedDown = (kind: Kind, exact: number) => {
    const nearest = kind.bits(exact);
    if (!(kind.value(nearest) > exact)) return nearest;
    return exact > 0 ? nearest - 1n : nearest + 1n;
  };
  const directions = (kind: Kind) => {
    const down = (exact: number) => roundedDown(kind, exact);
    const up = (exact: number) => kind.bits(-kind.value(down(-exact)));
    return [
      [DOWN, down],
      [UP, up],
      [TOWARD_ZERO, (exact: number) => (exact < 0 ? up(exact) : down(exact))],
    ] as const;
  };

  test.each<[string, Kind, Kind, (a: number, b: number) => number]>([
    ['v_mul_f32 v6, v0, v2', F32, F32, (a, b) => a * b],
    ['v_mul_f16 v6, v0, v2', F16, F16, (a, b) => a * b],
    ['v_cvt_f16_f32 v6, v0', F16, F32, (a) => a],
    ['v_cvt_f32_f64 v6, v[0:1]', F32, F64, (a) => a],
  ])('%s', (text, result, source, exact) => {
    for (const [mode, round] of directions(result)) {
      const oracle = (a: bigint, b: bigint) => round(exact(source.value(a), source.value(b)));
      checkAgainst(text, [source.any, source.any], oracle, { ...mode, normalize: result.normalize });
    }
  });

  test('sums', () => {
    check('v_add_f64 v[6:7], 1.0, v[0:1]', [1n], F64.bits(1) + 1n, UP);
    check('v_sub_f32 v6, 1.0, v0', [1], ONE - 1, TOWARD_ZERO);
    check('v_sub_f32 v6, v0, v0', [ONE], 0x8000_0000, DOWN);
    check('v_cvt_f32_u32 v6, v0', [0xffff_ffff], 0x4f7f_ffff, TOWARD_ZERO);
  });
});

test('MODE flushes denormal inputs and results separately', () => {
  const [flushAll, keepInputs, keepResults] = [0x00, 0x50, 0xa0].map((floatMode) => ({ floatMode }));
  check('v_mul_f32 v6, 4.0, v0', [0x8040_0000], 0x8000_0000, flushAll);
  check('v_mul_f32 v6, 4.0, v0', [0x0040_0000], 0x0100_0000, keepInputs);
  check('v_mul_f32 v6, 0.5, v0', [0x0080_0000], 0, keepInputs);
  check('v_mul_f32 v6, 0.5, v0', [0x0080_0000], 0x0040_0000, keepResults);
  check('v_mul_f16 v6, 0.5, v0', [0x0400], 0, flushAll);
  check('v_add_f64 v[6:7], v[0:1], v[0:1]', [1n], 0, flushAll);
  check('v_mad_f32 v6, 0.5, v0, 0', [0x0080_0000], 0, { target: 'gfx900' });
});

test('FP16_OVFL keeps overflows finite', () => {
  const saturating = { floatMode: KEEP_DENORMALS | (1 << 23) };
  check('v_cvt_f16_f32 v6, v0', [F32.bits(-1e6)], 0xfbff, saturating);
  check('v_cvt_f16_f32 v6, v0', [F32.bits(Infinity)], 0x7c00, saturating);
});

test('a signalling NaN wins max only in IEEE mode, which gfx12 lacks', () => {
  check('v_max_f32 v6, v0, v2', [ONE, SIGNALING], 0x7fc0_0002, { target: 'gfx900', floatMode: IEEE });
  check('v_max_f32 v6, v0, v2', [ONE, QUIET], ONE, { target: 'gfx900', floatMode: IEEE });
  check('v_max_f32 v6, v0, v2', [ONE, SIGNALING], ONE, { target: 'gfx900' });
  check('v_max_num_f32 v6, v0, v2', [ONE, SIGNALING], ONE, { floatMode: IEEE });
  check('v_maximum_f32 v6, v0, v2', [QUIET, SIGNALING], 0x7fc0_0002);
  check('v_med3_num_f32 v6, v0, 2.0, 1.0', [QUIET], ONE);
});

test('v_cmp_class tells the ten classes apart', () => {
  const classes = [0x7d00, 0x7e00, 0xfc00, 0xbc00, 0x8001, 0x8000, 0x0000, 0x03ff, 0x0400, 0x7c00];
  const rows = classes.flatMap((value) => classes.map((_, bit) => [value, 1 << bit]));
  const results = resultsOf('v_cmp_class_f16 s0, v0, v2 \n v_cndmask_b32 v6, 0, 1, s0', rows, { floatMode: 0 });
  expect(results).toEqual(classes.flatMap((_, row) => classes.map((_, bit) => BigInt(row === bit))));
});

test('conversions', () => {
  checkAgainst('v_cvt_f16_f32 v6, v0', [F32.any], (a) => F16.bits(F32.value(a)), { normalize: F16.normalize });
  checkAgainst('v_cvt_f32_f16 v6, v0', [F16.any], (a) => F32.bits(F16.value(a)), { normalize: F32.normalize });
  check('v_cvt_f32_f16 v6, v0', [0xfc01], 0xffc0_2000);
  check('v_cvt_i32_f32 v6, v0', [F32.bits(-3e9)], 0x8000_0000);
  check('v_cvt_u16_f16 v6, v0', [F16.bits(-2)], 0);
  check('v_cvt_nearest_i32_f32 v6, v0', [F32.bits(-2.5)], -2);
  check('v_cvt_pk_rtz_f16_f32 v6, v0, v2', [F32.bits(1e6), F32.bits(2047.9)], 0x67ff_7bff);
  check('v_cvt_pk_norm_i16_f32 v6, v0, v2', [F32.bits(-2), F32.bits(0.25)], 0x2000_8001);
  check('v_cvt_pk_bf16_f32 v6, v0, v2', [0x3f80_8000, 0x3f81_8000], 0x3f82_3f80, { target: 'gfx950' });
  check('v_cvt_off_f32_i4 v6, v0', [9], F32.bits(-7 / 16));
  check('v_fract_f32 v6, v0', [F32.bits(-1e-20)], 0x3f7f_ffff);
});

test('mixed precision takes each source as op_sel_hi says', () => {
  const halves = (F16.bits(3) << 16n) | F16.bits(5);
  check('v_fma_mix_f32 v6, v0, -v0, v2 op_sel:[1,0,0] op_sel_hi:[1,1,0]', [halves, ONE], F32.bits(-14));
  check('v_fma_mixhi_f16 v6, v2, v2, v2', [0, ONE, 0, 0x1234], 0x4000_1234);
});

test('approximate instructions stay within one unit in the last place', () => {
  const inputs = fc.sample(fc.noBias(fc.integer({ min: 0x3c00_0000, max: 0x42f0_0000 })), { seed: 1, numRuns: 256 });
  const oracles = {
    rcp: (x: number) => 1 / x,
    rsq: (x: number) => x ** -0.5,
    exp: (x: number) => Math.exp(x * Math.LN2),
  };
  for (const [name, oracle] of Object.entries(oracles)) {
    const results = resultsOf(
      `v_${name}_f32 v6, v0`,
      inputs.map((input) => [input]),
    );
    const errors = inputs.map((input, lane) => Number(results[lane]! - F32.bits(oracle(F32.value(BigInt(input))))));
    expect(Math.max(...errors.map(Math.abs)), name).toBeLessThanOrEqual(1);
  }
  check('v_rsq_f32 v6, v0', [0x8000_0001], 0xff80_0000);
  check('v_log_f32 v6, -1.0', [], 0xffc0_0000);
  check('v_cos_f32 v6, v0', [F32.bits(0.25)], 0);
  check('v_sin_f32 v6, v0', [F32.bits(-100.25)], F32.bits(-1));
});

test('v_trig_preop_f64 gives successive pieces of 2/π', () => {
  // 2/π = 0x0.a2f9836e4e441529fc2757d1f534ddc0...
  const twoOverPi = 0xa2f9_836e_4e44_1529_fc27_57d1_f534_ddc0n;
  const piece = (skipped: number) =>
    Number(BigInt.asUintN(53, twoOverPi >> BigInt(75 - skipped))) * 2 ** (-53 - skipped);
  check('v_trig_preop_f64 v[6:7], 1.0, 0', [], F64.bits(piece(0)));
  check('v_trig_preop_f64 v[6:7], v[0:1], 1', [F64.bits(2 ** 60)], F64.bits(piece(53 + 6)));
});

test('graphics helpers', () => {
  const direction = [1, -4, 2].map(F32.bits);
  for (const [name, expected] of Object.entries({ id: 3, sc: 1, tc: -2, ma: -8 })) {
    check(`v_cube${name}_f32 v6, v0, v2, v4`, direction, F32.bits(expected));
  }
  check('v_mul_dx9_zero_f32 v6, v0, v2', [0x8000_0000, QUIET], 0);
});
