/** One thread's means of running a dispatch: it starts workgroups and runs waves, in whatever order it is told. */
import { AccessTap } from './access-tap';
import type { DeviceMemory } from './device/device-memory';
import type { EngineCache } from './engine-cache';
import { type DispatchListener, Host } from './host';
import { compileLockstep, type Lockstep, type LockstepLimits, type LockstepResult } from './scheduling/lockstep';
import type { DispatchPlan } from './plan';
import type { DescribePlace } from './reports';
import { Sanitizer, type SanitizerOptions } from './sanitizer/sanitizer';
import { createEngine } from './translator/create-engine';
import { type Engine, type EngineOptions, Exit } from './translator/engine';
import { type Wave, type WaveState, Workgroup } from './wave';
import { compileWorkgroupStarter, type WorkgroupStarter } from './entry/workgroup-starter';

export interface DispatchOptions {
  readonly mode: EngineOptions['mode'];
  readonly listener: DispatchListener;
  readonly describePlace: DescribePlace;
  /** Turns the sanitizer on. It needs the debugging mode, and one thread. */
  readonly sanitizer?: SanitizerOptions | undefined;
  /** Without them, the code is translated anew. */
  readonly engines?: EngineCache;
}

export class Dispatch {
  readonly engine: Engine;
  readonly host: Host;
  readonly sanitizer: Sanitizer | undefined;
  /** It hears nothing in the fast mode. */
  readonly tap: AccessTap;
  private readonly writeEntryState: WorkgroupStarter;
  private lockstep: Lockstep | undefined;
  private readonly spareGroups: Workgroup[] = [];

  constructor(
    readonly memory: DeviceMemory,
    readonly plan: DispatchPlan,
    readonly options: DispatchOptions,
  ) {
    const { machine, image } = plan;
    this.sanitizer = options.sanitizer && new Sanitizer(memory, plan, options.describePlace, options.sanitizer);
    this.tap = new AccessTap(this.sanitizer);
    const monitor = options.mode === 'debug' ? this.tap : undefined;
    this.host = new Host(memory, plan, options.listener, options.describePlace, monitor);
    this.writeEntryState = compileWorkgroupStarter(memory.wasm, plan);
    const engineOptions = {
      machine,
      mode: options.mode,
      memory: memory.wasm,
      code: image.code,
      serviceCalls: image.serviceCalls,
      host: this.host,
      monitor,
    };
    this.engine = options.engines?.engineFor(plan, engineOptions) ?? createEngine(engineOptions);
  }

  /** Sets up a workgroup at the kernel's entry. Its state depends on its index alone. */
  startWorkgroup(index: number): Workgroup {
    const group = this.spareGroups.pop() ?? this.createWorkgroup();
    group.moveTo(index, this.plan.grid);
    this.writeEntryState(group.storage, index, group.x, group.y, group.z);
    for (const wave of group.waves) {
      wave.state = 'ready';
      wave.barriersPassed = 0;
    }
    this.sanitizer?.start(group);
    return group;
  }

  /** Gives up a workgroup's objects and storage for the next one to start. */
  release(group: Workgroup): void {
    this.spareGroups.push(group);
  }

  /** Runs a ready wave until it ends, waits, stops or has spent its fuel. Throws `KernelFault`. */
  runWave(wave: Wave, fuel: number): Exit {
    wave.fuel = fuel;
    const exit = this.engine.run(wave.storage);
    wave.state = stateAfter(exit);
    return exit;
  }

  /** In the fast mode, runs waves for as long as they keep in step. The workgroup may come back as a later one. */
  runInLockstep(group: Workgroup, limits: LockstepLimits): LockstepResult {
    this.lockstep ??= compileLockstep(this.memory, this.plan, this.engine, this.writeEntryState);
    const result = this.lockstep(group, limits);
    for (const wave of group.waves) {
      wave.barriersPassed = result.barriersPassed;
      if (wave.index < result.wavesRun - 1) wave.state = stateAfter(result.commonExit);
    }
    const last = group.waves[result.wavesRun - 1];
    if (last) last.state = stateAfter(this.engine.finishRun(last.storage, result.lastReason));
    return result;
  }

  /** Makes a waiting wave ready if its barrier is complete, and says whether it was. */
  passBarrier(wave: Wave, completed: number = wave.group.barriersCompleted): boolean {
    const awaited = wave.awaitedBarrier;
    // In a workgroup of one wave, barriers do nothing.
    if (completed < awaited && this.plan.wavesPerGroup > 1) return false;
    wave.barriersPassed = awaited;
    wave.state = 'ready';
    return true;
  }

  private createWorkgroup(): Workgroup {
    const group = new Workgroup(this.memory, this.plan);
    for (const wave of group.waves) this.host.register(wave);
    this.sanitizer?.register(group);
    return group;
  }
}

function stateAfter(exit: Exit): WaveState {
  if (exit === Exit.ended) return 'ended';
  return exit === Exit.barrier ? 'waiting' : 'ready';
}
