/**
 * A condition may be tried in every lane of millions of waves, and the general evaluator takes microseconds for each.
 * So the usual ones, made of registers, variables, coordinates and constants, are compiled to plain arithmetic.
 */
import type { Wave } from '../../simulator/wave';
import { UserError } from '../../support/errors';
import { isActive } from '../execution/exec-mask';
import { evaluate } from '../expression/evaluate';
import { applyUnary, commonType, promoted, toNumber } from '../expression/operators';
import type { BinaryOperator, Expression } from '../expression/syntax';
import { extentOf, isFloat, isRegister, type Value } from '../expression/value';
import type { WaveScope } from '../inspection/wave-scope';
import { type Compute, readerOf } from './quick-read';

/** False only if the condition is false in every active lane; the general evaluator then need not be asked. */
export type QuickTest = (wave: Wave) => boolean;

type QuickType = (typeof QUICK_TYPES)[number];

interface Term {
  readonly type: QuickType;
  readonly dependsOnLane: boolean;
  readonly compute: Compute;
  readonly constant?: number;
  /** A 64-bit integer, rounded: it is exact only in a comparison with a small number that has no sign. */
  readonly isRounded?: boolean;
}

const QUICK_TYPES = ['i32', 'u32', 'f32', 'f64'] as const;

const AXES = ['x', 'y', 'z'] as const;

const CONVERSIONS: Readonly<Record<QuickType, (compute: Compute) => Compute>> = {
  i32: (compute) => (wave, lane) => compute(wave, lane) | 0,
  u32: (compute) => (wave, lane) => compute(wave, lane) >>> 0,
  f32: (compute) => (wave, lane) => Math.fround(compute(wave, lane)),
  f64: (compute) => compute,
};

type Operations = Partial<Record<BinaryOperator, (left: Compute, right: Compute) => Compute>>;

const TESTS: Operations = {
  '==': (left, right) => (wave, lane) => Number(left(wave, lane) === right(wave, lane)),
  '!=': (left, right) => (wave, lane) => Number(left(wave, lane) !== right(wave, lane)),
  '<': (left, right) => (wave, lane) => Number(left(wave, lane) < right(wave, lane)),
  '<=': (left, right) => (wave, lane) => Number(left(wave, lane) <= right(wave, lane)),
  '>': (left, right) => (wave, lane) => Number(left(wave, lane) > right(wave, lane)),
  '>=': (left, right) => (wave, lane) => Number(left(wave, lane) >= right(wave, lane)),
  '&&': both,
  '||': (left, right) => (wave, lane) => Number(left(wave, lane) !== 0 || right(wave, lane) !== 0),
};

const FLOAT_OPERATIONS: Operations = {
  '+': (left, right) => (wave, lane) => left(wave, lane) + right(wave, lane),
  '-': (left, right) => (wave, lane) => left(wave, lane) - right(wave, lane),
  '*': (left, right) => (wave, lane) => left(wave, lane) * right(wave, lane),
  '/': (left, right) => (wave, lane) => left(wave, lane) / right(wave, lane),
};

const INTEGER_OPERATIONS: Operations = {
  ...FLOAT_OPERATIONS,
  '*': (left, right) => (wave, lane) => Math.imul(left(wave, lane), right(wave, lane)),
  '%': (left, right) => (wave, lane) => left(wave, lane) % right(wave, lane),
  '&': (left, right) => (wave, lane) => left(wave, lane) & right(wave, lane),
  '|': (left, right) => (wave, lane) => left(wave, lane) | right(wave, lane),
  '^': (left, right) => (wave, lane) => left(wave, lane) ^ right(wave, lane),
};

/** The test serves all waves at the scope's instruction with its stack pointer, since names mean the same for them. */
export function compileQuickTest(condition: Expression, scope: WaveScope): QuickTest {
  const { waveSize } = scope.debuggee.grid;
  const terms = leadingTerms(condition, scope);
  const uniform = conjunctionOf(terms.filter((term) => !term.dependsOnLane));
  const inLane = conjunctionOf(terms.filter((term) => term.dependsOnLane));
  return (wave) => {
    if (uniform(wave, 0) === 0) return false;
    let isAnyActive = false;
    for (let lane = 0; lane < waveSize; lane++) {
      if (!isActive(wave, lane)) continue;
      if (inLane(wave, lane) !== 0) return true;
      isAnyActive = true;
    }
    return !isAnyActive;
  };
}

/** Of `a && b && c`, as many as compile. Those after one that doesn't would hide its errors. */
function leadingTerms(condition: Expression, scope: WaveScope): Term[] {
  const terms: Term[] = [];
  try {
    for (const conjunct of conjunctsOf(condition)) {
      const term = termOf(conjunct, scope);
      if (!term) break;
      terms.push(term);
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  return terms;
}

function conjunctsOf(expression: Expression): Expression[] {
  const isConjunction = expression.kind === 'binary' && expression.operator === '&&';
  return isConjunction ? [expression.left, expression.right].flatMap(conjunctsOf) : [expression];
}

function conjunctionOf([first, ...rest]: readonly Term[]): Compute {
  return rest.reduce((all, { compute }) => both(all, compute), first?.compute ?? (() => 1));
}

function both(left: Compute, right: Compute): Compute {
  return (wave, lane) => Number(left(wave, lane) !== 0 && right(wave, lane) !== 0);
}

/** Nothing that could fail while it runs is compiled. */
function termOf(expression: Expression, scope: WaveScope): Term | undefined {
  if (isConstant(expression, scope)) return constantTerm(evaluate(expression, scope));
  if (expression.kind === 'binary') return binaryTerm(expression, scope);
  if (expression.kind === 'unary' && expression.operator === '!') {
    return testTerm(termOf(expression.operand, scope), (value) => value === 0);
  }
  if (expression.kind === 'call' && expression.name === 'isnan') {
    const [operand, extra] = expression.operands;
    return testTerm(operand && !extra ? termOf(operand, scope) : undefined, Number.isNaN);
  }
  if (!isFixedPlace(expression, scope)) return undefined;
  return coordinateTerm(expression, scope) ?? storedTerm(evaluate(expression, scope), scope);
}

function isConstant(expression: Expression, scope: WaveScope): boolean {
  switch (expression.kind) {
    case 'constant':
      return true;
    case 'name':
      return !scope.sourceNames && scope.debuggee.sourceMap.assembly.isConstant(expression.name, scope.pc, scope.depth);
    case 'member':
      return /^(blockDim|gridDim)\./.test(expression.path ?? '') && isBuiltIn(expression.object, scope);
    case 'unary':
      return expression.operator !== '*' && isConstant(expression.operand, scope);
    case 'binary':
      return isConstant(expression.left, scope) && isConstant(expression.right, scope);
    default:
      return false;
  }
}

function isBuiltIn(expression: Expression, scope: WaveScope): boolean {
  return expression.kind === 'name' && !scope.lookupOwn(expression.name);
}

function isFixedPlace(expression: Expression, scope: WaveScope): boolean {
  if (expression.kind === 'member') return isFixedPlace(expression.object, scope);
  if (expression.kind !== 'index') return expression.kind === 'name';
  return !expression.last && isFixedPlace(expression.object, scope) && isConstant(expression.first, scope);
}

function quickTypeOf(type: string): QuickType | undefined {
  return QUICK_TYPES.find((candidate) => candidate === type);
}

function constantTerm(value: Value): Term | undefined {
  const type = value.kind === 'number' ? quickTypeOf(value.type) : undefined;
  if (!type || value.kind !== 'number') return undefined;
  const constant = Number(value.value);
  return { type, dependsOnLane: false, constant, compute: () => constant };
}

function testTerm(operand: Term | undefined, test: (value: number) => boolean): Term | undefined {
  if (!operand) return undefined;
  const { compute, dependsOnLane } = operand;
  return { type: 'i32', dependsOnLane, compute: (wave, lane) => Number(test(compute(wave, lane))) };
}

function binaryTerm(expression: Extract<Expression, { kind: 'binary' }>, scope: WaveScope): Term | undefined {
  const { operator } = expression;
  const [left, right] = [termOf(expression.left, scope), termOf(expression.right, scope)];
  const type = left && right && quickTypeOf(commonType(left.type, right.type));
  if (!type || !isExact(operator, left, right) || !isExact(operator, right, left)) return undefined;
  const dependsOnLane = left.dependsOnLane || right.dependsOnLane;
  const [first, second] = [converted(left, type), converted(right, type)];
  const test = TESTS[operator];
  if (test) return { type: 'i32', dependsOnLane, compute: test(first, second) };

  const isInteger = !isFloat(type);
  if (isInteger && (operator === '/' || operator === '%') && !right.constant) return undefined;
  const operation = (isInteger ? INTEGER_OPERATIONS : FLOAT_OPERATIONS)[operator];
  return operation && { type, dependsOnLane, compute: CONVERSIONS[type](operation(first, second)) };
}

function isExact(operator: BinaryOperator, term: Term, other: Term): boolean {
  return !term.isRounded || (operator in TESTS && !isFloat(other.type) && (other.constant ?? -1) >= 0);
}

function converted(term: Term, type: QuickType): Compute {
  return term.type === type ? term.compute : CONVERSIONS[type](term.compute);
}

function coordinateTerm(expression: Expression, scope: WaveScope): Term | undefined {
  if (expression.kind === 'name' && expression.name === '$_lane' && isBuiltIn(expression, scope)) {
    return { type: 'i32', dependsOnLane: true, compute: (_wave, lane) => lane };
  }
  if (expression.kind !== 'member' || !isBuiltIn(expression.object, scope)) return undefined;
  const axis = AXES.find((candidate) => candidate === expression.name);
  if (axis && expression.path === `blockIdx.${axis}`) {
    return { type: 'u32', dependsOnLane: false, compute: (wave) => wave.group[axis] };
  }
  if (!axis || expression.path !== `threadIdx.${axis}`) return undefined;
  const { grid } = scope.debuggee;
  const { waveSize } = grid;
  // All workgroups have the same work-items, so those of the first serve.
  const coordinates = Uint32Array.from({ length: grid.wavesPerGroup * waveSize }, (_, index) => {
    const waveId = grid.idAt(0, Math.floor(index / waveSize));
    return grid.workItemOf({ waveId, lane: index % waveSize })[AXES.indexOf(axis)] ?? 0;
  });
  return { type: 'u32', dependsOnLane: true, compute: (wave, lane) => coordinates[wave.index * waveSize + lane] ?? 0 };
}

function storedTerm(value: Value, scope: WaveScope): Term | undefined {
  if (value.kind === 'typed' && value.isConstant) return constantTerm(applyUnary('+', value));
  const isFixed = value.kind === 'typed' ? value.isFixed && value.numberType : value.kind === 'number';
  const location = isFixed ? extentOf(value)?.location : undefined;
  if (!location || (value.kind !== 'typed' && !isRegister(location))) return undefined;
  const stored = toNumber(value).type;
  const compute = readerOf(location, stored, scope.debuggee.code.machine.waveSize);
  const type = quickTypeOf(promoted(stored));
  return compute && { type: type ?? 'f64', isRounded: !type, dependsOnLane: location.lane !== undefined, compute };
}
