/**
 * Primitives as WebAssembly SIMD, on four lanes. A 32-bit value or a bool (all ones or zero) is one
 * vector, and a 64-bit value is two: its *halves*, with two lanes each.
 */
import type { PrimitiveType } from '../../../isa/semantics/primitive';
import type { Node } from '../graph/node';
import type { Code } from '../wasm/code';
import { f32x4, f64x2, type Instruction, i32x4, i64x2, v128 } from '../wasm/instructions';
import type { ModuleContext } from './context';

export type Half = 0 | 1;

type Instructions = Partial<Record<Node['op'], Instruction>>;

const BITWISE: Instructions = { and: v128.and, or: v128.or, xor: v128.xor, not: v128.not };

/** By the type of their arguments, the instructions that work on each vector by itself. */
export const SAME_SHAPE: Record<PrimitiveType, Instructions> = {
  bool: { ...BITWISE, eq: i32x4.eq, ne: v128.xor },
  i32: { ...i32x4, ...BITWISE, fromIntS: f32x4.fromIntS, fromIntU: f32x4.fromIntU },
  i64: { ...i64x2, ...BITWISE },
  f32: { ...f32x4, toIntS: i32x4.truncSatF32S, toIntU: i32x4.truncSatF32U },
  f64: f64x2,
};

export const SHAPES = { bool: i32x4, i32: i32x4, i64: i64x2, f32: f32x4, f64: f64x2 } as const;

export function blend({ isRelaxed }: ModuleContext, mask: Code, whenTrue: Code, whenFalse: Code): Code {
  return (isRelaxed ? i32x4.relaxedLaneSelect : v128.bitSelect)(whenTrue, whenFalse, mask);
}

/** One half of a 64-bit result from 32-bit arguments, which may be evaluated twice. */
export function widen(op: Node['op'], half: Half, [a = [], b = []]: readonly Code[]): Code | undefined {
  const moved = half === 0 ? a : i32x4.shuffle(a, a, [2, 3, 2, 3]);
  switch (op) {
    case 'pair':
      return i32x4.shuffle(a, b, half === 0 ? [0, 4, 1, 5] : [2, 6, 3, 7]);
    case 'mulWideU':
      return (half === 0 ? i64x2.extMulLowU : i64x2.extMulHighU)(a, b);
    case 'mulWideS':
      return (half === 0 ? i64x2.extMulLowS : i64x2.extMulHighS)(a, b);
    case 'fromIntS':
      return f64x2.convertLowS(moved);
    case 'fromIntU':
      return f64x2.convertLowU(moved);
    case 'convert':
      return f64x2.promoteLow(moved);
    default:
      return undefined;
  }
}

const NARROWING: Instructions = {
  toIntS: i32x4.truncSatF64SZero,
  toIntU: i32x4.truncSatF64UZero,
  convert: f32x4.demoteZero,
};

/** A 32-bit result from the halves of a 64-bit argument. */
export function narrow(op: Node['op'], first: Code, second: Code): Code {
  const convert = NARROWING[op];
  if (convert) return i32x4.shuffle(convert(first), convert(second), [0, 1, 4, 5]);
  return i32x4.shuffle(first, second, op === 'high' ? [1, 3, 5, 7] : [0, 2, 4, 6]);
}

/** A bool as a mask for one half of a 64-bit value. */
export function widenMask(mask: Code, half: Half): Code {
  return i32x4.shuffle(mask, mask, half === 0 ? [0, 0, 1, 1] : [2, 2, 3, 3]);
}
