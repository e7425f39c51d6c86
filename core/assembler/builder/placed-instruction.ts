import { branchDistance } from '../../isa/branch';
import type { Instruction } from '../../isa/instruction';
import type { SourceRange } from '../../support/diagnostic';
import type { HighLevelPlace, MacroCall, PlacedInstruction } from '../assembly';
import { type Place, rangeOf, siteOf } from './reporter';
import type { SectionBuffer } from './section';
import type { ProgramSymbol } from './symbol';

/** There is one for every instruction after every keystroke, so it holds plain fields and works out the rest on demand. */
export class CodeEntry implements PlacedInstruction, Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endColumn: number;
  readonly call: MacroCall | undefined;
  /** What its fixup refers to. */
  symbol: ProgramSymbol | undefined = undefined;

  constructor(
    private readonly section: SectionBuffer,
    readonly offset: number,
    readonly size: number,
    /** `stale` once a fixup has changed the words. */
    private decoded: Instruction | 'stale' | undefined,
    place: Place,
    readonly origin: HighLevelPlace | undefined,
    /** Its number in the order of assembly. */
    readonly sequence: number,
  ) {
    this.file = place.file;
    this.line = place.line;
    this.column = place.column;
    this.endColumn = place.endColumn;
    this.call = place.call;
  }

  get instruction(): Instruction | undefined {
    if (this.decoded === 'stale') this.decoded = this.section.decodeAt(this.offset, this.size);
    return this.decoded;
  }

  get address(): number {
    return this.section.address + this.offset;
  }

  get range(): SourceRange {
    return rangeOf(this);
  }

  get site(): SourceRange {
    return siteOf(this);
  }

  get reference(): string | undefined {
    return this.symbol?.name;
  }

  get branchTarget(): number | undefined {
    const { instruction, symbol } = this;
    const distance = instruction && branchDistance(instruction);
    if (distance === undefined) return undefined;
    if (symbol === undefined) return this.section.indexAt(this.offset + distance);
    if (symbol.section === undefined) return undefined;
    // A label also finds a bad line, or the instruction that follows padding.
    const isAtLabel = this.address + distance === symbol.address;
    return isAtLabel
      ? symbol.section.indexOf(symbol.entryIndex)
      : symbol.section.indexAt(this.address + distance - symbol.section.address);
  }

  markStale(): void {
    this.decoded = 'stale';
  }

  /** For an instruction whose fixup has no value: what it would do is unknown. */
  markBad(): void {
    this.decoded = undefined;
  }
}
