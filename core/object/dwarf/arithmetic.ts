/**
 * The arithmetic of DWARF expressions. LLVM writes the operations of a 32-bit value as if it had 64 bits, which goes
 * wrong for negative ones; so a value here keeps the width of the register that it came from.
 */
import type { OperationName } from './operations';

export interface Integer {
  readonly kind: 'integer';
  /** Without a sign. */
  readonly value: bigint;
  readonly bits: number;
  /** Known only after a conversion. */
  readonly isSigned?: boolean;
  /** It was read from memory, so it may be a pointer. */
  readonly isLoaded?: boolean;
}

type Binary = (left: bigint, right: bigint, signed: (value: bigint) => bigint) => bigint | undefined;

const GENERIC_BITS = 64;

const UNARY: Partial<Record<OperationName, (value: bigint) => bigint>> = {
  abs: (value) => (value < 0n ? -value : value),
  neg: (value) => -value,
  not: (value) => ~value,
};

const BINARY: Partial<Record<OperationName, Binary>> = {
  plus: (left, right) => left + right,
  minus: (left, right) => left - right,
  mul: (left, right) => left * right,
  div: (left, right, signed) => (signed(right) === 0n ? undefined : signed(left) / signed(right)),
  mod: (left, right, signed) => (signed(right) === 0n ? undefined : signed(left) % signed(right)),
  and: (left, right) => left & right,
  or: (left, right) => left | right,
  xor: (left, right) => left ^ right,
  shl: (left, right) => (right < GENERIC_BITS ? left << right : 0n),
  shr: (left, right) => (right < GENERIC_BITS ? left >> right : 0n),
  shra: (left, right, signed) => (right < GENERIC_BITS ? signed(left) >> right : undefined),
  eq: (left, right) => BigInt(left === right),
  ne: (left, right) => BigInt(left !== right),
  lt: ordering((left, right) => left < right),
  le: ordering((left, right) => left <= right),
  gt: ordering((left, right) => left > right),
  ge: ordering((left, right) => left >= right),
};

export function integer(value: bigint | number, bits = GENERIC_BITS): Integer {
  return { kind: 'integer', value: BigInt.asUintN(bits, BigInt(value)), bits };
}

export function signedValue({ value, bits }: Integer): bigint {
  return BigInt.asIntN(bits, value);
}

/** Undefined for an operation that is not arithmetic, and for a result that can't be known. */
export function calculate(name: OperationName, pop: () => Integer): Integer | undefined {
  const [unary, binary] = [UNARY[name], BINARY[name]];
  if (!unary && !binary) return undefined;
  const right = pop();
  if (unary) return integer(unary(signedValue(right)), right.bits);
  const left = pop();
  const bits = name.startsWith('sh') ? left.bits : Math.min(left.bits, right.bits);
  const result = binary?.(BigInt.asUintN(bits, left.value), BigInt.asUintN(bits, right.value), (value) =>
    BigInt.asIntN(bits, value),
  );
  return result === undefined ? undefined : integer(result, bits);
}

/** LLVM writes the same operation for comparisons with and without a sign, so both must agree. */
function ordering(test: (left: bigint, right: bigint) => boolean): Binary {
  return (left, right, signed) => {
    const result = test(left, right);
    return result === test(signed(left), signed(right)) ? BigInt(result) : undefined;
  };
}
