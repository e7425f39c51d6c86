/** Takes the comments out of a line, and leaves every other character in its column. */
import { ZERO_WIDTH } from '../../odd-characters';
import { endOfString } from './characters';

export interface StrippedLine {
  readonly code: string;
  /** A block comment is still open at the end of the line. */
  readonly endsInComment: boolean;
}

/** Where a comment, a string or a space other than a blank or a tab may start. */
const SPECIAL = new RegExp(`[;"'${ZERO_WIDTH}]|/[/*]|[^\\S \\t]`, 'g');

const HASH_COMMENT = /^\s*#/;
const NO_CODE: StrippedLine = { code: '', endsInComment: false };

export function stripComments(line: string, startsInComment: boolean): StrippedLine {
  if (!startsInComment && HASH_COMMENT.test(line)) return NO_CODE;
  let code = '';
  let position = 0;
  let inComment = startsInComment;
  while (position < line.length) {
    if (inComment) {
      const close = line.indexOf('*/', position);
      if (close < 0) break;
      position = close + 2;
      code = code.padEnd(position);
      inComment = false;
    }
    SPECIAL.lastIndex = position;
    const special = SPECIAL.exec(line);
    code += line.slice(position, special?.index);
    if (special === null) break;

    const [found] = special;
    if (found === ';' || found === '//') break;
    position = endOfToken(line, special.index, found);
    if (found === '/*') inComment = true;
    else code += found === '"' || found === "'" ? line.slice(special.index, position) : ' ';
  }
  return { code: code.trimEnd(), endsInComment: inComment };
}

function endOfToken(line: string, start: number, found: string): number {
  if (found === '"') return endOfString(line, start) ?? line.length;
  if (found === "'" && line[start + 2] === "'") return start + 3;
  return start + found.length;
}
