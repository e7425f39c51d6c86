import { describe, expect, it } from 'vitest';
import { laneNumbers as range, runBothWays } from '../../../../test-support/lanes';
import { runAssembly } from '../../../../test-support/run-assembly';
import { singleBits as f32 } from '../values/float-format';

const SATURATING = 's_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1\n';

/** The result is in v0 and up, which start as 0xaaaaaaaa. `sources` go in v32 and up. */
function check(target: string, text: string, sources: number[], ...expected: number[]) {
  const registers = {
    v0: 0xaaaa_aaaa,
    ...Object.fromEntries(sources.map((value, index) => [`v${32 + index}`, value])),
  };
  const { vector } = runBothWays(text, { target, registers });
  expect(
    expected.map((_, index) => vector(`v${index}`)[0]),
    text,
  ).toEqual(expected);
}

/** Applies an instruction to any number of inputs, a wave at a time. */
function applyToAll(target: string, text: string, inputs: number[]) {
  const { vector, waves } = runAssembly(text, { target, lanes: inputs.length, registers: { v1: inputs, v0: 0 } });
  return waves.flatMap((_, wave) => vector('v0', wave)).slice(0, inputs.length);
}

describe.each([
  // The largest finite code and its value are from the manuals' tables.
  ['gfx942', 'fp8', 3, 8, 0x7f, 240],
  ['gfx942', 'bf8', 2, 16, 0x7f, 57344],
  ['gfx950', 'fp8', 3, 7, 0x7e, 448],
  ['gfx1201', 'bf8', 2, 15, 0x7b, 57344],
])('%s %s', (target, name, fractionBits, bias, largestCode, largest) => {
  const codes = range(largestCode + 1);
  const values = codes.map((code) => {
    const [exponent, fraction] = [code >> fractionBits, (code % 2 ** fractionBits) / 2 ** fractionBits];
    return exponent === 0 ? fraction * 2 ** (1 - bias) : (1 + fraction) * 2 ** (exponent - bias);
  });
  const narrowed = (inputs: number[]) => applyToAll(target, `v_cvt_pk_${name}_f32 v0, v1, 0`, inputs);

  it('widens every finite code', () => {
    expect(values.at(-1)).toBe(largest);
    expect(applyToAll(target, `v_cvt_f32_${name} v0, v1`, codes)).toEqual(values.map(f32));
  });

  it('narrows to the nearest code, and ties to the even one', () => {
    const middles = values.slice(1).map((value, below) => f32((value + values[below]!) / 2));
    expect(narrowed(values.slice(1).map((value) => f32(-value)))).toEqual(codes.slice(1).map((code) => code | 0x80));
    expect(narrowed(middles)).toEqual(middles.map((_, below) => below + (below % 2)));
    expect(narrowed(middles.map((bits) => bits + 1))).toEqual(codes.slice(1));
    expect(narrowed(middles.map((bits) => bits - 1))).toEqual(codes.slice(0, -1));
  });
});

describe('special values', () => {
  it('overflow to NaN or infinity, or saturate under FP16_OVFL', () => {
    const sources = [f32(-1e6), f32(Infinity)];
    check('gfx950', 'v_cvt_pk_fp8_f32 v0, v32, v33', sources, 0xaaaa_7fff);
    check('gfx950', 'v_cvt_pk_bf8_f32 v0, v32, v33', sources, 0xaaaa_7cfc);
    check('gfx942', 'v_cvt_pk_fp8_f32 v0, v32, v33', sources, 0xaaaa_8080);
    check('gfx950', `${SATURATING}v_cvt_pk_fp8_f32 v0, v32, v33`, sources, 0xaaaa_7efe);
    check('gfx942', `${SATURATING}v_cvt_pk_bf8_f32 v0, v32, v33`, sources, 0xaaaa_7fff);
  });

  it('keep NaN, and on gfx942 have no -0', () => {
    check('gfx942', `${SATURATING}v_cvt_pk_fp8_f32 v0, v32, v33`, [f32(-1e-9), 0x7fc0_0000], 0xaaaa_8000);
    check('gfx950', `${SATURATING}v_cvt_pk_fp8_f32 v0, v32, v33`, [f32(-1e-9), 0x7fc0_0000], 0xaaaa_7f80);
  });

  it('widen', () => {
    const widened = (target: string, name: string, codes: number[]) => [
      ...new Float32Array(Uint32Array.from(applyToAll(target, `v_cvt_f32_${name} v0, v1`, codes)).buffer),
    ];
    expect(widened('gfx942', 'bf8', [0x80, 0xfc])).toEqual([NaN, -32768]);
    expect(widened('gfx950', 'bf8', [0x80, 0xfc, 0x7d])).toEqual([-0, -Infinity, NaN]);
    expect(widened('gfx950', 'fp8', [0xff])).toEqual([NaN]);
  });
});

describe('parts of registers', () => {
  // 1, 2, 4 and 8, lowest first.
  const BYTES = 0x5048_4038;

  it('are read by SDWA, byte_sel and op_sel', () => {
    check('gfx950', 'v_cvt_f32_fp8_sdwa v0, v32 src0_sel:BYTE_2', [BYTES], f32(4));
    check('gfx950', 'v_cvt_pk_f32_fp8_sdwa v[0:1], v32 src0_sel:WORD_1', [BYTES], f32(4), f32(8));
    check('gfx1201', 'v_cvt_f32_fp8 v0, v32 byte_sel:1', [BYTES], f32(2));
    check('gfx1201', 'v_cvt_pk_f32_fp8_e64 v[0:1], v32 op_sel:[1,0]', [BYTES], f32(4), f32(8));
    check('gfx950', 'v_cvt_scalef32_f32_fp8 v0, v32, 1.0 op_sel:[1,0,0]', [BYTES], f32(2));
    check('gfx950', 'v_cvt_scalef32_f16_fp8 v0, v32, 1.0 op_sel:[0,1,1]', [BYTES], 0x4400_aaaa);
  });

  it('are written by op_sel and byte_sel', () => {
    check('gfx950', 'v_cvt_pk_fp8_f32 v0, 1.0, -v32 op_sel:[0,0,1]', [f32(2)], 0xc038_aaaa);
    check('gfx950', 'v_cvt_sr_fp8_f32 v0, 1.0, 0 op_sel:[0,0,1,0]', [], 0xaaaa_38aa);
    check('gfx1201', 'v_cvt_sr_fp8_f32 v0, 1.0, 0 byte_sel:2', [], 0xaa38_aaaa);
  });
});

describe('stochastic rounding', () => {
  it('rounds up if the random bits carry into the last place', () => {
    const quarterUp = f32(1 + 1 / 32);
    check('gfx950', 'v_cvt_sr_fp8_f32 v0, v32, v33', [quarterUp, 0xbfff_ffff], 0xaaaa_aa38);
    check('gfx950', 'v_cvt_sr_fp8_f32 v0, v32, v33', [quarterUp, 0xc000_0000], 0xaaaa_aa39);
    check('gfx950', 'v_cvt_sr_fp8_f32 v0, v32, v33', [f32(2 ** -10), 0x8000_0000], 0xaaaa_aa01);
    check('gfx950', 'v_cvt_sr_f16_f32 v0, v32, v33', [f32(1 + 2 ** -11), 0x8000_0000], 0xaaaa_3c01);
    check('gfx950', 'v_cvt_sr_bf16_f32 v0, v32, v33 op_sel:[0,0,1]', [f32(1 + 2 ** -8), 0x7fff_ffff], 0x3f80_aaaa);
  });

  it('steps the random bits for each further element', () => {
    const sources = [f32(1.25), f32(1.25), 0x4000_0000];
    check('gfx950', 'v_cvt_scalef32_sr_pk_fp4_f32 v0, v[32:33], v34, 1.0', sources, 0xaaaa_aa32);
  });
});

describe('scaled conversions', () => {
  it('divide on the way down and multiply on the way up, by the exponent alone', () => {
    check('gfx950', 'v_cvt_scalef32_pk_fp8_f32 v0, v32, v33, v34', [f32(4), f32(16), f32(7.9)], 0xaaaa_4838);
    check('gfx950', 'v_cvt_scalef32_pk_f32_fp8 v[0:1], v32, v33', [0x4838, f32(7.9)], f32(4), f32(16));
    check('gfx950', 'v_cvt_scalef32_pk_bf8_f16 v0, v32, 2.0', [0x4400_4000], 0xaaaa_403c);
    check('gfx950', 'v_cvt_scalef32_pk_bf16_fp4 v0, v32, 0.5 op_sel:[1,0,0]', [0xf100], 0xc040_3e80);
  });

  it('saturate fp4', () => {
    check('gfx950', 'v_cvt_scalef32_pk_fp4_f32 v0, v32, v33, 1.0 op_sel:[0,0,0,1]', [f32(99), f32(-0.74)], 0xaa97_aaaa);
  });

  // The fp6 codes 0 to 15 are the eighths from 0 to 15/8, and those from 32 on are their negatives.
  const codes = range(32).map((index) => (index >> 1) + 32 * (index % 2));
  const bits = codes.reduce((all, code, index) => all | (BigInt(code) << BigInt(6 * index)), 0n);
  const words = range(6).map((position) => Number(BigInt.asUintN(32, bits >> BigInt(32 * position))));
  const eighths = range(16).map((index) => index / 8);

  it('interleave two sources in 32 fp6', () => {
    const sources = [...eighths, ...eighths.map((value) => -value)].map(f32);
    check('gfx950', 'v_cvt_scalef32_2xpk16_fp6_f32 v[0:5], v[32:47], v[48:63], 1.0', sources, ...words);
  });

  it('unpack 32 fp6', () => {
    const expected = eighths.flatMap((value) => [f32(2 * value), f32(-2 * value)]);
    check('gfx950', 'v_cvt_scalef32_pk32_f32_fp6 v[0:31], v[32:37], 2.0', words, ...expected);
  });

  it('reach 28 in bf6', () => {
    check('gfx950', 'v_cvt_scalef32_pk32_f16_bf6 v[0:15], v[32:37], 1.0', [0x5f], 0x2c00_4f00);
  });
});
