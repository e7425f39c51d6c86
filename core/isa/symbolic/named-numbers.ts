import { didYouMean } from '../../support/suggest';
import { refuse } from '../refusal';
import type { Span } from '../statement';

/** Names and their numbers. Where a number has several names, the first is the one to print. */
export type NamedNumbers = ReadonlyMap<string, number>;

/** Reads `1:MODE 2:STATUS`, putting `prefix` before each name. */
export function namedNumbers(prefix: string, text: string): NamedNumbers {
  return new Map([...text.matchAll(/(\d+):(\w+)/g)].map(([, number, name]) => [prefix + name, Number(number)]));
}

/** Numbers the names from 0. */
export function namesInOrder(prefix: string, names: string): NamedNumbers {
  return new Map(names.split(/\s+/).map((name, number) => [prefix + name, number]));
}

export function nameOfNumber(names: NamedNumbers, number: number): string | undefined {
  for (const [name, value] of names) {
    if (value === number) return name;
  }
  return undefined;
}

/** `what` completes "... is not ...". */
export function requireName(span: Span, what: string, names: NamedNumbers, name: unknown): number {
  const number = typeof name === 'string' ? names.get(name) : undefined;
  if (number !== undefined) return number;
  const known = [...names.keys()];
  const text = typeof name === 'string' || typeof name === 'number' ? String(name) : 'this';
  const advice = didYouMean(text, known) || (known.length <= 12 ? `: use one of ${known.join(', ')}` : '');
  return refuse(span, 'name', `${text} is not ${what}${advice}`);
}
