/** The character classes of LLVM's assembly syntax. */

const NAME_START = 1;
const DIGIT = 2;
const NAME_ONLY_INSIDE = 4;

const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[A-Za-z_.$]/.test(character)) return NAME_START;
  if (/\d/.test(character)) return DIGIT;
  return character === '?' ? NAME_ONLY_INSIDE : 0;
});

const SPACE = 32;
const TAB = 9;

export function isNameStart(code: number): boolean {
  return code < 128 && CLASSES[code] === NAME_START;
}

export function isDigit(code: number): boolean {
  return code < 128 && CLASSES[code] === DIGIT;
}

export function isNamePart(code: number): boolean {
  return code < 128 && CLASSES[code] !== 0;
}

/** Other kinds of space have become plain ones by the time a line is parsed. */
export function skipBlanks(text: string, start: number): number {
  let position = start;
  while (position < text.length && (text.charCodeAt(position) === SPACE || text.charCodeAt(position) === TAB))
    position++;
  return position;
}

export function endOfName(text: string, start: number): number {
  let position = start;
  while (position < text.length && isNamePart(text.charCodeAt(position))) position++;
  return position;
}

/** Just after the quote that closes the string opened at `start`, if there is one. */
export function endOfString(text: string, start: number): number | undefined {
  for (let position = start + 1; position < text.length; position++) {
    if (text[position] === '"') return position + 1;
    if (text[position] === '\\') position++;
  }
  return undefined;
}
