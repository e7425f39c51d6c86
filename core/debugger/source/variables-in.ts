import { Attribute, Tag } from '../../object/dwarf/constants';
import type { CodeScope } from '../../object/dwarf/scopes';
import type { Entry } from '../../object/dwarf/units';
import { memoizeWeakly } from '../../support/memoize';

/**
 * The parameters and variables of a function or a block, in the order of the source. What an inlined call
 * has no place for, or shares with other calls, is described only in the function that it is an instance of.
 */
export const variablesIn = memoizeWeakly((scope: CodeScope): readonly Entry[] => {
  const own = declaredIn(scope.entry);
  const instances = new Map(own.map((entry) => [entry.reference(Attribute.abstractOrigin), entry]));
  const shared = declaredIn(scope.entry.reference(Attribute.abstractOrigin)).map(
    (entry) => instances.get(entry) ?? entry,
  );
  const lineOf = (entry: Entry): number =>
    entry.tag === Tag.formalParameter
      ? 0
      : (entry.holderOf(Attribute.declarationLine).number(Attribute.declarationLine) ?? 0);
  return [...new Set([...shared, ...own])].sort((left, right) => lineOf(left) - lineOf(right));
});

function declaredIn(entry: Entry | undefined): Entry[] {
  return (entry?.children ?? [])
    .filter(({ tag }) => tag === Tag.formalParameter || tag === Tag.variable)
    .filter(({ name }) => name !== undefined);
}
