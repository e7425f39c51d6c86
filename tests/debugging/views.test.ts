import { describe, expect, test } from 'vitest';
import { viewRequest } from '../../debug-adapter/protocol';
import { bare, rotate, scale } from '../../test-support/debug-launches';
import { check, programOf } from '../../test-support/debug-transcript';
import { describeWithLlvm } from '../../test-support/tools';

const ALL = { first: 0, count: 1000 };

/** Runs to the line with `text`, and gives what the views can do there. */
async function stopAt(launch, text: string) {
  const user = await check(launch, '');
  const act = (action: string) => user.act(action);
  await act(`break ${text}`);
  await act('start');
  const ask = async (name, query = {}) =>
    (await user.client.request(viewRequest(name), { frameId: user.frameId, query })).answer;
  const lanes = (changes = {}) => ask('lanes', { watches: [], formats: {}, onlyChanged: false, rows: ALL, ...changes });
  const watch = async (expression: string, format?: string) => {
    const { rows } = await lanes({ watches: [expression], formats: (format && { [expression]: format }) || {} });
    return rows.find(({ section }) => section === 'watch');
  };
  return { act, ask, lanes, watch };
}

const textsOf = ({ cells }) => cells.map(({ text }) => text);
const changedLanes = ({ cells }) => cells.flatMap(({ isChanged }, lane) => (isChanged ? [lane] : []));
const summary = (row) =>
  [row.name, row.alias, row.access, row.format, ...textsOf(row).slice(0, 3)].filter(Boolean).join(' ');
const holding = (bits: string, target = 'gfx1201') =>
  stopAt(bare(`v_mov_b32 v1, ${bits}\ns_endpgm`, { target }), 's_endpgm');

describe('lanes', () => {
  test("the instruction's operands come first, with their names in the source", async () => {
    const { lanes } = await stopAt(scale(), 'v_mul_f32');
    expect((await lanes()).rows.slice(0, 4).map(summary)).toEqual([
      'v2 vgprValue in/out f32 0 1 2',
      's8 in f32 2.5',
      'v0 unsigned 0 1 2',
      'v1 vgprIndex unsigned 0 1 2',
    ]);
  });

  test('a step marks the values that it changed, in registers and in memory', async () => {
    const { act, watch, lanes } = await stopAt(scale(), 'v_mul_f32');
    await act('next');
    const allButLaneZero = Array.from({ length: 31 }, (_, index) => index + 1);
    expect(changedLanes(await watch('v2'))).toEqual(allButLaneZero);
    const { rows } = await lanes({ onlyChanged: true });
    expect(rows.filter(({ section }) => section === 'register').map(({ name }) => name)).toEqual(['v2']);
    expect(changedLanes(await watch('y[v1]'))).toEqual([]);
    await act('next');
    expect(changedLanes(await watch('y[v1]'))).toEqual(allButLaneZero);
    expect(changedLanes(await watch('v2'))).toEqual([]);
  });

  test('the heat map spans the active lanes, and a mask shows a bit in each', async () => {
    const { watch, lanes } = await stopAt(bare('s_mov_b32 exec_lo, 0x1f\ns_endpgm'), 's_endpgm');
    expect((await lanes()).exec.indexOf(false)).toBe(5);
    expect((await watch('v0')).cells.slice(0, 5).map(({ heat }) => heat)).toEqual([0, 0.25, 0.5, 0.75, 1]);
    expect(textsOf(await watch('exec')).join('')).toBe('11111'.padEnd(32, '0'));
  });

  // The small floats are from the tables of the OCP 8-bit specification and of the CDNA3 manual.
  test.each([
    ['0xc0003c00', 'hex', '0xc0003c00'],
    ['0xfffffffe', 'signed', '-2'],
    ['0xfffffffe', 'unsigned', '4294967294'],
    ['0x40200000', 'f32', '2.5'],
    ['0xc0003c00', 'f16x2', '1, -2'],
    ['0xc0003f80', 'bf16x2', '1, -2'],
    ['0x7f017e38', 'fp8x4', '1, 448, 0.001953, nan'],
    ['0x7dfc7b3c', 'bf8x4', '1, 57344, -inf, nan'],
    ['0x80017f40', 'fp8x4', '1, 240, 0.0009766, nan', 'gfx942'],
    ['0x80ff0201', 'i8x4', '1, 2, -1, -128'],
  ])('%s as %s is %s, and can be typed in again', async (bits, format, text, target?) => {
    const { watch, ask } = await holding(bits, target);
    expect(textsOf(await watch('v1', format))[0]).toBe(text);
    await ask('assignLane', { expression: 'v0', format, lane: 3, text });
    const edited = textsOf(await watch('v0', format));
    expect(edited[3]).toBe(text);
    expect(edited[2]).not.toBe(text);
  });

  test('an f64 takes the next register too', async () => {
    const { watch } = await stopAt(bare('v_mov_b32 v1, 0\nv_mov_b32 v2, 0x40040000\ns_endpgm'), 's_endpgm');
    expect(textsOf(await watch('v1', 'f64'))[0]).toBe('2.5');
  });

  test('bad watches and edits say why', async () => {
    const { watch, ask } = await holding('0');
    expect((await watch('nonsense')).problem).toContain("unknown name 'nonsense'");
    const edit = (expression, format, text) => ask('assignLane', { expression, format, lane: 0, text });
    await expect(edit('v1', 'f16x2', '1')).rejects.toThrow('give 2 values');
    await expect(edit('v1', 'u8x4', '1, 2, 3, 256')).rejects.toThrow('256 does not fit in 8 bits');
    await expect(edit('v1 + 1', 'hex', '1')).rejects.toThrow('only registers and memory');
  });

  test('a lane can be chosen without a new stop', async () => {
    const { ask, lanes } = await holding('0');
    expect(await ask('selectLane', { waveId: 1, lane: 7 })).toBe('same stop');
    expect(await lanes()).toMatchObject({ focusedLane: 7, instruction: 's_endpgm' });
  });
});

test('an MFMA shows its factors and its product', async () => {
  // By the manual, lane L holds A[L % 16][L / 16] and B[L / 16][L % 16].
  const code = `v_cvt_f32_u32 v1, v0\nv_mov_b32 v2, 1.0\ns_nop 4
    v_mfma_f32_16x16x4_f32 a[0:3], v1, v2, 0\ns_nop 15\ns_endpgm`;
  const { ask, act } = await stopAt(bare(code, { target: 'gfx942' }), 'v_mfma');
  const [a] = (await ask('matrices')).operands;
  expect(a.description).toBe('v1, 16×4 f32');
  expect(a.rows[5].map(({ text }) => text)).toEqual(['5', '21', '37', '53']);
  await act('next');
  const { isPast, operands } = await ask('matrices');
  expect(isPast).toBe(true);
  expect(operands[3].rows[5][2]).toMatchObject({ text: '116', lane: 18, home: 'a1', isChanged: true });
});

test("a WMMA's registers are read as its elements", async () => {
  const code = 'v_mov_b32 v8, 0xc0003c00\nv_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], 0\ns_endpgm';
  const { ask, lanes } = await stopAt(bare(code), 'v_wmma');
  const { rows } = await lanes();
  expect([rows[1], rows[8]].map(summary)).toEqual(['v1 out f32 0 0 0', 'v8 in f16x2 1, -2 1, -2 1, -2']);
  const [a] = (await ask('matrices')).operands;
  expect(a.rows[3][1]).toMatchObject({ text: '-2', lane: 3, home: 'v8 bits 31:16' });
});

test('the map of a million workgroups lists only those under way', async () => {
  const { ask, act } = await stopAt(
    bare('s_mov_b32 exec_lo, 3\ns_endpgm', { grid: [1000, 1000], block: [64] }),
    's_endpgm',
  );
  await act('focus (7,900,0)/1');
  const waves = await ask('waves', { rows: ALL });
  expect(waves.exceptions.length).toBeLessThan(100);
  expect(waves.exceptions).toContainEqual([900_007, 'running']);
  expect(waves.counts).toMatchObject({ running: waves.exceptions.length, pending: 1e6 - waves.exceptions.length });
  const row = waves.rows[waves.focus.row];
  expect(row).toMatchObject({ position: '(7,900,0)/1', place: 'kernel.s:2', instruction: 's_endpgm' });
  expect(row.exec.indexOf(false)).toBe(2);
});

describe('memory', () => {
  const window = { rows: { first: 1, count: 2 }, columns: { first: 2, count: 2 } };
  const textsIn = ({ rows }) => rows.map((cells) => textsOf({ cells }));

  test('buffers and LDS are offered', async () => {
    const { ask } = await stopAt(rotate(1, 1), 's_endpgm');
    expect((await ask('memories')).map(({ name }) => name)).toEqual(['result', 'counter', 'LDS']);
  });

  test('a table has any width and type, and can be edited', async () => {
    const { ask } = await stopAt(scale(), 'v_mul_f32');
    await ask('assignMemory', { expression: 'x', index: 13, text: '-inf' });
    const table = await ask('memoryTable', { expression: 'x', width: 10, ...window });
    expect(table).toMatchObject({ type: 'f32', length: 192 });
    expect(textsIn(table)).toEqual([
      ['12', '-inf'],
      ['22', '23'],
    ]);
    const bits = await ask('memoryTable', { expression: 's[4:5]', type: 'hex', width: 4, ...window });
    expect(textsIn(bits)[0]).toEqual(['0x40c00000', '0x40e00000']);
    await expect(ask('memoryTable', { expression: '16', ...window })).rejects.toThrow('no buffer is there');
  });

  test('an image runs from black to white, and a large one is sampled', async () => {
    const buffers = { x: { type: 'u32', count: 1 << 20, fill: 'iota' } };
    const { ask } = await stopAt(bare('s_endpgm', { buffers }), 's_endpgm');
    const image = await ask('memoryImage', { expression: 'x', isColor: false });
    const pixels = [...Buffer.from(image.pixels, 'base64')];
    expect(image).toMatchObject({ width: 1024, step: { x: 2, y: 2 }, range: ['0', String(1022 * 1024 + 1022)] });
    expect([pixels.slice(0, 4), pixels.slice(-4)]).toEqual([
      [0, 0, 0, 255],
      [255, 255, 255, 255],
    ]);
  });
});

describeWithLlvm('at the level of the source', () => {
  test('variables are rows, and arrays and pointers are memory', async () => {
    const program = programOf(
      `__global__ void k(float* out) {
        __shared__ short tile[4][8];
        int i = threadIdx.x;
        tile[i / 8][i % 8] = -i;
        struct { unsigned char low : 4, high : 4; } bits = {1, 2};
        float half = i * 0.5f;
        half += 1;
        out[i] = half;
      }`,
      'k.hip',
    );
    const launch = { program, kernel: 'k', target: 'gfx1201', block: [32], args: ['&y'] };
    const { ask, act, lanes, watch } = await stopAt(
      { ...launch, buffers: { y: { type: 'f32', count: 32 } } },
      'half += 1',
    );
    const half = async () => (await lanes()).rows.find(({ name }) => name === 'half');
    expect(summary(await half())).toBe('half f32 0 0.5 1');
    await ask('assignLane', { expression: 'half', format: 'f32', lane: 1, text: '7' });
    await act('next');
    expect(summary(await half())).toBe('half f32 1 8 2');
    expect(changedLanes(await half())).toHaveLength(32);
    await ask('assignLane', { expression: 'bits.high', format: 'unsigned', lane: 1, text: '9' });
    expect(textsOf(await watch('bits.low * 10 + bits.high')).slice(0, 2)).toEqual(['12', '19']);
    expect((await ask('memories')).map(({ name }) => name)).toEqual(expect.arrayContaining(['out', 'tile']));
    const tile = await ask('memoryTable', { expression: 'tile', rows: ALL, columns: ALL });
    expect(tile).toMatchObject({ type: 'i16', length: 32 });
    expect(tile.rows[1][2].text).toBe('-18');
  });
});
