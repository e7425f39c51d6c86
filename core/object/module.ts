/** A program before and after linking, free of ELF's tables and numbering. */
import type { TargetId } from '../isa/target';
import type { Abi, LoadRelocation, SymbolBinding, SymbolType } from './code-object';
import type { SYMBOL_VISIBILITIES } from './elf/format';

/** What the file header says. */
export interface Identity {
  readonly targetId: TargetId;
  readonly abi: Abi;
  readonly version: number;
}

/** Sections that have their addresses, with relocations still to apply. */
export interface ObjectModule {
  readonly identity: Identity;
  readonly sections: readonly Section[];
  readonly symbols: readonly ModuleSymbol[];
  readonly relocations: readonly Relocation[];
  readonly notes: readonly Note[];
}

export interface LinkedImage extends Omit<ObjectModule, 'relocations'> {
  readonly relocations: readonly LoadRelocation[];
}

export interface SectionShape {
  readonly name: string;
  /** ELF's `sh_type` and `sh_flags`. */
  readonly type: number;
  readonly flags: number;
  readonly alignment: number;
  readonly size: number;
  /** For a section that is not loaded, its offset among the sections of the same name. */
  address: number;
}

export interface Section extends SectionShape {
  /** Empty for a section of zeros that takes no room in the file. */
  readonly bytes: Uint8Array;
}

export type Visibility = keyof typeof SYMBOL_VISIBILITIES;

export interface ModuleSymbol {
  readonly name: string;
  readonly section: Section | 'absolute' | 'undefined';
  /** An offset into the section, or the absolute value. */
  readonly value: bigint;
  readonly size: number;
  readonly type: SymbolType;
  readonly binding: SymbolBinding;
  readonly visibility: Visibility;
}

export interface Relocation {
  readonly section: Section;
  readonly offset: number;
  readonly type: number;
  readonly symbol: ModuleSymbol;
  readonly addend: bigint;
}

export interface Note {
  readonly owner: string;
  readonly type: number;
  readonly bytes: Uint8Array;
}

export function addressOfSymbol({ section, value }: ModuleSymbol): bigint {
  return typeof section === 'string' ? value : BigInt(section.address) + value;
}
