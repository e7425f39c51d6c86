import { describe, expect, it } from 'vitest';
import { accessesOf } from '../accesses';
import { instructionOf, machineOf } from '../../../../test-support/instructions';
import { laneNumbers as range } from '../../../../test-support/lanes';
import { MODES, runAssembly } from '../../../../test-support/run-assembly';

const wordsOf = (bytes: Uint8Array, start: number, count: number) => [
  ...new Uint32Array(Uint8Array.from(bytes.subarray(start, start + 4 * count)).buffer),
];

/** Elements of `bits` bits from a lane's registers. */
function elementsOf(words: number[], bits: number) {
  const all = words.reduce((sum, word, position) => sum | (BigInt(word) << BigInt(32 * position)), 0n);
  return range((32 * words.length) / bits).map((index) => Number(BigInt.asUintN(bits, all >> BigInt(bits * index))));
}

describe.each(MODES)('between device memory and LDS, %s', (mode) => {
  const data = Uint32Array.from(range(512), (index) => 0x180 + index);
  const run = (target: string, text: string, stride: number, size = 2048) =>
    runAssembly(`s_mov_b32 m0, 64\n${text}`, {
      target,
      mode,
      waveSize: 64,
      sharedMemory: 2048,
      buffers: { data },
      registers: {
        's[0:1]': '&data',
        s2: size,
        s3: 0x3002_0000,
        v1: range(64).map((lane) => stride * (63 - lane)),
        v2: -1 >>> 0,
      },
    });

  it.each([
    ['gfx900', 'buffer_load_dword v1, s[0:3], 0 offen offset:8 lds'],
    ['gfx1030', 'global_load_dword v1, s[0:1] offset:8 lds'],
    ['gfx942', 'global_load_lds_dword v1, s[0:1] offset:8'],
  ])('on %s lanes lie in order from M0 plus the offset', (target, text) => {
    expect(wordsOf(run(target, text, 4).lds, 72, 64)).toEqual(range(64).map((lane) => data[65 - lane]));
  });

  it('a byte fills a dword', () => {
    expect(wordsOf(run('gfx942', 'global_load_lds_sbyte v1, s[0:1]', 4).lds, 64, 2)).toEqual([
      0xffff_ffbf, 0xffff_ffbe,
    ]);
  });

  it('three dwords take the room of four', () => {
    const { lds } = run('gfx950', 'v_mov_b32 v3, 76\nds_write_b32 v3, v2\nglobal_load_lds_dwordx3 v1, s[0:1]', 16);
    expect(wordsOf(lds, 64, 5)).toEqual([data[252], data[253], data[254], 0xffff_ffff, data[248]]);
  });

  it('a lane that is out of range writes zero', () => {
    const text = 'v_mov_b32 v3, 64\nds_write_b32 v3, v2\nbuffer_load_dword v1, s[0:3], 0 offen lds';
    expect(wordsOf(run('gfx942', text, 4, 252).lds, 64, 2)).toEqual([0, data[62]]);
  });

  it('buffer_store_lds_dword stores what each lane has in LDS', () => {
    const laneAddressing = 's_or_b32 s1, s1, 4 << 16\ns_mov_b32 s3, 1 << 23';
    const text = `ds_write_b32 v1, v1 offset:64\n${laneAddressing}\nbuffer_store_lds_dword s[0:3], 0 lds`;
    expect([...run('gfx900', text, 4).buffers.data.subarray(0, 64)]).toEqual(range(64).map((lane) => 4 * lane));
  });
});

it('a load into LDS writes no register and reads M0', () => {
  const accesses = (text: string) => accessesOf(instructionOf(text, 'gfx900'), machineOf('gfx900'));
  const { reads, writes, memory } = accesses('buffer_load_dword v1, s[0:3], 0 offen lds');
  expect([writes, memory]).toEqual([[], { kind: 'load', space: 'buffer' }]);
  expect(reads.map(({ file, index }) => `${file} ${index}`)).toContain('scalar 124');
  expect(accesses('buffer_store_lds_dword s[0:3], 0 lds').memory).toEqual({ kind: 'store', space: 'buffer' });
});

describe('transposing loads', () => {
  const element = (row: number, column: number, bits: number) => (37 * row + 11 * column + row * column) % 2 ** bits;

  /** A matrix with 16 columns, and a row every 32 bytes. */
  function matrix(bits: number) {
    const bytes = range(64).flatMap((row) => {
      const all = range(16).reduce((sum, j) => sum | (BigInt(element(row, j, bits)) << BigInt(bits * j)), 0n);
      return range(32).map((byte) => Number((all >> BigInt(8 * byte)) & 0xffn));
    });
    return Uint8Array.from(bytes);
  }

  function check(
    settings: { target: string; waveSize: 32 | 64 },
    text: string,
    bits: number,
    count: number,
    lanes: Lanes,
  ) {
    const { vector } = runAssembly(text, {
      ...settings,
      sharedMemory: 2048,
      buffers: { data: matrix(bits) },
      registers: { 's[0:1]': '&data', v8: range(settings.waveSize).map(lanes.address) },
    });
    for (const lane of range(settings.waveSize)) {
      const actual = elementsOf(
        range(count).map((position) => vector(`v${position}`)[lane]!),
        bits,
      );
      expect(actual, `lane ${lane}`).toEqual(actual.map((_, n) => element(lanes.firstRow(lane) + n, lane % 16, bits)));
    }
  }

  interface Lanes {
    address: (lane: number) => number;
    /** Every lane gets consecutive rows of column `lane % 16`. */
    firstRow: (lane: number) => number;
  }

  it.each([
    ['ds_read_b64_tr_b16 v[0:1]', 16, 2, 4],
    ['ds_read_b64_tr_b8 v[0:1]', 8, 2, 2],
    ['ds_read_b96_tr_b6 v[0:2]', 6, 3, 1],
    ['ds_read_b64_tr_b4 v[0:1]', 4, 2, 1],
  ])('%s gives each lane a column', (start, bits, count, lanesPerRow) => {
    const fillLds = `v_lshlrev_b32 v9, 4, v0\ns_mov_b32 m0, 0
      global_load_lds_dwordx4 v9, s[0:1]\nglobal_load_lds_dwordx4 v9, s[0:1] offset:1024`;
    check({ target: 'gfx950', waveSize: 64 }, `${fillLds}\n${start}, v8`, bits, count, {
      address: (lane) => 32 * Math.floor(lane / lanesPerRow) + 8 * (lane % lanesPerRow),
      firstRow: (lane) => (lane >> 4) * (16 / lanesPerRow),
    });
  });

  it.each([32, 64] as const)('global_load_tr gives the layout of WMMA in wave%i', (waveSize) => {
    const settings = { target: 'gfx1201', waveSize };
    const firstRow = (lane: number) => 8 * ((lane >> 4) & 1) + 4 * (lane >> 5);
    const count = 128 / waveSize;
    // Lanes 32 to 63 have no address of their own.
    const halves = (lane: number) => (lane < 32 ? 32 * (8 * (lane >> 4) + (lane % 8)) + 16 * ((lane >> 3) & 1) : 1e9);
    check(settings, `global_load_tr_b128 v[0:${count - 1}], v8, s[0:1]`, 16, count, { address: halves, firstRow });
    const bytes = (lane: number) => 32 * (4 * (lane >> 3) + (lane % 4)) + 8 * ((lane >> 2) & 1);
    check(settings, `global_load_tr_b64 v[0:${count / 2 - 1}], v8, s[0:1]`, 8, count / 2, { address: bytes, firstRow });
  });
});

describe('exports', () => {
  it('are recorded with EXEC and the channels that are on', () => {
    const { exports } = runAssembly('s_mov_b32 exec_lo, 5\nexport pos0 v0, off, v1, off done', {
      registers: { v1: 7 },
    });
    expect(exports).toEqual([
      { target: 'pos0', exec: 5n, channels: [range(32), undefined, range(32).map(() => 7), undefined] },
    ]);
  });

  it('are split into halves with compr', () => {
    const registers = { v1: 0x0002_0001, v2: 0x0004_0003 };
    const [record] = runAssembly('exp mrt1 v1, v1, v2, v2 compr', { target: 'gfx900', registers }).exports;
    expect(record?.channels.map((channel) => channel?.[63])).toEqual([1, 2, 3, 4]);
  });
});
