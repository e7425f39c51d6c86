import { assemble } from '../../assembler/assemble';
import type { Assembly, MacroDefinition, Source, SourceOptions } from '../../assembler/assembly';
import type { AssemblyCache } from '../../assembler/cache';
import { readIncludedText } from '../../assembler/includes';
import type { SourceRange } from '../../support/diagnostic';
import { groupBy } from '../../support/group-by';
import { type Memos, Program } from '../program';
import { LineIndex } from './line-index';
import { SourceFile } from './source-file';

/** A place in one of the files of a program. */
export interface Cursor {
  readonly model: SourceModel;
  readonly file: SourceFile;
  readonly line: number;
  readonly column: number;
}

/** What an earlier version of the same file leaves for the next. */
export interface Reusable {
  readonly cache?: AssemblyCache;
  readonly memos?: Memos;
  readonly mainFile?: SourceFile;
}

/** A program together with the text that it was assembled from. */
export class SourceModel {
  readonly program: Program;
  readonly mainFile: SourceFile;
  /** Every other file that was sought, whether or not it was there. */
  readonly dependencies = new Set<string>();
  private readonly files = new Map<string, SourceFile>();
  private knownLineIndex: LineIndex | undefined;
  private macrosByName: Map<string, MacroDefinition[]> | undefined;

  constructor(
    private readonly source: Source,
    private readonly options: SourceOptions,
    earlier: Reusable = {},
  ) {
    const texts = new Map([[source.path, source.text]]);
    const readFile = (path: string): string | undefined => {
      this.dependencies.add(path);
      const text = texts.get(path) ?? readIncludedText(path, options);
      if (text !== undefined) texts.set(path, text);
      return text;
    };
    this.program = new Program(assemble(source, { ...options, readFile }, earlier.cache), earlier.memos);
    const dialect = this.assembly.dialect === 'sp3' ? 'sp3' : 'gas';
    this.mainFile = new SourceFile(source.path, source.text, dialect, earlier.mainFile);
    for (const [path, text] of texts) {
      this.files.set(path, path === source.path ? this.mainFile : new SourceFile(path, text, dialect));
    }
  }

  get assembly(): Assembly {
    return this.program.assembly;
  }

  /** It holds on to nothing else of this version. */
  get reusable(): Reusable {
    return { memos: this.program.memos, mainFile: this.mainFile };
  }

  get allFiles(): SourceFile[] {
    return [...this.files.values()];
  }

  file(path: string): SourceFile | undefined {
    return this.files.get(path);
  }

  /** The places in `assembly.instructions` of all that a line gives, by itself or through the macros that it calls. */
  instructionsAt(path: string, line: number): readonly number[] {
    return this.lineIndex().at(path, line);
  }

  /** Whether an instruction is written on a line, and not in a macro that the line calls. */
  isWrittenAt(index: number, path: string, line: number): boolean {
    const range = this.assembly.instructions[index]?.range;
    return range?.file === path && range.line === line;
  }

  /** A macro can be purged and defined again, so the nearest definition above the use wins. */
  macroNamed(name: string, use: Pick<SourceRange, 'file' | 'line'>): MacroDefinition | undefined {
    this.macrosByName ??= groupBy(this.assembly.macros, (macro) => macro.name);
    const definitions = this.macrosByName.get(name) ?? [];
    return definitions.findLast(({ range }) => range.file === use.file && range.line <= use.line) ?? definitions[0];
  }

  /** What the program would be with `text` in each of the places, which are in reading order. */
  assembleWith(places: readonly SourceRange[], text: string): Assembly {
    const readFile = (path: string): string | undefined => {
      const lines = this.file(path)?.lines.slice();
      for (const { file, line, column, endColumn } of places.toReversed()) {
        const old = file === path ? lines?.[line] : undefined;
        if (lines !== undefined && old !== undefined) lines[line] = old.slice(0, column) + text + old.slice(endColumn);
      }
      return lines?.join('\n');
    };
    return this.assembleFrom(readFile);
  }

  /** What the program would be if one of its files held `text`. */
  assembleWithText(changed: string, text: string): Assembly {
    return this.assembleFrom((path) => (path === changed ? text : this.file(path)?.text));
  }

  /** Does ahead of time what the first hover would have to wait for. */
  prepare(path: string): void {
    this.lineIndex();
    this.file(path)?.tokens(0);
  }

  private assembleFrom(readFile: (path: string) => string | undefined): Assembly {
    const { path } = this.source;
    return assemble({ path, text: readFile(path) ?? '' }, { ...this.options, readFile });
  }

  private lineIndex(): LineIndex {
    this.knownLineIndex ??= new LineIndex(this.assembly.instructions);
    return this.knownLineIndex;
  }
}
