/** Parses an expression, folding whatever is already a number. */
import type { TargetId } from '../../../isa/target';
import { SourceFault } from '../../builder/fault';
import { Limit } from '../../limits';
import { endOfName, isDigit } from '../source/characters';
import type { Scanner } from '../source/scanner';
import { type Expression, nestingFault } from './expression';
import { binaryOperatorAt, FUNCTIONS, RELOCATION_SPECIFIERS, UNARY_OPERATORS, wrap } from './operators';

export interface Scope {
  readonly targetId: TargetId;
  /** Also `.`, and references to numeric labels such as `1f`. */
  lookUp(name: string): Expression;
}

export const FLOAT =
  /0x[\da-f]*(?:\.[\da-f]*)?p[+-]?\d+|(?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?(?![\w.$])|\d+e[+-]?\d+(?![\w.$])/iy;

const INTEGER = /^(?:(0x[\da-f]+|0b[01]+|[1-9]\d*|0)|0([0-7]+))u?l{0,2}$/i;
const SHORT_DECIMAL_DIGITS = 9;
const SHORT_HEXADECIMAL = /0x[\da-f]{1,15}(?![\w.$?])/iy;
const ZERO = 48;
const SPECIFIER = /@([\w@]*)/y;
const CHARACTER = /'(?:\\(.)|(.))'/y;
const CHARACTER_ESCAPES: Readonly<Partial<Record<string, string>>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

export function parseExpression(scanner: Scanner, scope: Scope): Expression {
  return parseBinary(scanner, scope, 0, 0);
}

/** A value with no binary operator outside brackets. */
export function parsePrimary(scanner: Scanner, scope: Scope, depth = 0): Expression {
  if (depth > Limit.expressionDepth) throw nestingFault();
  const { text, position } = scanner;
  const first = text.charAt(position);
  if (isDigit(text.charCodeAt(position)) || (first === '.' && isDigit(text.charCodeAt(position + 1)))) {
    const number = parseNumber(scanner, scope);
    if (number !== undefined) return number;
  }
  const name = scanner.optionalName();
  if (name !== undefined) return parseNamed(scanner, scope, name, depth);

  if (first === '(' || first === '[') {
    scanner.advanceTo(position + 1);
    const inner = parseBinary(scanner, scope, 0, depth + 1);
    scanner.expect(first === '(' ? ')' : ']');
    return inner;
  }
  const unary = UNARY_OPERATORS[first];
  if (unary !== undefined) {
    scanner.advanceTo(position + 1);
    const operand = parsePrimary(scanner, scope, depth + 1);
    if (typeof operand === 'bigint') return unary(operand);
    return first === '+' ? operand : { kind: 'apply', apply: ([value = 0n]) => unary(value), operands: [operand] };
  }
  const [, escaped, plain] = scanner.match(CHARACTER) ?? [];
  const character = escaped === undefined ? plain : (CHARACTER_ESCAPES[escaped] ?? escaped);
  if (character === undefined) throw scanner.expected('a number or a symbol');
  return BigInt(character.charCodeAt(0));
}

/** `text` matches `FLOAT`. */
export function floatValue(text: string): number {
  const [, whole, fraction = '', exponent] = /^0x([\da-f]*)\.?([\da-f]*)p(.+)/i.exec(text) ?? [];
  if (exponent === undefined) return Number(text);
  return Number.parseInt(`0${whole}${fraction}`, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
}

/** Not limited to 64 bits. */
export function integerValue(text: string): bigint | undefined {
  const [, plain, octal] = INTEGER.exec(text) ?? [];
  if (plain !== undefined) return BigInt(plain);
  return octal === undefined ? undefined : BigInt(`0o${octal}`);
}

function parseBinary(scanner: Scanner, scope: Scope, lowest: number, depth: number): Expression {
  const start = scanner.position;
  let left = parsePrimary(scanner, scope, depth);
  for (;;) {
    const operator = binaryOperatorAt(scanner.text, scanner.position);
    if (operator === undefined || operator.precedence < lowest) return left;
    scanner.advanceTo(scanner.position + operator.symbol.length);
    const right = parseBinary(scanner, scope, operator.precedence + 1, depth + 1);
    if (right === 0n && (operator.symbol === '/' || operator.symbol === '%')) {
      throw new SourceFault('syntax/expression', 'division by zero', scanner.spanFrom(start));
    }
    left =
      typeof left === 'bigint' && typeof right === 'bigint'
        ? operator.apply(left, right)
        : { kind: 'binary', operator, left, right };
  }
}

/** Nothing for a name that only starts like a number, such as `.5x`. */
function parseNumber(scanner: Scanner, scope: Scope): Expression | undefined {
  const { text, position: start } = scanner;
  const end = endOfName(text, start);
  const short = shortDecimal(text, start, end);
  if (short !== undefined) {
    scanner.advanceTo(end);
    return BigInt(short);
  }

  if (scanner.match(SHORT_HEXADECIMAL)) return BigInt(text.slice(start, end));

  // Inside an expression, a float stands for its bits as a double.
  const float = scanner.match(FLOAT);
  if (float !== undefined) return new BigInt64Array(Float64Array.of(floatValue(float[0])).buffer)[0];
  if (text[start] === '.') return undefined;

  const token = text.slice(start, end);
  scanner.advanceTo(end);
  if (/^\d+[bf]$/.test(token)) return scope.lookUp(token);
  const value = integerValue(token);
  if (value === undefined) {
    const reason = /^0\d+$/.test(token) ? ': a leading 0 makes it octal' : '';
    throw new SourceFault('syntax/number', `${token} is not a number${reason}`, { start, end });
  }
  if (value >> 64n !== 0n) throw new SourceFault('syntax/number', "the number doesn't fit in 64 bits", { start, end });
  return wrap(value);
}

function shortDecimal(text: string, start: number, end: number): number | undefined {
  if (end - start > SHORT_DECIMAL_DIGITS || (end - start > 1 && text.charCodeAt(start) === ZERO)) return undefined;
  let value = 0;
  for (let position = start; position < end; position++) {
    const code = text.charCodeAt(position);
    if (!isDigit(code)) return undefined;
    value = value * 10 + code - ZERO;
  }
  return value;
}

function parseNamed(scanner: Scanner, scope: Scope, name: string, depth: number): Expression {
  const next = scanner.peek();
  if (next === '(' && FUNCTIONS.has(name)) return parseCall(scanner, scope, name, depth);
  const value = scope.lookUp(name);
  if (next !== '@') return value;

  const start = scanner.position;
  const specifier = scanner.match(SPECIFIER)?.[1] ?? '';
  const relocation = RELOCATION_SPECIFIERS.get(specifier.toLowerCase());
  if (relocation === undefined) {
    const known = [...RELOCATION_SPECIFIERS.keys()].map((key) => `@${key}`).join(', ');
    throw new SourceFault(
      'syntax/relocation',
      `@${specifier} is not a relocation: there are ${known}`,
      scanner.spanFrom(start),
    );
  }
  if (typeof value !== 'bigint' && value.kind === 'symbol') return { ...value, relocation };
  if (typeof value === 'bigint' && specifier.startsWith('abs'))
    return BigInt.asUintN(specifier === 'abs64' ? 64 : 32, specifier.endsWith('hi') ? value >> 32n : value);
  throw new SourceFault(
    'syntax/relocation',
    `@${specifier} needs a label, but ${name} is a number`,
    scanner.spanFrom(start),
  );
}

function parseCall(scanner: Scanner, scope: Scope, name: string, depth: number): Expression {
  const start = scanner.end - name.length;
  const operands: Expression[] = [];
  scanner.expect('(');
  do operands.push(parseBinary(scanner, scope, 0, depth + 1));
  while (scanner.accept(','));
  scanner.expect(')');

  const definition = FUNCTIONS.get(name);
  if (definition === undefined || operands.length !== (definition.argumentCount ?? operands.length)) {
    throw new SourceFault(
      'syntax/expression',
      `${name} takes ${definition?.argumentCount} arguments`,
      scanner.spanFrom(start),
    );
  }
  const apply = (values: readonly bigint[]): bigint => definition.apply(values, scope.targetId);
  return operands.every((operand) => typeof operand === 'bigint')
    ? apply(operands)
    : { kind: 'apply', apply, operands };
}
