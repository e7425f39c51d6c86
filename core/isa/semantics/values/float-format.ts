export interface FloatFormat {
  readonly name: 'f16' | 'bf16' | 'f32' | 'f64';
  readonly bits: 16 | 32 | 64;
  readonly fractionBits: number;
  /** Also the largest exponent of a finite number. */
  readonly bias: number;
}

/** What these have in common with the formats of eight bits and fewer. */
export type NarrowFormat = Pick<FloatFormat, 'fractionBits' | 'bias'>;

export const HALF: FloatFormat = { name: 'f16', bits: 16, fractionBits: 10, bias: 15 };
export const BRAIN: FloatFormat = { name: 'bf16', bits: 16, fractionBits: 7, bias: 127 };
export const SINGLE: FloatFormat = { name: 'f32', bits: 32, fractionBits: 23, bias: 127 };
export const DOUBLE: FloatFormat = { name: 'f64', bits: 64, fractionBits: 52, bias: 1023 };

/** Numbered as in the MODE register. */
export const Rounding = { nearestEven: 0, up: 1, down: 2, towardZero: 3 } as const;

export type Rounding = (typeof Rounding)[keyof typeof Rounding];

export function smallestNormal(format: NarrowFormat): number {
  return 2 ** (1 - format.bias);
}

export function largestFinite(format: NarrowFormat): number {
  return (2 - 2 ** -format.fractionBits) * 2 ** format.bias;
}

/** `significand * 2 ** exponent` */
export interface Exact {
  readonly significand: bigint;
  readonly exponent: number;
}

/** The magnitude of the finite f64 with these bits. */
export function exactMagnitude(bits: bigint): Exact {
  const { fractionBits, bias } = DOUBLE;
  const fraction = BigInt.asUintN(fractionBits, bits);
  const biased = Number(BigInt.asUintN(63, bits) >> BigInt(fractionBits));
  const significand = biased === 0 ? fraction : fraction | (1n << BigInt(fractionBits));
  return { significand, exponent: Math.max(biased, 1) - bias - fractionBits };
}

const scratch = new DataView(new ArrayBuffer(8));

export function singleBits(value: number): number {
  scratch.setFloat32(0, value);
  return scratch.getUint32(0);
}

export function doubleBits(value: number): bigint {
  scratch.setFloat64(0, value);
  return scratch.getBigUint64(0);
}
