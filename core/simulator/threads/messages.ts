/** What passes between the main thread and its workers. */
import type { ExportRecord } from '../../isa/semantics/effect';
import type { MovedGroup } from '../checkpoint';
import type { SharedDeviceMemory } from '../device-memory';
import type { DispatchOptions } from '../dispatch';
import type { DispatchPlan } from '../plan';
import type { Note, WavePosition } from '../reports';
import type { Stretch } from '../scheduler';
import type { WaveName } from '../wave';

export interface WorkerStart {
  readonly memory: SharedDeviceMemory;
  readonly plan: DispatchPlan;
  readonly mode: DispatchOptions['mode'];
  readonly gridSlots: BigInt64Array;
  /** The worker sets its one element before it claims any workgroup. Until then nobody need wait for it. */
  readonly hasBegun: Int32Array;
}

/** Only the main thread has the source, so places travel as addresses. */
export type WorkerMessage =
  | { readonly kind: 'warning'; readonly note: Note }
  | { readonly kind: 'export'; readonly wave: WaveName; readonly record: ExportRecord }
  | WorkerOutcome;

/** A worker's last message. */
export type WorkerOutcome =
  | { readonly kind: 'fault'; readonly note: Note }
  | { readonly kind: 'refusal'; readonly message: string }
  | { readonly kind: 'stopped'; readonly positions: readonly WavePosition[] }
  /** Workgroups that can't go on come back to the main thread, which can tell a wait from a deadlock. */
  | { readonly kind: 'done'; readonly groups: readonly MovedGroup[]; readonly unstarted: Stretch };
