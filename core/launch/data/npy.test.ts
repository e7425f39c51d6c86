import { expect, test } from 'vitest';
import { parseNpyHeader } from './npy';

/** As NumPy writes it: from version 2 on, the length has four bytes. */
function header(description: string, shape: string, version = 1, order = 'False') {
  const length = version === 1 ? '\x76\0' : '\x74\0\0\0';
  const dictionary = `{'descr': '${description}', 'fortran_order': ${order}, 'shape': ${shape}, }`;
  const text = `\x93NUMPY${String.fromCharCode(version)}\0${length}${dictionary}`;
  return Buffer.from(`${text.padEnd(127)}\n`, 'latin1');
}

test.each([
  [header('<f4', '(2, 3)', 2), 'f32', [2, 3]],
  [header('<i8', '(5,)', 3), 'i64', [5]],
  [header('<f2', '()'), 'f16', []],
  [header('<f8', '(0, 3)'), 'f64', [0, 3]],
  [header('<u2', '(6, 1)', 1, 'True'), 'u16', [6, 1]],
  [header('|b1', '(4,)'), 'u8', [4]],
  [header('|V1', '(4,)'), 'u8', [4]],
  [header('|V2', '(4,)'), 'bf16', [4]],
])('header %# is read', (bytes, type, shape) => {
  expect(parseNpyHeader(bytes, 'x.npy')).toEqual({ size: 128, type, shape });
});

test('an archive is named as one', () => {
  expect(() => parseNpyHeader(Buffer.from('PK\x03\x04'), 'x.npy')).toThrow('x.npy is an .npz archive');
});
