import { branchDistance } from '../../isa/branch';
import type { Instruction } from '../../isa/instruction';
import type { SourceRange } from '../../support/diagnostic';
import type { HighLevelPlace, MacroCall, PlacedInstruction } from '../assembly';
import { Column } from './code-table';
import { outermostCall } from './place';
import type { SectionBuffer } from './section';

/** A view of one row of a section's code table. */
export class CodeEntry implements PlacedInstruction {
  // Only declared, since initialising fields twice would double the time to make a view.
  declare private readonly section: SectionBuffer;
  declare private readonly row: number;

  constructor(section: SectionBuffer, row: number) {
    this.section = section;
    this.row = row;
  }

  get instruction(): Instruction | undefined {
    return this.section.instructionIn(this.row);
  }

  get address(): number {
    return this.section.address + this.section.code.cell(this.row, Column.offset);
  }

  get size(): number {
    return this.section.code.cell(this.row, Column.size);
  }

  get sequence(): number {
    return this.section.code.cell(this.row, Column.sequence);
  }

  get range(): SourceRange {
    const { row } = this;
    const { code } = this.section;
    const { file } = code.contextOf(row);
    return {
      file,
      line: code.cell(row, Column.line),
      column: code.cell(row, Column.column),
      endColumn: code.cell(row, Column.endColumn),
    };
  }

  get line(): number {
    return this.section.code.cell(this.row, Column.line);
  }

  get call(): MacroCall | undefined {
    return this.section.code.contextOf(this.row).call;
  }

  get site(): SourceRange {
    return outermostCall(this.call)?.range ?? this.range;
  }

  get origin(): HighLevelPlace | undefined {
    return this.section.code.contextOf(this.row).origin;
  }

  get reference(): string | undefined {
    return this.section.code.symbols.get(this.row)?.name;
  }

  get branchTarget(): number | undefined {
    const { instruction } = this;
    const distance = instruction && branchDistance(instruction);
    if (distance === undefined) return undefined;
    const label = this.section.code.symbols.get(this.row);
    const section = label?.section ?? this.section;
    const destination = this.address + distance;
    // A label also finds a bad line, or the instruction that follows padding.
    return section.indexOf(
      label?.address === destination ? label.entryIndex : section.code.rowAt(destination - section.address),
    );
  }
}
