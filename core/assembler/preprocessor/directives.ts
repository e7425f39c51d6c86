/** Tells the preprocessor's lines from comments, which LLVM's syntax also starts with `#`. */

/**
 * What a line that starts with `#` may be besides a directive. `anything` is for `.s` files, where
 * `# if the flag is set` is a comment; with `unknown`, as in `.S` files, only `# other words` are.
 */
export type HashComments = 'none' | 'unknown' | 'anything';

export const DIRECTIVE_NAMES = [
  ['define', 'undef', 'include', 'error', 'warning', 'pragma', 'line'],
  ['if', 'ifdef', 'ifndef', 'elif', 'elifdef', 'elifndef', 'else', 'endif'],
].flat();

const HASH_LINE = /^\s*#(\s*)(\w*)/;

/** With a blank after the `#`, only these are too much like code to be prose. */
const UNMISTAKABLE_FORMS = [
  /(?:define|undef)\s+[A-Z_][A-Z\d_]*\b/,
  /(?:el)?ifn?def\s+\w+$/,
  /(?:el)?if\s*(?:defined\b|[!(]|\d+$|[A-Z_][A-Z\d_]+\s*(?:$|[-+*<>=!&|(]))/,
  /(?:else|endif)$/,
  /(?:include|error)\s*["<]/,
];
const UNMISTAKABLE = new RegExp(`^\\s*#\\s+(?:${UNMISTAKABLE_FORMS.map(({ source }) => source).join('|')})`);

const PLAIN_USE = /^[^\S\n]*#(?:define[ \t]+[A-Za-z_]|include[ \t]*["<]|endif\b)/m;

/** The word after the `#` and where it ends, `comment`, or nothing for a line of code. */
export function directiveIn(
  text: string,
  comments: HashComments,
): { name: string; end: number } | 'comment' | undefined {
  if (!text.includes('#')) return undefined;
  const [found, blanks, name = ''] = HASH_LINE.exec(text) ?? [];
  if (found === undefined) return undefined;
  const isProse = comments === 'anything' && blanks !== '' && !UNMISTAKABLE.test(text);
  // `# 12 "file"` is what another preprocessor left.
  const isUnknown = comments === 'none' ? /^\d*$/.test(name) : !DIRECTIVE_NAMES.includes(name);
  return isProse || isUnknown ? 'comment' : { name, end: found.length };
}

/** Whether a file has lines that make sense only to a preprocessor. */
export function plainlyUsesPreprocessor(text: string): boolean {
  // Looking for the words alone is many times quicker than looking at the start of each line.
  return /#(?:define|include|endif)/.test(text) && PLAIN_USE.test(text);
}
