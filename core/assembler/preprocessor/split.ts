/** Splits a file into the preprocessor's lines: without comments, and joined where they continue. */
import { partitionPoint } from '../../support/partition-point';
import { changedLines, detached, hasOddLineEnds } from '../lines';
import type { Line } from './lines';

export interface SplitText {
  /** Blank lines are left out. */
  readonly lines: readonly Line[];
  readonly lineCount: number;
  /** The lines that a backslash or a comment ties to the next. */
  readonly continued: readonly number[];
  /** The line of a block comment that never ends. */
  readonly openComment: number | undefined;
}

const NONE: readonly never[] = [];

const QUOTED = /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'/;
const LINE_COMMENT = /\/\/(?:[^\n]*\\[ \t]*\n)*[^\n]*/;
const BLOCK_COMMENT = /\/\*[^]*?(\*\/|$)/;
const QUOTED_OR_COMMENT = new RegExp([QUOTED, LINE_COMMENT, BLOCK_COMMENT].map(({ source }) => source).join('|'), 'g');

/** Keeps the files of one assembly for the next, which then splits only the lines that changed. */
export class SplitCache {
  private files = new Map<string, { readonly text: string; readonly split: SplitText }>();
  private earlierFiles = this.files;

  beginAssembly(): void {
    this.earlierFiles = this.files;
    this.files = new Map();
  }

  split(file: string, text: string): SplitText {
    const known = this.files.get(file) ?? this.earlierFiles.get(file);
    const reused = known?.text === text ? known.split : known && update(file, known.text, known.split, text);
    const split = reused ?? splitLines(file, text);
    this.files.set(file, { text, split });
    return split;
  }
}

/** Nothing if a comment or a continuation crosses either end of the change. */
function update(file: string, oldText: string, old: SplitText, text: string): SplitText | undefined {
  if (old.openComment !== undefined || [oldText, text].some(hasOddLineEnds)) return undefined;
  const { first, oldEnd, replacement } = changedLines(oldText, text);

  const changed = splitLines(file, detached(replacement.replace(/\r$/, '')));
  const isTied = old.continued.includes(first - 1) || old.continued.includes(oldEnd - 1);
  if (isTied || changed.openComment !== undefined || replacement.trimEnd().endsWith('\\')) return undefined;
  if (changed.continued.includes(changed.lineCount - 1)) return undefined;

  const shift = first + changed.lineCount - oldEnd;
  const indexOf = (line: number): number =>
    partitionPoint(old.lines.length, (index) => (old.lines[index]?.line ?? 0) < line);
  return {
    lines: old.lines
      .slice(0, indexOf(first))
      .concat(moved(changed.lines, first), moved(old.lines.slice(indexOf(oldEnd)), shift)),
    lineCount: old.lineCount + shift,
    continued: [
      ...old.continued.filter((line) => line < first),
      ...changed.continued.map((line) => line + first),
      ...old.continued.filter((line) => line >= oldEnd).map((line) => line + shift),
    ],
    openComment: undefined,
  };
}

function moved(lines: readonly Line[], shift: number): readonly Line[] {
  if (shift === 0) return lines;
  return lines.map(({ file, line, text, joins }) => ({ file, line: line + shift, text, joins, replacements: NONE }));
}

function splitLines(file: string, text: string): SplitText {
  const { code, openComment } = blankComments(text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);
  const lines: Line[] = [];
  let unfinished: { file: string; line: number; text: string; joins: number[]; replacements: typeof NONE } | undefined;
  const continued: number[] = [];
  const writtenLines = code.split('\n');
  for (const [line, written] of writtenLines.entries()) {
    const trimmed = written.trimEnd();
    const continues = trimmed.endsWith('\\');
    const text = continues ? trimmed.slice(0, -1) : trimmed;
    if (continues) continued.push(line);
    if (unfinished !== undefined) {
      unfinished.joins.push(unfinished.text.length);
      unfinished.text += text;
      if (!continues) unfinished = undefined;
    } else if (continues && text.trim() !== '') {
      unfinished = { file, line, text, joins: [], replacements: NONE };
      lines.push(unfinished);
    } else if (!continues && text !== '') {
      lines.push({ file, line, text, joins: NONE, replacements: NONE });
    }
  }
  return { lines, lineCount: writtenLines.length, continued, openComment };
}

/** Code on both sides of a block comment is one line, so its line breaks become continuations. */
function blankComments(text: string): { code: string; openComment: number | undefined } {
  let openComment: number | undefined;
  const code = text.replace(QUOTED_OR_COMMENT, (found: string, closer: string | undefined, offset: number) => {
    if (!found.startsWith('/')) return found;
    if (closer === undefined) return found.includes('\n') ? found.replace(/[^\n]+/g, '').replaceAll('\n', '\\\n') : '';
    if (closer === '') openComment = text.slice(0, offset).split('\n').length - 1;
    return found.replace(/[^\n]+/g, (part) => ' '.repeat(part.length)).replaceAll('\n', '\\\n');
  });
  return { code, openComment };
}
