/** Numbers as operands: which are inline constants, and what literal word stands for the others. */
import { setFloat16 } from '@petamoriken/float16';
import { hex } from '../support/wording';
import type { OperandType, OperandValue } from './instruction';

/** How LLVM reads a number. In `twice_f16`, a packed operand's inline constant fills both of its halves. */
export type ConstantType = OperandType | 'twice_f16';

/** A number as it was written, with the source modifiers that are to be folded into it. */
export interface WrittenConstant {
  readonly value: bigint | number;
  readonly neg: boolean;
  readonly abs: boolean;
}

/** At least one of the two is present. */
export interface ConstantEncoding {
  readonly inlineCode: number | undefined;
  readonly literal: number | undefined;
}

type FloatFormat = 'f16' | 'bf16' | 'f32' | 'f64';

export const INVERSE_TWO_PI = 0.15915494309189532;

const INLINE_FLOATS = [0.5, -0.5, 1, -1, 2, -2, 4, -4, INVERSE_TWO_PI];
const FIRST_FLOAT_CODE = 240;
const ZERO_CODE = 128;
const HIGHEST_INLINE_INTEGER = 64;
const LOWEST_INLINE_INTEGER = -16;

/** The hardware's bf16 value of 1/2π is cut short, not rounded. */
const INVERSE_TWO_PI_BF16 = 0x3e22n;

const FLOAT_FORMATS: Record<FloatFormat, { bits: number; smallestNormal: number; infinity: bigint }> = {
  f16: { bits: 16, smallestNormal: 2 ** -14, infinity: 0x7c00n },
  bf16: { bits: 16, smallestNormal: 2 ** -126, infinity: 0x7f80n },
  f32: { bits: 32, smallestNormal: 2 ** -126, infinity: 0x7f80_0000n },
  f64: { bits: 64, smallestNormal: 0, infinity: 0x7ff0_0000_0000_0000n },
};

const scratch = new DataView(new ArrayBuffer(8));

const INLINE_PATTERNS: Record<FloatFormat, readonly bigint[]> = {
  f16: INLINE_FLOATS.map((value) => floatBits(value, 'f16')),
  bf16: INLINE_FLOATS.map((value) => floatBits(value, 'bf16')),
  f32: INLINE_FLOATS.map((value) => floatBits(value, 'f32')),
  f64: INLINE_FLOATS.map((value) => floatBits(value, 'f64')),
};

export function inlineConstantWithCode(code: number): OperandValue | undefined {
  const steps = code - ZERO_CODE;
  if (steps >= 0 && steps <= HIGHEST_INLINE_INTEGER - LOWEST_INLINE_INTEGER) {
    return { kind: 'inlineInteger', value: steps <= HIGHEST_INLINE_INTEGER ? steps : HIGHEST_INLINE_INTEGER - steps };
  }
  const value = INLINE_FLOATS[code - FIRST_FLOAT_CODE];
  return value === undefined ? undefined : { kind: 'inlineFloat', value };
}

/** The bits that an inline float stands for in an operand of this type. */
export function inlineFloatBits(value: number, type: OperandType): bigint {
  return floatBits(value, floatFormatOf(type));
}

export function isInlineInteger(value: number | bigint): boolean {
  return value >= LOWEST_INLINE_INTEGER && value <= HIGHEST_INLINE_INTEGER;
}

/** How many bits a written integer may have. */
export function constantWidth(type: ConstantType): 16 | 32 | 64 {
  if (type === 'b16' || type === 'f16' || type === 'bf16') return 16;
  return type === 'b64' || type === 'f64' ? 64 : 32;
}

/** The ways to encode a number for an operand of this type, or the reason why there is none. */
export function encodeConstant(constant: WrittenConstant, type: ConstantType): ConstantEncoding | string {
  const { value } = constant;
  const format = floatFormatOf(type);
  const width = constantWidth(type);
  const range = type === 'b16' ? 'f16' : format;
  if (typeof value === 'number' && !isRepresentable(value, range)) return `${value} is outside the range of ${range}`;
  if (typeof value === 'bigint' && !fitsIn(value, width)) return `${value} does not fit in ${width} bits`;

  const signWidth = typeof value === 'number' ? FLOAT_FORMATS[format].bits : width;
  const bits = withSign(typeof value === 'number' ? floatBits(value, format) : value, signWidth, constant);
  if (width === 64) return encodeWideConstant(bits, typeof value === 'number', type);
  if (type === 'twice_f16') return encodeRepeatedHalf(BigInt.asUintN(32, bits));

  // A 16-bit integer operand is the low half of a 32-bit constant, but a 16-bit float has only its own bits.
  const storedWidth = type === 'f16' || type === 'bf16' ? 16 : 32;
  return { inlineCode: inlineCode(bits, storedWidth, format), literal: Number(BigInt.asUintN(storedWidth, bits)) };
}

function encodeRepeatedHalf(word: bigint): ConstantEncoding {
  const isRepeated = word >> 16n === (word & 0xffffn);
  const isSmallInteger = isInlineInteger(BigInt.asIntN(32, word));
  return { inlineCode: isRepeated || isSmallInteger ? inlineCode(word, 16, 'f16') : undefined, literal: Number(word) };
}

/** A literal has 32 bits: the high ones of an f64, and the low ones of an integer. */
function encodeWideConstant(bits: bigint, isFloat: boolean, type: ConstantType): ConstantEncoding | string {
  const code = inlineCode(bits, 64, 'f64');
  if (isFloat && type === 'f64') return { inlineCode: code, literal: Number(bits >> 32n) };
  if (isFloat) {
    return code === undefined ? 'a 64-bit integer operand takes no float' : { inlineCode: code, literal: undefined };
  }
  if (!fitsIn(BigInt.asIntN(64, bits), 32)) {
    const problem = `${hex(BigInt.asUintN(64, bits))} does not fit in a literal, which has 32 bits`;
    return code === undefined ? problem : { inlineCode: code, literal: undefined };
  }
  const word = BigInt.asUintN(32, bits);
  return {
    inlineCode: code ?? (type === 'f64' ? inlineCode(word << 32n, 64, 'f64') : undefined),
    literal: Number(word),
  };
}

function inlineCode(bits: bigint, width: number, format: FloatFormat): number | undefined {
  const integer = BigInt.asIntN(width, bits);
  if (isInlineInteger(integer)) {
    return ZERO_CODE + (integer >= 0 ? Number(integer) : HIGHEST_INLINE_INTEGER - Number(integer));
  }
  const position = INLINE_PATTERNS[format].indexOf(BigInt.asUintN(width, bits));
  return position < 0 ? undefined : FIRST_FLOAT_CODE + position;
}

/** As a signed or as an unsigned number. */
function fitsIn(value: bigint, width: number): boolean {
  const signed = BigInt.asIntN(64, value);
  const isWithin64Bits = signed === value || BigInt.asUintN(64, value) === value;
  return isWithin64Bits && (BigInt.asIntN(width, signed) === signed || BigInt.asUintN(width, signed) === signed);
}

function withSign(bits: bigint, width: number, { neg, abs }: WrittenConstant): bigint {
  if (!neg && !abs) return bits;
  const sign = 1n << BigInt(width - 1);
  const magnitude = abs ? bits & ~sign : bits;
  return neg ? magnitude ^ sign : magnitude;
}

function floatFormatOf(type: ConstantType): FloatFormat {
  if (type === 'f16' || type === 'pk_f16' || type === 'twice_f16') return 'f16';
  if (type === 'bf16' || type === 'pk_bf16') return 'bf16';
  return constantWidth(type) === 64 ? 'f64' : 'f32';
}

/** Rounding is fine, but not overflow, nor underflow that loses bits. */
function isRepresentable(value: number, format: FloatFormat): boolean {
  const { smallestNormal, infinity } = FLOAT_FORMATS[format];
  const magnitude = Math.abs(value);
  if (floatBits(magnitude, format) === infinity) return magnitude === Infinity;
  const smallestStep = smallestNormal / Number(floatBits(smallestNormal, format));
  return (
    format === 'f64' ||
    floatBits(magnitude, format) >= floatBits(smallestNormal, format) ||
    magnitude % smallestStep === 0
  );
}

function floatBits(value: number, format: FloatFormat): bigint {
  switch (format) {
    case 'f16':
      setFloat16(scratch, 0, value);
      return BigInt(scratch.getUint16(0));
    case 'bf16': {
      if (Math.fround(value) === Math.fround(INVERSE_TWO_PI)) return INVERSE_TWO_PI_BF16;
      const single = floatBits(value, 'f32');
      return (single + 0x7fffn + ((single >> 16n) & 1n)) >> 16n;
    }
    case 'f32':
      scratch.setFloat32(0, value);
      return BigInt(scratch.getUint32(0));
    case 'f64':
      scratch.setFloat64(0, value);
      return scratch.getBigUint64(0);
  }
}
