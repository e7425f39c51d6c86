/** Fits edits to the way a file is written: its line endings, indentation and comments. */
import { LINE_BREAK } from '../../assembler/lines';
import type { Edit, SourceRange } from '../../support/diagnostic';
import type { SourceFile } from './source-file';

export interface FittedEdit {
  readonly start: Position;
  readonly end: Position;
  readonly text: string;
}

interface Position {
  readonly line: number;
  readonly character: number;
}

const AFTER_LINE_BREAK = /(?<=\n|\r(?!\n))/;

const NOTHING_BUT_COMMENT = /^\s*(?:$|;|\/\/)/;

export function insertLines(before: SourceRange, lines: readonly string[]): Edit {
  return { range: { ...before, endColumn: before.column }, text: lines.map((line) => `${line}\n`).join('') };
}

export function fitEdit(file: SourceFile, { range, text }: Edit): FittedEdit {
  const { line, column, endColumn } = range;
  const written = file.lines[line] ?? '';
  const lead = written.slice(0, column);
  if (text === '' && lead.trim() === '' && NOTHING_BUT_COMMENT.test(written.slice(endColumn))) {
    const isLast = line + 1 === file.lines.length;
    const end = isLast ? { line, character: written.length } : { line: line + 1, character: 0 };
    return { start: { line, character: 0 }, end, text };
  }
  const lineBreak = LINE_BREAK.exec(file.text)?.[0] ?? '\n';
  // After a label, the new line starts in the column of the instruction.
  const fitted = text.replaceAll('\n', lineBreak + lead.replaceAll(/\S/g, ' '));
  return { start: { line, character: column }, end: { line, character: endColumn }, text: fitted };
}

/** The edits must not overlap. */
export function applyEdits(file: SourceFile, edits: readonly Edit[]): string {
  const lines = file.text.split(AFTER_LINE_BREAK);
  const lastFirst = edits.toSorted((one, other) => other.range.column - one.range.column);
  for (const { start, end, text } of lastFirst.map((edit) => fitEdit(file, edit))) {
    const old = lines[start.line] ?? '';
    lines[start.line] = old.slice(0, start.character) + text + (end.line > start.line ? '' : old.slice(end.character));
  }
  return lines.join('');
}
