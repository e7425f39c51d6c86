import { describe, expect, it } from 'vitest';
import { opcodesOf } from '../../core/isa/opcodes';
import type { WaveSize } from '../../core/isa/target';
import { targetNamed } from '../../core/isa/targets';
import { runAssembly } from '../../test-support/run-assembly';
import {
  asRegisters,
  bitsOf,
  encode,
  factorPlace,
  layOut,
  type Matrix,
  problemOf,
  range,
  resultPlace,
  scrambled,
} from './reference';

const VALUES = [-1, 0, 1, 2];
const [A, B, C] = [scrambled(1, VALUES), scrambled(2, VALUES), scrambled(3, [-3, 1, 5])];
const FIRST_INDEX = scrambled(4, [0, 1]);
const SECOND_INDEX = scrambled(5, [2, 3]);
const INDEX: Matrix = (b, i, k) => (k % 2 === 0 ? FIRST_INDEX : SECOND_INDEX)(b, i, k);
const SCALE_OF_A = scrambled(6, [126, 127, 129]);
const SCALE_OF_B = scrambled(7, [125, 127, 128]);

interface Variant {
  modifiers?: string;
  types?: { a: string; b: string };
  /** Where the sparse indices, or the scales, start in their register. */
  firstBit?: number;
  /** The matrices as the modifiers make the instruction see them. */
  seen?: { a?: Matrix; b?: Matrix; c?: Matrix };
}

/** Runs one instruction and compares its result with the plain matrix product. */
function check(target: string, waveSize: WaveSize, mnemonic: string, variant: Variant = {}) {
  const opcode = opcodesOf(targetNamed(target)).find((row) => row.mnemonic === mnemonic)!;
  const resultCount = opcode.operands[0]!.counts[waveSize];
  const problem = problemOf(mnemonic, resultCount, waveSize);
  const { blocks, side, depth, isSparse } = problem;
  const types = { ...problem.types, ...(mnemonic.endsWith('f8f6f4') && { a: 'fp8', b: 'fp8' }), ...variant.types };
  const terms = isSparse ? depth / 2 : depth;
  const isScaled = mnemonic.includes('scale');
  const file = target.startsWith('gfx9') ? 'a' : 'v';

  const factor = (first: number, position: number, type: string, length: number, matrix: Matrix) => {
    const bits = bitsOf(type);
    const place = factorPlace(target, waveSize, problem, length, bits);
    const contents = layOut(place, [blocks, side, length], bits, (...at) => encode(type, matrix(...at), target));
    const count = mnemonic.endsWith('f8f6f4') ? bits : opcode.operands[position]!.counts[waveSize];
    return {
      place,
      name: `v[${first}:${first + count - 1}]`,
      words: asRegisters('v', first, count, contents, waveSize),
    };
  };
  const a = factor(64, 1, types.a, terms, A);
  const b = factor(80, 2, types.b, depth, (block, j, k) => B(block, k, j));
  const result = (first: number, matrix: Matrix) => {
    const place = resultPlace(target, waveSize, problem);
    const element = (block: number, i: number, j: number) => encode(types.result, matrix(block, i, j), target);
    const contents = layOut(place, [blocks, side, side], bitsOf(types.result), element);
    return asRegisters(file, first, resultCount, contents, waveSize);
  };
  const shifted = (register: number, contents: bigint[]) => {
    const lanes = contents.map((lane) => lane << BigInt(variant.firstBit ?? 0));
    return asRegisters('v', register, 1, lanes, waveSize);
  };
  const scales = (matrix: Matrix) => range(64).map((lane) => BigInt(matrix(0, lane % side, Math.floor(lane / side))));
  const indices = layOut(a.place, [1, side, isSparse ? terms : 0], 2, (...at) => BigInt(INDEX(...at)));

  const tuple = (first: number) => `${file}[${first}:${first + resultCount - 1}]`;
  const operands = [tuple(0), a.name, b.name, isSparse ? 'v100' : tuple(32), ...(isScaled ? ['v101', 'v102'] : [])];
  const modifiers = variant.modifiers ?? (types.a.startsWith('iu') ? 'neg_lo:[1,1,0]' : '');
  const { vector } = runAssembly(`${mnemonic} ${operands.join(', ')} ${modifiers}`, {
    target,
    waveSize,
    registers: {
      ...result(0, isSparse ? C : () => 0),
      ...result(32, C),
      ...a.words,
      ...b.words,
      ...shifted(100, indices),
      ...shifted(101, scales(SCALE_OF_A)),
      ...shifted(102, scales(SCALE_OF_B)),
    },
  });

  const seen = { a: A, b: B, c: C, ...variant.seen };
  const term = (block: number, i: number, j: number, k: number) => {
    const rowOfB = isSparse ? 4 * (k >> 1) + INDEX(block, i, k) : k;
    const scale = isScaled ? 2 ** (SCALE_OF_A(0, i, k >> 5) + SCALE_OF_B(0, j, k >> 5) - 254) : 1;
    return seen.a(block, i, k) * seen.b(block, rowOfB, j) * scale;
  };
  const expected = result(0, (block, i, j) =>
    range(terms).reduce((sum, k) => sum + term(block, i, j, k), seen.c(block, i, j)),
  );
  const actual = Object.fromEntries(Object.keys(expected).map((name) => [name, vector(name)]));
  expect(actual, `${mnemonic} ${modifiers}`).toEqual(expected);
}

describe('every matrix instruction gives the plain product', () => {
  it.each<[string, WaveSize, number]>([
    ['gfx908', 64, 20],
    ['gfx90a', 64, 27],
    ['gfx942', 64, 46],
    ['gfx950', 64, 68],
    ['gfx1100', 32, 6],
    ['gfx1100', 64, 6],
    ['gfx1201', 32, 22],
    ['gfx1201', 64, 22],
  ])('on %s in wave%i', (target, waveSize, count) => {
    const products = opcodesOf(targetNamed(target)).filter(({ mnemonic }) => /(mfma|wmma).*\dx\d/.test(mnemonic));
    for (const { mnemonic } of products) check(target, waveSize, mnemonic);
    expect(products).toHaveLength(count);
  });
});

describe('modifiers', () => {
  it('broadcast blocks of A', () => {
    check('gfx942', 64, 'v_mfma_f32_32x32x1_2b_f32', {
      modifiers: 'cbsz:1 abid:1',
      seen: { a: (_, i, k) => A(1, i, k) },
    });
    check('gfx90a', 64, 'v_mfma_f32_4x4x4f16', { modifiers: 'cbsz:4 abid:9', seen: { a: (_, i, k) => A(9, i, k) } });
  });

  it('broadcast within each group of blocks when cbsz covers only some', () => {
    const a: Matrix = (block, i, k) => A((block & ~3) + 1, i, k);
    check('gfx942', 64, 'v_mfma_f32_4x4x1_16b_f32', { modifiers: 'cbsz:2 abid:1', seen: { a } });
  });

  it.each([
    [1, [0, 1, 0, 1]],
    [2, [2, 3, 2, 3]],
    [3, [1, 2, 3, 0]],
    [4, [0, 0, 0, 0]],
    [7, [3, 3, 3, 3]],
  ])('move the blocks of B with blgp:%i', (blgp, sources) => {
    const b: Matrix = (block, k, j) => B(sources[block]!, k, j);
    check('gfx942', 64, 'v_mfma_f32_16x16x4_4b_f16', { modifiers: `blgp:${blgp}`, seen: { b } });
  });

  it('negate f64 operands', () => {
    const seen = { b: (...at: Parameters<Matrix>) => -B(...at), c: (...at: Parameters<Matrix>) => -C(...at) };
    check('gfx942', 64, 'v_mfma_f64_16x16x4_f64', { modifiers: 'neg:[0,1,1]', seen });
  });

  it.each([
    ['cbsz:1 blgp:2', 'bf8', 'fp6'],
    ['cbsz:3 blgp:4', 'bf6', 'fp4'],
    ['cbsz:4 blgp:0', 'fp4', 'fp8'],
  ])('choose the formats of f8f6f4 with %s', (modifiers, a, b) => {
    check('gfx950', 64, 'v_mfma_f32_16x16x128_f8f6f4', { modifiers, types: { a, b } });
    check('gfx950', 64, 'v_mfma_scale_f32_32x32x64_f8f6f4', { modifiers, types: { a, b } });
  });

  it('choose the byte of the scales', () => {
    const modifiers = 'op_sel:[0,0,0] op_sel_hi:[1,1,0]';
    check('gfx950', 64, 'v_mfma_scale_f32_16x16x128_f8f6f4', { modifiers, firstBit: 16 });
  });

  it('choose the set of sparse indices', () => {
    check('gfx942', 64, 'v_smfmac_f32_16x16x32_f16', { modifiers: 'abid:3', firstBit: 24 });
    check('gfx942', 64, 'v_smfmac_i32_16x16x64_i8', { modifiers: 'abid:1', firstBit: 16 });
    check('gfx942', 64, 'v_smfmac_f32_16x16x32_f16', { modifiers: 'cbsz:1 abid:3', firstBit: 0 });
    check('gfx1201', 32, 'v_swmmac_f32_16x16x32_f16', { modifiers: 'index_key:1', firstBit: 16 });
    check('gfx1201', 64, 'v_swmmac_f32_16x16x32_f16', { modifiers: 'index_key:1', firstBit: 8 });
  });

  it.each(['gfx1100', 'gfx1201'])('negate even or odd terms, and take -|C|, on %s', (target) => {
    const seen: Variant['seen'] = {
      a: (b, i, k) => A(b, i, k) * (k % 2 ? 1 : -1),
      b: (b, k, j) => B(b, k, j) * (k % 2 ? -1 : 1),
      c: (...at) => -Math.abs(C(...at)),
    };
    for (const mnemonic of ['v_wmma_f32_16x16x16_f16', 'v_wmma_f16_16x16x16_f16']) {
      check(target, 32, mnemonic, { modifiers: 'neg_lo:[1,0,1] neg_hi:[0,1,1]', seen });
    }
  });

  it('take integers as unsigned without neg_lo', () => {
    const b: Matrix = (...at) => B(...at) & 0xff;
    check('gfx1201', 32, 'v_wmma_i32_16x16x16_iu8', { modifiers: 'neg_lo:[1,0,0]', seen: { b } });
  });
});
