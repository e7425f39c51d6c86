import type { Assembly, MacroDefinition, PlacedInstruction } from '../../assembler/assembly';
import type { SourceRange } from '../../support/diagnostic';
import type { Program } from '../program';
import { SourceFile } from './source-file';

/** A place in one of the files of a program. */
export interface Cursor {
  readonly model: SourceModel;
  readonly file: SourceFile;
  readonly line: number;
  readonly column: number;
}

/** For each line, the instructions that came from it. Most lines have one, which needs no array. */
type LineIndex = (number | number[] | undefined)[];

/** Ties a program to the text that it was assembled from. */
export class SourceModel {
  private readonly files = new Map<string, SourceFile>();
  private lineIndexes: Map<string, LineIndex> | undefined;
  private macrosByName: Map<string, MacroDefinition[]> | undefined;

  /** `texts` has the main file and every included one, by path. */
  constructor(
    readonly program: Program,
    texts: ReadonlyMap<string, string>,
  ) {
    const dialect = program.assembly.dialect === 'sp3' ? 'sp3' : 'gas';
    for (const [path, text] of texts) this.files.set(path, new SourceFile(path, text, dialect));
  }

  get assembly(): Assembly {
    return this.program.assembly;
  }

  get allFiles(): SourceFile[] {
    return [...this.files.values()];
  }

  file(path: string): SourceFile | undefined {
    return this.files.get(path);
  }

  /** The places in `assembly.instructions` of all that a line gives, by itself or through the macros that it calls. */
  instructionsAt(path: string, line: number): readonly number[] {
    const entry = this.indexLines().get(path)?.[line] ?? [];
    return typeof entry === 'number' ? [entry] : entry;
  }

  /** Whether an instruction is written on a line, and not in a macro that the line calls. */
  isWrittenAt(index: number, path: string, line: number): boolean {
    const range = this.assembly.instructions[index]?.range;
    return range?.file === path && range.line === line;
  }

  /** A macro can be purged and defined again, so the nearest definition above the use wins. */
  macroNamed(name: string, use: Pick<SourceRange, 'file' | 'line'>): MacroDefinition | undefined {
    this.macrosByName ??= groupByName(this.assembly.macros);
    const definitions = this.macrosByName.get(name) ?? [];
    return definitions.findLast(({ range }) => range.file === use.file && range.line <= use.line) ?? definitions[0];
  }

  /** Does ahead of time what the first hover would have to wait for. */
  prepare(path: string): void {
    this.indexLines();
    this.file(path)?.tokens(0);
  }

  private indexLines(): Map<string, LineIndex> {
    this.lineIndexes ??= indexLines(this.assembly.instructions);
    return this.lineIndexes;
  }
}

function indexLines(instructions: readonly PlacedInstruction[]): Map<string, LineIndex> {
  const indexes = new Map<string, LineIndex>();
  const add = ({ file, line }: SourceRange, index: number): void => {
    const lines = indexes.get(file) ?? [];
    if (lines.length === 0) indexes.set(file, lines);
    const entry = lines[line];
    if (entry === undefined) lines[line] = index;
    else if (typeof entry === 'number') lines[line] = entry === index ? entry : [entry, index];
    else if (entry.at(-1) !== index) entry.push(index);
  };
  instructions.forEach((placed, index) => {
    add(placed.range, index);
    for (let { call } = placed; call !== undefined; call = call.caller) add(call.range, index);
  });
  return indexes;
}

function groupByName(macros: readonly MacroDefinition[]): Map<string, MacroDefinition[]> {
  const groups = new Map<string, MacroDefinition[]>();
  for (const macro of macros) {
    const group = groups.get(macro.name) ?? [];
    groups.set(macro.name, group);
    group.push(macro);
  }
  return groups;
}
