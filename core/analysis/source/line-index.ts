import type { PlacedInstruction } from '../../assembler/assembly';
import type { SourceRange } from '../../support/diagnostic';

/** Most lines give one instruction, which needs no array. */
type Entries = (number | number[] | undefined)[];

/** For each line, the instructions that it gives, by itself or through the macros that it calls. */
export class LineIndex {
  private readonly files = new Map<string, Entries>();

  constructor(instructions: readonly PlacedInstruction[]) {
    instructions.forEach((placed, index) => {
      this.add(placed.range, index);
      for (let { call } = placed; call !== undefined; call = call.caller) this.add(call.range, index);
    });
  }

  /** In ascending order. */
  at(path: string, line: number): readonly number[] {
    const entry = this.files.get(path)?.[line] ?? [];
    return typeof entry === 'number' ? [entry] : entry;
  }

  private add({ file, line }: SourceRange, index: number): void {
    const entries = this.files.get(file) ?? [];
    if (entries.length === 0) this.files.set(file, entries);
    const entry = entries[line];
    if (entry === undefined) entries[line] = index;
    else if (typeof entry === 'number') entries[line] = entry === index ? entry : [entry, index];
    else if (entry.at(-1) !== index) entry.push(index);
  }
}
