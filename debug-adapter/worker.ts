/** The thread on which the debugger and the simulator run, so that the protocol's thread is always free to answer. */
import { parentPort } from 'node:worker_threads';
import { Debugger } from '../core/debugger/debugger';
import { serve } from './channel';

if (parentPort) serve(parentPort, (emit) => new Debugger(emit));
