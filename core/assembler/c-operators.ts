/** C's binary operators on integers, which `#if` and SP3 share. Callers cut the results to their own width. */
import { SourceFault } from './builder/fault';

export interface COperator {
  readonly symbol: string;
  readonly precedence: number;
  /** It gives 1 or 0, whatever the type of its operands. */
  readonly isTest: boolean;
  readonly apply: (left: bigint, right: bigint) => bigint;
}

const LONGEST_SHIFT = 64n;

/** From the loosest to the tightest. */
const LEVELS: readonly Readonly<Record<string, COperator['apply']>>[] = [
  { '||': (a, b) => truth(a !== 0n || b !== 0n) },
  { '&&': (a, b) => truth(a !== 0n && b !== 0n) },
  { '|': (a, b) => a | b },
  { '^': (a, b) => a ^ b },
  { '&': (a, b) => a & b },
  { '==': (a, b) => truth(a === b), '!=': (a, b) => truth(a !== b) },
  {
    '<': (a, b) => truth(a < b),
    '<=': (a, b) => truth(a <= b),
    '>': (a, b) => truth(a > b),
    '>=': (a, b) => truth(a >= b),
  },
  { '<<': (a, b) => a << shiftCount(b), '>>': (a, b) => a >> shiftCount(b) },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => a / divisor(b), '%': (a, b) => a % divisor(b) },
];

const TESTS = ['||', '&&', '==', '!=', '<', '<=', '>', '>='];

export const C_OPERATORS: ReadonlyMap<string, COperator> = new Map(
  LEVELS.flatMap((level, precedence) =>
    Object.entries(level).map(([symbol, apply]) => [
      symbol,
      { symbol, precedence, isTest: TESTS.includes(symbol), apply },
    ]),
  ),
);

export function truth(holds: boolean): bigint {
  return holds ? 1n : 0n;
}

export function divisor(value: bigint): bigint {
  if (value === 0n) throw new SourceFault('syntax/expression', 'division by zero');
  return value;
}

function shiftCount(count: bigint): bigint {
  if (count < 0n) throw new SourceFault('syntax/expression', `a shift needs a count of 0 or more, not ${count}`);
  return count < LONGEST_SHIFT ? count : LONGEST_SHIFT;
}
