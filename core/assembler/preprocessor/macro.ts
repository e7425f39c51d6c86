/** Reads `#define`, and puts arguments into a macro's body. */
import { SourceFault } from '../builder/fault';
import { type Token, tokenize } from './tokens';

export interface Macro {
  readonly name: string;
  /** Absent for a macro without brackets. */
  readonly parameters: readonly string[] | undefined;
  /** The last parameter takes all remaining arguments. */
  readonly isVariadic: boolean;
  readonly body: readonly Token[];
}

export interface Arguments {
  readonly written: readonly (readonly Token[])[];
  /** With its own macros replaced. */
  expanded(index: number): readonly Token[];
}

/** `tokens` are what follows `#define`. */
export function readMacro(tokens: readonly Token[]): Macro {
  const [name, next] = tokens;
  if (!name?.isName || name.text === 'defined') throw malformed('#define needs the name of a macro', name);
  const hasParameters = next?.text === '(' && !next.followsBlank;
  const close = hasParameters ? tokens.findIndex(({ text }) => text === ')') : 0;
  if (close < 0) throw malformed(`the parameters of ${name.text} have no closing bracket`, next);

  const body = tokens.slice(close + 1);
  const stray = [body[0], body.at(-1)].find((token) => token?.text === '##');
  if (stray !== undefined) throw malformed('## needs a token on each side', stray);
  if (!hasParameters) return { name: name.text, parameters: undefined, isVariadic: false, body };
  return { name: name.text, ...readParameters(tokens.slice(2, close)), body };
}

export function isSameMacro(one: Macro, other: Macro): boolean {
  const outline = ({ parameters, body }: Macro): string => JSON.stringify([parameters, body.map(({ text }) => text)]);
  return outline(one) === outline(other);
}

/** `charge` is told of tokens before they are copied. */
export function substitute(macro: Macro, given: Arguments, charge: (tokens: number) => void): Token[] {
  const { body, parameters = [] } = macro;
  const result: Token[] = [];
  /** The left side of a `##` may be an empty argument. */
  let hasLeftSide = false;
  for (let position = 0; position < body.length; position++) {
    const isPasted = body[position]?.text === '##';
    if (isPasted) position++;
    const token = body[position];
    if (token === undefined) break;

    const quoted = token.text === '#' ? given.written[parameters.indexOf(body[position + 1]?.text ?? '')] : undefined;
    const index = parameters.indexOf(token.text);
    const isVerbatim = isPasted || body[position + 1]?.text === '##';
    let tokens: readonly Token[] = [token];
    if (quoted !== undefined) {
      tokens = quote(quoted);
      position++;
    } else if (index >= 0) {
      tokens = isVerbatim ? (given.written[index] ?? []) : given.expanded(index);
    }
    charge(tokens.length + 1);

    const followsComma = isPasted && macro.isVariadic && index === parameters.length - 1 && result.at(-1)?.text === ',';
    // GNU's `, ## __VA_ARGS__` drops the comma if there are no arguments.
    if (followsComma && tokens.length === 0) result.pop();
    else if (isPasted && hasLeftSide && !followsComma) paste(result, tokens, charge);
    else append(result, tokens, token.followsBlank);
    hasLeftSide = tokens.length > 0 || (isPasted && hasLeftSide);
  }
  return result;
}

export function append(result: Token[], tokens: readonly Token[], followsBlank: boolean): void {
  tokens.forEach((token, index) => {
    result.push(index === 0 && token.followsBlank !== followsBlank ? { ...token, followsBlank } : token);
  });
}

export function malformed(message: string, token?: Token): SourceFault {
  return new SourceFault('syntax/preprocessor', message, token);
}

function readParameters(tokens: readonly Token[]): Pick<Macro, 'parameters' | 'isVariadic'> {
  const isVariadic = tokens.at(-1)?.text === '...';
  const named = isVariadic ? tokens.slice(0, -1) : tokens;
  const isUnnamed = isVariadic && !named.at(-1)?.isName;
  const stray = named.find((token, index) => (index % 2 === 0 ? !token.isName : token.text !== ','));
  if (stray !== undefined || (!isVariadic && named.at(-1)?.text === ','))
    throw malformed('parameters are names with commas between them', stray ?? named.at(-1));
  const names = named.filter(({ isName }) => isName).map(({ text }) => text);
  if (new Set(names).size < names.length) throw malformed('each parameter needs a name of its own');
  return { parameters: isUnnamed ? [...names, '__VA_ARGS__'] : names, isVariadic };
}

function quote(tokens: readonly Token[]): Token[] {
  const parts = tokens.map(({ text, followsBlank }, index) => {
    const escaped = /^["']/.test(text) ? text.replace(/["\\]/g, '\\$&') : text;
    return followsBlank && index > 0 ? ` ${escaped}` : escaped;
  });
  return tokenize(`"${parts.join('')}"`);
}

/** In assembly the two sides need not form one token: `v ## [` is fine. */
function paste(result: Token[], [first, ...rest]: readonly Token[], charge: (tokens: number) => void): void {
  const left = first && result.pop();
  if (first === undefined || left === undefined) return;
  // Pasting can double a token's length at each level.
  charge(left.text.length + first.text.length);
  append(result, tokenize(left.text + first.text), left.followsBlank);
  for (const token of rest) result.push(token);
}
