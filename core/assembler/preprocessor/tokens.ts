/** The preprocessor's tokens. */
import type { Span } from '../../isa/statement';

export interface Token extends Span {
  readonly text: string;
  readonly isName: boolean;
  readonly followsBlank: boolean;
  /** It came up inside the macro of its own name, and so is never replaced. */
  readonly isFinal: boolean;
}

const TOKEN_FORMS = [
  /([A-Za-z_]\w*)/,
  /\.?\d(?:[eEpP][+-]|[\w.])*/,
  /"(?:\\.|[^"\\])*"?/,
  /'(?:\\.|[^'\\])'/,
  /##|\.\.\.|<<|>>|[<>=!]=|&&|\|\||\S/,
];
const TOKEN = new RegExp(TOKEN_FORMS.map(({ source }) => source).join('|'), 'g');

/** Pairs of characters that either dialect would read as one token. */
const MERGING = /^(?:\w\w|[<>=!+\-*/%&|^]=|([-+<>&|:#/])\1|\/\*)$/;

export function tokenize(text: string, from = 0): Token[] {
  const tokens: Token[] = [];
  let end = from;
  TOKEN.lastIndex = from;
  for (let match = TOKEN.exec(text); match !== null; match = TOKEN.exec(text)) {
    const followsBlank = match.index > end;
    end = TOKEN.lastIndex;
    tokens.push({
      text: match[0],
      start: match.index,
      end,
      isName: match[1] !== undefined,
      followsBlank,
      isFinal: false,
    });
  }
  return tokens;
}

export function spell(tokens: readonly Token[]): string {
  const parts = tokens.map((token, index) => {
    const previous = tokens[index - 1];
    if (previous === undefined) return token.text;
    const wereAdjacent = previous.end === token.start;
    return token.followsBlank || (!wereAdjacent && wouldMerge(previous.text, token.text))
      ? ` ${token.text}`
      : token.text;
  });
  return parts.join('');
}

export function wouldMerge(left: string, right: string): boolean {
  return MERGING.test(left.slice(-1) + right.charAt(0));
}
