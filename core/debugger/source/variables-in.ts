import { Attribute, Tag } from '../../object/dwarf/constants';
import type { CodeScope } from '../../object/dwarf/scopes';
import type { Entry } from '../../object/dwarf/units';

const known = new WeakMap<CodeScope, readonly Entry[]>();

/**
 * The parameters and variables of a function or a block, in the order of the source. What an inlined call
 * has no place for, or shares with other calls, is described only in the function that it is an instance of.
 */
export function variablesIn(scope: CodeScope): readonly Entry[] {
  const cached = known.get(scope);
  if (cached) return cached;
  const own = declaredIn(scope.entry);
  const instances = new Map(own.map((entry) => [entry.reference(Attribute.abstractOrigin), entry]));
  const shared = declaredIn(scope.entry.reference(Attribute.abstractOrigin)).map(
    (entry) => instances.get(entry) ?? entry,
  );
  const lineOf = (entry: Entry): number =>
    entry.tag === Tag.formalParameter
      ? 0
      : (entry.holderOf(Attribute.declarationLine).number(Attribute.declarationLine) ?? 0);
  const variables = [...new Set([...shared, ...own])].sort((left, right) => lineOf(left) - lineOf(right));
  known.set(scope, variables);
  return variables;
}

function declaredIn(entry: Entry | undefined): Entry[] {
  return (entry?.children ?? [])
    .filter(({ tag }) => tag === Tag.formalParameter || tag === Tag.variable)
    .filter(({ name }) => name !== undefined);
}
