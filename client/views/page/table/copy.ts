import { countOf } from '../../../../core/support/wording';
import { request } from '../bridge';
import type { Notices } from '../hooks';
import { toCsv } from './csv';

/** `table` starts with its header. */
export function copyAsCsv(table: Promise<readonly (readonly string[])[]>, rows: number, { attempt }: Notices): void {
  const copying = table.then((fields) => request('copy', { text: toCsv(fields) }));
  void attempt(copying, `Copied ${countOf(rows, 'row')} as CSV.`);
}
