import type { SourceRange } from '../../support/diagnostic';
import { definitionOf, nameAt } from './names';
import type { Cursor } from './source-model';

/** Where the cursor leads: to a name's definition, into an included file, or to where a branch goes. */
export function definitionAt(cursor: Cursor): SourceRange | undefined {
  const { model, file, line } = cursor;
  const name = nameAt(cursor);
  if (name !== undefined) return definitionOf(name.entity);

  const { includes, instructions } = model.assembly;
  const include = includes.find(({ range, found }) => found && range.file === file.path && range.line === line);
  if (include !== undefined) return { file: include.path, line: 0, column: 0, endColumn: 0 };

  // This serves numeric labels and those that a macro pastes together.
  const [index = -1] = model.instructionsAt(file.path, line);
  return instructions[instructions[index]?.branchTarget ?? -1]?.range;
}
