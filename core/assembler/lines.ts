/** A text as lines, and which of them an edit changed, so that only those are read again. */

/** The old lines from `first` up to, but not including, `oldEnd` became `replacement`. Lines end in line feeds. */
export interface ChangedLines {
  readonly first: number;
  readonly oldEnd: number;
  readonly replacement: string;
}

export interface SplitLines {
  readonly text: string;
  readonly lines: readonly string[];
}

/** Strings are compared in pieces of this size, which is far quicker than by character. */
const COMPARISON_STEP = 4096;
/** `toSpliced` copies only once, but takes the new items on the stack. */
const MOST_ARGUMENTS = 1000;

export const LINE_BREAK = /\r\n|\r|\n/;

export function splitLines(text: string): string[] {
  // Splitting at a character is several times as quick.
  return text.split(text.includes('\r') ? LINE_BREAK : '\n');
}

/** The lines of `text`, given those of an earlier version. */
export function splitChangedLines(earlier: SplitLines, text: string): string[] {
  if (hasOddLineEnds(earlier.text) || hasOddLineEnds(text)) return splitLines(text);
  const { first, oldEnd, replacement } = changedLines(earlier.text, text);
  return spliced(earlier.lines, { first, oldEnd }, splitLines(detached(replacement.replace(/\r$/, ''))));
}

/** A copy of what is kept for each line, with `replacement` for the lines that changed. */
export function spliced<Item>(
  items: readonly Item[],
  { first, oldEnd }: Pick<ChangedLines, 'first' | 'oldEnd'>,
  replacement: readonly Item[],
): Item[] {
  if (replacement.length <= MOST_ARGUMENTS) return items.toSpliced(first, oldEnd - first, ...replacement);
  return items.slice(0, first).concat(replacement, items.slice(oldEnd));
}

/** Whether some line ends in a carriage return alone, so that counting line feeds doesn't find a line. */
export function hasOddLineEnds(text: string): boolean {
  return text.includes('\r') && /\r(?!\n)/.test(text);
}

/** A slice keeps the whole of its text alive, so each edit would otherwise keep another version of the file. */
export function detached(slice: string): string {
  return structuredClone(slice);
}

export function changedLines(old: string, text: string): ChangedLines {
  const prefix = commonPrefix(old, text);
  const start = prefix === 0 ? 0 : text.lastIndexOf('\n', prefix - 1) + 1;
  const suffix = commonSuffix(old, text, Math.min(old.length, text.length) - prefix);
  const newline = text.indexOf('\n', text.length - suffix);
  const kept = newline < 0 ? 0 : text.length - newline;

  const first = countNewlines(text, 0, start);
  const oldEnd = first + countNewlines(old, start, old.length - kept) + 1;
  return { first, oldEnd, replacement: text.slice(start, text.length - kept) };
}

function commonPrefix(a: string, b: string): number {
  const limit = Math.min(a.length, b.length);
  let length = 0;
  const piece = (text: string): string => text.slice(length, length + COMPARISON_STEP);
  while (length + COMPARISON_STEP <= limit && piece(a) === piece(b)) length += COMPARISON_STEP;
  while (length < limit && a[length] === b[length]) length++;
  return length;
}

function commonSuffix(a: string, b: string, limit: number): number {
  let length = 0;
  const piece = (text: string): string => text.slice(text.length - length - COMPARISON_STEP, text.length - length);
  while (length + COMPARISON_STEP <= limit && piece(a) === piece(b)) length += COMPARISON_STEP;
  while (length < limit && a[a.length - length - 1] === b[b.length - length - 1]) length++;
  return length;
}

function countNewlines(text: string, start: number, end: number): number {
  let count = 0;
  for (let at = text.indexOf('\n', start); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
