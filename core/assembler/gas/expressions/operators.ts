/** The operators and functions of expressions, on signed 64-bit integers, with LLVM's precedence and results. */
import type { TargetId } from '../../../isa/target';
import { RelocationType } from '../../../object/relocations';
import { extraSgprs } from '../../builder/descriptor';
import { divisor } from '../../c-operators';

export interface BinaryOperator {
  readonly symbol: string;
  readonly precedence: number;
  readonly apply: (left: bigint, right: bigint) => bigint;
}

export interface ExpressionFunction {
  /** Absent if it takes any number but none. */
  readonly argumentCount?: number;
  readonly apply: (values: readonly bigint[], targetId: TargetId) => bigint;
}

/** A true comparison is all ones, but `&&`, `||` and `!` give 1. */
const comparison = (holds: boolean): bigint => (holds ? -1n : 0n);
const logical = (holds: boolean): bigint => (holds ? 1n : 0n);

/** From the loosest to the tightest. Unlike in C, the bitwise operators bind more tightly than `+`. */
const LEVELS: readonly Readonly<Record<string, BinaryOperator['apply']>>[] = [
  { '||': (a, b) => logical(a !== 0n || b !== 0n) },
  { '&&': (a, b) => logical(a !== 0n && b !== 0n) },
  {
    '==': (a, b) => comparison(a === b),
    '!=': (a, b) => comparison(a !== b),
    '<>': (a, b) => comparison(a !== b),
    '<': (a, b) => comparison(a < b),
    '<=': (a, b) => comparison(a <= b),
    '>': (a, b) => comparison(a > b),
    '>=': (a, b) => comparison(a >= b),
  },
  { '+': (a, b) => wrap(a + b), '-': (a, b) => wrap(a - b) },
  { '|': (a, b) => a | b, '^': (a, b) => a ^ b, '&': (a, b) => a & b, '!': (a, b) => a | ~b },
  {
    '*': (a, b) => wrap(a * b),
    '/': (a, b) => wrap(a / divisor(b)),
    '%': (a, b) => a % divisor(b),
    '<<': (a, b) => wrap(a << (b & 63n)),
    '>>': (a, b) => wrap(BigInt.asUintN(64, a) >> (b & 63n)),
  },
];

const BINARY_OPERATORS = new Map(
  LEVELS.flatMap((level, precedence) =>
    Object.entries(level).map(([symbol, apply]) => [symbol, { symbol, precedence, apply }] as const),
  ),
);

export const UNARY_OPERATORS: Readonly<Partial<Record<string, (value: bigint) => bigint>>> = {
  '-': (value) => wrap(-value),
  '+': (value) => value,
  '~': (value) => ~value,
  '!': (value) => logical(value === 0n),
};

export const FUNCTIONS = new Map<string, ExpressionFunction>([
  ['max', { apply: (values) => values.reduce(larger) }],
  ['or', { apply: (values) => values.reduce((a, b) => a | b) }],
  ['alignto', { argumentCount: 2, apply: ([value = 0n, step = 1n]) => alignTo(value, step) }],
  ['totalnumvgprs', { argumentCount: 2, apply: totalVgprs }],
  ['extrasgprs', { argumentCount: 3, apply: reservedSgprs }],
  ['occupancy', { argumentCount: 7, apply: occupancy }],
]);

export const RELOCATION_SPECIFIERS = new Map<string, number>([
  ['abs32@lo', RelocationType.abs32Low],
  ['abs32@hi', RelocationType.abs32High],
  ['abs64', RelocationType.abs64],
  ['rel32@lo', RelocationType.rel32Low],
  ['rel32@hi', RelocationType.rel32High],
  ['rel64', RelocationType.rel64],
  ['gotpcrel', RelocationType.gotRel],
  ['gotpcrel32@lo', RelocationType.gotRel32Low],
  ['gotpcrel32@hi', RelocationType.gotRel32High],
]);

export function binaryOperatorAt(text: string, position: number): BinaryOperator | undefined {
  const single = BINARY_OPERATORS.get(text.charAt(position));
  const mayBeDouble = single !== undefined || text[position] === '=';
  return (mayBeDouble && BINARY_OPERATORS.get(text.slice(position, position + 2))) || single;
}

export function wrap(value: bigint): bigint {
  return BigInt.asIntN(64, value);
}

function larger(a: bigint, b: bigint): bigint {
  return a > b ? a : b;
}

function alignTo(value: bigint, step: bigint): bigint {
  return wrap(((value + step - 1n) / divisor(step)) * step);
}

function totalVgprs([agprs = 0n, vgprs = 0n]: readonly bigint[], { target }: TargetId): bigint {
  return target.features.has('unifiedVectorFile') && agprs !== 0n ? alignTo(vgprs, 4n) + agprs : larger(agprs, vgprs);
}

function reservedSgprs([vcc, flatScratch, xnack]: readonly bigint[], { target }: TargetId): bigint {
  return BigInt(extraSgprs(target, { vcc: vcc !== 0n, flatScratch: flatScratch !== 0n, xnack: xnack !== 0n }));
}

/** The fourth argument is the generation, which the target says as well. */
function occupancy(values: readonly bigint[], { target }: TargetId): bigint {
  const [mostWaves = 0n, granule = 1n, fileSize = 0n, , initial = 0n, sgprs = 0n, vgprs = 0n] = values;
  const { sgprFile } = target.limits;
  const limits = [initial];
  if (sgprs !== 0n)
    limits.push(sgprFile === undefined ? mostWaves : larger(7n, BigInt(sgprFile.size) / sgprs), mostWaves);
  if (vgprs !== 0n) limits.push(larger(1n, fileSize / divisor(alignTo(vgprs, granule))), mostWaves);
  return limits.reduce((a, b) => (a < b ? a : b));
}
