/** Reads the arguments of a statement from left to right. */
import type { Span } from '../../../isa/statement';
import { SourceFault } from '../../builder/fault';
import { lookAlikeRemark } from '../../odd-characters';
import { endOfName, endOfString, isNameStart, skipBlanks } from './characters';

const ESCAPES: Readonly<Partial<Record<string, string>>> = {
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  '"': '"',
  '\\': '\\',
  "'": "'",
};

export class Scanner {
  /** Always at a character that is no blank, or at the end. */
  position: number;
  /** Just after the last thing read. */
  end: number;

  constructor(
    readonly text: string,
    start: number,
  ) {
    this.end = start;
    this.position = skipBlanks(text, start);
  }

  get atEnd(): boolean {
    return this.position >= this.text.length;
  }

  peek(): string | undefined {
    return this.text[this.position];
  }

  advanceTo(end: number): void {
    this.end = end;
    this.position = skipBlanks(this.text, end);
  }

  accept(token: string): boolean {
    if (!this.text.startsWith(token, this.position)) return false;
    this.advanceTo(this.position + token.length);
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) throw this.expected(`'${token}'`);
  }

  expectEnd(): void {
    if (!this.atEnd) throw this.expected('the end of the line');
  }

  /** `pattern` must be sticky. */
  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.position;
    const found = pattern.exec(this.text);
    if (found !== null) this.advanceTo(pattern.lastIndex);
    return found ?? undefined;
  }

  /** Calls `read` for each item of a list with commas that takes the rest of the line. */
  eachItem(read: () => void): void {
    if (this.atEnd) return;
    do read();
    while (this.accept(','));
    this.expectEnd();
  }

  optionalName(): string | undefined {
    const start = this.position;
    if (!isNameStart(this.text.charCodeAt(start))) return this.peek() === '"' ? this.rawString() : undefined;
    this.advanceTo(endOfName(this.text, start));
    return this.text.slice(start, this.end);
  }

  name(): string {
    const name = this.optionalName();
    if (name === undefined) throw this.expected('a name');
    return name;
  }

  /** What stands between the quotes, with its escapes as they are. */
  rawString(): string {
    const start = this.position;
    if (this.peek() !== '"') throw this.expected('a string in double quotes');
    const end = endOfString(this.text, start);
    if (end === undefined) throw unclosedString(this.text, start);
    this.advanceTo(end);
    return this.text.slice(start + 1, end - 1);
  }

  stringBytes(): Buffer {
    const start = this.position;
    const raw = Buffer.from(this.rawString());
    if (!raw.includes('\\')) return raw;
    const replace = (escape: string, hex?: string, octal?: string): string => {
      if (hex !== undefined) return String.fromCharCode(Number.parseInt(hex.slice(-2), 16));
      const character = octal === undefined ? ESCAPES[escape.slice(1)] : String.fromCharCode(Number.parseInt(octal, 8));
      if (character !== undefined && character <= '\xff') return character;
      throw new SourceFault('syntax/string', `${escape} is not an escape sequence`, this.spanFrom(start));
    };
    return Buffer.from(raw.toString('latin1').replace(/\\(?:[xX]([\da-fA-F]+)|([0-7]{1,3})|.)/gs, replace), 'latin1');
  }

  string(): string {
    return this.stringBytes().toString();
  }

  rest(): string {
    const start = this.position;
    this.advanceTo(this.text.length);
    return this.text.slice(start);
  }

  spanFrom(start: number): Span {
    return { start, end: Math.max(start, this.end) };
  }

  expected(what: string): SourceFault {
    const start = this.position;
    if (this.atEnd) return new SourceFault('syntax/expected', `expected ${what} at the end of the line`);
    const end = Math.min(start + 40, Math.max(endOfName(this.text, start), start + 1));
    const found = this.text.slice(start, end);
    return new SourceFault('syntax/expected', `expected ${what}, but found '${found}'${lookAlikeRemark(found)}`, {
      start,
      end,
    });
  }
}

export function unclosedString(text: string, start: number): SourceFault {
  return new SourceFault('syntax/string', 'the string has no closing quote', { start, end: text.length });
}
