/** Strings are matched too, so that what looks like a comment inside one is passed over. */
export const STRING_OR_COMMENT_IN_C = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'|\/\*[^]*?(?:\*\/|$)|\/\/[^\n]*/g;

const STRING_OR_COMMENT = {
  assembly: /"(?:[^"\\\n]|\\.)*"|\/\*[^]*?(?:\*\/|$)|(?:\/\/|;|#)[^\n]*/g,
  c: STRING_OR_COMMENT_IN_C,
};

/** In any case at the start of a comment; later on only with a capital, unlike "don't break here". */
const REQUESTS = [/^[/*;#\s]*break\s+here\b/i, /\b(?:Break\s+here|BREAK\s+HERE)\b/];

/** The lines, counted from 0, of the comments that ask for a stop. */
export function linesWithBreakHere(text: string, language: 'assembly' | 'c' = 'assembly'): number[] {
  if (!/break\s+here/i.test(text)) return [];
  const lines: number[] = [];
  let [line, counted] = [0, 0];
  for (const { 0: comment, index } of text.matchAll(STRING_OR_COMMENT[language])) {
    if (comment.startsWith('"') || !REQUESTS.some((request) => request.test(comment))) continue;
    line += text.slice(counted, index).split('\n').length - 1;
    counted = index;
    lines.push(line);
  }
  return lines;
}
