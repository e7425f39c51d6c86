/** Definitions, references, highlights and renaming. */
import {
  type DocumentHighlight,
  DocumentHighlightKind,
  type Location,
  type Position,
  type Range,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { definitionAt } from '../../core/analysis/source/definition';
import { highlightsAt, registerUsesAt } from '../../core/analysis/source/highlights';
import { isDefinition, nameAt, occurrencesOf } from '../../core/analysis/source/names';
import { placesToRename, renamableAt } from '../../core/analysis/source/rename';
import { rangeOf } from '../convert';
import { cursorAt, editsOf, type View } from '../documents/view';

export function definition(view: View, position: Position): Location | undefined {
  const range = definitionAt(cursorAt(view, position));
  return range && view.locate(range);
}

export function references(view: View, position: Position, includeDeclaration: boolean): Location[] {
  const cursor = cursorAt(view, position);
  const entity = nameAt(cursor)?.entity;
  if (entity === undefined) return registerUsesAt(cursor)?.map(({ range }) => view.locate(range)) ?? [];
  return occurrencesOf(view.model, entity)
    .filter((range) => includeDeclaration || !isDefinition(entity, range))
    .map((range) => view.locate(range));
}

export function highlights(view: View, position: Position): DocumentHighlight[] {
  return highlightsAt(cursorAt(view, position)).map(({ range, isWrite }) => ({
    range: rangeOf(range),
    kind: isWrite ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
  }));
}

export function prepareRename(view: View, position: Position): Range {
  return rangeOf(renamableAt(cursorAt(view, position)).range);
}

export function rename(view: View, position: Position, newName: string): WorkspaceEdit {
  const edits = placesToRename(cursorAt(view, position), newName).map((range) => ({ range, text: newName }));
  return editsOf(view, edits);
}
