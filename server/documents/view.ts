import type { Location, Position, TextEdit, WorkspaceEdit } from 'vscode-languageserver';
import { fitEdit } from '../../core/analysis/source/edits';
import type { SourceFile } from '../../core/analysis/source/source-file';
import type { Cursor, SourceModel } from '../../core/analysis/source/source-model';
import type { Diagnostic, Fix, SourceRange } from '../../core/support/diagnostic';
import type { Settings } from '../protocol';

/** One open document, as a part of the program that it belongs to: its own, or that of a file which includes it. */
export interface View {
  readonly uri: string;
  readonly model: SourceModel;
  readonly file: SourceFile;
  /** For the whole program. */
  readonly findings: readonly Diagnostic[];
  /** Why the checks gave nothing, if they failed. */
  readonly failure: string | undefined;
  readonly settings: Settings;
  locate(range: SourceRange): Location;
}

/** A position past the end of its line means that end. */
export function cursorAt({ model, file }: View, { line, character }: Position): Cursor {
  return { model, file, line, column: Math.min(character, file.lines[line]?.length ?? 0) };
}

export function editsOf(view: View, edits: Fix['edits']): WorkspaceEdit {
  const changes: Record<string, TextEdit[]> = {};
  for (const edit of edits) {
    const file = view.model.file(edit.range.file);
    if (file === undefined) continue;
    const { start, end, text } = fitEdit(file, edit);
    (changes[view.locate(edit.range).uri] ??= []).push({ range: { start, end }, newText: text });
  }
  return { changes };
}
