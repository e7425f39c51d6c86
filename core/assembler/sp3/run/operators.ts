/** Arithmetic. Integers wrap at 64 bits, and a float on either side makes the result a float. */
import type { Span } from '../../../isa/statement';
import { SourceFault } from '../../builder/fault';
import { type COperator, truth } from '../../c-operators';
import { absolute } from './builtins';
import { isRegister } from './registers';
import { isKind, isNumber, modify, requireInteger, type Value, wrongType } from './values';

const FLOAT_OPERATORS: Partial<Record<string, (left: number, right: number) => Value>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '==': (a, b) => truth(a === b),
  '!=': (a, b) => truth(a !== b),
  '<': (a, b) => truth(a < b),
  '<=': (a, b) => truth(a <= b),
  '>': (a, b) => truth(a > b),
  '>=': (a, b) => truth(a >= b),
};

export function isTrue(value: Value, span: Span): boolean {
  if (!isNumber(value)) throw wrongType('a condition is decided while assembling, so it must be a number', value, span);
  return value !== 0n && value !== 0;
}

export function applyUnary(operator: string, value: Value, span: Span): Value {
  if (operator === '!') return truth(!isTrue(value, span));
  if (operator === '~') return ~requireInteger(value, 'the operand of ~', span);
  if (operator === '|') return absolute(value);
  if (operator === '+') return value;
  if (typeof value === 'bigint') return BigInt.asIntN(64, -value);
  if (typeof value === 'number') return -value;
  return modify(value, { neg: !(isKind(value, 'modified') && value.neg) });
}

export function applyBinary({ symbol, apply }: COperator, left: Value, right: Value, span: Span): Value {
  if (typeof left === 'bigint' && typeof right === 'bigint') return BigInt.asIntN(64, apply(left, right));
  if (isNumber(left) && isNumber(right)) {
    const onFloats = FLOAT_OPERATORS[symbol];
    if (onFloats === undefined) throw new SourceFault('syntax/type', `${symbol} takes integers, not a float`, span);
    return onFloats(Number(left), Number(right));
  }
  const advice = symbol === '+' && isRegister(left) ? ' (r[k] is the register k places after r)' : '';
  throw wrongType(`${symbol} takes numbers${advice}`, isNumber(left) ? right : left, span);
}
