/** Fills in the values that were unknown when their bytes were written. */
import { writeInteger } from '../../object/bytes';
import { isLoaded } from '../../object/layout';
import { applyRelocation, RelocationType, relocationRule } from '../../object/relocations';
import { didYouMean } from '../../support/suggest';
import { Column } from './code-table';
import { SourceFault } from './fault';
import type { Place } from './place';
import type { Reporter } from './reporter';
import type { SectionBuffer } from './section';
import { type ProgramSymbol, type Resolved, resolveValue, type Value } from './symbol';

export interface PendingFixup {
  readonly kind: 'branch' | 'literal' | 'data';
  readonly section: SectionBuffer;
  readonly offset: number;
  readonly size: number;
  readonly value: Value;
  readonly place: Place;
  /** The instruction that it is part of, in the section's code table. */
  readonly row: number | undefined;
}

/** What is left for the linker. */
export interface PendingRelocation {
  readonly section: SectionBuffer;
  readonly offset: number;
  readonly type: number;
  readonly symbol: ProgramSymbol;
  readonly addend: bigint;
}

/** The loader supplies the scratch buffer's address under these names to code that isn't for HSA. */
const LOADER_SYMBOLS = ['SCRATCH_RSRC_DWORD0', 'SCRATCH_RSRC_DWORD1'];

/** Looking for a similar name takes time in proportion to the file, so only the first few unknown names get one. */
const MAX_SUGGESTIONS = 10;

export class FixupResolver {
  readonly relocations: PendingRelocation[] = [];
  private suggestionsLeft = MAX_SUGGESTIONS;

  constructor(
    private readonly reporter: Reporter,
    private readonly symbols: ReadonlyMap<string, ProgramSymbol>,
  ) {}

  apply(fixup: PendingFixup): void {
    const { row, section } = fixup;
    let outcome: 'stale' | undefined;
    try {
      const value = resolveValue(fixup.value);
      if (row !== undefined && value.symbol !== undefined) section.code.symbols.set(row, value.symbol);
      if (fixup.kind === 'branch') this.applyBranch(fixup, value);
      else this.applyValue(fixup, value);
      outcome = 'stale';
    } catch (fault) {
      if (!(fault instanceof SourceFault)) throw fault;
      this.reporter.reportFault(fixup.place, fault);
    }
    if (row !== undefined) section.code.instructions[row] = outcome;
  }

  private applyBranch(
    { section, offset, row = 0 }: PendingFixup,
    { symbol, base, addend, relocation }: Resolved,
  ): void {
    if (symbol !== undefined && symbol.section === undefined) throw this.undefinedFault('label', symbol);
    if (base !== undefined || relocation !== undefined || (symbol?.section && !isLoaded(symbol.section))) {
      throw new SourceFault('syntax/branch', 'a branch needs a label in code, or a distance in words');
    }
    const next = section.address + section.code.cell(row, Column.offset) + section.code.cell(row, Column.size);
    const words = symbol === undefined ? Number(addend) : (symbol.address + Number(addend) - next) / 4;
    if (!Number.isInteger(words)) throw new SourceFault('syntax/branch', 'the branch target is not on a word boundary');
    if (words < -0x8000 || words > (symbol === undefined ? 0xffff : 0x7fff)) {
      throw new SourceFault(
        'syntax/branch',
        `the target is ${words} words away, but a branch reaches from -32768 to 32767: use s_getpc_b64 and s_setpc_b64`,
      );
    }
    section.setWord(offset, (section.wordAt(offset) & 0xffff_0000) | (words & 0xffff));
  }

  private applyValue(fixup: PendingFixup, value: Resolved): void {
    const { section, offset, size } = fixup;
    const { symbol, base } = value;
    if (base !== undefined && base.section === undefined) throw this.undefinedFault('symbol', base);
    if (symbol === undefined) {
      if (base !== undefined) throw new SourceFault('syntax/expression', "an address can't be negated");
      const constant =
        value.relocation === undefined ? value.addend : relocationRule(value.relocation).encode(value.addend);
      if (value.relocation === undefined) checkFits(constant, size);
      writeInteger(section.bytes, offset, size, constant);
      return;
    }
    if (symbol.section === undefined) this.checkUndefined(fixup, symbol, value);

    const type = relocationTypeFor(fixup, symbol, value);
    const place = BigInt(section.address + offset);
    const addend = base === undefined ? value.addend : value.addend + place - BigInt(base.address);
    const { relative, viaTable } = relocationRule(type);
    if (symbol.section !== undefined && relative && !viaTable) {
      applyRelocation(section.bytes, offset, type, BigInt(symbol.address) + addend, place);
    } else {
      this.relocations.push({ section, offset, type, symbol, addend });
    }
  }

  /** Any other name may come from another file, but a bare one that nothing declares is most often a slip. */
  private checkUndefined({ place, kind }: PendingFixup, symbol: ProgramSymbol, value: Resolved): void {
    if (symbol.isTemporary) throw this.undefinedFault('symbol', symbol);
    const isDeclared = symbol.isExternal || symbol.binding !== undefined || LOADER_SYMBOLS.includes(symbol.name);
    const isBare = value.relocation === undefined || value.relocation === RelocationType.rel32;
    if (kind === 'literal' && isBare && !isDeclared) {
      const { code, message } = this.undefinedFault('symbol', symbol);
      this.reporter.report(place, code, message, { severity: 'warning' });
    }
  }

  private undefinedFault(what: string, { name }: ProgramSymbol): SourceFault {
    const candidates = this.suggestionsLeft-- > 0 ? [...this.symbols.values()].filter((other) => other.isDefined) : [];
    const suggestion = didYouMean(
      name,
      candidates.map((candidate) => candidate.name),
    );
    return new SourceFault('syntax/undefined-symbol', `the ${what} ${name} is not defined${suggestion}`);
  }
}

/** A value fits if it does so either signed or unsigned. */
export function checkFits(value: bigint, size: number, span?: SourceFault['span']): void {
  const bits = size * 8;
  if (BigInt.asIntN(bits, value) !== value && BigInt.asUintN(bits, value) !== value) {
    throw new SourceFault('syntax/range', `${value} doesn't fit in ${bits} bits`, span);
  }
}

function relocationTypeFor({ size }: PendingFixup, symbol: ProgramSymbol, { base, relocation }: Resolved): number {
  if (size !== 4 && size !== 8) throw new SourceFault('syntax/range', `an address doesn't fit in ${size * 8} bits`);
  if (LOADER_SYMBOLS.includes(symbol.name) && !symbol.isDefined) return RelocationType.abs32Low;
  if (relocation !== undefined) {
    if (relocationRule(relocation).size > size) throw new SourceFault('syntax/range', 'this relocation needs 64 bits');
    return relocation;
  }
  if (base !== undefined) return size === 8 ? RelocationType.rel64 : RelocationType.rel32;
  return size === 8 ? RelocationType.abs64 : RelocationType.abs32;
}
