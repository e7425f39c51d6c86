/** From text to tree: preprocesses and parses, reusing the lines that an earlier version had. */
import type { Source, SourceOptions } from '../assembly';
import { LimitFault } from '../builder/reporter';
import type { AssemblyCache } from '../cache';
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

class ParsedLines {
  private current = new Map<string, ParsedLine>();
  private earlier = this.current;

  /** Forgets the lines that the last version didn't have. */
  beginVersion(): void {
    this.earlier = this.current;
    this.current = new Map();
  }

  readonly parse = (text: string): ParsedLine => {
    let parsed = this.current.get(text);
    if (parsed === undefined) {
      // A slice keeps the whole of its text alive, so each edit would otherwise keep another version of the file.
      parsed = this.earlier.get(text) ?? parseLine(this.earlier.size > 0 ? structuredClone(text) : text);
      this.current.set(text, parsed);
    }
    return parsed;
  };
}

export function readSource(source: Source, options: SourceOptions, cache: AssemblyCache): ReadSource {
  // Defines are macros for a file that goes through the preprocessor, and global variables for any other.
  const hasDirectives = source.text.includes('#') && /^[^\S\n]*#[ \t]*(?:define|include|if)/m.test(source.text);
  const preprocessed = preprocess(source, hasDirectives ? options : { ...options, defines: {} }, 'none');
  const presets = Object.entries(hasDirectives ? {} : (options.defines ?? {}))
    .flatMap(([name, value]) => parseLine(`var ${name} = ${value}`).parts)
    .flatMap((part) => (part.kind === 'var' ? part.declarators : []));

  const parsedLines = cache.part(ParsedLines);
  parsedLines.beginVersion();
  const faults = [...preprocessed.faults];
  const lines = isCutShort(preprocessed) ? [] : linesOf(preprocessed.main, []);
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
