/** Labels, variables, and values that are known only once the whole file is read. */
import type { SymbolBinding, SymbolType } from '../../object/code-object';
import type { Visibility } from '../../object/module';
import { ALREADY_REPORTED, SourceFault } from './fault';
import type { Place } from './place';
import type { SectionBuffer } from './section';

export interface Deferred {
  /** Called after all sections have their addresses. It throws a `SourceFault` if there is no value. */
  resolve(): Resolved;
}

/** `addend + symbol - base`. */
export interface Resolved {
  readonly addend: bigint;
  /** A label, or a symbol that the file doesn't define. */
  readonly symbol?: ProgramSymbol;
  readonly base?: ProgramSymbol;
  /** The relocation that the source asks for, as with `@rel32@lo`. */
  readonly relocation?: number;
}

export type Value = bigint | Deferred;

/** Stands for a value that couldn't be read: its uses fail without a diagnostic of their own. */
export const BAD_VALUE: Deferred = {
  resolve() {
    throw ALREADY_REPORTED;
  },
};

/** One definition of a name. A variable that is set again becomes a new one, so that earlier uses keep their value. */
export class ProgramSymbol {
  /** These three are set for a label. `entryIndex` counts the instructions before it in its section. */
  section: SectionBuffer | undefined = undefined;
  offset = 0;
  entryIndex = 0;

  /** Set for a variable. */
  value: Value | undefined = undefined;
  /** The definition that this one replaced, and how many instructions had been added by then. */
  previous: ProgramSymbol | undefined = undefined;
  sequence = 0;

  /** Of the name's first definition. */
  place: Place | undefined = undefined;
  binding: SymbolBinding | undefined = undefined;
  type: SymbolType = 'none';
  visibility: Visibility = 'default';
  size = 0;
  /** A directive says that another file, or the loader, defines it. */
  isExternal = false;

  constructor(
    readonly name: string,
    /** It stays out of the code object, and must be defined in this file. */
    readonly isTemporary: boolean,
  ) {}

  get isDefined(): boolean {
    return this.section !== undefined || this.value !== undefined;
  }

  /** Of a label, once the sections are placed. */
  get address(): number {
    return (this.section?.address ?? 0) + this.offset;
  }
}

export function resolveValue(value: Value): Resolved {
  return typeof value === 'bigint' ? { addend: value } : value.resolve();
}

export function addressOf(symbol: ProgramSymbol): Deferred {
  return { resolve: () => ({ symbol, addend: 0n }) };
}

/** The value of an expression that must come out as a plain number. */
export function constantOf(value: Value): bigint {
  const { symbol, base, addend } = resolveValue(value);
  const unknown = [symbol, base].find((candidate) => candidate !== undefined && !candidate.isDefined);
  if (unknown !== undefined)
    throw new SourceFault('syntax/undefined-symbol', `the symbol ${unknown.name} is not defined`);
  if (symbol !== undefined || base !== undefined)
    throw new SourceFault('syntax/expression', 'a number is needed here, not an address');
  return addend;
}
