/** The process in which cases run, from a seed on until it is ended. Its parent watches the clock. */
import { setImmediate } from 'node:timers/promises';
import { allowingRefusal, caseOf, SUBJECTS } from './subject';

export type Report =
  | { readonly kind: 'case'; readonly seed: number; readonly input: string | Uint8Array; readonly memory: number }
  | { readonly kind: 'find'; readonly stack: string };

const [name = '', folder = '', firstSeed = ''] = process.argv.slice(2);
const subject = await SUBJECTS[name]?.(folder);

function report(message: Report): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

for (let seed = Number(firstSeed); subject && process.connected; seed++) {
  const fuzzed = caseOf(subject, seed);
  await report({ kind: 'case', seed, input: fuzzed.input, memory: process.memoryUsage.rss() });
  await allowingRefusal(() => fuzzed.run()).catch((error: unknown) =>
    report({ kind: 'find', stack: (error instanceof Error && error.stack) || String(error) }),
  );
  await setImmediate();
}
