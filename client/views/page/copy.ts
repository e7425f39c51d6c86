import { countOf } from '../../../core/support/wording';
import { request } from './bridge';
import { toCsv } from './csv';
import type { Notices } from './hooks';

/** `table` starts with its header. */
export function copyAsCsv(table: Promise<readonly (readonly string[])[]>, rows: number, { attempt }: Notices): void {
  const copying = table.then((fields) => request('copy', { text: toCsv(fields) }));
  void attempt(copying, `Copied ${countOf(rows, 'row')} as CSV.`);
}
