import { namedRegister } from '../../isa/register-names';
import type { SourceRange } from '../../support/diagnostic';
import { UserError } from '../../support/errors';
import { definitionOf, type Entity, type NameUse, nameAt, occurrencesOf, resolve } from './names';
import type { Cursor } from './source-model';

const VALID_NAME = { gas: /^[A-Za-z_.$][\w.$]*$/, sp3: /^[A-Za-z_]\w*$/ };

/** The name under the cursor, or else the reason why it can't be renamed. */
export function renamableAt(cursor: Cursor): NameUse {
  const use = nameAt(cursor);
  if (use === undefined) throw new UserError('Only labels, symbols, macros and their parameters can be renamed.');
  const { name } = use.entity;
  const definition = definitionOf(use.entity);
  if (definition === undefined) throw new UserError(`${name} is not defined in these files.`);
  const written = cursor.model
    .file(definition.file)
    ?.code[definition.line]?.slice(definition.column, definition.endColumn);
  if (written !== name) throw new UserError(`${name} is defined by a macro, so its name is not written there.`);
  return use;
}

/** The places where the new name must be written. */
export function placesToRename(cursor: Cursor, newName: string): SourceRange[] {
  const { model, file } = cursor;
  const { entity } = renamableAt(cursor);
  const pattern = entity.kind === 'parameter' ? VALID_NAME.sp3 : VALID_NAME[file.dialect];
  if (!pattern.test(newName)) throw new UserError(`'${newName}' is not a valid name.`);
  if (namedRegister(newName, model.assembly.machine.target)) throw new UserError(`${newName} is a register.`);

  const places = occurrencesOf(model, entity);
  if (newName !== entity.name && places.some((place) => isTakenAt(cursor, place, entity, newName))) {
    throw new UserError(`The name ${newName} is already in use.`);
  }
  return places;
}

/** Whether the new name, written in this place, would already stand for something. */
function isTakenAt({ model }: Cursor, place: SourceRange, entity: Entity, newName: string): boolean {
  const file = model.file(place.file);
  const tokens = file?.tokens(place.line) ?? [];
  const position = tokens.findIndex(({ start }) => start === place.column);
  const old = tokens[position];
  if (file === undefined || old === undefined) return false;
  const token = { ...old, text: newName };
  const other = resolve(model, { file, line: place.line, tokens: tokens.with(position, token), token })?.entity;
  // In LLVM's syntax, symbols, macros and parameters each have names of their own.
  return other !== undefined && (file.dialect === 'sp3' || other.kind === entity.kind);
}
