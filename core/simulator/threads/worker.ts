/** The program of a worker thread: it runs workgroups until the grid has none left. */
import { parentPort, workerData } from 'node:worker_threads';
import { targetNamed } from '../../isa/targets';
import { UserError } from '../../support/errors';
import { packGroup } from '../scheduling/checkpoint';
import { DeviceMemory } from '../device/device-memory';
import { Dispatch } from '../dispatch';
import type { DispatchListener } from '../host';
import { KernelFault } from '../reports';
import { Scheduler, SLICE_FUEL } from '../scheduling/scheduler';
import {
  MOST_RESIDENT_IN_WORKER,
  type WorkerMessage,
  type WorkerOutcome,
  type WorkerStart,
  WorkerStatus,
} from './messages';
import { SharedGrid } from './shared-grid';

const listener: DispatchListener = {
  warning: (_text, note) => post({ kind: 'warning', note }),
  print: (text) => post({ kind: 'print', text }),
  export({ group: { x, y, z }, index }, record) {
    post({ kind: 'export', wave: { group: { x, y, z }, index }, record });
  },
};

try {
  post(work(workerData));
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  post(
    error instanceof KernelFault ? { kind: 'fault', note: error.note } : { kind: 'refusal', message: error.message },
  );
}

function work({ memory, plan, mode, gridSlots, status }: WorkerStart): WorkerOutcome {
  // Tables are kept by target, so it must be this thread's own object and not a copy.
  const machine = { ...plan.machine, target: targetNamed(plan.machine.target.name) };
  const dispatch = new Dispatch(
    new DeviceMemory(memory),
    { ...plan, machine },
    { mode, listener, describePlace: String },
  );
  const grid = new SharedGrid(gridSlots, plan.workgroupCount);
  const scheduler = new Scheduler(dispatch, undefined, {
    supply: () => grid.claim(),
    mostResident: MOST_RESIDENT_IN_WORKER,
  });

  for (let hasWork = true; hasWork && !grid.isStopping; ) {
    Atomics.store(status, 0, scheduler.isSpinning ? WorkerStatus.spinning : WorkerStatus.working);
    const finishedBefore = scheduler.finishedCount;
    hasWork = scheduler.run(SLICE_FUEL).kind === 'paused';
    grid.addFinished(scheduler.finishedCount - finishedBefore);
  }
  const unstarted = { start: scheduler.state.nextGroup, end: scheduler.state.endGroup };
  return { kind: 'done', groups: scheduler.resident.map(packGroup), unstarted };
}

function post(message: WorkerMessage): void {
  parentPort?.postMessage(message);
}
