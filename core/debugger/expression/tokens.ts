import { UserError } from '../../support/errors';

export interface Token {
  readonly kind: 'number' | 'name' | 'character' | 'string' | 'symbol' | 'end';
  readonly text: string;
  readonly start: number;
}

export const LONGEST_EXPRESSION = 4096;

const PATTERNS: readonly (readonly [Token['kind'], RegExp])[] = [
  // A point that a letter follows starts a member, as in `v3@7.f32`.
  ['number', /(?:0x[\da-f]+|0b[01]+)[ul]*|(?:\d+(?:\.\d+|\.(?=f?(?![\w$])))?|\.\d+)(?:e[+-]?\d+)?(?:f|[ul]*)/iy],
  ['name', /(?:::)?[a-z_$][\w$]*(?:::[a-z_][\w$]*)*/iy],
  ['character', /'(?:[^'\\]|\\[0nrt'\\])'/y],
  ['string', /"[^"]*"/y],
  ['symbol', /<<|>>|<=|>=|==|!=|&&|\|\||->|[-+*/%&|^~!<>?:()[\].,@#=]/y],
];

/** Reads the tokens of an expression or a console command from left to right. */
export class TokenReader {
  private readonly tokens: Token[] = [];
  private readonly end: Token;
  private position = 0;

  constructor(readonly text: string) {
    if (text.length > LONGEST_EXPRESSION)
      throw new UserError(`an expression may have ${LONGEST_EXPRESSION} characters`);
    this.end = { kind: 'end', text: '', start: text.length };
    for (let start = 0; start < text.length; ) {
      if (/\s/.test(text.charAt(start))) {
        start++;
        continue;
      }
      const token = tokenAt(text, start);
      this.tokens.push(token);
      start += token.text.length;
    }
  }

  peek(ahead = 0): Token {
    return this.tokens[this.position + ahead] ?? this.end;
  }

  next(): Token {
    const token = this.peek();
    this.position++;
    return token;
  }

  skip(count: number): void {
    this.position += count;
  }

  accept(text: string): boolean {
    if (this.peek().text !== text) return false;
    this.position++;
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.fail(`'${text}'`);
  }

  expectEnd(): void {
    if (this.peek().kind === 'end') return;
    const hint = this.peek().text === '=' ? "; to compare, write '=='" : '';
    throw new UserError(`unexpected '${this.peek().text}'${this.whereabouts()}${hint}`);
  }

  fail(expected: string): never {
    const found = this.peek().kind === 'end' ? '' : `, but found '${this.peek().text}'`;
    throw new UserError(`expected ${expected}${this.whereabouts()}${found}`);
  }

  private whereabouts(): string {
    const before = this.text.slice(0, this.peek().start).trim();
    return before === '' ? '' : ` after '${before}'`;
  }
}

function tokenAt(text: string, start: number): Token {
  for (const [kind, pattern] of PATTERNS) {
    pattern.lastIndex = start;
    const match = pattern.exec(text);
    if (match) return { kind, text: match[0], start };
  }
  const [character] = text.slice(start);
  throw new UserError(character === '"' ? 'a string is not closed' : `unexpected character '${character}'`);
}
