/** What passes between the main thread and its workers. */
import type { ExportRecord } from '../../isa/semantics/effect';
import type { MovedGroup } from '../scheduling/checkpoint';
import type { SharedDeviceMemory } from '../device/device-memory';
import type { DispatchOptions } from '../dispatch';
import type { DispatchPlan } from '../plan';
import type { Note } from '../reports';
import type { Stretch } from '../scheduling/scheduler';
import type { WaveName } from '../wave';

export interface WorkerStart {
  readonly memory: SharedDeviceMemory;
  readonly plan: DispatchPlan;
  readonly mode: DispatchOptions['mode'];
  readonly gridSlots: BigInt64Array;
  /** Its one element is a `WorkerStatus`. */
  readonly status: Int32Array;
}

/** Workgroups that wait for many others end up on the main thread, so workers need little memory. */
export const MOST_RESIDENT_IN_WORKER = 4;

/** A worker claims no workgroup while it is starting, so nobody need wait for it then. */
export const WorkerStatus = { starting: 0, working: 1, spinning: 2 } as const;

/** Only the main thread has the source, so places travel as addresses. */
export type WorkerMessage =
  | { readonly kind: 'warning'; readonly note: Note }
  | { readonly kind: 'export'; readonly wave: WaveName; readonly record: ExportRecord }
  | { readonly kind: 'print'; readonly text: string }
  | WorkerOutcome;

/** A worker's last message. */
export type WorkerOutcome =
  | { readonly kind: 'fault'; readonly note: Note }
  | { readonly kind: 'refusal'; readonly message: string }
  /** What is unfinished comes back to the main thread, which goes on with it or says where it stands. */
  | { readonly kind: 'done'; readonly groups: readonly MovedGroup[]; readonly unstarted: Stretch };
