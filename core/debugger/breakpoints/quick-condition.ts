/**
 * A condition may be tried in every lane of millions of waves, and the general evaluator takes microseconds for each.
 * So the usual ones, made of 32-bit registers, coordinates and constants, are compiled to plain arithmetic.
 */
import type { Wave } from '../../simulator/wave';
import { UserError } from '../../support/errors';
import { isActive } from '../execution/exec-mask';
import { evaluate } from '../expression/evaluate';
import { commonType } from '../expression/operators';
import type { BinaryOperator, Expression } from '../expression/syntax';
import { isFloat, isRegister, type Value } from '../expression/value';
import type { WaveScope } from '../inspection/wave-scope';

/** False only if the condition is false in every active lane; the general evaluator then need not be asked. */
export type QuickTest = (wave: Wave) => boolean;

type Compute = (wave: Wave, lane: number) => number;
type QuickType = (typeof QUICK_TYPES)[number];

interface Term {
  readonly type: QuickType;
  readonly dependsOnLane: boolean;
  readonly compute: Compute;
  readonly constant?: number;
}

const QUICK_TYPES = ['i32', 'u32', 'f32', 'f64'] as const;

const AXES = ['x', 'y', 'z'] as const;

const bits = new Uint32Array(1);
const bitsAsFloat = new Float32Array(bits.buffer);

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

/** The test serves all waves at the scope's instruction, since names mean the same for them. */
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
  return coordinateTerm(expression, scope) ?? registerTerm(evaluate(expression, scope), scope.debuggee.grid.waveSize);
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
  if (!type) return undefined;
  const dependsOnLane = left.dependsOnLane || right.dependsOnLane;
  const [first, second] = [converted(left, type), converted(right, type)];
  const test = TESTS[operator];
  if (test) return { type: 'i32', dependsOnLane, compute: test(first, second) };

  const isInteger = !isFloat(type);
  if (isInteger && (operator === '/' || operator === '%') && !right.constant) return undefined;
  const operation = (isInteger ? INTEGER_OPERATIONS : FLOAT_OPERATIONS)[operator];
  return operation && { type, dependsOnLane, compute: CONVERSIONS[type](operation(first, second)) };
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

function registerTerm(value: Value, waveSize: number): Term | undefined {
  if (value.kind !== 'number' || !value.location || !isRegister(value.location)) return undefined;
  const type = quickTypeOf(value.type);
  if (!type || type === 'f64') return undefined;
  const register = Number(value.location.address) / 4;
  const dependsOnLane = value.location.space === 'vector';
  const read: Compute = dependsOnLane
    ? (wave, lane) => wave.vectors[register * waveSize + lane] ?? 0
    : (wave) => wave.scalars[register] ?? 0;
  const readFloat: Compute = (wave, lane) => {
    bits[0] = read(wave, lane);
    return bitsAsFloat[0] ?? 0;
  };
  return { type, dependsOnLane, compute: type === 'f32' ? readFloat : type === 'i32' ? CONVERSIONS.i32(read) : read };
}
