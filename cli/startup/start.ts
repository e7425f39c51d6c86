/** All that is in dist/cli.js and the threads' files: it loads the bundle, and starts one of its programs. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { enableRelaxedSimd, resetRelaxedSimd } from '../../core/simulator/translator/wasm/relaxed-simd-flag';
import { CodeCache } from './code-cache';
import type { PROGRAMS } from './programs';

/** Its text is a function that takes what Node gives a CommonJS module, and its own URL. */
export const BUNDLE_FILE = 'lanewise.js';

/** A server may never exit of its own accord. By now it has run most of what its start needs. */
const WARM_MILLISECONDS = 3000;

export function start(name: keyof typeof PROGRAMS, buildId: string): void {
  const path = join(__dirname, BUNDLE_FILE);
  const source = readFileSync(path, 'utf8');

  // V8 accepts cached code only under the flags that it was saved with, and the simulator may set this one.
  enableRelaxedSimd();
  const cache = new CodeCache(`${buildId}-${purposeOf(name)}`);
  const script = new Script(source, { filename: path, cachedData: cache.read() });
  // The same goes for Node's own modules, which were saved without it.
  if (name === 'cli') resetRelaxedSimd();

  const save = (): void => {
    enableRelaxedSimd();
    cache.offer(script);
  };
  process.once('exit', save);
  setTimeout(save, WARM_MILLISECONDS).unref();

  const bundle: { exports?: { PROGRAMS: typeof PROGRAMS } } = {};
  script.runInThisContext()(bundle, require, path, __dirname, pathToFileURL(path).href);
  void bundle.exports?.PROGRAMS[name]();
}

/** Each command has a cache of its own, so that it loads only what it uses. */
function purposeOf(name: keyof typeof PROGRAMS): string {
  if (name === 'simulator-worker') return 'run';
  const command = process.argv[2] ?? '';
  return name === 'cli' && /^[a-z]{1,16}$/.test(command) ? command : name;
}
