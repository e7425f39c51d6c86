/** Finds what to evaluate under the mouse. VS Code's own guess would split `s[4:5]` at its bracket. */

export interface Span {
  readonly start: number;
  readonly end: number;
}

const COMMENT = /\/\*.*?(?:\*\/|$)|(?:\/\/|;|^\s*#).*|"[^"]*"/g;

/** A name, with any index and register half: `v3.h`, `s[4:5]`, `v[table[1] + 2].l`. */
const OPERAND = /[\w.$]+(?:\[(?:[^[\]]|\[[^[\]]*\])*\](?:\.[lh]\b)?)?/g;

/** What stands before a mnemonic: labels, or the first half of a dual instruction. */
const BEFORE_MNEMONIC = /^\s*(?:[\w.$]+:\s*)*$|::\s*$/;

/** Nothing is returned where the instruction's own hover is of more use: mnemonics, modifiers, numbers. */
export function hoveredExpression(line: string, column: number): Span | undefined {
  return expressionsIn(line).find(({ start, end }) => start <= column && column <= end);
}

export function expressionsIn(line: string): Span[] {
  const code = line.replace(COMMENT, (comment) => ' '.repeat(comment.length));
  return [...code.matchAll(OPERAND)].flatMap((match) => spanOf(code, match) ?? []);
}

function spanOf(code: string, match: RegExpExecArray): Span | undefined {
  const span = { start: match.index, end: match.index + match[0].length };
  const after = code.slice(span.end);
  const isNumber = /^\.?\d/.test(match[0]);
  const isModifierOrCall = /^[:(]/.test(after);
  const isMnemonic = BEFORE_MNEMONIC.test(code.slice(0, span.start)) && !/^\s*[-+]?=/.test(after);
  return isNumber || isModifierOrCall || isMnemonic ? undefined : span;
}
