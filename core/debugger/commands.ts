/** The debug console's commands. Whatever is not one of them is an expression. */
import { UserError } from '../support/errors';
import { didYouMean } from '../support/suggest';
import { splitAt } from './expression/syntax';
import { TokenReader } from './expression/tokens';
import type { Point } from './model';

export type Command =
  | { readonly kind: 'focus'; readonly target: FocusTarget }
  | { readonly kind: 'info'; readonly topic: InfoTopic }
  | { readonly kind: 'lanes'; readonly expression: string }
  | { readonly kind: 'who'; readonly expression: string }
  | { readonly kind: 'whoRaced' }
  | ({ readonly kind: 'compare' } & Comparison)
  | { readonly kind: 'help' };

export interface Comparison {
  readonly actual: string;
  readonly expected: string;
  /** Elements in a row, if they are a matrix. */
  readonly width: number | undefined;
  /** Relative to the expected value, or absolute where that is below 1. */
  readonly tolerance: number;
}

/** What is left out stays as it is. */
export interface FocusTarget {
  readonly threadId?: number;
  readonly workgroup?: Point;
  readonly wave?: number;
  readonly lane?: number;
  readonly workItem?: Point;
}

export const INFO_TOPICS = ['threads', 'lanes', 'dispatches', 'registers', 'locals'] as const;
export type InfoTopic = (typeof INFO_TOPICS)[number];

export const COMMAND_NAMES = ['focus', 'thread', 'lane', 'lanes', 'info', 'who', 'compare', 'help'] as const;

export const HELP = `focus (2,1,3)/1 [lane 31]            Go to a wave of a workgroup
focus block (2,1,3) thread (7,3,1)   Go to a work-item
thread N, lane N                     Go to a wave by its id, or to a lane of this wave
info threads | lanes | dispatches | registers | locals
lanes EXPRESSION                     Show its value in every lane of this wave
who wrote EXPRESSION                 Go back to the instruction that gave it its value
who raced                            At a race, go back to its other access
compare A, B [width N] [within T]    Say where two arrays differ, as matrices with N columns
EXPRESSION                           v3, v3.f32, v3@7, s[4:5], y[7], local#0x10, threadIdx.x
EXPRESSION = VALUE                   Change a register or memory`;

const FOCUS_FORMS = 'write focus (2,1,3)/1 lane 31, or focus block (2,1,3) thread (7,3,1)';

/** A command's word that an operator follows is a symbol in an expression, as in `lane + 1`. */
const COMMAND_START = /^\s*([a-z]+)(?:\s*$|\s*(?=\()|\s+(?=[\w$.]|[-/*]\S))/i;

export function parseCommand(text: string): Command | undefined {
  const [start = '', word = ''] = COMMAND_START.exec(text) ?? [];
  const rest = text.slice(start.length).trim();
  switch (word.toLowerCase()) {
    case 'focus':
      return { kind: 'focus', target: parseFocusTarget(rest) };
    case 'thread':
    case 'lane':
      return { kind: 'focus', target: rest === '' ? {} : parseSelection(word.toLowerCase(), rest) };
    case 'info':
      return { kind: 'info', topic: parseTopic(rest.toLowerCase()) };
    case 'lanes':
      return rest === '' ? undefined : { kind: 'lanes', expression: rest };
    case 'who':
      return /^raced\s*\??$/i.test(rest) ? { kind: 'whoRaced' } : { kind: 'who', expression: parseWho(rest) };
    case 'compare':
      return rest === '' ? undefined : { kind: 'compare', ...parseComparison(rest) };
    case 'help':
      return { kind: 'help' };
    default:
      // Two words in a row are never an expression.
      if (word === '' || !/^\w/.test(rest)) return undefined;
      throw new UserError(`unknown command '${word}'${didYouMean(word, COMMAND_NAMES) || "; 'help' lists them"}`);
  }
}

export function parseFocusTarget(text: string): FocusTarget {
  try {
    return readFocusTarget(new TokenReader(text.toLowerCase()));
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${error.message}; ${FOCUS_FORMS}`) : error;
  }
}

function readFocusTarget(tokens: TokenReader): FocusTarget {
  const isNamed = tokens.accept('block') || tokens.accept('workgroup');
  const hasWorkgroup = isNamed || tokens.peek().text === '(' || tokens.peek().kind === 'number';
  const workgroup = hasWorkgroup ? readPoint(tokens) : undefined;
  if (tokens.accept('thread')) {
    const workItem = readPoint(tokens);
    tokens.expectEnd();
    return { workgroup, workItem };
  }
  const wave = tokens.accept('/') || tokens.accept('wave') ? readCount(tokens) : undefined;
  const lane = tokens.accept('lane') ? readCount(tokens) : undefined;
  tokens.expectEnd();
  return { workgroup, wave, lane };
}

function parseSelection(word: string, text: string): FocusTarget {
  const tokens = new TokenReader(`${word} ${text}`);
  tokens.next();
  if (word === 'thread' && tokens.peek().text === '(') return parseFocusTarget(tokens.text);
  const number = readCount(tokens);
  tokens.expectEnd();
  return word === 'lane' ? { lane: number } : { threadId: number };
}

/** Coordinates that are left out are 0, and a single one needs no parentheses. */
function readPoint(tokens: TokenReader): Point {
  if (!tokens.accept('(')) return [readCount(tokens), 0, 0];
  const x = readCount(tokens);
  const y = tokens.accept(',') ? readCount(tokens) : 0;
  const z = tokens.accept(',') ? readCount(tokens) : 0;
  tokens.expect(')');
  return [x, y, z];
}

function readCount(tokens: TokenReader): number {
  const count = tokens.peek().kind === 'number' ? Number(tokens.peek().text) : Number.NaN;
  if (!Number.isInteger(count)) tokens.fail('a whole number');
  tokens.next();
  return count;
}

/** As in GDB, the start of a topic is enough. */
function parseTopic(text: string): InfoTopic {
  const topic = INFO_TOPICS.find((name) => text !== '' && name.startsWith(text));
  if (topic) return topic;
  throw new UserError(`info takes one of ${INFO_TOPICS.join(', ')}${text === '' ? '' : didYouMean(text, INFO_TOPICS)}`);
}

function parseWho(text: string): string {
  const expression = /^wrote\s+(.+?)\s*\??$/is.exec(text)?.[1];
  if (expression === undefined) throw new UserError("name a register or a memory word, as in 'who wrote v3'");
  return expression;
}

function parseComparison(text: string): Comparison {
  const options = new Map<string, number>();
  const operands = text.replace(/\s(width|within)\s+(\S+)/g, (_, name: string, value: string) => {
    options.set(name, Number(value));
    return '';
  });
  const [actual, expected] = splitAt(',', operands) ?? [];
  const [width, tolerance = 0] = [options.get('width'), options.get('within')];
  const hasSoundOptions = tolerance >= 0 && (width === undefined || (Number.isInteger(width) && width > 0));
  if (!actual || !expected || !hasSoundOptions) throw new UserError('write compare y, expected width 256 within 1e-3');
  return { actual, expected, width, tolerance };
}
