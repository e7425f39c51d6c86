/** V8's flags for each command. Cached code is tied to them, so they are set before it is loaded, and nowhere else. */
import { setFlagsFromString } from 'node:v8';

const FLAGS = new Map([
  // It is over before deeply inlined JavaScript would pay for its compilation.
  ['check', '--max-inlined-bytecode-size-cumulative=150'],
  // So is translating, but filling buffers needs more. A region's graphs outlive a collection, and then all die.
  ['run', '--max-inlined-bytecode-size-cumulative=400 --no-allocation-site-pretenuring'],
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
