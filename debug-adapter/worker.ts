/** The thread on which the debugger and the simulator run, so that the protocol's thread is always free to answer. */
import { parentPort } from 'node:worker_threads';
import { Debugger } from '../core/debugger/debugger';
import { serve } from './channel';

/** A thread that is terminated can't save its compiled code for the next start, so this one ends by itself. */
class ThreadDebugger extends Debugger {
  override async close(): Promise<void> {
    await super.close();
    process.exit();
  }
}

if (parentPort) serve(parentPort, (emit) => new ThreadDebugger(emit));
