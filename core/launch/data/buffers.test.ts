import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../../../test-support/tools';
import { DeviceMemory, deviceAddress } from '../../simulator/device/device-memory';
import { createBuffers, firstChangeIn } from './buffers';
import { ELEMENT_TYPE_NAMES } from './element-type-names';
import { ELEMENT_TYPES, formatElement } from './element-types';
import { saveBuffers } from './save';
import { parseLaunch } from '../schema';

function create(settings: object, keys = {}) {
  const memory = new DeviceMemory();
  const buffers = createBuffers(parseLaunch({ program: 'k.s', buffers: settings, ...keys }), memory);
  const x = buffers.get('x')!;
  const bytes = memory.bytes(x.start, x.end - x.start);
  const { read, bytes: size } = ELEMENT_TYPES[x.type];
  const values = () => Array.from({ length: x.count }, (_, index) => read(memory.view(x), index * size));
  return { memory, buffers, x, bytes, values, save: () => saveBuffers(buffers, memory) };
}

/** A version 1.0 file, laid out as NumPy's description of the format says. */
function npyFile(description: string, shape: string, data: number[], order = 'False') {
  const header = `{'descr': '${description}', 'fortran_order': ${order}, 'shape': ${shape}, }`.padEnd(117);
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, 'latin1'), Buffer.from(data)]);
}

describe('contents', () => {
  test.each([
    [{ type: 'u8', count: 2 }, '0000'],
    [{ type: 'i16', count: 3, fill: 'iota' }, '000001000200'],
    [{ type: 'u32', count: 2, fill: -1 }, 'ffffffffffffffff'],
    [{ type: 'u64', values: ['0xfedcba9876543210'] }, '1032547698badcfe'],
    [{ type: 'u8', count: 3, values: [1], fill: 9 }, '010909'],
    [{ type: 'f16', values: [1, '-inf', 65520] }, '003c00fc007c'],
    [{ type: 'bf16', values: [1, 1.00390625, 1.01171875, 1.0039062500001, 'NaN'] }, '803f803f823f813fc07f'],
    [{ type: 'f32', values: ['-0', '1e0'] }, '000000800000803f'],
  ])('%j is %s', (x, hex) => {
    expect(Buffer.from(create({ x }).bytes).toString('hex')).toBe(hex);
  });

  test('an address takes as many elements as it needs, and may be of a later buffer', () => {
    const { values, buffers } = create({ x: { type: 'u32', values: ['&y+8', 5] }, y: { type: 'u8', count: 1 } });
    const address = deviceAddress(buffers.get('y')!.start + 8);
    expect(values()).toEqual([Number(address & 0xffff_ffffn), Number(address >> 32n), 5]);
  });

  test.each(ELEMENT_TYPE_NAMES)('random %s depends on the seed alone', (type) => {
    const random = (seed: number) => create({ x: { type, count: 200, fill: 'random' } }, { seed }).values();
    expect(random(1)).toEqual(random(1));
    expect(random(1)).not.toEqual(random(2));
    expect(new Set(random(1)).size).toBeGreaterThan(100);
    if (type.includes('f')) expect(random(1).every((value) => value >= 0 && value < 1)).toBe(true);
  });

  test.each([
    [{ count: 1 }, 'buffers.x.type: is missing'],
    [{ type: 'u8' }, 'buffers.x: give it a "count"'],
    [{ type: 'u8', values: [1, 256] }, 'buffers.x.values[1]: 256 does not fit in 8 bits'],
    [{ type: 'u64', values: [2 ** 60] }, 'write it in quotes'],
    [{ type: 'f32', values: ['0x3f800000'] }, 'bit patterns and addresses need an integer type'],
    [{ type: 'u8', count: 1, values: [1, 2] }, 'they take 2 elements, but the count is 1'],
    [{ type: 'u8', count: 1, fill: 'ones' }, 'buffers.x.fill: expected a number, "iota" or "random"'],
    [{ type: 'u64', values: ['&xx'] }, 'no buffer is named xx; did you mean x?'],
    [{ type: 'u32', count: 2 ** 40 }, 'not enough memory for buffer x: it takes 4 TiB'],
    [{ type: 'u8', file: 'absent.bin' }, 'cannot read absent.bin'],
  ])('%j is refused', (x, message) => {
    expect(() => create({ x })).toThrow(message);
  });

  test('the first change is found, also far into a buffer', () => {
    const { x, memory, bytes } = create({ x: { type: 'u32', count: 700_000, values: [3], fill: 'random' } });
    expect(firstChangeIn(x, memory)).toBeUndefined();
    bytes[600_000 * 4 + 1] ^= 1;
    expect(firstChangeIn(x, memory)).toBe(600_000);
  });

  test('floats are shown with the fewest digits that identify them', () => {
    expect(formatElement('f32', Math.fround(0.1))).toBe('0.1');
    expect(formatElement('f16', 0.333251953125)).toBe('0.3333');
    expect([-0, Number.NaN, 65504].map((value) => formatElement('f16', value))).toEqual(['-0', 'nan', '65504']);
  });
});

describe('files', () => {
  function withFile(name: string, content: Buffer, x: object) {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, name), content);
    return { cwd, ...create({ x: { file: name, ...x } }, { cwd }) };
  }

  test('a .npy file gives type and shape, and is saved as it was read', async () => {
    const file = npyFile('<i2', '(2, 2)', [1, 0, 2, 0, 3, 0, 0xff, 0xff]);
    const { cwd, values, save } = withFile('x.npy', file, { save: 'out.npy' });
    expect(values()).toEqual([1, 2, 3, -1]);
    await save();
    expect(readFileSync(join(cwd, 'out.npy'))).toEqual(file);
  });

  test.each([
    ['x.npy', npyFile('<f4', '(1,)', [0, 0, 0, 0]), { type: 'f64' }, /it is f64, but .* holds f32/],
    ['x.npy', npyFile('<f4', '(2,)', [0, 0, 0, 0]), {}, 'is cut short'],
    ['x.npz', npyFile('<f4', '(0,)', []), { type: 'u8' }, 'is an archive of arrays'],
    ['x.npy', npyFile('>f4', '(0,)', []), {}, 'big-endian'],
    ['x.npy', npyFile('<c8', '(0,)', []), {}, 'holds <c8'],
    ['x.npy', npyFile('|u1', '(2, 2)', [1, 2, 3, 4], 'True'), {}, 'Fortran order'],
    ['x.npy', npyFile('<f4', '(0,)', []).fill(4, 6, 7), {}, 'unknown version 4'],
    ['x.npy', npyFile('|u1', '(2, 2)', [1, 2, 3, 4], "False, 'fortran_order' : True"), {}, 'Fortran order'],
    ['x.npy', Buffer.from('just some bytes'), {}, 'is not a NumPy file'],
    ['x.bin', Buffer.alloc(6), { type: 'u32' }, 'has 6 bytes, which is no whole number of u32'],
    ['x.bin', Buffer.alloc(8), { type: 'u32', count: 3 }, /it is 3, but .* holds 2 u32/],
  ])('a bad %s is refused (%#)', (name, content, x, message) => {
    expect(() => withFile(name, content, x)).toThrow(message);
  });

  test.skipIf(process.platform === 'win32')('saving keeps a link and the permissions', async () => {
    const { cwd, save } = withFile('x.bin', Buffer.of(1, 2), { type: 'u8', save: 'link' });
    writeFileSync(join(cwd, 'real'), 'old');
    chmodSync(join(cwd, 'real'), 0o600);
    symlinkSync('real', join(cwd, 'link'));
    await save();
    expect(lstatSync(join(cwd, 'link')).isSymbolicLink()).toBe(true);
    expect([[...readFileSync(join(cwd, 'real'))], statSync(join(cwd, 'real')).mode & 0o777]).toEqual([[1, 2], 0o600]);
  });

  test.each([
    ['absent/y', 'buffers.y.save: cannot write'],
    ['.', 'it is not a regular file'],
    ['kept', 'buffer x is saved there too'],
  ])('if one buffer cannot be saved to %s, no file changes', async (path, message) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'kept'), 'old');
    const { save } = create(
      { x: { type: 'u8', count: 1, save: 'kept' }, y: { type: 'u8', count: 1, save: path } },
      { cwd },
    );
    await expect(save()).rejects.toThrow(message);
    expect([readdirSync(cwd), readFileSync(join(cwd, 'kept'), 'utf8')]).toEqual([['kept'], 'old']);
  });
});
