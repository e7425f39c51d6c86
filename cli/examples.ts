/** `lanewise examples`. */
import { join, resolve } from 'node:path';
import { copyMissingFiles } from '../core/support/files';

export function examples(folder: string): void {
  // This code runs from dist/.
  copyMissingFiles(join(import.meta.dirname, '..', 'examples'), folder);
  console.log(`The examples are in ${resolve(folder)}. There, try: lanewise run saxpy.lanewise.json`);
}
