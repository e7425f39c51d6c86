/** Small pieces of text that printed instructions and messages share. */
import { countOf } from '../support/wording';

export function hex(value: number): string {
  return value < 0 ? `-0x${(-value).toString(16)}` : `0x${value.toString(16)}`;
}

/** `a, b or c`. */
export function listOf(items: readonly string[], conjunction: 'or' | 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

export function counted(count: number, noun: string): string {
  return count === 0 ? `no ${noun}s` : countOf(count, noun);
}
