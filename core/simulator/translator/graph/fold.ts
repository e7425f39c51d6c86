import type { Operator, PrimitiveType } from '../../../isa/semantics/primitive';
import { isFloat, type Node, widthOf } from './node';

/**
 * The bits of an operation on constants, not yet cut to its type. Float arithmetic is left to run
 * time, where NaNs behave as they do everywhere else.
 */
export function fold(op: Operator, type: PrimitiveType, args: readonly Node[]): bigint | undefined {
  const [first, second, third] = args;
  if (!first || third) return undefined;
  const width = widthOf(first.type);
  const a = first.bits;
  if (op === 'bitcast') return a;
  if (op === 'neg') return a ^ (1n << BigInt(width - 1));
  if (op === 'abs') return BigInt.asUintN(width - 1, a);
  if (isFloat(type) || isFloat(first.type)) return undefined;
  return second ? foldBinary(op, width, a, second.bits) : foldUnary(op, a);
}

function foldUnary(op: Operator, a: bigint): bigint | undefined {
  switch (op) {
    case 'not':
      return ~a;
    case 'low':
      return a;
    case 'high':
      return a >> 32n;
    default:
      return undefined;
  }
}

function foldBinary(op: Operator, width: number, a: bigint, b: bigint): bigint | undefined {
  const signedA = BigInt.asIntN(width, a);
  const signedB = BigInt.asIntN(width, b);
  switch (op) {
    case 'add':
      return a + b;
    case 'sub':
      return a - b;
    case 'mul':
    case 'mulWideU':
      return a * b;
    case 'mulWideS':
      return signedA * signedB;
    case 'and':
      return a & b;
    case 'or':
      return a | b;
    case 'xor':
      return a ^ b;
    case 'shl':
      return a << (b % BigInt(width));
    case 'shrU':
      return a >> (b % BigInt(width));
    case 'shrS':
      return signedA >> (b % BigInt(width));
    case 'eq':
      return BigInt(a === b);
    case 'ne':
      return BigInt(a !== b);
    case 'ltU':
      return BigInt(a < b);
    case 'leU':
      return BigInt(a <= b);
    case 'ltS':
      return BigInt(signedA < signedB);
    case 'leS':
      return BigInt(signedA <= signedB);
    case 'minU':
      return a < b ? a : b;
    case 'maxU':
      return a < b ? b : a;
    case 'minS':
      return signedA < signedB ? a : b;
    case 'maxS':
      return signedA < signedB ? b : a;
    case 'pair':
      return a | (b << 32n);
    default:
      return undefined;
  }
}
