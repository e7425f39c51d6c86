/** Numbers and lists as messages write them. */

/** `1 wave`, `2 waves`. */
export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** `12 bytes`, `1.5 MiB`. */
export function formatBytes(bytes: number): string {
  const units = ['KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), units.length);
  if (power < 1) return countOf(bytes, 'byte');
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power - 1]}`;
}
