/**
 * The values that definitions compute with. Each stands for one lane, and has two faces: a
 * primitive for the simulator to compile, and a formula for people to read.
 */
import type { Operator, Primitive, PrimitiveType } from '../primitive';

/** A name, a number, or an operator or function applied to formulas. */
export type Formula = string | number | bigint | Application;

export interface Application {
  readonly operator: string;
  readonly args: readonly Formula[];
}

export abstract class Value {
  // Only declared: fields that a base class defines are slow to set up, and values are made by the million.
  declare readonly primitive: Primitive;
  declare readonly formula: Formula;

  constructor(primitive: Primitive, formula: Formula) {
    this.primitive = primitive;
    this.formula = formula;
  }

  /** Another value of the same type. */
  abstract derive(primitive: Primitive, formula: Formula): this;

  /** A constant of the same type. */
  abstract constant(value: number): this;

  /** The same value, written differently in pseudo-code. */
  shownAs(formula: Formula): this {
    return this.derive(this.primitive, formula);
  }

  /** This value, but `replacement` in the seldom case that `condition` holds. */
  except(condition: Bool, replacement: this | number): this {
    const { primitive, formula } = condition.choose(this.coerce(replacement), this);
    return this.derive(primitive.op === 'select' ? { ...primitive, rare: true } : primitive, formula);
  }

  coerce(other: this | number): this {
    return typeof other === 'number' ? this.constant(other) : other;
  }

  protected unary(op: Operator, symbol: string): this {
    return this.derive(primitiveOf(op, this.primitive.type, this), apply(symbol, this));
  }

  protected binary(op: Operator, symbol: string, other: this | number): this {
    return this.combine(op, symbol, this.coerce(other));
  }

  protected combine(op: Operator, operator: string, right: Value): this {
    const primitive = { op, type: this.primitive.type, args: [this.primitive, right.primitive] };
    return this.derive(primitive, { operator, args: [this.formula, right.formula] });
  }

  protected compare(op: Operator, symbol: string, other: this | number): Bool {
    const right = this.coerce(other);
    return new Bool(primitiveOf(op, 'bool', this, right), apply(symbol, this, right));
  }

  protected compareReversed(op: Operator, symbol: string, other: this | number): Bool {
    const right = this.coerce(other);
    return new Bool(primitiveOf(op, 'bool', right, this), apply(symbol, this, right));
  }
}

export class Bool extends Value {
  derive(primitive: Primitive, formula: Formula): this {
    return new Bool(primitive, formula) as this;
  }

  constant(value: number): this {
    return bool(value !== 0) as this;
  }

  and(other: this): this {
    return this.binary('and', '&&', other);
  }

  or(other: this): this {
    return this.binary('or', '||', other);
  }

  xor(other: this): this {
    return this.binary('xor', '!=', other);
  }

  not(): this {
    return this.unary('not', '!');
  }

  choose<V extends Value>(whenTrue: V, whenFalse: NoInfer<V> | number): V {
    const otherwise = whenTrue.coerce(whenFalse);
    const primitive = primitiveOf('select', whenTrue.primitive.type, this, whenTrue, otherwise);
    return whenTrue.derive(primitive, apply('?', this, whenTrue, otherwise));
  }
}

export function bool(value: boolean): Bool {
  return new Bool({ op: 'constant', type: 'bool', bits: value ? 1n : 0n }, String(value));
}

/** Makes pseudo-code show calls of `compute` by name, rather than all the steps inside it. */
export function named<Args extends unknown[], Result extends Value>(
  name: string,
  compute: (...args: Args) => Result,
): (...args: Args) => Result {
  return (...args) => compute(...args).shownAs(apply(name, ...args.filter((arg) => arg instanceof Value)));
}

export function apply(operator: string, ...args: (Value | Formula)[]): Application {
  return { operator, args: args.map((arg) => (arg instanceof Value ? arg.formula : arg)) };
}

export function primitiveOf(op: Operator, type: PrimitiveType, ...args: Value[]): Primitive {
  return { op, type, args: args.map((arg) => arg.primitive) };
}
