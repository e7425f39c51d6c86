/** Small random changes to good input. */
import { pick, type Random } from '../test-support/random';

const MOST_CHANGES = 4;

const ODD_SPACES = ['', ' ', '\n', '\r', '\t', '\u00a0', '\ufeff', '\u2028'];

const ODD_NUMBERS = `0 1 2 3 -1 7 31 32 63 64 255 256 1024 65536 0x7fffffff 0x80000000 0xffffffff 4294967296
  0x7fffffffffffffff -9223372036854775808 0xffffffffffffffff 99999999999999999999999 1e999 0.5 -0.0`.split(/\s+/);

const ODD_TOKENS = [
  ...ODD_NUMBERS,
  ...`0x 0b 09 1e nan inf
    ( ) [ ] { } < > << >> " ' \\ , : :: ; . .. = == - + * / % & | ^ ~ ! ? @ # ## $ /* */ // \`
    __proto__ constructor toString null é 尺 😀 \0 \ud800`.split(/\s+/),
  ...ODD_SPACES,
];

const ODD_WORDS = [
  0, 1, 2, 0x7f, 0x80, 0xff, 0x100, 0xffff, 0x1_0000, 0x7fff_ffff, 0x8000_0000, 0xffff_fff0, 0xffff_ffff,
];

const TOKEN_KINDS = [
  /(?<![\w.])-?\d[\w.]*/g,
  /\bv\d+\b/g,
  /\bs\d+\b/g,
  /\b[vs]\[\d+:\d+]/g,
  /\b[iuf](8|16|32|64)\b/g,
  /(?<= )([-+*/%&|^<>]|<<|>>|[=!<>]=|&&|\|\|)(?= )/g,
  /(?<=[ (])[A-Za-z_]\w+(?=[ ,)]|$)/gm,
];

const COMMENT = /(;|\/\/).*/g;

/** Enough to overflow the stack of a parser that recurses without a limit. */
const LONG_REPEAT = 20_000;

/**
 * Gives a function that changes one of the texts, often with pieces of the others. Half of the results keep their
 * shape, so that they get past the parser.
 */
export function textMutator(texts: readonly string[]): (random: Random) => string {
  const tokens = [...new Set(texts.flatMap(tokensOf))];
  const lines = texts.flatMap(linesOf);
  const changeAnything = (random: Random, text: string): string => {
    if (random(40) === 0) return text.slice(0, random(text.length));
    if (random(3) === 0) return changePart(random, linesOf(text), lines).join('');
    return changePart(random, tokensOf(text), random(2) === 0 ? ODD_TOKENS : tokens).join('');
  };
  const swapAlike = alikeSwapper(texts);
  return (random) => {
    const change = random(2) === 0 ? changeAnything : swapAlike;
    let text = pick(random, texts);
    for (let left = random(MOST_CHANGES); left >= 0; left--) text = change(random, text);
    return text;
  };
}

/** Gives a function that puts any value in the place of one in a JSON document, or adds or drops one. */
export function jsonMutator(documents: readonly unknown[]): (random: Random) => string {
  const entries = documents.flatMap(containersOf).flatMap((container) => Object.entries(container));
  const oddValues = [...ODD_TOKENS, ...ODD_NUMBERS.map(Number), null, true, [], {}];
  return (random) => {
    const document = structuredClone(pick(random, documents));
    for (let left = random(2); left >= 0; left--) {
      const container = pick(random, containersOf(document));
      const [otherKey, otherValue] = structuredClone(pick(random, entries));
      const key = random(6) === 0 ? otherKey : pick(random, Object.keys(container));
      const takesOther = key === otherKey || random(3) === 0;
      if (random(8) === 0) Reflect.deleteProperty(container, key);
      else Reflect.set(container, key, takesOther ? otherValue : structuredClone(pick(random, oddValues)));
    }
    return JSON.stringify(document);
  };
}

/** Changes a copy, between `start` and `end`. Nothing moves, so offsets elsewhere still lead somewhere. */
export function mutateBytes(random: Random, original: Uint8Array, start = 0, end = original.length): Uint8Array {
  const bytes = new Uint8Array(original);
  const part = bytes.subarray(start, end);
  for (let left = random(MOST_CHANGES); left >= 0; left--) {
    const position = random(part.length);
    const kind = random(8);
    if (kind < 2) part[position] = (part[position] ?? 0) ^ (1 << random(8));
    else if (kind < 4) part[position] = random(256);
    else if (kind < 5) part.fill(pick(random, ODD_WORDS), position, position + 1 + random(12));
    else if (kind < 6) part.copyWithin(random(part.length), position, position + random(64));
    else if (position + 4 <= part.length) {
      new DataView(bytes.buffer).setUint32((start + position) & ~3, pick(random, ODD_WORDS), true);
    }
  }
  return bytes;
}

/** Gives a function that replaces a number, a register, a name or an operator with another of its kind. */
function alikeSwapper(texts: readonly string[]): (random: Random, text: string) => string {
  const kinds = TOKEN_KINDS.map((pattern) => {
    const known = [...texts, ODD_NUMBERS.join(' ')].flatMap((text) => text.match(pattern) ?? []);
    return { pattern, tokens: [...new Set(known)] };
  });
  return (random, text) => {
    const places = kinds.flatMap(({ pattern, tokens }) =>
      [...text.replace(COMMENT, blankOut).matchAll(pattern)].map((match) => ({ match, tokens })),
    );
    if (places.length === 0) return text;
    const { match, tokens } = pick(random, places);
    return text.slice(0, match.index) + pick(random, tokens) + text.slice(match.index + match[0].length);
  };
}

function blankOut(text: string): string {
  return ' '.repeat(text.length);
}

/** The value itself, if it is an object or an array, and all that are inside it. */
function containersOf(value: unknown): object[] {
  return typeof value === 'object' && value !== null ? [value, ...Object.values(value).flatMap(containersOf)] : [];
}

function changePart(random: Random, parts: string[], others: readonly string[]): string[] {
  const position = random(parts.length);
  const kind = random(100);
  if (kind < 50) return parts.toSpliced(position, 1, pick(random, others));
  if (kind < 75) return parts.toSpliced(position, 0, pick(random, others));
  if (kind < 90) return parts.toSpliced(position, 1 + random(3));
  const stretch = parts.slice(position, position + 1 + random(3)).join('');
  return parts.toSpliced(position, 0, stretch.repeat(kind < 99 || stretch.length > 12 ? 2 : LONG_REPEAT));
}

/** Each with the spaces before it. */
function tokensOf(text: string): string[] {
  return text.match(/ *(?:[\w.]+|[^])/g) ?? [];
}

function linesOf(text: string): string[] {
  return text.split(/(?<=\n)/);
}
