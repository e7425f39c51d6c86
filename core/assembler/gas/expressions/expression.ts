/** Expressions that couldn't be folded to a number when they were read, and their later evaluation. */
import { LimitFault, SourceFault } from '../../builder/fault';
import type { Deferred, ProgramSymbol, Resolved } from '../../builder/symbol';
import { Limit } from '../../limits';
import { type BinaryOperator, wrap } from './operators';

export type Expression = bigint | Unresolved;

export type Unresolved =
  | { readonly kind: 'symbol'; readonly symbol: ProgramSymbol; readonly relocation?: number }
  | {
      readonly kind: 'binary';
      readonly operator: BinaryOperator;
      readonly left: Expression;
      readonly right: Expression;
    }
  /** A unary operator or a function: it takes numbers alone. */
  | {
      readonly kind: 'apply';
      readonly apply: (values: readonly bigint[]) => bigint;
      readonly operands: readonly Expression[];
    };

/**
 * Which distances between labels count as numbers: none in an operand that chooses an encoding, those within one
 * section while the file is being read, and all once the sections are placed.
 */
export type Stage = 'operand' | 'reading' | 'placed';

export class DeferredExpression implements Deferred {
  /** Its value, once later definitions can no longer change that. */
  settled: bigint | undefined = undefined;
  /** `settled` is a distance between labels, which an operand must not take for a number. */
  usesLabels = false;

  constructor(readonly expression: Unresolved) {}

  resolve(): Resolved {
    return new Evaluation('placed').evaluate(this.expression);
  }
}

export function valueOf(expression: Expression): bigint | DeferredExpression {
  return typeof expression === 'bigint' ? expression : new DeferredExpression(expression);
}

/** Keeps `next = next + 4` shallow however often it is repeated, where the start is a label or is set further down. */
export function withOffsetsJoined(expression: Expression): Expression {
  if (!isOffset(expression) || typeof expression.left === 'bigint' || expression.left.kind !== 'symbol')
    return expression;
  const { symbol, relocation } = expression.left;
  const inner = symbol.value instanceof DeferredExpression && relocation === undefined ? symbol.value.expression : 0n;
  return isOffset(inner) ? { ...inner, right: wrap(inner.right + expression.right) } : expression;
}

/** The number that an expression has at this stage, if it has one. */
export function tryConstant(expression: Expression, stage: Stage): bigint | undefined {
  if (typeof expression === 'bigint') return expression;
  const { symbol, base, addend, relocation } = new Evaluation(stage).evaluate(expression);
  return symbol === undefined && base === undefined && relocation === undefined ? addend : undefined;
}

/** What stands in the way of a number: a symbol that is not defined, or else a label. */
export function obstacleIn(expression: Expression): ProgramSymbol | undefined {
  const { symbol, base } = new Evaluation('reading').evaluate(expression);
  return base?.isDefined === false ? base : (symbol ?? base);
}

export class Evaluation {
  private readonly open = new Set<ProgramSymbol>();
  private depth = 0;
  private steps = 0;
  private labelsSeen = 0;

  constructor(private readonly stage: Stage) {}

  evaluate(expression: Expression): Resolved {
    if (typeof expression === 'bigint') return { addend: expression };
    if (++this.depth > Limit.expressionDepth) throw nestingFault();
    if (++this.steps > Limit.expressionSteps)
      throw new LimitFault('the work for one expression', Limit.expressionSteps);
    const result = this.evaluateNode(expression);
    this.depth--;
    return result;
  }

  private evaluateNode(node: Unresolved): Resolved {
    if (node.kind === 'symbol') {
      const value = this.evaluateSymbol(node.symbol);
      return node.relocation === undefined ? value : { ...value, relocation: node.relocation };
    }
    const operands = (node.kind === 'binary' ? [node.left, node.right] : node.operands).map((operand) =>
      this.evaluate(operand),
    );
    const [left, right] = operands;
    if (node.kind === 'binary' && left !== undefined && right !== undefined) {
      if (node.operator.symbol === '+') return this.sum(left, right);
      if (node.operator.symbol === '-')
        return this.sum(left, { ...right, symbol: right.base, base: right.symbol, addend: -right.addend });
    }
    if (!operands.every(isNumber)) return this.unknown(operands);
    const values = operands.map((operand) => operand.addend);
    return {
      addend: node.kind === 'apply' ? node.apply(values) : node.operator.apply(values[0] ?? 0n, values[1] ?? 0n),
    };
  }

  private evaluateSymbol(symbol: ProgramSymbol): Resolved {
    const { value } = symbol;
    if (typeof value === 'bigint') return { addend: value };
    if (value === undefined) {
      this.labelsSeen++;
      return { symbol, addend: 0n };
    }
    if (!(value instanceof DeferredExpression)) return value.resolve();
    if (value.settled !== undefined && !(value.usesLabels && this.stage === 'operand')) {
      if (value.usesLabels) this.labelsSeen++;
      return { addend: value.settled };
    }

    if (this.open.has(symbol))
      throw new SourceFault('syntax/expression', `${symbol.name} is defined in terms of itself`);
    this.open.add(symbol);
    const labelsBefore = this.labelsSeen;
    const result = this.evaluate(value.expression);
    this.open.delete(symbol);
    if (isNumber(result)) {
      value.settled = result.addend;
      value.usesLabels = this.labelsSeen > labelsBefore;
    }
    return result;
  }

  private sum(left: Resolved, right: Resolved): Resolved {
    let addend = left.addend + right.addend;
    const relocation = left.relocation ?? right.relocation;
    const added = [left.symbol, right.symbol].filter((symbol) => symbol !== undefined);
    const subtracted = [left.base, right.base].filter((base) => {
      const index =
        base === undefined || relocation !== undefined
          ? -1
          : added.findIndex((symbol) => this.areComparable(symbol, base));
      if (base === undefined || index < 0) return base !== undefined;
      addend += BigInt((added.splice(index, 1)[0]?.address ?? 0) - base.address);
      return false;
    });
    if (added.length > 1 || subtracted.length > 1) return this.unknown([left, right]);
    return { addend: wrap(addend), symbol: added[0], base: subtracted[0], relocation };
  }

  private areComparable({ section: a }: ProgramSymbol, { section: b }: ProgramSymbol): boolean {
    if (a === undefined || b === undefined || this.stage === 'operand') return false;
    return a === b || this.stage === 'placed';
  }

  /** Before the end of the file, the answer only has to show that this is no number yet, and why. */
  private unknown(operands: readonly Resolved[]): Resolved {
    const symbols = operands.flatMap(({ symbol, base }) => [symbol, base]);
    const missing = symbols.find((symbol) => symbol?.isDefined === false);
    if (this.stage !== 'placed')
      return { addend: 0n, symbol: missing ?? symbols.find((symbol) => symbol !== undefined), relocation: 0 };
    if (missing !== undefined)
      throw new SourceFault('syntax/undefined-symbol', `the symbol ${missing.name} is not defined`);
    throw new SourceFault(
      'syntax/expression',
      'an address can only have a number added, or another address subtracted',
    );
  }
}

export function nestingFault(): SourceFault {
  return new SourceFault('syntax/limit', `the expression nests deeper than the limit of ${Limit.expressionDepth}`);
}

function isNumber({ symbol, base, relocation }: Resolved): boolean {
  return symbol === undefined && base === undefined && relocation === undefined;
}

function isOffset(node: Expression): node is Extract<Unresolved, { kind: 'binary' }> & { right: bigint } {
  return (
    typeof node !== 'bigint' && node.kind === 'binary' && node.operator.symbol === '+' && typeof node.right === 'bigint'
  );
}
