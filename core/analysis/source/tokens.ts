/** The words of one line as it is written, before any macro is expanded. It serves both dialects, and broken code. */
export type Dialect = 'gas' | 'sp3';

export interface Token {
  readonly kind: TokenKind;
  /** A parameter's text is without its backslash. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** How many brackets of any kind are open around it. */
  readonly depth: number;
}

export type TokenKind =
  /** The name before a colon at the start of a statement. */
  | 'label'
  /** The mnemonic, directive, macro or keyword that starts a statement. */
  | 'head'
  /** The name before a colon among the operands: `offset:16`. */
  | 'modifier'
  | 'name'
  | 'parameter'
  | 'number'
  | 'string'
  | 'punctuation';

const TOKEN_PATTERNS = [
  /(?<comment>\/\/)/,
  /(?<string>"(?:\\.|[^"\\])*"?)/,
  /\\(?<parameter>\w+)/,
  /(?<number>\d[\w.]*(?:(?<=\.\d*e)[+-]\d+)?)/,
  /(?<name>#?[A-Za-z_.$][\w.$]*)/,
  /::|[<>=!]=|\S/,
];
const TOKEN = new RegExp(TOKEN_PATTERNS.map(({ source }) => source).join('|'), 'g');

const PREPROCESSOR_LINE = /^\s*#\s*(?:define|undef|include|if|ifn?def|elif|else|endif|error|warning)\b/;

/** `line` must be free of block comments. */
export function tokenize(line: string, dialect: Dialect): Token[] {
  if (/^\s*#/.test(line) && !PREPROCESSOR_LINE.test(line)) return [];
  const semicolonStartsComment = dialect === 'gas' || !/^\s*for\b/.test(line);
  const tokens: Token[] = [];
  let depth = 0;
  let isAtStart = true;
  for (const match of line.matchAll(TOKEN)) {
    const [written] = match;
    const { comment, string, parameter, number, name } = match.groups ?? {};
    if (comment !== undefined || (written === ';' && semicolonStartsComment)) break;
    const end = match.index + written.length;

    let kind: TokenKind = 'punctuation';
    if (name !== undefined) kind = kindOfName(line.slice(end, end + LOOKAHEAD), isAtStart, depth);
    else if (parameter !== undefined) kind = 'parameter';
    else if (number !== undefined) kind = isAtStart && line[end] === ':' ? 'label' : 'number';
    else if (string !== undefined) kind = 'string';
    // In `.macro m count:req`, the colon leads to a qualifier.
    if (kind === 'modifier' && tokens[0]?.text.toLowerCase() === '.macro') kind = 'name';
    // So it does to the second value in SP3's `a ? b: c`.
    if (kind === 'modifier' && tokens.findLast(({ text }) => text === '?' || text === ':')?.text === '?') kind = 'name';

    if (/^[)\]]$/.test(written)) depth = Math.max(0, depth - 1);
    tokens.push({ kind, text: parameter ?? written, start: end - (parameter ?? written).length, end, depth });
    if (written === '(' || written === '[') depth++;
    isAtStart = written === '::' || (isAtStart && (kind === 'label' || written === ':'));
  }
  return tokens;
}

/** The token that the cursor touches, preferring a word to punctuation. */
export function tokenAt(tokens: readonly Token[], column: number): Token | undefined {
  const touched = tokens.filter(({ start, end }) => start <= column && column <= end);
  return touched.findLast(({ kind }) => kind !== 'punctuation') ?? touched.at(-1);
}

/** The head of the statement at a column. A VOPD pair has two. */
export function headAt(tokens: readonly Token[], column: number): Token | undefined {
  const heads = tokens.filter(({ kind }) => kind === 'head');
  return heads.findLast(({ start }) => start <= column) ?? heads[0];
}

/** What follows a head, split at the commas between operands. SP3 wraps a call's arguments in parentheses. */
export function argumentsAfter(tokens: readonly Token[], head: Token, depth = 0): Token[][] {
  const groups: Token[][] = [[]];
  for (const token of tokens.slice(tokens.indexOf(head) + 1)) {
    if (token.text === '::') break;
    if (token.text === ',' && token.depth === depth) groups.push([]);
    else groups.at(-1)?.push(token);
  }
  return groups;
}

/** Enough characters to get past the blanks that align a `=`. */
const LOOKAHEAD = 200;

function kindOfName(rest: string, isAtStart: boolean, depth: number): TokenKind {
  if (isAtStart && /^\s*:(?!:)/.test(rest)) return 'label';
  if (isAtStart) return /^\s*(?:[-+*/%&|^]|<<|>>)?=(?!=)|^\s*(?:\+\+|--)\s*$/.test(rest) ? 'name' : 'head';
  return depth === 0 && /^:(?!:)/.test(rest) ? 'modifier' : 'name';
}
