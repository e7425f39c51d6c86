/** Between the places that core speaks of and the protocol's. */
import type { Position, Range } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { SourceRange } from '../core/support/diagnostic';

/** A document that isn't a file, such as an untitled one, goes by its URI. */
export function pathOf(uri: string): string {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : uri;
}

export function rangeOf({ line, column, endColumn }: SourceRange): Range {
  return { start: { line, character: column }, end: { line, character: endColumn } };
}

export function endOfLine(lines: readonly string[], line: number): Position {
  return { line, character: lines[line]?.length ?? 0 };
}
