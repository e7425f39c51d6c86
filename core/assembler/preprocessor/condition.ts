/** The expression of `#if` and `#elif`, in 64-bit integers. */
import { LimitFault } from '../builder/fault';
import { C_OPERATORS, type COperator, truth } from '../c-operators';
import { Limit } from '../limits';
import { malformed } from './macro';
import type { Token } from './tokens';

interface Integer {
  readonly value: bigint;
  readonly isUnsigned: boolean;
}

const NUMBER = /^(?:(0x[\da-f]+|0b[01]+|[1-9]\d*)|(0[0-7]*))(u?l{0,2}|l{1,2}u)$/i;
const ESCAPES: Partial<Record<string, string>> = { n: '\n', t: '\t', r: '\r', 0: '\0' };

/** The tokens have had their macros replaced, so any name that is left counts as 0. */
export function holds(tokens: readonly Token[], isDefined: (name: string) => boolean): boolean {
  const reader = new ConditionReader(tokens, isDefined);
  const { value } = reader.choice(true);
  reader.expect(undefined);
  return value !== 0n;
}

/** Where `matters` is false, `&&`, `||` or `?:` skips the value, so that dividing by zero is no fault. */
class ConditionReader {
  private position = 0;
  private depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly isDefined: (name: string) => boolean,
  ) {}

  choice(matters: boolean): Integer {
    const condition = this.binary(0, matters);
    if (!this.accept('?')) return condition;
    const isMet = condition.value !== 0n;
    const first = this.nested(() => this.choice(matters && isMet));
    this.expect(':');
    const second = this.nested(() => this.choice(matters && !isMet));
    return integer((isMet ? first : second).value, first.isUnsigned || second.isUnsigned);
  }

  expect(text: string | undefined): void {
    if (!this.accept(text)) throw this.expected(text === undefined ? 'an operator' : `'${text}'`);
  }

  private binary(lowest: number, matters: boolean): Integer {
    let left = this.nested(() => this.unary(matters));
    for (;;) {
      const operator = C_OPERATORS.get(this.tokens[this.position]?.text ?? '');
      if (operator === undefined || operator.precedence < lowest) return left;
      this.position++;
      const isSettled = operator.symbol === (left.value === 0n ? '&&' : '||');
      const right = this.nested(() => this.binary(operator.precedence + 1, matters && !isSettled));
      left = combine(operator, left, matters ? right : { ...right, value: 1n });
    }
  }

  private unary(matters: boolean): Integer {
    const sign = ['-', '+', '~', '!'].find((symbol) => this.accept(symbol));
    if (sign === undefined) return this.primary(matters);
    const { value, isUnsigned } = this.nested(() => this.unary(matters));
    if (sign === '!') return integer(truth(value === 0n), false);
    return integer(sign === '-' ? -value : sign === '~' ? ~value : value, isUnsigned);
  }

  private primary(matters: boolean): Integer {
    if (this.accept('(')) {
      const inner = this.choice(matters);
      this.expect(')');
      return inner;
    }
    if (this.accept('defined')) return this.definedness();
    const token = this.tokens[this.position];
    const value = token?.isName ? integer(0n, false) : token && constantOf(token.text);
    if (value === undefined) throw this.expected('an integer');
    this.position++;
    return value;
  }

  private definedness(): Integer {
    const isBracketed = this.accept('(');
    const name = this.tokens[this.position];
    if (!name?.isName) throw this.expected('the name of a macro after defined');
    this.position++;
    if (isBracketed) this.expect(')');
    return integer(truth(this.isDefined(name.text)), false);
  }

  private nested(read: () => Integer): Integer {
    if (++this.depth > Limit.expressionDepth)
      throw new LimitFault('the nesting of this condition', Limit.expressionDepth);
    const value = read();
    this.depth--;
    return value;
  }

  private accept(text: string | undefined): boolean {
    const isThere = this.tokens[this.position]?.text === text;
    if (isThere) this.position++;
    return isThere;
  }

  private expected(what: string): unknown {
    const found = this.tokens[this.position]?.text;
    return malformed(`the condition needs ${what}${found === undefined ? ' at its end' : `, not ${found}`}`);
  }
}

function integer(value: bigint, isUnsigned: boolean): Integer {
  return { value: isUnsigned ? BigInt.asUintN(64, value) : BigInt.asIntN(64, value), isUnsigned };
}

function combine({ symbol, isTest, apply }: COperator, left: Integer, right: Integer): Integer {
  if (symbol === '<<' || symbol === '>>') return integer(apply(left.value, right.value), left.isUnsigned);
  const isUnsigned = left.isUnsigned || right.isUnsigned;
  const result = apply(integer(left.value, isUnsigned).value, integer(right.value, isUnsigned).value);
  return integer(result, isUnsigned && !isTest);
}

function constantOf(text: string): Integer | undefined {
  const [, backslash, character] = /^'(\\?)(.)'$/.exec(text) ?? [];
  if (character !== undefined)
    return integer(BigInt(((backslash && ESCAPES[character]) || character).charCodeAt(0)), false);
  const [, digits, octal, suffix] = NUMBER.exec(text) ?? [];
  if (suffix === undefined) return undefined;
  const value = BigInt(digits ?? `0o${octal}`);
  return integer(value, /u/i.test(suffix) || value >= 2n ** 63n);
}
