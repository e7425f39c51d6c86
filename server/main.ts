import { Worker } from 'node:worker_threads';
import { createConnection } from 'vscode-languageserver/node';
import { serve } from './server';

const TRANSPORT_FLAG = /^--(stdio|node-ipc|socket|pipe)(=|$)/;

/** Half of V8's own choice, since nearly all that the checks make is either kept or gone at once. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: 24 };

/** The library takes the transport, and the id of the client's process, from the command line by itself. */
export function startLanguageServer(): void {
  if (!process.argv.some((argument) => TRANSPORT_FLAG.test(argument))) process.argv.push('--stdio');
  serve(
    createConnection(),
    () =>
      new Worker(new URL('./analysis-worker.js', import.meta.url), {
        resourceLimits: THREAD_LIMITS,
      }),
  );
}
