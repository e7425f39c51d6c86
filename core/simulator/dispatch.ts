/** One thread's means of running a dispatch: it starts workgroups and runs waves, in whatever order it is told. */
import type { DeviceMemory } from './device-memory';
import type { EngineCache } from './engine-cache';
import { type DispatchListener, Host } from './host';
import type { DispatchPlan } from './plan';
import type { DescribePlace } from './reports';
import { Sanitizer, type SanitizerOptions } from './sanitizer/sanitizer';
import { createEngine } from './translator/create-engine';
import { type Engine, type EngineOptions, Exit } from './translator/engine';
import { type Wave, Workgroup } from './wave';
import { compileWorkgroupStarter, type WorkgroupStarter } from './workgroup-starter';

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
  private readonly writeEntryState: WorkgroupStarter;
  private readonly spareGroups: Workgroup[] = [];

  constructor(
    readonly memory: DeviceMemory,
    readonly plan: DispatchPlan,
    readonly options: DispatchOptions,
  ) {
    const { machine, image } = plan;
    const monitor = options.sanitizer && new Sanitizer(memory, plan, options.describePlace, options.sanitizer);
    this.sanitizer = monitor;
    this.host = new Host(memory, plan, options.listener, options.describePlace, monitor);
    this.writeEntryState = compileWorkgroupStarter(memory.wasm, plan);
    const engineOptions = {
      machine,
      mode: options.mode,
      memory: memory.wasm,
      code: image.code,
      host: this.host,
      monitor,
    };
    this.engine = options.engines?.engineFor(plan, engineOptions) ?? createEngine(engineOptions);
  }

  /** Sets up a workgroup at the kernel's entry. Its state depends on its index alone. */
  startWorkgroup(index: number): Workgroup {
    const group = this.spareGroups.pop() ?? this.createWorkgroup();
    const { grid } = this.plan;
    const row = Math.floor(index / grid[0]);
    group.index = index;
    group.x = index - row * grid[0];
    group.z = Math.floor(row / grid[1]);
    group.y = row - group.z * grid[1];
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
    if (exit === Exit.ended) wave.state = 'ended';
    else if (exit === Exit.barrier) wave.state = 'waiting';
    return exit;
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
