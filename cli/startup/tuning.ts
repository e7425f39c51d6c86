/** V8's flags for each command. Cached code is tied to them, so they are set before it is loaded, and nowhere else. */
import { setFlagsFromString } from 'node:v8';

/** Assembling and translating are over before deeply inlined JavaScript would pay for its compilation. */
const SHALLOW_INLINING = '--max-inlined-bytecode-size-cumulative=150';

const FLAGS = new Map([
  ['check', SHALLOW_INLINING],
  ['run', SHALLOW_INLINING],
  // Each edit leaves an assembly behind, and by itself V8 lets a heap grow fourfold before it collects them.
  ['lsp', '--heap-growing-percent=50'],
]);

export function tuneFor(command: string): void {
  const flags = FLAGS.get(command);
  if (flags === undefined) return;
  // Afterwards Node would have to compile it anew, and the parser of the command line needs it.
  require('node:child_process');
  setFlagsFromString(flags);
}
