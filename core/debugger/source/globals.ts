/** What a program declares outside its functions: variables, enumerators and types. */
import { integerBytes } from '../../object/bytes';
import { Attribute, Tag } from '../../object/dwarf/constants';
import { answersTo, qualifiedName, qualifiersOf } from '../../object/dwarf/names';
import { type DataType, describedType } from '../../object/dwarf/types';
import type { Entry } from '../../object/dwarf/units';
import type { Compiled } from './segments';

interface Declared {
  /** With its namespaces. */
  readonly name: string;
  readonly entry: Entry;
}

const TYPE_TAGS = [Tag.baseType, Tag.typedef, Tag.structureType, Tag.classType, Tag.unionType, Tag.enumerationType];
const OUTER_TAGS: readonly number[] = [Tag.namespace, Tag.structureType, Tag.classType];

export class Globals {
  private cachedVariables: readonly Declared[] | undefined;
  private cachedTypes: readonly Declared[] | undefined;
  private cachedEnumerators: readonly (Declared & { readonly value: bigint })[] | undefined;

  constructor(private readonly compiled: Compiled) {}

  /** Those of the user's files. The library's `threadIdx` and the like have no storage. */
  get variables(): readonly Declared[] {
    const { info, files } = this.compiled;
    this.cachedVariables ??= info
      .entriesWithTag([Tag.variable, Tag.member])
      .filter((entry) => isOutsideFunctions(entry) && hasValue(entry))
      .filter((entry) => {
        const declaration = info.declarationOf(entry);
        return entry.name !== undefined && declaration && files.find(declaration.file) !== undefined;
      })
      .map((entry) => ({ name: qualifiedName(entry), entry }));
    return this.cachedVariables;
  }

  /** `from` is the function in which the name is written. */
  findVariable(name: string, from: Entry | undefined): Entry | undefined {
    return nearest(this.variables, name, from)?.entry;
  }

  findEnumerator(name: string, from: Entry | undefined): { type: DataType; bytes: Uint8Array } | undefined {
    this.cachedEnumerators ??= this.compiled.info.entriesWithTag([Tag.enumerationType]).flatMap((entry) => {
      const type = describedType(entry);
      return type.kind === 'enum' ? type.enumerators.map((enumerator) => ({ ...enumerator, entry })) : [];
    });
    const found = nearest(this.cachedEnumerators, name, from, (entry) => !entry.has(Attribute.enumClass));
    return found && { type: describedType(found.entry), bytes: integerBytes(found.value, 8) };
  }

  findType(name: string, from: Entry | undefined): DataType | undefined {
    this.cachedTypes ??= this.compiled.info
      .entriesWithTag(TYPE_TAGS)
      .filter((entry) => entry.has(Attribute.name) && !entry.has(Attribute.declaration))
      .map((entry) => ({ name: qualifiedName(entry), entry }));
    const found = nearest(this.cachedTypes, name, from);
    return found && describedType(found.entry);
  }
}

/**
 * Tries the function's class and namespaces from the innermost on, as C++ does. After that any namespace will do,
 * since a `using` may have opened it.
 */
function nearest<Candidate extends Declared>(
  candidates: readonly Candidate[],
  name: string,
  from: Entry | undefined,
  mayOmitQualifiers: (entry: Entry) => boolean = () => true,
): Candidate | undefined {
  const matches = candidates.filter((candidate) => answersTo(candidate.name, name));
  const qualifiers = from ? qualifiersOf(from.origins.at(-1) ?? from) : [];
  for (let length = qualifiers.length; length >= 0; length--) {
    const full = [...qualifiers.slice(0, length), name].join('::');
    const match = matches.find((candidate) => candidate.name === full);
    if (match) return match;
  }
  return matches.find(({ entry }) => name.includes('::') || mayOmitQualifiers(entry));
}

function isOutsideFunctions({ parent }: Entry): boolean {
  return parent?.parent === undefined || (OUTER_TAGS.includes(parent.tag) && isOutsideFunctions(parent));
}

/** A static member is declared in its class, and unless it is a constant, defined elsewhere. */
function hasValue(entry: Entry): boolean {
  return entry.has(Attribute.constantValue) || (entry.tag === Tag.variable && !entry.has(Attribute.declaration));
}
