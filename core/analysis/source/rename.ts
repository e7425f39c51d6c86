import type { Assembly, PlacedInstruction } from '../../assembler/assembly';
import { syntaxErrors } from '../../assembler/diagnostics';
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
  if (definitionOf(use.entity) === undefined) throw new UserError(`${name} is not defined in these files.`);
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
  if (!givesSameCode(model.assembly, model.assembleWith(places, newName))) {
    throw new UserError(`Renaming ${entity.name} would change the code: a macro probably builds the name from pieces.`);
  }
  return places;
}

function givesSameCode(before: Assembly, after: Assembly): boolean {
  const wordsAt = ({ instructions }: Assembly, index: number): string =>
    String(instructions[index]?.instruction?.words);
  // A literal that holds a symbol's address moves with the length of the names in the code object.
  const isSameAt = ({ reference }: PlacedInstruction, index: number): boolean =>
    reference !== undefined || wordsAt(before, index) === wordsAt(after, index);
  return (
    syntaxErrors(after).length <= syntaxErrors(before).length &&
    before.instructions.length === after.instructions.length &&
    before.instructions.every(isSameAt)
  );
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
