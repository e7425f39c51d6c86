/** Replaces macros, by C's rules. */
import { countOf } from '../../support/wording';
import { LimitFault } from '../builder/fault';
import { Limit } from '../limits';
import { joinLines, type Line, locate, type Replacement } from './lines';
import { append, type Macro, malformed, substitute } from './macro';
import { spell, type Token, tokenize, wouldMerge } from './tokens';

/** Tokens still to be read. What macros gave comes first, last on top, each followed by the macro that ends there. */
interface Input {
  readonly pending: (Token | Macro)[];
  tokens: readonly Token[];
  position: number;
  /** Fetches more tokens for arguments that go on. */
  readonly extend?: () => boolean;
}

const NAME = /[A-Za-z_]\w*/g;
const COMPUTED_MACROS = new Set(['__LINE__', '__FILE__', '__COUNTER__']);
/** A long token counts as several, so that the limit also bounds the text. */
const CHARACTERS_PER_TOKEN = 16;

export class Expander {
  readonly macros = new Map<string, Macro>();
  /** The macros whose replacement is being read. */
  private readonly active = new Set<Macro>();
  private place = { file: '', line: 0 };
  private produced = 0;
  private depth = 0;
  private counter = 0;

  isDefined(name: string): boolean {
    return this.macros.has(name) || COMPUTED_MACROS.has(name);
  }

  /** `nextLine` takes the following line, if a call's arguments may go on there. */
  expandLine(first: Line, nextLine: () => Line | undefined): Line {
    if (this.macros.size === 0 && !first.text.includes('__')) return first;
    if (!first.text.match(NAME)?.some((name) => this.isDefined(name))) return first;
    let line = first;
    const extend = (): boolean => {
      const next = nextLine();
      if (next === undefined) return false;
      const { length } = line.text;
      line = joinLines(line, next);
      // Joining copies what came before, so a call that never closes soon meets the limit.
      this.charge(line.joins.length + input.tokens.length);
      input.tokens = input.tokens.concat(tokenize(line.text, length));
      return true;
    };
    const input: Input = { pending: [], tokens: tokenize(line.text), position: 0, extend };

    const replacements: Replacement[] = [];
    let text = '';
    let copied = 0;
    for (let token = input.tokens[0]; token !== undefined; token = input.tokens[input.position]) {
      if (!this.isDefined(token.text)) {
        input.position++;
        continue;
      }
      this.begin(locate(line, token));
      const spelled = spell(this.expandNext(input, []));
      const written = { start: token.start, end: input.tokens[input.position - 1]?.end ?? token.end };
      const before = line.text.slice(copied, written.start);
      text += before + (wouldMerge(before || text, spelled) ? ' ' : '');
      replacements.push({ start: text.length, end: text.length + spelled.length, written });
      copied = written.end;
      text += spelled;
      if (wouldMerge(spelled || before, line.text.charAt(copied))) {
        text += ' ';
        replacements.push({ start: text.length - 1, end: text.length, written });
      }
    }
    return { ...line, text: text + line.text.slice(copied), replacements };
  }

  /** For the operands of a directive. The name after `defined` stays as it is. */
  expandOperands(line: Line, tokens: readonly Token[]): Token[] {
    this.begin(line);
    const input: Input = { pending: [], tokens, position: 0 };
    const result: Token[] = [];
    while (input.position < tokens.length) this.expandNext(input, result, isOperandOfDefined);
    return result;
  }

  /** A fault may have left the last expansion unfinished. */
  private begin(place: { file: string; line: number }): void {
    this.place = place;
    this.depth = 0;
    this.active.clear();
  }

  /** Reads one written token, and all that it gives rise to. */
  private expandNext(input: Input, result: Token[], isProtected?: (before: readonly Token[]) => boolean): Token[] {
    do {
      const token = this.take(input);
      if (token === undefined) break;
      const macro = token.isName && !token.isFinal && !isProtected?.(result) ? this.macroNamed(token.text) : undefined;
      if (macro !== undefined && (macro.parameters === undefined || this.peek(input)?.text === '(')) {
        this.replace(input, token, macro);
      } else {
        this.charge(Math.floor(token.text.length / CHARACTERS_PER_TOKEN));
        result.push(token);
      }
    } while (this.hasPending(input));
    return result;
  }

  private replace(input: Input, name: Token, macro: Macro): void {
    const written = macro.parameters === undefined ? [] : this.takeArguments(input, macro);
    const known: Token[][] = [];
    const expanded = (index: number): Token[] => (known[index] ??= this.expandArgument(written[index] ?? []));
    const body = substitute(macro, { written, expanded }, (count) => this.charge(count));
    const tokens: Token[] = [];
    append(tokens, body, name.followsBlank);
    this.active.add(macro);
    input.pending.push(macro);
    for (const token of tokens.reverse()) input.pending.push(token);
  }

  private expandArgument(tokens: readonly Token[]): Token[] {
    if (++this.depth > Limit.expansionDepth) throw new LimitFault('the nesting of macro calls', Limit.expansionDepth);
    const input: Input = { pending: [], tokens, position: 0 };
    const result: Token[] = [];
    while (input.position < tokens.length) this.expandNext(input, result);
    this.depth--;
    return result;
  }

  private takeArguments(input: Input, { name, parameters = [], isVariadic }: Macro): Token[][] {
    const groups: Token[][] = [[]];
    this.take(input);
    for (let depth = 0; ; ) {
      const token = this.take(input);
      if (token === undefined) {
        if (input.extend?.()) continue;
        throw malformed(`the arguments of ${name} have no closing bracket`);
      }
      this.charge(1);
      if (token.text === '(') depth++;
      if (token.text === ')' && depth-- === 0) break;
      const isSeparator = token.text === ',' && depth === 0 && !(isVariadic && groups.length === parameters.length);
      if (isSeparator) groups.push([]);
      else groups.at(-1)?.push(token);
    }
    if (isVariadic && groups.length === parameters.length - 1) groups.push([]);
    const count = parameters.length === 0 && groups.flat().length === 0 ? groups.length - 1 : groups.length;
    if (count === parameters.length) return groups;
    const wanted = isVariadic
      ? `at least ${countOf(parameters.length - 1, 'argument')}`
      : countOf(parameters.length, 'argument');
    throw malformed(`${name} takes ${wanted}, not ${count}`);
  }

  private macroNamed(name: string): Macro | undefined {
    if (!COMPUTED_MACROS.has(name)) return this.macros.get(name);
    const { file, line } = this.place;
    const value = name === '__FILE__' ? file : name === '__LINE__' ? line + 1 : this.counter++;
    return { name, parameters: undefined, isVariadic: false, body: tokenize(JSON.stringify(value)) };
  }

  /** Macros that have been read to their end may be replaced again. */
  private hasPending({ pending }: Input): boolean {
    for (let top = pending.at(-1); top !== undefined && 'body' in top; top = pending.at(-1)) {
      this.active.delete(top);
      pending.pop();
    }
    return pending.length > 0;
  }

  private peek(input: Input): Token | undefined {
    const next = this.hasPending(input) ? input.pending.at(-1) : input.tokens[input.position];
    return next && 'text' in next ? next : undefined;
  }

  private take(input: Input): Token | undefined {
    const token = this.peek(input);
    if (token === undefined) return undefined;
    if (input.pending.pop() === undefined) input.position++;
    const macro = token.isName ? this.macros.get(token.text) : undefined;
    return macro !== undefined && this.active.has(macro) ? { ...token, isFinal: true } : token;
  }

  private charge(tokens: number): void {
    this.produced += tokens;
    if (this.produced > Limit.preprocessorTokens)
      throw new LimitFault('the number of tokens that macros expand to', Limit.preprocessorTokens);
  }
}

function isOperandOfDefined(before: readonly Token[]): boolean {
  return before.at(before.at(-1)?.text === '(' ? -2 : -1)?.text === 'defined';
}
