import type { RegionProfile } from '../profile';
import type { Code, Label } from '../wasm/code';
import { branchIf } from '../wasm/control';
import { i32 } from '../wasm/instructions';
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
  /** Only in the fast mode and for strides. */
  readonly profile: RegionProfile | undefined;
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
  /** Where to go if a guess is wrong. That is always known before the block has any effect. */
  readonly wrongGuess?: Label | undefined;
  /** The block's statements so far. */
  readonly code: Code[];
}

export function requireGuess({ wrongGuess }: BlockContext, condition: Code): Code {
  if (!wrongGuess) throw new Error('a block with guesses has no other version');
  return branchIf(i32.eqz(condition), wrongGuess);
}
