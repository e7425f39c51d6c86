import type { Code, Label } from '../wasm/code';
import type { Local, LocalPool } from '../wasm/locals';
import type { ModuleBuilder } from '../wasm/module';
import type { Routines } from '../wasm/routines';
import type { HostBridge } from './host-bridge';
import type { MonitorBridge } from './monitor-bridge';
import type { Workspace } from './workspace';

/** What all the functions of a module share. */
export interface ModuleContext {
  readonly module: ModuleBuilder;
  readonly routines: Routines;
  readonly workspace: Workspace;
  readonly host: HostBridge;
  readonly monitor: MonitorBridge | undefined;
  /** Whether relaxed SIMD is there, with a fused multiply-add. */
  readonly isRelaxed: boolean;
}

/** What the code of a block is written with. */
export interface BlockContext extends ModuleContext {
  /** The address of the wave's storage. */
  readonly wave: Local;
  /** Locals that last for the block, and those that last for one pass over the lanes. */
  readonly blockLocals: LocalPool;
  readonly passLocals: LocalPool;
  /** Where to go, instead of to the host, if an access fails its quick check. */
  readonly abandon?: Label | undefined;
  /** The block's statements so far. */
  readonly code: Code[];
}
