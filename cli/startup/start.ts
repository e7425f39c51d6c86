/** All that is in dist/cli.js and the threads' files: it loads a program's bundle, with its cached code. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { enableRelaxedSimd, resetRelaxedSimd } from '../../core/simulator/translator/wasm/relaxed-simd-flag';
import { CodeCache } from './code-cache';
import { tuneFor } from './tuning';

/** A bundle's text is a function that takes what a CommonJS module needs, and its own URL. */
export const BUNDLE_EXTENSION = '.bundle.js';

/** A server may never exit of its own accord. By now it has run most of what its start needs. */
const WARM_MILLISECONDS = 3000;

export function start(name: string, digest: string): void {
  const path = join(__dirname, name + BUNDLE_EXTENSION);
  const source = readFileSync(path, 'utf8');

  const purpose = purposeOf(name);
  tuneFor(purpose);
  // V8 accepts cached code only under the flags that it was saved with, and the simulator may set this one.
  enableRelaxedSimd();
  const cache = new CodeCache(`${digest}-${purpose}`);
  const script = new Script(source, { filename: path, cachedData: cache.read() });
  // The same goes for Node's own modules, which were saved without it.
  if (name === 'cli') resetRelaxedSimd();

  const save = (): void => {
    enableRelaxedSimd();
    cache.offer(script);
  };
  process.once('exit', save);
  setTimeout(save, WARM_MILLISECONDS).unref();

  script.runInThisContext()(require, path, __dirname, pathToFileURL(path).href);
}

/** Each command has flags and a cache of its own, so that it loads only what it uses. */
function purposeOf(name: string): string {
  const command = process.argv[2] ?? '';
  return name === 'cli' && /^[a-z]{1,16}$/.test(command) ? command : name;
}
