/** The stretches of a file that one line opens and another closes. */
import type { Dialect } from './tokens';

export interface Region {
  /** The word that opens it, in lower case: `.macro`, `#else`, `function`. */
  readonly keyword: string;
  readonly firstLine: number;
  /** The line that closes it, or the last of the file. */
  readonly lastLine: number;
}

interface Bracket {
  readonly opens: RegExp;
  /** Closes one region and opens the next. */
  readonly continues?: RegExp;
  readonly closes: RegExp;
}

/** A name is looked up in each region around it, so deeper ones count as part of the one that holds them. */
const DEEPEST_REGION = 64;

const PREPROCESSOR: Bracket = { opens: /^#if/, continues: /^#el(se|if)$/, closes: /^#endif$/ };

const KERNEL_BLOCK: Bracket = { opens: /^\.(amdhsa_kernel|amd_kernel_code_t|amd\w+_metadata)$/, closes: /^\.end_amd/ };

const BRACKETS: Readonly<Record<Dialect, readonly Bracket[]>> = {
  gas: [
    PREPROCESSOR,
    { opens: /^\.macro$/, closes: /^\.endm(acro)?$/ },
    { opens: /^\.(rept?|irpc?)$/, closes: /^\.endr$/ },
    { opens: /^\.if(n?(def|b|c)|notdef|eqs?|nes?|[gl][et])?$/, continues: /^\.else(if)?$/, closes: /^\.endif$/ },
    KERNEL_BLOCK,
  ],
  sp3: [
    PREPROCESSOR,
    { opens: /^(shader|function|if|for|while)$/, continues: /^els(e|if)$/, closes: /^end$/ },
    { opens: /^repeat$/, closes: /^until$/ },
  ],
};

/** Turns most lines down in one quick test. */
const MAY_BE_BRACKET: Readonly<Record<Dialect, RegExp>> = {
  gas: /^\s*(?:#|\.(?:macro|end|rep|irp|if|else|amd\w*(?:kernel|code_t|metadata)\b))/i,
  sp3: /^\s*(?:#|shader|function|if|for|while|els|end|repeat|until)/,
};

const FIRST_WORD: Readonly<Record<Dialect, RegExp>> = {
  gas: /^\s*(#\s*\w+|\.\w+)(?![\w.$]*\s*[:=])/,
  sp3: /^\s*(#\s*\w+|[a-z]+\b)/,
};

/** In the order in which they open, so that a region comes before those inside it. */
export function regionsOf(lines: readonly string[], dialect: Dialect): Region[] {
  const regions: Region[] = [];
  const open = BRACKETS[dialect].map((bracket) => ({ bracket, stack: [] as { lastLine: number }[] }));
  lines.forEach((text, line) => {
    const keyword = keywordOf(text, dialect);
    if (keyword === undefined) return;
    for (const { bracket, stack } of open) {
      const continues = bracket.continues?.test(keyword) === true;
      const closed = continues || bracket.closes.test(keyword) ? stack.pop() : undefined;
      if (closed !== undefined) closed.lastLine = line;
      if (continues || bracket.opens.test(keyword)) {
        const region = { keyword, firstLine: line, lastLine: lines.length - 1 };
        if (stack.length < DEEPEST_REGION) regions.push(region);
        stack.push(region);
      }
    }
  });
  return regions;
}

/** The keyword of the descriptor or the metadata that a line is inside. These don't nest, so the nearest tells. */
export function kernelBlockAround(lines: readonly string[], line: number): string | undefined {
  for (let above = line - 1; above >= 0; above--) {
    const keyword = keywordOf(lines[above] ?? '', 'gas');
    if (keyword === undefined) continue;
    if (KERNEL_BLOCK.opens.test(keyword)) return keyword;
    if (KERNEL_BLOCK.closes.test(keyword)) break;
  }
  return undefined;
}

/** The regions around a line, innermost first. */
export function regionsAround(regions: readonly Region[], line: number): Region[] {
  return regions.filter(({ firstLine, lastLine }) => firstLine <= line && line <= lastLine).reverse();
}

function keywordOf(text: string, dialect: Dialect): string | undefined {
  if (!MAY_BE_BRACKET[dialect].test(text)) return undefined;
  return FIRST_WORD[dialect].exec(text)?.[1]?.replace(/\s/g, '').toLowerCase();
}
