/** From text to tree: preprocesses and parses, reusing the lines that an earlier version had. */
import type { Source, SourceOptions } from '../assembly';
import { LimitFault } from '../builder/fault';
import type { AssemblyCache } from '../cache';
import { detached } from '../lines';
import { type Line, locate } from '../preprocessor/lines';
import { isCutShort, type Preprocessed, type PreprocessedFile, preprocess } from '../preprocessor/preprocess';
import { parseBlocks } from './syntax/parse-blocks';
import { parseLine } from './syntax/parse-line';
import type { Declarator, ParsedLine, Tree } from './syntax/tree';

export interface ReadSource {
  /** Its faults include the parser's. */
  readonly preprocessed: Preprocessed;
  readonly tree: Tree;
  /** The variables that options set. */
  readonly presets: readonly Declarator[];
}

const LEAST_LINES_KEPT = 10_000;

class ParsedLines {
  private readonly known = new Map<string, ParsedLine>();
  private hasEarlierVersion = false;

  /** Forgets old lines once they have piled up. */
  beginVersion(lineCount: number): void {
    if (this.known.size > 2 * lineCount + LEAST_LINES_KEPT) this.known.clear();
    this.hasEarlierVersion = this.known.size > 0;
  }

  readonly parse = (text: string): ParsedLine => {
    let parsed = this.known.get(text);
    if (parsed === undefined) {
      const copy = this.hasEarlierVersion ? detached(text) : text;
      parsed = parseLine(copy);
      this.known.set(copy, parsed);
    }
    return parsed;
  };
}

export function readSource(source: Source, options: SourceOptions, cache: AssemblyCache): ReadSource {
  // Defines are macros for a file that goes through the preprocessor, and global variables for any other.
  const hasDirectives = source.text.includes('#') && /^[^\S\n]*#[ \t]*(?:define|include|if)/m.test(source.text);
  const preprocessed = preprocess(source, hasDirectives ? options : { ...options, defines: {} }, 'none', cache);
  const presets = Object.entries(hasDirectives ? {} : (options.defines ?? {}))
    .flatMap(([name, value]) => parseLine(`var ${name} = ${value}`).parts)
    .flatMap((part) => (part.kind === 'var' ? part.declarators : []));

  const parsedLines = cache.part(ParsedLines);
  const faults = [...preprocessed.faults];
  const lines = isCutShort(preprocessed) ? [] : linesOf(preprocessed.main, []);
  parsedLines.beginVersion(lines.length);
  const tree = parseBlocks(lines, parsedLines.parse, (line, span, fault) => {
    if (faults.at(-1)?.fault instanceof LimitFault) return;
    faults.push({ place: { ...locate(line, fault.span ?? span), call: undefined }, fault });
  });
  return { preprocessed: { ...preprocessed, faults }, tree, presets };
}

function linesOf(file: PreprocessedFile, lines: Line[]): Line[] {
  for (const entry of file.lines) {
    if ('included' in entry) linesOf(entry.included, lines);
    else lines.push(entry);
  }
  return lines;
}
