/** The tokens of one line. */
import type { Span } from '../../../isa/statement';
import { SourceFault } from '../../builder/fault';
import { lookAlikeRemark, ZERO_WIDTH } from '../../odd-characters';
import type { Name } from './tree';

export interface Token extends Span {
  readonly kind: 'name' | 'number' | 'string' | 'symbol' | 'end';
  readonly text: string;
}

const TOKEN_FORMS = [
  /** A name may have dots: `GFX10.1`, `attr0.x`, `v1.h`. */
  /([A-Za-z_][\w.]*)/,
  /(0[xX]\w*|\.?\d(?:[eE][+-]\d|[\w.])*)/,
  /("(?:\\.|[^"\\])*"?)/,
  /(?:<<|>>|[-+*/%&|^<>=!])=|<<|>>|&&|\|\||\+\+|--|::/,
  new RegExp(`[^\\s${ZERO_WIDTH}]`),
];
const TOKEN = new RegExp(TOKEN_FORMS.map(({ source }) => source).join('|'), 'g');

export class TokenReader {
  position = 0;
  private readonly tokens: Token[] = [];
  private readonly last: Token;

  constructor(text: string) {
    const { tokens } = this;
    TOKEN.lastIndex = 0;
    for (let match = TOKEN.exec(text); match !== null; match = TOKEN.exec(text)) {
      // A semicolon starts a comment, except in the header of a loop.
      if (match[0] === ';' && tokens[0]?.text !== 'for') break;
      const kind = match[1] ? 'name' : match[2] ? 'number' : match[3] ? 'string' : 'symbol';
      tokens.push({ kind, text: match[0], start: match.index, end: TOKEN.lastIndex });
    }
    this.last = { kind: 'end', text: '', start: tokens.at(-1)?.start ?? 0, end: tokens.at(-1)?.end ?? 0 };
  }

  get isAtEnd(): boolean {
    return this.position >= this.tokens.length;
  }

  /** Where the last token that was taken ends. */
  get end(): number {
    return this.tokens[this.position - 1]?.end ?? 0;
  }

  peek(ahead = 0): Token {
    return this.tokens[this.position + ahead] ?? this.last;
  }

  take(): Token {
    return this.tokens[this.position++] ?? this.last;
  }

  /** The names among the tokens taken since `position`, each up to its first dot. */
  namesSince(position: number): string[] {
    const names = this.tokens.slice(position, this.position).filter(({ kind }) => kind === 'name');
    return names.map(({ text }) => (text.includes('.') ? text.slice(0, text.indexOf('.')) : text));
  }

  skipRest(): void {
    this.position = this.tokens.length;
  }

  accept(text: string): boolean {
    const isThere = this.peek().text === text;
    if (isThere) this.position++;
    return isThere;
  }

  expect(text: string, wanted = `'${text}'`): void {
    if (!this.accept(text)) throw this.expected(wanted);
  }

  name(what: string): Name {
    if (this.peek().kind !== 'name') throw this.expected(what);
    const { text, start, end } = this.take();
    return { kind: 'name', name: text, start, end };
  }

  /** One item or more, with commas between them. */
  series<Item>(read: () => Item): Item[] {
    const items = [read()];
    while (this.accept(',')) items.push(read());
    return items;
  }

  expected(what: string): SourceFault {
    const found = this.peek();
    const place = found.kind === 'end' ? 'but the line ends' : `not ${found.text}${lookAlikeRemark(found.text)}`;
    return new SourceFault('syntax/parse', `expected ${what}, ${place}`, found);
  }
}
