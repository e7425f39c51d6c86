import type { FloatFormat } from '../values/float-format';
import type { SmallFormat } from '../values/small-floats';
import type { Layout } from './layout';

/**
 * `D = A × B + C` for each block, in all lanes whatever EXEC says. It must be the instruction's only effect.
 *
 * Factors of 32 and 64 bits make a chain of fused multiply-adds that starts from C. Narrower factors
 * have exact products, which are summed in f32, `termsPerSum` at a time, and then added to C.
 * Where A and B have copies, row R of the result is made from copy `R % copies` of both.
 */
export interface MatrixProduct {
  readonly kind: 'matrixProduct';
  readonly a: MatrixOperand;
  readonly b: MatrixOperand;
  readonly c: MatrixOperand;
  readonly d: MatrixOperand;
  /** Makes A sparse: it holds two of every four columns, and this says which, for each of its elements. */
  readonly indices: MatrixOperand | undefined;
  /** For each sum, the biased exponent of a factor for each row of A, and for each column of B. */
  readonly scales: { readonly a: MatrixOperand; readonly b: MatrixOperand } | undefined;
  readonly termsPerSum: number;
  /** Whether a result that overflows becomes the largest that its type has. */
  readonly saturates: boolean;
}

export interface MatrixOperand {
  readonly source: MatrixSource;
  readonly layout: Layout;
  readonly element: ElementFormat;
  /** Item N starts at bit `firstBit + N * itemBits` of a lane's registers. */
  readonly firstBit: number;
  readonly itemBits: number;
  /** Lane L stands for what lane `((L & mask) + offset) % 64` has. */
  readonly broadcast?: { readonly mask: number; readonly offset: number };
  /** Bits to clear and then to flip in each word, or in the high word of an f64. */
  readonly clearedBits?: number;
  readonly flippedBits?: number;
  /** Whether denormals count as zero. */
  readonly flushes?: boolean;
}

export type MatrixSource =
  /** Numbered as in registers.ts. A scalar register stands for all of the operand's registers. */
  | { readonly kind: 'vector' | 'scalar'; readonly index: number }
  /** Repeated to fill the operand's registers. */
  | { readonly kind: 'constant'; readonly words: readonly [number, number] };

export type ElementFormat = FloatFormat | SmallFormat | IntegerFormat;

export interface IntegerFormat {
  readonly name: string;
  readonly bits: number;
  readonly isSigned: boolean;
}

/** The sign bits of the halves of a word. */
export const LOW_SIGN = 0x8000;
export const HIGH_SIGN = 0x8000_0000;

export function isInteger(element: ElementFormat): element is IntegerFormat {
  return 'isSigned' in element;
}
