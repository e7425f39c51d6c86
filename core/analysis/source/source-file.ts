import { type SplitLines, splitChangedLines, splitLines } from '../../assembler/lines';
import type { SourceRange } from '../../support/diagnostic';
import { type Region, regionsAround, regionsOf } from './regions';
import { type Dialect, type Token, tokenize } from './tokens';

const STRING_OR_COMMENT = /"(?:\\.|[^"\\])*"|(?:;|\/\/).*|\/\*.*?(\*\/|$)/gs;

/** The text of one file, split up on first use. */
export class SourceFile {
  /** Until `lines` is asked for, these may be those of an earlier version. */
  private split: SplitLines | undefined;
  private isSplit = false;
  private uncommentedLines: readonly string[] | undefined;
  private foundDefines: ReadonlyMap<string, SourceRange> | undefined;
  private foundLabels: ReadonlySet<string> | undefined;
  private foundRegions: readonly Region[] | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
    readonly dialect: Dialect,
    earlier?: SourceFile,
  ) {
    this.split = earlier?.split;
  }

  get lines(): readonly string[] {
    const { split, text } = this;
    if (this.isSplit && split !== undefined) return split.lines;
    this.split = { text, lines: split === undefined ? splitLines(text) : splitChangedLines(split, text) };
    this.isSplit = true;
    return this.split.lines;
  }

  /** The lines, with blanks in place of block comments. */
  get code(): readonly string[] {
    this.uncommentedLines ??= this.text.includes('/*') ? withoutBlockComments(this.lines) : this.lines;
    return this.uncommentedLines;
  }

  get regions(): readonly Region[] {
    this.foundRegions ??= regionsOf(this.code, this.dialect);
    return this.foundRegions;
  }

  /** Where each preprocessor macro is first defined. */
  get defines(): ReadonlyMap<string, SourceRange> {
    if (this.foundDefines === undefined) {
      const defines = new Map<string, SourceRange>();
      for (const [line, text] of /#[ \t]*define/.test(this.text) ? this.code.entries() : []) {
        const [{ length: end } = '', name] = /^\s*#\s*define\s+(\w+)/.exec(text) ?? [];
        if (name !== undefined && !defines.has(name))
          defines.set(name, this.rangeOf(line, { start: end - name.length, end }));
      }
      this.foundDefines = defines;
    }
    return this.foundDefines;
  }

  /** The names that SP3's `label` declares outside shaders and functions. */
  get outermostLabels(): ReadonlySet<string> {
    this.foundLabels ??= new Set(
      this.code.flatMap((text, line) => {
        const isOutermost =
          /^\s*label\s/.test(text) && regionsAround(this.regions, line).every(({ keyword }) => keyword.startsWith('#'));
        return isOutermost
          ? this.tokens(line).flatMap((token) => (token.kind === 'name' && token.depth === 0 ? token.text : []))
          : [];
      }),
    );
    return this.foundLabels;
  }

  withText(text: string): SourceFile {
    return text === this.text ? this : new SourceFile(this.path, text, this.dialect, this);
  }

  tokens(line: number): Token[] {
    return tokenize(this.code[line] ?? '', this.dialect);
  }

  rangeOf(line: number, { start, end }: Pick<Token, 'start' | 'end'>): SourceRange {
    return { file: this.path, line, column: start, endColumn: end };
  }
}

function withoutBlockComments(lines: readonly string[]): string[] {
  let isOpen = false;
  const blank = (found: string, closer: string | undefined): string => {
    if (closer === undefined) return found;
    isOpen = closer === '';
    return ' '.repeat(found.length);
  };
  return lines.map((line) => {
    if (!isOpen) return line.includes('/*') ? line.replace(STRING_OR_COMMENT, blank) : line;
    return `/*${line}`.replace(STRING_OR_COMMENT, blank).slice('/*'.length);
  });
}
