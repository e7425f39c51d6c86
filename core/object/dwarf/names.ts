/** The names of things as C++ writes them, with their namespaces and classes. */
import { Attribute, Tag } from './constants';
import type { Entry } from './units';

const QUALIFIERS: readonly number[] = [Tag.namespace, Tag.classType, Tag.structureType, Tag.unionType];

export function qualifiedName(entry: Entry): string {
  const declaration = entry.origins.at(-1) ?? entry;
  return [...qualifiersOf(declaration), entry.name ?? standInName(entry)].join('::');
}

/** From the outermost on. A function ends the list, since nothing outside it can name what it declares. */
export function qualifiersOf(declaration: Entry): string[] {
  const names = [];
  for (let { parent } = declaration; parent && QUALIFIERS.includes(parent.tag); { parent } = parent) {
    // What an unnamed namespace holds is named as if it stood outside.
    if (parent.tag === Tag.namespace && !parent.has(Attribute.name)) continue;
    names.push(parent.text(Attribute.name) ?? standInName(parent));
  }
  return names.reverse();
}

/** `a::b` answers to `b` and `::a::b` too. */
export function answersTo(qualified: string, written: string): boolean {
  if (written.startsWith('::')) return qualified === written.slice(2);
  return qualified === written || qualified.endsWith(`::${written}`);
}

function standInName({ tag, children }: Entry): string {
  const isLambda =
    tag === Tag.classType && children.some((child) => child.text(Attribute.name)?.startsWith('operator()'));
  return isLambda ? '{lambda}' : '{...}';
}
