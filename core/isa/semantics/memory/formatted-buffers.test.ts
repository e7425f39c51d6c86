import { describe, expect, it } from 'vitest';
import { runBothWays } from '../../../../test-support/lanes';
import { singleBits as f32 } from '../values/float-format';

const XYZW = 0b111_110_101_100;
const RAW_RANGE_CHECK = 3 << 28;
const UNTOUCHED = 0xaaaa_aaaa;

interface Resource {
  /** The fourth word. */
  word?: number;
  size?: number;
}

function run(target: string, text: string, memory: number[], values: number[], { word = 0, size = 16 }: Resource) {
  const { vector, buffers } = runBothWays(text, {
    target,
    lanes: 1,
    buffers: { data: Uint32Array.from({ length: 4 }, (_, index) => memory[index] ?? UNTOUCHED) },
    registers: {
      's[0:1]': '&data',
      s2: size,
      s3: word | (target.startsWith('gfx9') ? 0 : RAW_RANGE_CHECK),
      s4: 0,
      ...Object.fromEntries([0, 1, 2, 3].map((index) => [`v${index}`, values[index] ?? UNTOUCHED])),
    },
  });
  return { registers: [0, 1, 2, 3].map((index) => vector(`v${index}`)[0]), memory: [...buffers.data] };
}

function checkLoad(target: string, text: string, memory: number[], expected: number[], resource: Resource = {}) {
  expect(run(target, text, memory, [], resource).registers.slice(0, expected.length), text).toEqual(expected);
}

function checkStore(target: string, text: string, values: number[], expected: number[], resource: Resource = {}) {
  expect(run(target, text, [], values, resource).memory.slice(0, expected.length), text).toEqual(expected);
}

describe('typed instructions', () => {
  const typed = (verb: string, format: string) =>
    `tbuffer_${verb}_format_xyzw v[0:3], off, s[0:3], s4 format:[BUF_FMT_${format}]`;

  it.each<[string, string, number[], number[]]>([
    ['gfx1100', '8_8_8_8_UNORM', [0xff80_3300], [0, 0.2, 128 / 255, 1].map(f32)],
    ['gfx1100', '8_8_8_8_SNORM', [0x7f00_c181], [-1, -63 / 127, 0, 1].map(f32)],
    ['gfx1100', '8_8_8_8_SSCALED', [0x7f00_ff80], [-128, -1, 0, 127].map(f32)],
    ['gfx1030', '16_16_16_16_USCALED', [0xffff_0001, 0x0003_0002], [1, 65535, 2, 3].map(f32)],
    ['gfx1201', '16_16_16_16_SINT', [0xffff_0001, 0x8000_7fff], [1, 0xffff_ffff, 0x7fff, 0xffff_8000]],
    ['gfx1201', '16_16_FLOAT', [0xc100_0001, UNTOUCHED], [2 ** -24, -2.5, 0, 0].map(f32)],
    ['gfx1010', '2_10_10_10_UINT', [0x8030_0801], [1, 2, 3, 2]],
    ['gfx1010', '10_10_10_2_UINT', [0x00c0_2005], [1, 1, 2, 3]],
    ['gfx1100', '10_11_11_FLOAT', [(0x1f0 << 22) | (0x400 << 11) | 0x3c0], [1, 2, 1.5, 0].map(f32)],
    ['gfx1100', '32_32_32_FLOAT', [1, 0x7f80_0001, 3, UNTOUCHED], [1, 0x7f80_0001, 3, 0]],
    ['gfx1100', '8_UINT', [0xaaaa_aa07], [7, 0, 0, 0]],
  ])('on %s convert %s both ways', (target, format, memory, values) => {
    checkLoad(target, typed('load', format), memory, values);
    checkStore(target, typed('store', format), values, memory);
  });

  it('read the lowest snorm as -1', () => checkLoad('gfx1100', typed('load', '8_SNORM'), [0x80], [f32(-1)]));

  it('saturate what they store', () => {
    checkStore('gfx1100', typed('store', '8_8_8_8_UNORM'), [-1, 2, NaN, 0.5].map(f32), [0x8000_ff00]);
    checkStore('gfx1100', typed('store', '8_8_8_8_SINT'), [200, -200 >>> 0, 5, -5 >>> 0], [0xfb05_807f]);
    checkStore('gfx1100', typed('store', '10_11_11_FLOAT'), [-1, 0, 0].map(f32), [0]);
  });

  it("take gfx9's two-part format", () => {
    const text = 'tbuffer_load_format_xy v[0:1], off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8,BUF_NUM_FORMAT_SINT]';
    checkLoad('gfx900', text, [0xfe01], [1, 0xffff_fffe, UNTOUCHED]);
  });

  it('are in range as a whole or not at all', () => {
    checkLoad('gfx1100', typed('load', '32_32_UINT'), [1, 2], [0, 0], { size: 7 });
    checkStore('gfx1100', typed('store', '32_32_UINT'), [1, 2], [UNTOUCHED, UNTOUCHED], { size: 7 });
  });

  it('fill the channels that they lack with zero, or on gfx12 with the first', () => {
    const text = 'tbuffer_store_format_xy v[0:1], off, s[0:3], s4 format:[BUF_FMT_8_8_8_8_UINT]';
    checkStore('gfx1100', text, [1, 2], [0x0000_0201]);
    checkStore('gfx1201', text, [1, 2], [0x0101_0201]);
  });

  it('pack 16-bit components, and truncate an f32', () => {
    const load = 'tbuffer_load_d16_format_xyz v[0:1], off, s[0:3], s4 format:[BUF_FMT_32_32_32_FLOAT]';
    checkLoad('gfx1100', load, [1, 2, 1.9999].map(f32), [0x4000_3c00, 0xaaaa_3fff]);
    const store = 'tbuffer_store_d16_format_xy v0, off, s[0:3], s4 format:[BUF_FMT_32_32_SINT]';
    checkStore('gfx1100', store, [0xfffe_0001], [1, 0xffff_fffe]);
  });
});

describe('formatted instructions', () => {
  const LOAD = 'buffer_load_format_xyzw v[0:3], off, s[0:3], s4';

  it.each([
    ['gfx900', (10 << 15) | (4 << 12)],
    ['gfx1030', 60 << 12],
    ['gfx1201', 46 << 12],
  ])('on %s take 8_8_8_8_UINT from the resource', (target, format) => {
    checkLoad(target, LOAD, [0x0403_0201], [1, 2, 3, 4], { word: format | XYZW });
    checkStore(target, LOAD.replace('load', 'store'), [1, 2, 3, 4], [0x0403_0201, UNTOUCHED], { word: format | XYZW });
  });

  it('follow dst_sel, whose 1 stays out of range', () => {
    const word = (63 << 12) | 0b001_000_100_110;
    checkLoad('gfx1100', LOAD, [5, 6, 7, 8], [7, 5, 0, f32(1)], { word });
    checkLoad('gfx1100', LOAD, [5, 6, 7, 8], [0, 0, 0, f32(1)], { word, size: 0 });
    checkStore('gfx1100', LOAD.replace('load', 'store'), [1, 2, 3, 4], [2, 0, 1, 0], { word });
  });

  it('load into a high half', () => {
    const text = 'buffer_load_d16_hi_format_x v0, off, s[0:3], s4';
    checkLoad('gfx1100', text, [0xff], [0x3c00_aaaa], { word: (1 << 12) | XYZW });
  });
});
