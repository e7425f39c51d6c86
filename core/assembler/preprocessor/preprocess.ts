/** The C preprocessor, for both dialects. Lines stay in their files and keep their numbers. */
import type { Span } from '../../isa/statement';
import { didYouMean } from '../../support/suggest';
import type { Include, LineSpan, Source, SourceOptions } from '../assembly';
import { LimitFault, SourceFault } from '../builder/fault';
import type { Place } from '../builder/place';
import type { ProgramBuilder } from '../builder/program-builder';
import type { AssemblyCache } from '../cache';
import { findInclude, missingInclude, readIncludedText } from '../includes';
import { Limit } from '../limits';
import { holds } from './condition';
import { Conditions } from './conditions';
import { DIRECTIVE_NAMES, directiveIn, type HashComments } from './directives';
import { Expander } from './expander';
import { type Line, locate, wholeOf } from './lines';
import { isSameMacro, malformed, readMacro } from './macro';
import { SplitCache } from './split';
import { spell, type Token, tokenize } from './tokens';

export interface Preprocessed {
  readonly main: PreprocessedFile;
  readonly faults: readonly { readonly place: Place; readonly fault: SourceFault }[];
  readonly includes: readonly Include[];
  readonly inactiveLines: readonly LineSpan[];
}

/** One reading of a file: its active code, with macros replaced. */
export interface PreprocessedFile extends Source {
  readonly lines: readonly (Line | Inclusion)[];
}

export interface Inclusion {
  readonly line: number;
  readonly included: PreprocessedFile;
}

/** `options.defines` are its first macros. It never throws for bad source. */
export function preprocess(
  source: Source,
  options: SourceOptions,
  comments: HashComments,
  cache: AssemblyCache,
): Preprocessed {
  const splits = cache.part(SplitCache);
  splits.beginAssembly();
  const preprocessor = new Preprocessor(source.path, options, comments, splits);
  const main = preprocessor.read(source, 0);
  const { faults, includes, readings } = preprocessor;
  return { main, faults, includes, inactiveLines: [...readings.values()].flatMap(alwaysInactive) };
}

/** Hands on all but the code. */
export function recordPreprocessing(builder: ProgramBuilder, { faults, includes, inactiveLines }: Preprocessed): void {
  for (const { place, fault } of faults) builder.reporter.reportFault(place, fault);
  for (const include of includes) builder.includes.push(include);
  for (const span of inactiveLines) builder.inactiveLines.push(span);
}

/** A limit leaves the code unfinished, so assembling it would only give false errors. */
export function isCutShort({ faults }: Pick<Preprocessed, 'faults'>): boolean {
  return faults.at(-1)?.fault instanceof LimitFault;
}

interface Reading {
  readonly lines: (Line | Inclusion)[];
  readonly conditions: Conditions;
  readonly depth: number;
}

class Preprocessor {
  readonly faults: { place: Place; fault: SourceFault }[] = [];
  readonly includes: Include[] = [];
  /** For each file, the inactive lines of each time that it was read. */
  readonly readings = new Map<string, LineSpan[][]>();
  private readonly expander = new Expander();
  private readonly texts = new Map<string, string | undefined>();
  private readonly readOnlyOnce = new Set<string>();
  private includedLines = 0;

  constructor(
    private readonly mainPath: string,
    private readonly options: SourceOptions,
    private readonly comments: HashComments,
    private readonly splits: SplitCache,
  ) {
    for (const [name, value] of Object.entries(options.defines ?? {})) {
      this.expander.macros.set(name, { name, parameters: undefined, isVariadic: false, body: tokenize(String(value)) });
    }
  }

  read({ path, text }: Source, depth: number): PreprocessedFile {
    const { lines, openComment } = this.splits.split(path, text);
    const reading: Reading = { lines: [], conditions: new Conditions(), depth };
    let next = 0;
    const nextCodeLine = (): Line | undefined =>
      directiveIn(lines[next]?.text ?? '#', this.comments) === undefined ? lines[next++] : undefined;
    for (let line = lines[next++]; line !== undefined && !isCutShort(this); line = lines[next++]) {
      const following = next;
      try {
        this.readLine(reading, line, nextCodeLine);
      } catch (fault) {
        if (!(fault instanceof SourceFault)) throw fault;
        this.report(line, fault);
        next = following;
      }
    }

    for (const opener of reading.conditions.unclosed)
      this.report(opener, new SourceFault('syntax/unclosed', 'this #if has no #endif'));
    if (openComment !== undefined) {
      const line = { file: path, line: openComment, text: '', joins: [], replacements: [] };
      this.report(line, new SourceFault('syntax/unclosed', 'this /* has no */'));
    }
    const readings = this.readings.get(path) ?? [];
    readings.push(reading.conditions.inactiveLines);
    this.readings.set(path, readings);
    return { path, text, lines: reading.lines };
  }

  private report(line: Line, fault: SourceFault): void {
    if (isCutShort(this)) return;
    const place = { ...locate(line, fault.span ?? wholeOf(line)), call: undefined };
    const isFull = this.faults.length >= Limit.diagnostics;
    this.faults.push({ place, fault: isFull ? new LimitFault('the number of errors', Limit.diagnostics) : fault });
  }

  private readLine(reading: Reading, line: Line, nextCodeLine: () => Line | undefined): void {
    const { conditions } = reading;
    const directive = directiveIn(line.text, this.comments);
    if (directive === undefined && conditions.isActive)
      reading.lines.push(this.expander.expandLine(line, nextCodeLine));
    if (typeof directive !== 'object') return;

    const { name } = directive;
    const operands = tokenize(line.text, directive.end);
    const test = (): boolean => this.test(line, name, operands);
    if (/^if(n?def)?$/.test(name)) conditions.open(line, test);
    else if (/^el(se|if(n?def)?)$/.test(name)) conditions.continue(line, name, test);
    else if (name === 'endif') conditions.close(line);
    else if (conditions.isActive) this.obey(reading, line, name, operands);
  }

  private test(line: Line, name: string, operands: readonly Token[]): boolean {
    const { expander } = this;
    if (name === 'else') return true;
    if (name.endsWith('def')) return expander.isDefined(macroNameIn(name, operands)) !== name.endsWith('ndef');
    return holds(expander.expandOperands(line, operands), (macro) => expander.isDefined(macro));
  }

  private obey(reading: Reading, line: Line, name: string, operands: readonly Token[]): void {
    if (name === 'define') {
      this.define(operands);
    } else if (name === 'undef') {
      this.expander.macros.delete(macroNameIn(name, operands));
    } else if (name === 'include') {
      this.include(reading, line, operands);
    } else if (name === 'error' || name === 'warning') {
      throw new SourceFault(`syntax/${name}-directive`, spell(operands) || `#${name}`, undefined, { severity: name });
    } else if (name === 'pragma') {
      if (operands[0]?.text === 'once') this.readOnlyOnce.add(line.file);
    } else if (name !== 'line') {
      const known = DIRECTIVE_NAMES.map((other) => `#${other}`);
      throw malformed(`#${name} is no preprocessor directive${didYouMean(`#${name}`, known)}`);
    }
  }

  private define(operands: readonly Token[]): void {
    const macro = readMacro(operands);
    const earlier = this.expander.macros.get(macro.name);
    this.expander.macros.set(macro.name, macro);
    if (earlier === undefined || isSameMacro(earlier, macro)) return;
    const message = `${macro.name} is defined again, differently: #undef it first, or put #ifndef around this`;
    throw new SourceFault('syntax/redefinition', message, operands[0], { severity: 'warning' });
  }

  private include({ lines, depth }: Reading, line: Line, operands: readonly Token[]): void {
    const span: Span = { start: operands[0]?.start ?? 0, end: line.text.length };
    const written = operands[0]?.isName
      ? spell(this.expander.expandOperands(line, operands))
      : line.text.slice(span.start);
    const name = /^"([^"]+)"|^<([^>]+)>/.exec(written)?.slice(1).join('');
    if (name === undefined) throw malformed('write #include "file" or #include <file>');

    const { path, content } = findInclude(name, [line.file, this.mainPath], this.options, (candidate) => {
      if (!this.texts.has(candidate)) this.texts.set(candidate, readIncludedText(candidate, this.options));
      return this.texts.get(candidate);
    });
    this.includes.push({ path, found: content !== undefined, range: locate(line, span) });
    if (content === undefined) throw missingInclude(name, span);
    if (this.readOnlyOnce.has(path)) return;

    this.includedLines += this.splits.split(path, content).lines.length;
    if (depth >= Limit.expansionDepth)
      throw new LimitFault(`the nesting of the include of ${name}`, Limit.expansionDepth);
    if (this.includes.length > Limit.includes) throw new LimitFault('the number of includes', Limit.includes);
    if (this.includedLines > Limit.expandedLines)
      throw new LimitFault('the number of included lines', Limit.expandedLines);
    lines.push({ line: line.line, included: this.read({ path, text: content }, depth + 1) });
  }
}

function macroNameIn(directive: string, [name]: readonly Token[]): string {
  if (!name?.isName) throw malformed(`#${directive} needs the name of a macro`, name);
  return name.text;
}

/** A header's guard leaves out all of it the second time, which says nothing about its lines. */
function alwaysInactive(readings: readonly (readonly LineSpan[])[]): LineSpan[] {
  const covers = (outer: LineSpan, inner: LineSpan): boolean =>
    outer.firstLine <= inner.firstLine && inner.lastLine <= outer.lastLine;
  const [first = [], ...later] = readings;
  return first.filter((span) => later.every((spans) => spans.some((other) => covers(other, span))));
}
