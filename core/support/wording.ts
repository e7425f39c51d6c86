/** Numbers and lists as messages write them. */

/** `1 wave`, `2 waves`. */
export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Like `countOf`, but `no waves`. */
export function countOrNone(count: number, noun: string): string {
  return count === 0 ? `no ${noun}s` : countOf(count, noun);
}

/** `a, b or c`. */
export function listOf(items: readonly string[], conjunction: 'or' | 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

/** `0x1f`, `-0x4`. */
export function hex(value: number | bigint): string {
  return value < 0 ? `-0x${(-value).toString(16)}` : `0x${value.toString(16)}`;
}

/** `12 bytes`, `1.5 MiB`. */
export function formatBytes(bytes: number): string {
  const units = ['KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), units.length);
  if (power < 1) return countOf(bytes, 'byte');
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power - 1]}`;
}

/** `001f`, with no prefix. */
export function hexDigits(value: number | bigint, fewest = 1): string {
  return value.toString(16).padStart(fewest, '0');
}
