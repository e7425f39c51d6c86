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
