/**
 * Summaries by family. A key is a regular expression for a whole name, in which `<t>` and `<u>` each match a type
 * such as `f32`. In the summary they become that type's noun, and `$1` becomes the key's first group.
 * The first rule that gives a summary wins.
 */
export type Rules = Readonly<Record<string, string | SummaryOfGroups>>;

/** Takes the key's groups, with '' for one that didn't match. */
type SummaryOfGroups = (...groups: string[]) => string | undefined;

export type Summarizer = (name: string) => string | undefined;

const TYPE_PATTERN = '(?:[biuf]|iu|[bx]f|fp)\\d+';

const SPECIAL_NOUNS: Readonly<Record<string, string>> = {
  bf16: 'bfloat16 value',
  xf32: 'reduced-precision 32-bit float',
  fp8: '8-bit E4M3 float',
  bf8: '8-bit E5M2 float',
  fp6: '6-bit E2M3 float',
  bf6: '6-bit E3M2 float',
  fp4: '4-bit E2M1 float',
};

export function summarizer(rules: Rules): Summarizer {
  let compiled: [RegExp, string | SummaryOfGroups][] | undefined;
  return (name) => {
    compiled ??= Object.entries(rules).map(([key, summary]) => [compile(key), summary]);
    for (const [pattern, summary] of compiled) {
      const match = pattern.exec(name);
      const text = match === null ? undefined : fillIn(summary, match);
      if (text !== undefined) return text;
    }
    return undefined;
  };
}

/** `u16` is an "unsigned 16-bit integer". */
export function nounOf(type: string): string {
  const bits = type.replace(/^\D+/, '');
  if (type.startsWith('iu')) return `signed or unsigned ${bits}-bit integer`;
  if (type.startsWith('i')) return `signed ${bits}-bit integer`;
  if (type.startsWith('u')) return `unsigned ${bits}-bit integer`;
  return SPECIAL_NOUNS[type] ?? `${bits}-bit ${type.startsWith('f') ? 'float' : 'value'}`;
}

/** Appends to a summary, if there is one. */
export function extend(summary: string | undefined, ending: string): string | undefined {
  return summary === undefined ? undefined : summary + ending;
}

function compile(key: string): RegExp {
  return new RegExp(`^(?:${key.replace(/<([tu])>/g, `(?<$1>${TYPE_PATTERN})`)})$`);
}

function fillIn(summary: string | SummaryOfGroups, match: RegExpExecArray): string | undefined {
  const groups = match.slice(1).map((group) => group ?? '');
  const template = typeof summary === 'string' ? summary : summary(...groups);
  return template
    ?.replace(/<([tu])>/g, (_, name: string) => nounOf(match.groups?.[name] ?? ''))
    .replace(/\$(\d)/g, (_, position: string) => match[Number(position)] ?? '');
}
