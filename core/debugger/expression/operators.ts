/** C's arithmetic. */
import type { ElementTypeName } from '../../launch/data/element-types';
import { UserError } from '../../support/errors';
import type { BinaryOperator } from './syntax';
import {
  isFloat,
  isRegister,
  isSigned,
  type NumberValue,
  numberOf,
  offsetBy,
  type PointerValue,
  sizeOf,
  type Value,
} from './value';

type Operator = Exclude<BinaryOperator, '&&' | '||'>;
type Operations<Operand, Result> = Partial<Record<Operator, (left: Operand, right: Operand) => Result>>;

const TRUE = numberOf('i32', 1n);
const FALSE = numberOf('i32', 0n);

const COMPARISONS: Operations<bigint | number | string, boolean> = {
  '==': (left, right) => left === right,
  '!=': (left, right) => left !== right,
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
};

const FLOAT_OPERATIONS: Operations<number, number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
};

const INTEGER_OPERATIONS: Operations<bigint, bigint> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / divisor(right),
  '%': (left, right) => left % divisor(right),
  '&': (left, right) => left & right,
  '|': (left, right) => left | right,
  '^': (left, right) => left ^ right,
};

/** Of two operands' types, the one that comes first here is that of the operation. */
const CONVERSION_ORDER: readonly ElementTypeName[] = ['f64', 'f32', 'u64', 'i64', 'u32', 'i32'];

export const FUNCTIONS: ReadonlyMap<string, (...operands: NumberValue[]) => Value> = new Map<
  string,
  (...operands: NumberValue[]) => Value
>([
  ['isnan', (x) => truthValue(Number.isNaN(x.value))],
  ['isinf', (x) => truthValue(Math.abs(Number(x.value)) === Number.POSITIVE_INFINITY)],
  ['abs', (x) => (x.value < 0 ? applyUnary('-', x) : applyUnary('+', x))],
  ['min', (x, y) => (isTrue(applyBinary('<', y, x)) ? applyUnary('+', y) : applyUnary('+', x))],
  ['max', (x, y) => (isTrue(applyBinary('>', y, x)) ? applyUnary('+', y) : applyUnary('+', x))],
  ['popcount', (x) => numberOf('i32', countOnes(BigInt.asUintN(sizeOf(x.type) * 8, toInteger(x))))],
]);

export function countOnes(bits: bigint): number {
  return bits.toString(2).replaceAll('0', '').length;
}

export function truthValue(holds: boolean): NumberValue {
  return holds ? TRUE : FALSE;
}

export function isTrue(value: Value): boolean {
  return Number(toNumber(value).value) !== 0;
}

/** A pointer or a buffer gives its address. */
export function toNumber(value: Value): NumberValue {
  if (value.kind === 'number') return value;
  if (value.kind === 'typed') return value.toNumber();
  const pointer = asPointer(value);
  if (pointer) return numberOf('u64', pointer.target.address);
  if (value.kind === 'record') throw new UserError(`choose a member: ${[...value.fields.keys()].join(', ')}`);
  throw new UserError(value.kind === 'text' ? 'a string is not a number' : 'choose one of the values with [index]');
}

export function toInteger(value: Value): bigint {
  const number = toNumber(value).value;
  if (typeof number !== 'bigint') throw new UserError(`an integer is needed, but ${number} is a float`);
  return number;
}

/** An array in memory stands for its first element's address, as in C. */
export function asPointer(value: Value): PointerValue | undefined {
  if (value.kind === 'pointer') return value;
  const target = value.kind === 'typed' ? value.target : undefined;
  if (target) return { kind: 'pointer', type: 'u32', target: target.location };
  if (value.kind !== 'array' || isRegister(value.location)) return undefined;
  return { kind: 'pointer', type: value.type, target: value.location };
}

export function applyUnary(operator: '-' | '+' | '~' | '!', operand: Value): Value {
  if (operator === '!') return truthValue(!isTrue(operand));
  const { type, value } = toNumber(operand);
  if (operator === '~') return numberOf(promoted(type), ~toInteger(operand));
  return numberOf(promoted(type), operator === '-' ? -value : value);
}

export function applyBinary(operator: Operator, left: Value, right: Value): Value {
  const compare = COMPARISONS[operator];
  if (compare && left.kind === 'text' && right.kind === 'text') return truthValue(compare(left.text, right.text));
  if (operator === '<<' || operator === '>>') return shift(operator, toNumber(left), toInteger(right));
  const moved = operator === '+' || operator === '-' ? pointerArithmetic(operator, left, right) : undefined;
  if (moved) return moved;

  const [first, second] = [toNumber(left), toNumber(right)];
  const type = commonType(promoted(first.type), promoted(second.type));
  const [x, y] = [convert(first, type), convert(second, type)];
  if (compare) return truthValue(compare(x, y));
  const result =
    typeof x === 'bigint' && typeof y === 'bigint'
      ? INTEGER_OPERATIONS[operator]?.(x, y)
      : FLOAT_OPERATIONS[operator]?.(Number(x), Number(y));
  if (result === undefined) throw new UserError(`'${operator}' takes integers, not floats`);
  return numberOf(type, result);
}

function pointerArithmetic(operator: '+' | '-', left: Value, right: Value): Value | undefined {
  const [pointer, other] = [asPointer(left), asPointer(right)];
  if (!pointer) return other && operator === '+' ? pointerArithmetic('+', right, left) : undefined;
  const stride = BigInt((left.kind === 'typed' ? left.target?.stride : undefined) ?? sizeOf(pointer.type));
  if (!other) {
    const steps = operator === '+' ? toInteger(right) : -toInteger(right);
    if (left.kind === 'typed') return left.movedBy(steps);
    return { ...pointer, target: offsetBy(pointer.target, steps * stride) };
  }
  if (operator === '+') throw new UserError("two addresses can't be added");
  return numberOf('i64', (pointer.target.address - other.target.address) / stride);
}

/** Where C leaves the result undefined, as in `1 << 40`, the operand grows to 64 bits. */
function shift(operator: '<<' | '>>', operand: NumberValue, count: bigint): NumberValue {
  if (count < 0n || count > 63n) throw new UserError(`a shift count must be 0 to 63, not ${count}`);
  const type = promoted(operand.type);
  if (operator === '>>') return numberOf(type, toInteger(operand) >> count);
  const wide = isSigned(type) ? 'i64' : 'u64';
  const shifted = toInteger(operand) << count;
  const overflows = count > 31n || (type === 'i32' && numberOf(type, shifted).value !== shifted);
  return numberOf(overflows ? wide : type, shifted);
}

export function promoted(type: ElementTypeName): ElementTypeName {
  if (sizeOf(type) >= 4) return type;
  return isFloat(type) ? 'f32' : 'i32';
}

export function commonType(left: ElementTypeName, right: ElementTypeName): ElementTypeName {
  return CONVERSION_ORDER.indexOf(left) < CONVERSION_ORDER.indexOf(right) ? left : right;
}

function convert(number: NumberValue, type: ElementTypeName): bigint | number {
  return number.type === type ? number.value : numberOf(type, number.value).value;
}

function divisor(value: bigint): bigint {
  if (value === 0n) throw new UserError('division by zero');
  return value;
}
