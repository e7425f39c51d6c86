/** Turns files into statements, redoing only the lines that changed since the last time. */
import { changedLines, detached, spliced } from '../../lines';
import { stripComments } from './comments';
import { EMPTY_STATEMENT, parseStatement, type Statement } from './statement';

export interface ParsedFile {
  readonly path: string;
  readonly text: string;
  /** One for each line. */
  readonly statements: readonly Statement[];
  /** The lines as they stand in the file, if the preprocessor made `statements` of them. */
  readonly written?: readonly Statement[];
  /** For each line, whether a block comment is open at its end. */
  readonly endsInComment: readonly boolean[];
  /** Some line ends in a carriage return alone, so counting line feeds doesn't find a line. */
  readonly hasOddLineEnds: boolean;
}

type Lines = Omit<ParsedFile, 'path' | 'text'>;

const MIN_STATEMENTS_KEPT = 5000;
const MAX_STATEMENTS_FROM_MACROS = 400_000;

export class SourceCache {
  private files = new Map<string, ParsedFile>();
  private earlierFiles = new Map<string, ParsedFile>();
  private statements = new Map<string, Statement>();
  private capacity = Infinity;

  /** Forgets the files that the last assembly didn't use, and old statements once they have piled up. */
  beginAssembly(): void {
    this.earlierFiles = this.files;
    this.files = new Map();
    if (this.statements.size > this.capacity) {
      this.statements = new Map();
      this.capacity = Infinity;
    } else if (this.capacity === Infinity && this.statements.size > 0) {
      this.capacity = 2 * this.statements.size + MIN_STATEMENTS_KEPT;
    }
  }

  /** A line that a macro produced. An argument in quotes may have brought a comment into it. */
  expandedLine(text: string): Statement {
    const known = this.statements.get(text);
    if (known !== undefined) return known;
    const { code } = stripComments(text, false);
    return this.statements.size < MAX_STATEMENTS_FROM_MACROS ? this.statement(code) : parseStatement(code);
  }

  private statement(code: string): Statement {
    if (code === '') return EMPTY_STATEMENT;
    let statement = this.statements.get(code);
    if (statement === undefined) {
      const copy = this.earlierFiles.size > 0 ? detached(code) : code;
      statement = parseStatement(copy);
      this.statements.set(copy, statement);
    }
    return statement;
  }

  file(path: string, text: string): ParsedFile {
    const known = this.files.get(path) ?? this.earlierFiles.get(path);
    const file = known?.text === text ? known : { path, text, ...(known ? this.update(known, text) : this.read(text)) };
    this.files.set(path, file);
    return file;
  }

  private read(text: string): Lines {
    const hasOddLineEnds = text.includes('\r') && /\r[^\n]/.test(text);
    const statements: Statement[] = [];
    const endsInComment: boolean[] = [];
    // Most lines of a long file are there many times, comments and all.
    const byLine = new Map<string, Statement>();
    let inComment = false;
    // Code on both sides of a block comment is one statement, which stands on its first line.
    let unfinished: { line: number; code: string } | undefined;
    // Where it stays, the carriage return of CRLF counts as a blank.
    for (const line of text.split(hasOddLineEnds ? /\r\n?|\n/ : '\n')) {
      const repeated = inComment ? undefined : byLine.get(line);
      if (repeated !== undefined) {
        statements.push(repeated);
        endsInComment.push(false);
        continue;
      }
      const isWhole = !inComment;
      const stripped = stripComments(line, inComment);
      inComment = stripped.endsInComment;
      endsInComment.push(inComment);
      if (unfinished === undefined) {
        if (inComment && stripped.code !== '') unfinished = { line: statements.length, code: stripped.code };
        const statement = this.statement(stripped.code);
        statements.push(statement);
        if (isWhole && !inComment) byLine.set(line, statement);
        continue;
      }
      statements.push(EMPTY_STATEMENT);
      if (stripped.code !== '') unfinished.code += ` ${stripped.code.trimStart()}`;
      if (inComment) continue;
      statements[unfinished.line] = this.statement(unfinished.code);
      unfinished = undefined;
    }
    return { statements, endsInComment, hasOddLineEnds };
  }

  /** Reads again from the first changed line to the last, unless a block comment crosses either end. */
  private update(old: ParsedFile, text: string): Lines {
    const { first, oldEnd, replacement } = changedLines(old.text, text);
    const changed = this.read(replacement);
    const crossesComment =
      old.endsInComment[first - 1] || old.endsInComment[oldEnd - 1] || changed.endsInComment.at(-1);
    if (crossesComment || old.hasOddLineEnds || changed.hasOddLineEnds) return this.read(text);
    return {
      hasOddLineEnds: false,
      statements: spliced(old.statements, { first, oldEnd }, changed.statements),
      endsInComment: spliced(old.endsInComment, { first, oldEnd }, changed.endsInComment),
    };
  }
}
