/** Expressions, with C's precedence. */
import { LimitFault, SourceFault } from '../../builder/fault';
import { C_OPERATORS } from '../../c-operators';
import { Limit } from '../../limits';
import type { Token, TokenReader } from './token-reader';
import type { CallExpression, Expression, IndexExpression, Modifier, Name } from './tree';

const INTEGER = /^(?:0x[\da-f]+|0b[01]+|\d+)$/i;
const FLOAT = /^(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
const ESCAPES: Partial<Record<string, string>> = { n: '\n', t: '\t' };

export function parseExpression(reader: TokenReader, depth = 0): Expression {
  const condition = parseBinary(reader, 0, depth + 1);
  if (!reader.accept('?')) return condition;
  const ifTrue = parseExpression(reader, depth + 1);
  reader.expect(':');
  const ifFalse = parseExpression(reader, depth + 1);
  return { kind: 'choice', condition, ifTrue, ifFalse, start: condition.start, end: reader.end };
}

/** `name` or `name:value`. */
export function parseModifier(reader: TokenReader, depth = 0): Modifier {
  const { name, start } = reader.name('a comma or a modifier');
  const value = reader.accept(':') ? parseExpression(reader, depth) : undefined;
  return { name, value, start, end: reader.end };
}

/** After the opening bracket. */
export function parseCall(reader: TokenReader, callee: Name, depth = 0): CallExpression {
  const values = reader.peek().text === ')' ? [] : reader.series(() => parseExpression(reader, depth + 1));
  reader.expect(')', "',' or ')'");
  return { kind: 'call', callee, arguments: values, start: callee.start, end: reader.end };
}

/** After the opening bracket. */
export function parseIndex(reader: TokenReader, object: Expression, depth = 0): IndexExpression {
  const ranges = reader.series(() => ({
    first: parseExpression(reader, depth + 1),
    last: reader.accept(':') ? parseExpression(reader, depth + 1) : undefined,
  }));
  reader.expect(']');
  return { kind: 'index', object, ranges, start: object.start, end: reader.end };
}

function parseBinary(reader: TokenReader, lowest: number, depth: number): Expression {
  const { start } = reader.peek();
  let left = parseUnary(reader, depth);
  for (;;) {
    const operator = C_OPERATORS.get(reader.peek().text);
    if (operator === undefined || operator.precedence < lowest) return left;
    reader.take();
    const right = parseBinary(reader, operator.precedence + 1, depth + 1);
    left = { kind: 'binary', operator, left, right, start, end: reader.end };
  }
}

function parseUnary(reader: TokenReader, depth: number): Expression {
  if (depth > Limit.expressionDepth) throw new LimitFault('the nesting of this expression', Limit.expressionDepth);
  const { text: operator, start } = reader.peek();
  if (operator === '-' || operator === '+' || operator === '~' || operator === '!' || operator === '|') {
    reader.take();
    const operand = parseUnary(reader, depth + 1);
    if (operator === '|') reader.expect('|');
    return { kind: 'unary', operator, operand, start, end: reader.end };
  }
  let expression = parsePrimary(reader, depth);
  while (reader.accept('[')) expression = parseIndex(reader, expression, depth);
  return expression;
}

function parsePrimary(reader: TokenReader, depth: number): Expression {
  const { kind, start, end } = reader.peek();
  if (kind === 'name') {
    const name = reader.name('a name');
    return reader.accept('(') ? parseCall(reader, name, depth) : name;
  }
  if (kind === 'number') return { kind: 'constant', value: numberOf(reader.take()), start, end };
  if (kind === 'string') return { kind: 'constant', value: stringOf(reader.take()), start, end };
  if (reader.accept('[')) {
    const items = reader.series(() => parseExpression(reader, depth + 1));
    reader.expect(']', "',' or ']'");
    return { kind: 'list', items, start, end: reader.end };
  }
  if (reader.accept('{')) {
    const fields = reader.series(() => parseModifier(reader, depth + 1));
    reader.expect('}', "',' or '}'");
    return { kind: 'fields', fields, start, end: reader.end };
  }
  reader.expect('(', 'a value');
  const inner = parseExpression(reader, depth + 1);
  reader.expect(')');
  return inner;
}

function numberOf(token: Token): bigint | number {
  const { text } = token;
  if (INTEGER.test(text)) {
    const value = BigInt(text);
    if (value !== BigInt.asUintN(64, value))
      throw new SourceFault('syntax/range', 'an integer has at most 64 bits', token);
    return BigInt.asIntN(64, value);
  }
  if (FLOAT.test(text)) return Number(text);
  throw new SourceFault('syntax/parse', `${text} is not a number: write it as 42, 0x2a or 4.2`, token);
}

function stringOf(token: Token): string {
  const content = /^"((?:\\.|[^"\\])*)"$/.exec(token.text)?.[1];
  if (content === undefined) throw new SourceFault('syntax/unclosed', 'this string has no closing quote', token);
  return content.replace(/\\(.)/g, (_escape, character: string) => ESCAPES[character] ?? character);
}
