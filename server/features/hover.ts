/** Draws core's explanations as Markdown or as plain text. */
import { type Hover, MarkupKind, type Position, Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { type Explained, explainAt } from '../../core/analysis/explain/explain';
import { type Explanation, type Passage, type Span, toPlainText } from '../../core/analysis/explain/explanation';
import { explainCheckLine } from '../../core/analysis/explain/file-check';
import type { SourceRange } from '../../core/support/diagnostic';
import { rangeOf } from '../convert';
import { cursorAt, type View } from '../documents/view';

/** Gives the URI of the file that a place lies in. */
type Locator = (place: SourceRange) => string;

/** VS Code draws tables with next to no padding. */
const CELL_PADDING = '&emsp;';

export function hoverAt(view: View, position: Position, kind: MarkupKind): Hover | undefined {
  return hoverOf(explainAt(cursorAt(view, position)), kind, (place) => view.locate(place).uri);
}

/** For the FileCheck lines of an LLVM test. */
export function hoverInTest(test: TextDocument, { line, character }: Position, kind: MarkupKind): Hover | undefined {
  const lineText = test.getText(Range.create(line, 0, line + 1, 0)).trimEnd();
  return hoverOf(explainCheckLine(test.getText(), lineText, line, character), kind, () => test.uri);
}

function hoverOf(explained: Explained | undefined, kind: MarkupKind, locate: Locator): Hover | undefined {
  if (explained === undefined) return undefined;
  const { explanation, range } = explained;
  const value = kind === MarkupKind.Markdown ? toMarkdown(explanation, locate) : toPlainText(explanation);
  return { contents: { kind, value }, range: rangeOf(range) };
}

function toMarkdown(explanation: Explanation, locate: Locator): string {
  return explanation.map((passage) => markdownPassage(passage, (span) => markdownSpan(span, locate))).join('\n\n');
}

function markdownPassage(passage: Passage, draw: (span: Span) => string): string {
  switch (passage.kind) {
    case 'paragraph':
      return passage.text.map(draw).join('');
    case 'list':
      return passage.items.map((item) => `- ${item.map(draw).join('')}`).join('\n');
    case 'listing': {
      const text = passage.lines.join('\n');
      const fence = backticksAround(text, 3);
      return `${fence}${passage.language}\n${text}\n${fence}`;
    }
    case 'table': {
      const cell = (span: Span): string => draw(span).replace(/(?<!\\)\|/g, '\\|');
      const row = (spans: readonly Span[]): string => `| ${spans.map(cell).join(`${CELL_PADDING} | `)} |`;
      return [row(passage.header), `|${':--|'.repeat(passage.header.length)}`, ...passage.rows.map(row)].join('\n');
    }
    case 'separator':
      return '---';
  }
}

function markdownSpan(span: Span, locate: Locator): string {
  if (typeof span === 'string') return escapeMarkdown(span);
  if (span.kind === 'link') {
    const uri = locate(span.place).replace(/[<>\\\s]/g, encodeURIComponent);
    return `[${escapeMarkdown(span.text)}](<${uri}#L${span.place.line + 1}>)`;
  }
  const text = onOneLine(span.text);
  const ticks = backticksAround(text, 1);
  const code = ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `${ticks}${text}${ticks}`;
  return span.kind === 'title' ? `**${code}**` : code;
}

/** `$` is here because VS Code reads `$(name)` as an icon. */
function escapeMarkdown(text: string): string {
  return onOneLine(text).replace(/[\\`*_[\]<>#|~&$!]/g, '\\$&');
}

/** An empty line would end a paragraph, and with it a code span. */
function onOneLine(text: string): string {
  return text.replace(/[\r\n]+/g, ' ');
}

/** More backticks than the text has in a row, so that it can't end its own code span. */
function backticksAround(text: string, fewest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(fewest, longest + 1));
}
