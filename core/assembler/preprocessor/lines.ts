/** Lines as the preprocessor sees them, and the way back from their text to the file. */
import type { Span } from '../../isa/statement';
import type { SourceRange } from '../../support/diagnostic';

/** A line of the file together with those that continue it. Comments are blanks, so columns stay as written. */
export interface Line {
  readonly file: string;
  readonly line: number;
  readonly text: string;
  /** Where each further line of the file starts, in the text before macros were replaced. */
  readonly joins: readonly number[];
  /** From left to right. */
  readonly replacements: readonly Replacement[];
}

/** The stretch of a line's text that a macro gave. */
export interface Replacement extends Span {
  readonly written: Span;
}

export interface SplitText {
  /** Blank lines are left out. */
  readonly lines: Line[];
  /** The line of a block comment that never ends. */
  readonly openComment: number | undefined;
}

const NONE: readonly never[] = [];

const QUOTED = /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'/;
const LINE_COMMENT = /\/\/(?:[^\n]*\\[ \t]*\n)*[^\n]*/;
const BLOCK_COMMENT = /\/\*[^]*?(\*\/|$)/;
const QUOTED_OR_COMMENT = new RegExp([QUOTED, LINE_COMMENT, BLOCK_COMMENT].map(({ source }) => source).join('|'), 'g');

export function splitLines(file: string, text: string): SplitText {
  const { code, openComment } = blankComments(text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);
  const lines: Line[] = [];
  let unfinished: { file: string; line: number; text: string; joins: number[]; replacements: typeof NONE } | undefined;
  for (const [line, written] of code.split('\n').entries()) {
    const trimmed = written.trimEnd();
    const continues = trimmed.endsWith('\\');
    const text = continues ? trimmed.slice(0, -1) : trimmed;
    if (unfinished !== undefined) {
      unfinished.joins.push(unfinished.text.length);
      unfinished.text += text;
      if (!continues) unfinished = undefined;
    } else if (continues && text.trim() !== '') {
      unfinished = { file, line, text, joins: [], replacements: NONE };
      lines.push(unfinished);
    } else if (!continues && text !== '') {
      lines.push({ file, line, text, joins: NONE, replacements: NONE });
    }
  }
  return { lines, openComment };
}

/** One line for both, as when the arguments of a macro go on. Neither has had its macros replaced. */
export function joinLines(first: Line, second: Line): Line {
  const offset = first.text.length + 1;
  const starts = Array.from({ length: second.line - lastLineOf(first) }, () => offset);
  const joins = [...first.joins, ...starts, ...second.joins.map((start) => start + offset)];
  return { ...first, text: `${first.text} ${second.text}`, joins };
}

export function lastLineOf({ line, joins }: Line): number {
  return line + joins.length;
}

/** Where a part of the text is written. What a macro gave stands at its call, and a range ends with its first line. */
export function locate({ file, line, joins, replacements }: Line, span: Span): SourceRange {
  if (joins.length === 0 && replacements.length === 0) return { file, line, column: span.start, endColumn: span.end };
  const first = replacements.findLast(({ start }) => start <= span.start);
  const last = replacements.findLast(({ start }) => start < span.end);
  const start = first && span.start < first.end ? first.written.start : span.start + shiftAfter(first);
  const end = last && span.end <= last.end ? last.written.end : span.end + shiftAfter(last);

  const below = joins.findLastIndex((offset) => offset <= start) + 1;
  const lineStart = joins[below - 1] ?? 0;
  const lineEnd = joins[below] ?? Infinity;
  return { file, line: line + below, column: start - lineStart, endColumn: Math.min(end, lineEnd) - lineStart };
}

/** From its first character that is no blank. */
export function wholeOf({ text }: Line): Span {
  return { start: text.length - text.trimStart().length, end: text.length };
}

function shiftAfter(replacement: Replacement | undefined): number {
  return replacement === undefined ? 0 : replacement.written.end - replacement.end;
}

/** Code on both sides of a block comment is one line, so its line breaks become continuations. */
function blankComments(text: string): { code: string; openComment: number | undefined } {
  let openComment: number | undefined;
  const code = text.replace(QUOTED_OR_COMMENT, (found: string, closer: string | undefined, offset: number) => {
    if (!found.startsWith('/')) return found;
    if (closer === undefined) return found.includes('\n') ? found.replace(/[^\n]+/g, '') : '';
    if (closer === '') openComment = text.slice(0, offset).split('\n').length - 1;
    return found.replace(/[^\n]+/g, (part) => ' '.repeat(part.length)).replaceAll('\n', '\\\n');
  });
  return { code, openComment };
}
