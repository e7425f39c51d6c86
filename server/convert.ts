/** Between the places that core speaks of and the protocol's. */
import { isAbsolute, relative, sep } from 'node:path';
import type { Position, Range } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { SourceRange } from '../core/support/diagnostic';

/** A document that isn't a file, such as an untitled one, goes by its URI. */
export function pathOf(uri: string): string {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : uri;
}

/** By the platform's rules: on Windows, case is ignored, and another drive is outside. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return isAbsolute(path) && !isAbsolute(way) && way.split(sep)[0] !== '..';
}

export function rangeOf({ line, column, endColumn }: SourceRange): Range {
  return { start: { line, character: column }, end: { line, character: endColumn } };
}

export function endOfLine(lines: readonly string[], line: number): Position {
  return { line, character: lines[line]?.length ?? 0 };
}
