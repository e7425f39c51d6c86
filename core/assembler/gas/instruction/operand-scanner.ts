import { Refusal, refuse } from '../../../isa/refusal';
import type { Span } from '../../../isa/statement';
import type { Target } from '../../../isa/target';
import type { ExpressionRead, ExpressionReader } from './expression-reader';

const WORD = /[\w.$]+/y;
const BLANKS = /\s*/y;

/** A position in one instruction's text. It always rests on something other than a blank. */
export class OperandScanner<Reference> {
  position = 0;
  /** Just after the last thing read, before any blanks. */
  end = 0;

  constructor(
    readonly text: string,
    readonly target: Target,
    private readonly readExpression: ExpressionReader<Reference>,
  ) {
    this.moveTo(0);
  }

  get isAtEnd(): boolean {
    return this.position >= this.text.length;
  }

  moveTo(end: number): void {
    this.end = end;
    this.position = afterBlanks(this.text, end);
  }

  spanFrom(start: number): Span {
    return { start, end: Math.max(start, this.end) };
  }

  isAt(token: string): boolean {
    return this.text.startsWith(token, this.position);
  }

  accept(token: string): boolean {
    if (!this.isAt(token)) return false;
    this.moveTo(this.position + token.length);
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) this.refuseHere(`'${token}'`);
  }

  /** The name or number that starts here, or an empty string. */
  peekWord(): string {
    WORD.lastIndex = this.position;
    return WORD.test(this.text) ? this.text.slice(this.position, WORD.lastIndex) : '';
  }

  /** Whether `token` is the next thing after `word`, which starts here. */
  isFollowedBy(word: string, token: string): boolean {
    return this.text.startsWith(token, afterBlanks(this.text, this.position + word.length));
  }

  word(expected: string): string {
    const word = this.peekWord();
    if (word === '') this.refuseHere(expected);
    this.moveTo(this.position + word.length);
    return word;
  }

  /** Reads `name(`, if it is here. */
  acceptCall(name: string): boolean {
    return this.isAt(name) && this.isFollowedBy(name, '(') && this.accept(name) && this.accept('(');
  }

  /** `text` may be the instruction's with some names replaced by numbers of the same length. */
  expression(primaryOnly = false, text = this.text): ExpressionRead<Reference>['value'] {
    if (this.isAtEnd || this.isAt(',')) this.refuseHere('a value');
    const read = this.readExpression(text, afterBlanks(text, this.position), primaryOnly);
    if ('error' in read) throw new Refusal(read.error);
    this.moveTo(read.end);
    return read.value;
  }

  integer(what: string): number {
    const start = this.position;
    const value = this.expression();
    if (typeof value === 'bigint') return Number(BigInt.asIntN(64, value));
    const span = this.spanFrom(start);
    const problem = typeof value === 'number' ? 'is not one' : 'has no known value at this line';
    return refuse(span, 'expression', `${what} must be an integer, but ${this.text.slice(start, span.end)} ${problem}`);
  }

  refuseHere(expected: string): never {
    const found = this.peekWord() || this.text.charAt(this.position);
    const start = this.isAtEnd ? Math.max(0, this.end - 1) : this.position;
    const span = { start, end: start + Math.max(1, found.length) };
    return refuse(span, 'unexpected', `expected ${expected}, ${this.isAtEnd ? 'but the line ends' : `not '${found}'`}`);
  }
}

function afterBlanks(text: string, offset: number): number {
  const code = text.charCodeAt(offset);
  if (code > 0x20 && code < 0x7f) return offset;
  BLANKS.lastIndex = offset;
  return BLANKS.test(text) ? BLANKS.lastIndex : offset;
}
