import { setFlagsFromString } from 'node:v8';

/** For work that a user waits on and that is over before deeply inlined JavaScript pays for its compilation. */
export function tuneForShortWork(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
}
