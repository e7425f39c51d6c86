/** A body of lines in which parameters are replaced. */
import type { SourceCache } from '../source/source-cache';
import type { Statement } from '../source/statement';

export interface Substitutions {
  /** For each parameter. */
  readonly values: readonly string[];
  /** `\@`: how many macros have been called so far. */
  readonly callNumber: number;
  /** `\+`: how many times this body has been expanded. */
  readonly repetition: number;
}

/** Text, or an index into the values; the two counters come after the parameters. */
type Piece = string | number;

/** Under `.altmacro`, `&` joins a parameter to what follows, and with `bare` it needs no backslash either. */
export type ParameterStyle = keyof typeof ESCAPES;

const ESCAPES = {
  plain: /\\(?:@|\+|\(\)|[\w.$]*)/g,
  joining: /\\(?:@|\+|\(\)|[\w.$]*&?)/g,
  bare: /\\(?:@|\+|\(\)|[\w.$]*&?)|[\w.$]+&?/g,
};

export class Template {
  /** The lines that have something to replace. */
  private readonly lines: { readonly index: number; readonly pieces: readonly Piece[] }[] = [];

  /** Only macros and `.irp` replace `\@`; a `.rept` leaves it for the macros defined inside it. */
  constructor(
    private readonly body: readonly Statement[],
    parameters: readonly string[],
    options: { readonly style: ParameterStyle; readonly hasCallNumber: boolean },
  ) {
    const names = new Map([...parameters, '@', '+'].map((name, index) => [name, index]));
    if (!options.hasCallNumber) names.delete('@');
    body.forEach(({ text }, index) => {
      const pieces =
        options.style === 'bare' || text.includes('\\') ? splitLine(text, names, ESCAPES[options.style]) : undefined;
      if (pieces !== undefined) this.lines.push({ index, pieces });
    });
  }

  /** `charge` is told the length of each new line before it is kept. */
  expand(
    substitutions: Substitutions,
    sources: SourceCache,
    charge: (characters: number) => void,
  ): readonly Statement[] {
    if (this.lines.length === 0) return this.body;
    const values = [...substitutions.values, String(substitutions.callNumber), String(substitutions.repetition)];
    const statements = this.body.slice();
    for (const { index, pieces } of this.lines) {
      let text = '';
      for (const piece of pieces) {
        const part = typeof piece === 'string' ? piece : (values[piece] ?? '');
        charge(part.length);
        text += part;
      }
      statements[index] = sources.expandedLine(text);
    }
    return statements;
  }
}

function splitLine(text: string, names: ReadonlyMap<string, number>, escape: RegExp): Piece[] | undefined {
  const pieces: Piece[] = [];
  let position = 0;
  for (const { 0: found, index } of text.matchAll(escape)) {
    const name = found.slice(found.startsWith('\\') ? 1 : 0, found.endsWith('&') ? -1 : undefined);
    const value = names.get(name);
    if (value === undefined && name !== '()') continue;
    pieces.push(text.slice(position, index), value ?? '');
    position = index + found.length;
  }
  return pieces.length === 0 ? undefined : [...pieces, text.slice(position)];
}
