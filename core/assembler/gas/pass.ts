/** One reading of a file from top to bottom: the state that directives work on. */
import type { Span } from '../../isa/statement';
import type { Machine } from '../../isa/target';
import type { MacroCall } from '../assembly';
import { LimitFault, SourceFault } from '../builder/fault';
import type { Place } from '../builder/place';
import type { ProgramBuilder } from '../builder/program-builder';
import type { SectionBuffer } from '../builder/section';
import { Limit } from '../limits';
import { Conditions } from './directives/conditionals';
import type { OpenDescriptor } from './directives/kernel';
import type { Macro } from './directives/macros';
import { type Expression, obstacleIn, tryConstant } from './expressions/expression';
import { parseExpression } from './expressions/parser';
import { SymbolScope } from './expressions/symbol-scope';
import type { Job, Observations, Premises } from './premises';
import type { Scanner } from './source/scanner';
import { type ParsedFile, SourceCache } from './source/source-cache';
import { EMPTY_STATEMENT, type Statement } from './source/statement';

/** Consecutive lines of one file. */
export interface Block {
  readonly file: string;
  readonly firstLine: number;
  readonly statements: readonly Statement[];
  /** The same lines as they stand in the file, before any parameter was replaced. */
  readonly written: readonly Statement[];
}

export interface Frame extends Block {
  readonly call: MacroCall | undefined;
  /** The line being read, and the one to read after it. */
  index: number;
  next: number;
}

export type Directive = (pass: Pass, scanner: Scanner) => void;
export type Directives = Readonly<Record<string, Directive>>;

export class Pass {
  readonly scope: SymbolScope;
  readonly sources: SourceCache;
  readonly conditions = new Conditions();
  readonly macros = new Map<string, Macro>();
  readonly observed: Observations = {
    stated: undefined,
    descriptorWaveSizes: new Set(),
    guesses: [],
    operations: new Set(),
    usedBareStyle: false,
  };
  /** The main file and all that it included. */
  readonly files = new Map<string, ParsedFile>();
  readonly sectionStack: { current: SectionBuffer; previous: SectionBuffer | undefined }[] = [];
  previousSection: SectionBuffer | undefined = undefined;
  descriptor: OpenDescriptor | undefined = undefined;
  /** Where the last alignment ended. */
  aligned: { section: SectionBuffer; offset: number } | undefined = undefined;
  altMacro = false;
  macroCalls = 0;
  /** Set by `.exitm` until the innermost expansion has ended, or for good. */
  leaving: 'expansion' | 'file' | undefined = undefined;

  frame: Frame;
  statement = EMPTY_STATEMENT;
  /** How many macros, repeats and includes the current line is inside. */
  depth = 0;
  private expandedLines = 0;
  private expandedCharacters = 0;

  constructor(
    readonly job: Job,
    readonly premises: Premises,
    readonly builder: ProgramBuilder,
    private readonly runFrame: (pass: Pass) => void,
  ) {
    const { main, cache } = job;
    this.scope = new SymbolScope(builder);
    this.sources = cache.part(SourceCache);
    this.files.set(main.path, main);
    this.frame = frameFor(blockOf(main), undefined);
  }

  get machine(): Machine {
    return this.builder.machine;
  }

  /** Nothing has named the target so far, so the instructions will have to suggest one. */
  get isInferringTarget(): boolean {
    return this.observed.stated === undefined && this.job.outside === undefined;
  }

  /** Of the current statement, or a part of it. Where a macro changed the line, it is the whole line as written. */
  place(span?: Span): Place {
    const { file, firstLine, index, call, statements, written } = this.frame;
    const line = firstLine + index;
    const original = written[index] ?? EMPTY_STATEMENT;
    if (original !== statements[index])
      return { file, line, column: original.start, endColumn: original.text.length, call };
    return {
      file,
      line,
      column: span?.start ?? this.statement.start,
      endColumn: span?.end ?? this.statement.text.length,
      call,
    };
  }

  /** Reads a macro's body, one round of a repeat, or an included file. */
  runNested(block: Block, call: MacroCall | undefined, what: string): void {
    if (this.depth >= Limit.expansionDepth) throw new LimitFault(`the nesting of ${what}`, Limit.expansionDepth);
    const { frame, statement } = this;
    this.depth++;
    this.frame = frameFor(block, call);
    this.runFrame(this);
    this.depth--;
    this.frame = frame;
    this.statement = statement;
  }

  /** Counts lines before they are produced, so that a huge repeat is refused at once. */
  chargeLines(count: number, what: string): void {
    this.expandedLines += count;
    if (this.expandedLines > Limit.expandedLines)
      throw new LimitFault(`with ${what}, the number of expanded lines`, Limit.expandedLines);
  }

  readonly chargeCharacters = (count: number): void => {
    this.expandedCharacters += count;
    if (this.expandedCharacters > Limit.expandedCharacters)
      throw new LimitFault('the length of the text that macros expand to', Limit.expandedCharacters);
  };

  /** Takes the lines up to the one that closes the current directive. Blocks that start with `openers` may nest. */
  takeBlock(closers: readonly string[], openers: readonly string[] = []): Block {
    const { frame } = this;
    const first = frame.index + 1;
    let depth = 0;
    for (let index = first; index < frame.statements.length; index++) {
      const directive = frame.statements[index]?.directive;
      if (directive === undefined) continue;
      if (openers.includes(directive)) depth++;
      if (!closers.includes(directive) || depth-- > 0) continue;
      frame.next = index + 1;
      const statements = frame.statements.slice(first, index);
      const written = frame.written === frame.statements ? statements : frame.written.slice(first, index);
      return { file: frame.file, firstLine: frame.firstLine + first, statements, written };
    }
    frame.next = frame.statements.length;
    throw new SourceFault('syntax/unclosed', `this ${this.statement.name} has no ${closers[0]}`);
  }

  /** Goes through a block just taken, whose lines are not statements. A fault costs only its line. */
  eachLineOf(block: Block, read: (statement: Statement) => void): void {
    const { frame, statement } = this;
    const { index } = frame;
    block.statements.forEach((line, offset) => {
      if (line === EMPTY_STATEMENT) return;
      frame.index = index + 1 + offset;
      this.statement = line;
      this.builder.reporter.attempt(this.place(), () => read(line));
    });
    frame.index = index;
    this.statement = statement;
  }

  expression(scanner: Scanner): Expression {
    return parseExpression(scanner, this.scope);
  }

  /** An expression whose value must be known at this point of the file. */
  constant(scanner: Scanner): bigint {
    const start = scanner.position;
    const expression = this.expression(scanner);
    const value = tryConstant(expression, 'reading');
    if (value !== undefined) return value;
    const obstacle = obstacleIn(expression);
    if (obstacle?.isDefined === false) {
      throw new SourceFault(
        'syntax/undefined-symbol',
        `the symbol ${obstacle.name} is not defined at this point`,
        scanner.spanFrom(start),
      );
    }
    throw new SourceFault('syntax/expression', 'a number is needed here, not an address', scanner.spanFrom(start));
  }

  /** A constant within bounds. */
  number(scanner: Scanner, what: string, least: number, most: number): number {
    const start = scanner.position;
    const value = this.constant(scanner);
    if (value >= least && value <= most) return Number(value);
    throw new SourceFault(
      'syntax/range',
      `${what} must be from ${least} to ${most}, not ${value}`,
      scanner.spanFrom(start),
    );
  }

  /**
   * An expression that decides a size, and may depend on what comes later. It gets the value that it had at the end
   * of the last pass, and the file is read again until the two agree.
   */
  size(scanner: Scanner): bigint {
    const start = scanner.position;
    const expression = this.expression(scanner);
    const known = tryConstant(expression, 'reading');
    if (known !== undefined) return known;
    const { guesses } = this.observed;
    const assumed = this.premises.sizes[guesses.length] ?? 0n;
    guesses.push({ expression, assumed, place: this.place(scanner.spanFrom(start)) });
    return assumed;
  }
}

export function blockOf({ path, statements, written = statements }: ParsedFile): Block {
  return { file: path, firstLine: 0, statements, written };
}

function frameFor({ file, firstLine, statements, written }: Block, call: MacroCall | undefined): Frame {
  return { file, firstLine, statements, written, call, index: 0, next: 0 };
}
