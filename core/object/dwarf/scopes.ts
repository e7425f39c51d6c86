/** The functions of a code object, with their blocks and inlined calls. */
import { memoizeWeakly } from '../../support/memoize';
import { partitionPoint } from '../../support/partition-point';
import type { CodeObject } from '../code-object';
import { Attribute, Tag } from './constants';
import { isCodeAddress, type SourceLines, sourceLinesOf } from './lines';
import { type AddressRange, holds, rangesOf } from './lists';
import { qualifiedName } from './names';
import { type Entry, readUnits, type Unit } from './units';

/** Lines count from 1, and 0 is none. */
export interface SourceLine {
  readonly file: string;
  readonly line: number;
}

const SCOPE_TAGS: readonly number[] = [Tag.lexicalBlock, Tag.inlinedSubroutine];

/** This and whatever it leads to throw a `DwarfError` where the information is damaged. */
export const debugInfoOf = memoizeWeakly((object: CodeObject) => new DebugInfo(object));

export class DebugInfo {
  readonly lines: SourceLines;
  readonly units: readonly Unit[];
  /** Those that have code of their own. */
  readonly functions: readonly CodeScope[];
  private readonly stretches: readonly (AddressRange & { readonly scope: CodeScope })[];

  constructor(object: CodeObject) {
    this.lines = sourceLinesOf(object);
    this.units = readUnits(object.otherSections);
    this.functions = this.entriesWithTag([Tag.subprogram])
      .map((entry) => new CodeScope(entry, undefined, this.lines))
      .filter(({ start }) => isCodeAddress(object, start));
    this.stretches = this.functions
      .flatMap((scope) => scope.ranges.map((range) => ({ ...range, scope })))
      .sort((left, right) => left.start - right.start);
  }

  entriesWithTag(tags: readonly number[]): Entry[] {
    return this.units.flatMap((unit) => [...unit.allEntries().values()].filter(({ tag }) => tags.includes(tag)));
  }

  declarationOf(entry: Entry): SourceLine | undefined {
    return lineIn(this.lines, entry, Attribute.declarationFile, Attribute.declarationLine);
  }

  /** The function that holds an address, then each block and inlined call on the way to it. */
  scopesAt(address: number): CodeScope[] {
    const { stretches } = this;
    const stretch = stretches[partitionPoint(stretches.length, (at) => (stretches[at]?.start ?? 0) <= address) - 1];
    const scopes = [];
    let scope = stretch && holds(stretch, address) ? stretch.scope : undefined;
    for (; scope; scope = scope.childAt(address)) scopes.push(scope);
    return scopes;
  }
}

/** A function, a block, or the code of one inlined call. */
export class CodeScope {
  readonly ranges: readonly AddressRange[];
  private inner: { readonly range: AddressRange; readonly scope: CodeScope }[] | undefined;
  private cachedName: string | undefined;

  constructor(
    readonly entry: Entry,
    readonly parent: CodeScope | undefined,
    private readonly lines: SourceLines,
  ) {
    this.ranges = rangesOf(entry);
  }

  get start(): number {
    return this.ranges[0]?.start ?? -1;
  }

  get isBlock(): boolean {
    return this.entry.tag === Tag.lexicalBlock;
  }

  get name(): string {
    this.cachedName ??= qualifiedName(this.entry);
    return this.cachedName;
  }

  get linkageName(): string | undefined {
    return this.entry.holderOf(Attribute.linkageName).text(Attribute.linkageName);
  }

  /** The function that has this scope's code. */
  get outermost(): CodeScope {
    return this.parent?.outermost ?? this;
  }

  /** Clang describes the calls of optimised functions only. */
  get isOptimized(): boolean {
    const { entry } = this.outermost;
    return entry.has(Attribute.allCallSites) || entry.has(Attribute.gnuAllCallSites);
  }

  get declaration(): SourceLine | undefined {
    return lineIn(this.lines, this.entry, Attribute.declarationFile, Attribute.declarationLine);
  }

  /** Only an inlined call has one. */
  get call(): SourceLine | undefined {
    return lineIn(this.lines, this.entry, Attribute.callFile, Attribute.callLine);
  }

  /** The ranges of the scopes directly inside, in address order. */
  get parts(): readonly { readonly range: AddressRange; readonly scope: CodeScope }[] {
    this.inner ??= this.entry.children
      .filter(({ tag }) => SCOPE_TAGS.includes(tag))
      .map((entry) => new CodeScope(entry, this, this.lines))
      .flatMap((scope) => scope.ranges.map((range) => ({ range, scope })))
      .sort((left, right) => left.range.start - right.range.start);
    return this.inner;
  }

  holds(address: number): boolean {
    return this.ranges.some((range) => holds(range, address));
  }

  childAt(address: number): CodeScope | undefined {
    const { parts } = this;
    const part = parts[partitionPoint(parts.length, (at) => (parts[at]?.range.start ?? 0) <= address) - 1];
    return part && holds(part.range, address) ? part.scope : undefined;
  }
}

function lineIn(
  lines: SourceLines,
  entry: Entry,
  fileAttribute: number,
  lineAttribute: number,
): SourceLine | undefined {
  const holder = entry.holderOf(fileAttribute);
  const file = lines.fileOf(holder.unit, holder.number(fileAttribute));
  return file === undefined ? undefined : { file, line: entry.holderOf(lineAttribute).number(lineAttribute) ?? 0 };
}
