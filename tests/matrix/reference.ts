/** Matrices in registers as the manuals lay them out, written with no use of the project's own layouts. */

export type Matrix = (block: number, row: number, column: number) => number;

/** The lanes that hold an element, and its number among a lane's elements. */
type Place = (block: number, row: number, column: number) => { lanes: number[]; item: number };

export interface Problem {
  blocks: number;
  side: number;
  depth: number;
  isSparse: boolean;
  types: { a: string; b: string; result: string };
}

const floor = Math.floor;

export const range = (count: number) => Array.from({ length: count }, (_, index) => index);

export function problemOf(mnemonic: string, resultRegisters: number, waveSize: number): Problem {
  const [, result, side, depth, factors] = /_([a-z]+\d+)_(\d+)x\d+x(\d+)(?:_\d+b(?=_))?_?(.+?)(?:_1k)?$/.exec(
    mnemonic,
  )!;
  const [a, b = a] = factors!.split('_');
  const blocks = mnemonic.includes('wmma')
    ? 1
    : (resultRegisters * 32 * waveSize) / Number(side) ** 2 / bitsOf(result!);
  const isSparse = mnemonic.startsWith('v_s');
  return { blocks, side: Number(side), depth: Number(depth), isSparse, types: { a: a!, b: b!, result: result! } };
}

export const bitsOf = (type: string) => Number(/\d+/.exec(type)![0]);

/** Exponent bits and bias. */
const FLOATS: Record<string, [number, number]> = {
  f64: [11, 1023],
  f32: [8, 127],
  xf32: [8, 127],
  f16: [5, 15],
  bf16: [8, 127],
  fp8: [4, 7],
  bf8: [5, 15],
  fp6: [2, 1],
  bf6: [3, 3],
  fp4: [2, 1],
};

/** For zero and the normal numbers that the type holds exactly. */
export function encode(type: string, value: number, target: string) {
  const bits = bitsOf(type);
  if (!(type in FLOATS)) return BigInt.asUintN(bits, BigInt(value));
  if (value === 0) return 0n;
  const [exponentBits, bias] = FLOATS[type]!;
  const fractionBits = bits - 1 - exponentBits;
  const exponent = floor(Math.log2(Math.abs(value)));
  const biased = exponent + bias + (bits === 8 && target === 'gfx942' ? 1 : 0);
  const fraction = (Math.abs(value) / 2 ** exponent - 1) * 2 ** fractionBits;
  return (BigInt(value < 0) << BigInt(bits - 1)) | (BigInt(biased) << BigInt(fractionBits)) | BigInt(fraction);
}

/** Where A[i][k] lies, or B[k][i]. `depth` counts only the stored elements of a sparse A. */
export function factorPlace(target: string, waveSize: number, problem: Problem, depth: number, bits: number): Place {
  const { side, blocks } = problem;
  if (target.startsWith('gfx11')) return (_, i, k) => ({ lanes: range(waveSize / 16).map((n) => i + 16 * n), item: k });
  if (target.startsWith('gfx12')) return (_, i, k) => rdna4Factor(waveSize, depth, bits, i, k);
  const perLane = depth / (64 / (side * blocks));
  if (perLane * bits === 256) {
    // Eight registers are two operands of four, one after the other.
    const half = factorPlace(target, waveSize, problem, depth / 2, bits);
    return (b, i, k) => {
      const { lanes, item } = half(b, i, k % (depth / 2));
      return { lanes, item: item + (k < depth / 2 ? 0 : perLane / 2) };
    };
  }
  return (b, i, k) => ({ lanes: [i + side * (b + blocks * floor(k / perLane))], item: k % perLane });
}

/** The bits of k that give the lane's group of 16 and the item, highest first, by element size, depth and wave size. */
const RDNA4_FACTORS: Record<string, [group: string, item: string]> = {
  '16 16 32': ['2', '310'],
  '16 16 64': ['32', '10'],
  '16 32 32': ['3', '4210'],
  '16 32 64': ['43', '210'],
  '8 16 32': ['3', '210'],
  '8 16 64': ['23', '10'],
  '8 32 32': ['4', '3210'],
  '8 32 64': ['34', '210'],
  '4 16 32': ['3', '210'],
  '4 16 64': ['3', '210'],
  '4 32 32': ['4', '3210'],
  '4 32 64': ['34', '210'],
  '4 64 32': ['5', '43210'],
  '4 64 64': ['45', '3210'],
};

function rdna4Factor(waveSize: number, depth: number, bits: number, i: number, k: number) {
  const [group, item] = RDNA4_FACTORS[`${bits} ${depth} ${waveSize}`]!;
  const gather = (positions: string) => positions.split('').reduce((n, bit) => 2 * n + ((k >> Number(bit)) & 1), 0);
  return { lanes: [16 * gather(group) + i], item: gather(item) };
}

export function resultPlace(target: string, waveSize: number, { side, types }: Problem): Place {
  if (target.startsWith('gfx11')) {
    const [groups, spacing] = [waveSize / 16, 32 / bitsOf(types.result)];
    return (_, i, j) => ({ lanes: [16 * (i % groups) + j], item: floor(i / groups) * spacing });
  }
  if (target.startsWith('gfx12')) {
    if (waveSize === 32) return (_, i, j) => ({ lanes: [16 * floor(i / 8) + j], item: i % 8 });
    return (_, i, j) => ({ lanes: [32 * (floor(i / 4) % 2) + 16 * floor(i / 8) + j], item: i % 4 });
  }
  if (types.result === 'f64') {
    return (b, i, j) => ({ lanes: [16 * (i % 4) + 4 * b + j], item: floor(i / 4) });
  }
  if (side === 4) return (b, i, j) => ({ lanes: [4 * b + j], item: i });
  if (side === 16) return (b, i, j) => ({ lanes: [16 * floor(i / 4) + j], item: 4 * b + (i % 4) });
  return (b, i, j) => ({ lanes: [32 * (floor(i / 4) % 2) + j], item: 16 * b + 4 * floor(i / 8) + (i % 4) });
}

/** Each lane's registers as one long number. */
export function layOut(
  place: Place,
  [blocks, rows, columns]: number[],
  bits: number,
  element: (block: number, row: number, column: number) => bigint,
) {
  const contents = range(64).map(() => 0n);
  for (const b of range(blocks!)) {
    for (const i of range(rows!)) {
      for (const j of range(columns!)) {
        const { lanes, item } = place(b, i, j);
        for (const lane of lanes) contents[lane]! |= element(b, i, j) << BigInt(item * bits);
      }
    }
  }
  return contents;
}

export function asRegisters(file: string, first: number, count: number, contents: bigint[], waveSize: number) {
  const word = (position: number) =>
    contents.slice(0, waveSize).map((lane) => Number(BigInt.asUintN(32, lane >> BigInt(32 * position))));
  return Object.fromEntries(range(count).map((position) => [`${file}${first + position}`, word(position)]));
}

/** A fixed, patternless choice among `values`. */
export function scrambled(seed: number, values: number[]): Matrix {
  return (block, row, column) => {
    const mixed = Math.imul(seed + 131 * block + 8191 * row + 524287 * column, 0x9e3779b1);
    return values[(Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 16) % values.length]!;
  };
}
