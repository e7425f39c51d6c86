/** The C-like expressions of watches, hovers, conditions and logpoints. */
import { ELEMENT_TYPE_NAMES } from '../../launch/data/element-type-names';
import type { ElementTypeName } from '../../launch/data/element-types';
import { UserError } from '../../support/errors';
import { TokenReader } from './tokens';
import { type MemorySpace, MEMORY_SPACES, type NumberValue, numberOf, smallestInteger, type Value } from './value';

export type Expression =
  | { readonly kind: 'constant'; readonly value: Value }
  | { readonly kind: 'name'; readonly name: string }
  /** `path` is the whole text of a chain of names, since assembler symbols may hold points. */
  | { readonly kind: 'member'; readonly object: Expression; readonly name: string; readonly path: string | undefined }
  | { readonly kind: 'index'; readonly object: Expression; readonly first: Expression; readonly last?: Expression }
  | { readonly kind: 'inLane'; readonly operand: Expression; readonly lane: Expression }
  | { readonly kind: 'inSpace'; readonly space: MemorySpace; readonly address: Expression }
  | { readonly kind: 'call'; readonly name: string; readonly operands: readonly Expression[] }
  | { readonly kind: 'cast'; readonly type: TypeName; readonly operand: Expression }
  | { readonly kind: 'sizeof'; readonly operand: Expression }
  | { readonly kind: 'sizeofType'; readonly type: TypeName }
  | { readonly kind: 'unary'; readonly operator: UnaryOperator; readonly operand: Expression }
  | {
      readonly kind: 'binary';
      readonly operator: BinaryOperator;
      readonly left: Expression;
      readonly right: Expression;
    }
  | { readonly kind: 'choice'; readonly test: Expression; readonly ifTrue: Expression; readonly ifFalse: Expression };

export interface TypeName {
  readonly name: string;
  /** How many stars follow it. */
  readonly pointers: number;
}

const UNARY_OPERATORS = ['-', '+', '~', '!', '*', '&'] as const;
export type UnaryOperator = (typeof UNARY_OPERATORS)[number];

/** From the loosest binding to the tightest. */
const BINARY_LEVELS = [
  ['||'],
  ['&&'],
  ['|'],
  ['^'],
  ['&'],
  ['==', '!='],
  ['<', '<=', '>', '>='],
  ['<<', '>>'],
  ['+', '-'],
  ['*', '/', '%'],
] as const;
export type BinaryOperator = (typeof BINARY_LEVELS)[number][number];

/** Keeps the parser's and the evaluator's recursion well within the stack. */
const MAX_TOKENS = 1000;

/** As in GDB, `n@entry` is the value that a parameter had when its function began. */
export const ENTRY_SUFFIX = '@entry';

const IDLE_WORDS = new Set(['const', 'volatile', 'struct', 'class', 'union', 'enum']);
const ESCAPED_CHARACTERS: Readonly<Record<string, string>> = { 0: '\0', n: '\n', r: '\r', t: '\t' };

export const C_TYPES: ReadonlyMap<string, ElementTypeName> = new Map([
  ...ELEMENT_TYPE_NAMES.map((type) => [type, type] as const),
  ...Object.entries({
    char: 'i8',
    'signed char': 'i8',
    short: 'i16',
    int: 'i32',
    long: 'i64',
    'long long': 'i64',
    'unsigned char': 'u8',
    'unsigned short': 'u16',
    unsigned: 'u32',
    'unsigned int': 'u32',
    'unsigned long': 'u64',
    'unsigned long long': 'u64',
    int8_t: 'i8',
    int16_t: 'i16',
    int32_t: 'i32',
    int64_t: 'i64',
    uint8_t: 'u8',
    uint16_t: 'u16',
    uint32_t: 'u32',
    uint64_t: 'u64',
    size_t: 'u64',
    _Float16: 'f16',
    float: 'f32',
    double: 'f64',
  } as const),
]);

export function parseExpression(text: string): Expression {
  const tokens = tokensOf(text);
  const expression = readExpression(tokens);
  tokens.expectEnd();
  return expression;
}

/** The texts before and after a separator that follows an expression, if one does. */
export function splitAt(separator: '=' | ',', text: string): [before: string, after: string] | undefined {
  const tokens = tokensOf(text);
  readExpression(tokens);
  const { text: found, start } = tokens.peek();
  return found === separator ? [text.slice(0, start).trim(), text.slice(start + 1).trim()] : undefined;
}

function tokensOf(text: string): TokenReader {
  const tokens = new TokenReader(text);
  if (tokens.peek(MAX_TOKENS).kind !== 'end')
    throw new UserError(`an expression may have ${MAX_TOKENS} tokens at most`);
  return tokens;
}

function readExpression(tokens: TokenReader): Expression {
  const test = readBinary(tokens, 0);
  if (!tokens.accept('?')) return test;
  const ifTrue = readExpression(tokens);
  tokens.expect(':');
  return { kind: 'choice', test, ifTrue, ifFalse: readExpression(tokens) };
}

function readBinary(tokens: TokenReader, loosestLevel: number): Expression {
  let left = readUnary(tokens);
  for (;;) {
    const { text } = tokens.peek();
    const level = BINARY_LEVELS.findIndex((operators) => operators.some((operator) => operator === text));
    const operator = BINARY_LEVELS[level]?.find((candidate) => candidate === text);
    if (operator === undefined || level < loosestLevel) return left;
    tokens.next();
    left = { kind: 'binary', operator, left, right: readBinary(tokens, level + 1) };
  }
}

function readUnary(tokens: TokenReader): Expression {
  const operator = UNARY_OPERATORS.find((candidate) => tokens.accept(candidate));
  if (operator) return { kind: 'unary', operator, operand: readUnary(tokens) };
  if (tokens.accept('sizeof')) return readSizeof(tokens);
  return readCast(tokens) ?? readPostfix(tokens);
}

/** Only the program knows its types, so `(name)` is a cast if a value follows it directly. */
function readCast(tokens: TokenReader): Expression | undefined {
  const type = peekType(tokens);
  if (!type) return undefined;
  const next = tokens.peek(type.length);
  const isCertain = type.length > 3 || C_TYPES.has(type.name);
  if (!isCertain && (next.kind === 'end' || (next.kind === 'symbol' && !['(', '!', '~'].includes(next.text))))
    return undefined;
  tokens.skip(type.length);
  return { kind: 'cast', type, operand: readUnary(tokens) };
}

function readSizeof(tokens: TokenReader): Expression {
  const type = peekType(tokens);
  if (!type) return { kind: 'sizeof', operand: readUnary(tokens) };
  tokens.skip(type.length);
  return { kind: 'sizeofType', type };
}

/** Words and stars in parentheses, with the number of their tokens. */
function peekType(tokens: TokenReader): (TypeName & { readonly length: number }) | undefined {
  if (tokens.peek().text !== '(') return undefined;
  const words: string[] = [];
  while (tokens.peek(words.length + 1).kind === 'name') words.push(tokens.peek(words.length + 1).text);
  let pointers = 0;
  while (tokens.peek(words.length + pointers + 1).text === '*') pointers++;
  const length = words.length + pointers + 2;
  const name = words.filter((word) => !IDLE_WORDS.has(word)).join(' ');
  return name !== '' && tokens.peek(length - 1).text === ')' ? { name, pointers, length } : undefined;
}

function readPostfix(tokens: TokenReader): Expression {
  let object = readPrimary(tokens);
  for (;;) {
    if (tokens.accept('[')) {
      const first = readExpression(tokens);
      const last = tokens.accept(':') ? readExpression(tokens) : undefined;
      tokens.expect(']');
      object = { kind: 'index', object, first, last };
    } else if (tokens.accept('.') || tokens.accept('->')) {
      const name = readName(tokens);
      const start = pathOf(object);
      object = { kind: 'member', object, name, path: start && `${start}.${name}` };
    } else if (tokens.accept('@')) {
      object =
        object.kind === 'name' && tokens.accept('entry')
          ? { kind: 'name', name: `${object.name}${ENTRY_SUFFIX}` }
          : { kind: 'inLane', operand: object, lane: readPrimary(tokens) };
    } else {
      return object;
    }
  }
}

function pathOf(expression: Expression): string | undefined {
  if (expression.kind === 'name') return expression.name;
  return expression.kind === 'member' ? expression.path : undefined;
}

function readPrimary(tokens: TokenReader): Expression {
  if (tokens.accept('(')) {
    const inner = readExpression(tokens);
    tokens.expect(')');
    return inner;
  }
  if (tokens.accept('.')) return { kind: 'name', name: `.${readName(tokens)}` };
  switch (tokens.peek().kind) {
    case 'number':
      return { kind: 'constant', value: literalOf(tokens.next().text.toLowerCase()) };
    case 'character': {
      const written = tokens.next().text.slice(1, -1);
      const character = written.length === 1 ? written : (ESCAPED_CHARACTERS[written.slice(1)] ?? written.slice(1));
      return { kind: 'constant', value: numberOf('i32', character.charCodeAt(0)) };
    }
    case 'string':
      return { kind: 'constant', value: { kind: 'text', text: tokens.next().text.slice(1, -1) } };
    case 'name':
      return readNamed(tokens);
    default:
      return tokens.fail('a value');
  }
}

function readNamed(tokens: TokenReader): Expression {
  const name = readName(tokens);
  if (tokens.accept('#')) {
    const space = MEMORY_SPACES.find((candidate) => candidate === name);
    if (!space) throw new UserError(`'${name}' is not an address space; they are ${MEMORY_SPACES.join(', ')}`);
    return { kind: 'inSpace', space, address: readPrimary(tokens) };
  }
  if (!tokens.accept('(')) return { kind: 'name', name };
  const operands = [readExpression(tokens)];
  while (tokens.accept(',')) operands.push(readExpression(tokens));
  tokens.expect(')');
  return { kind: 'call', name, operands };
}

function readName(tokens: TokenReader): string {
  return tokens.peek().kind === 'name' ? tokens.next().text : tokens.fail('a name');
}

/** A literal has the type that C gives it. */
function literalOf(text: string): NumberValue {
  const [, digits, suffix = ''] = /^(0x[\da-f]+|0b[01]+|\d+)([ul]*)$/.exec(text) ?? [];
  if (digits === undefined) return numberOf(text.endsWith('f') ? 'f32' : 'f64', Number.parseFloat(text));
  if (/^0\d*[89]/.test(digits)) throw new UserError(`${digits} starts with 0, so it is octal and can't hold 8 or 9`);
  const value = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  if (value !== BigInt.asUintN(64, value)) throw new UserError(`${digits} does not fit in 64 bits`);
  const isDecimal = !digits.startsWith('0');
  const allowed = (['i32', 'u32', 'i64', 'u64'] as const).filter((type) => {
    if (suffix.includes('l') && type.endsWith('32')) return false;
    return suffix.includes('u') ? type.startsWith('u') : !(isDecimal && type === 'u32');
  });
  return smallestInteger(value, allowed);
}
