/** Keeps the findings of an earlier version on their lines until the new ones are ready. */
import { type Position, Range } from 'vscode-languageserver';
import { changedLines, splitLines } from '../../core/assembler/lines';
import type { Diagnostic, SourceRange } from '../../core/support/diagnostic';

export interface Change {
  readonly path: string;
  readonly range: Range;
  readonly text: string;
}

export function changeBetween(path: string, oldText: string, text: string): Change {
  const { first, oldEnd, replacement } = changedLines(oldText, text);
  return { path, range: Range.create(first, 0, oldEnd, 0), text: `${replacement}\n` };
}

/** Those whose line has been replaced are dropped. */
export function shiftFindings(findings: readonly Diagnostic[], change: Change): Diagnostic[] {
  const lines = splitLines(change.text);
  const { start } = change.range;
  const lastLength = lines.at(-1)?.length ?? 0;
  const newEnd = {
    line: start.line + lines.length - 1,
    character: lastLength + (lines.length > 1 ? 0 : start.character),
  };
  const shift = <Item extends { readonly range: SourceRange }>(item: Item): Item[] => {
    const range = item.range.file === change.path ? shiftRange(item.range, change.range, newEnd) : item.range;
    return range === undefined ? [] : [{ ...item, range }];
  };
  return findings.flatMap(shift).map((finding) => ({ ...finding, related: finding.related?.flatMap(shift) }));
}

function shiftRange(range: SourceRange, { start, end }: Range, newEnd: Position): SourceRange | undefined {
  const { line, column, endColumn } = range;
  if (line > end.line) return { ...range, line: line + newEnd.line - end.line };
  if (line < start.line || (line === start.line && endColumn <= start.character)) return range;
  const distance = newEnd.character - end.character;
  if (line === end.line && column >= end.character) {
    return { ...range, line: newEnd.line, column: column + distance, endColumn: endColumn + distance };
  }
  const isWithinLine = start.line === end.line && newEnd.line === line;
  return isWithinLine ? { ...range, endColumn: Math.max(column, endColumn + distance) } : undefined;
}
