/** Translated code that outlives a dispatch, so that a kernel which is launched again starts at once. */
import type { DeviceMemory } from './device/device-memory';
import type { DispatchPlan } from './plan';
import { createEngine } from './translator/create-engine';
import type { Engine, EngineHost, EngineOptions, Monitor } from './translator/engine';

/** For the kernels of one image, in one mode. They run one after the other. */
export class EngineCache {
  private readonly engines = new Map<string, ReusedEngine>();

  constructor(private readonly memory: DeviceMemory) {}

  engineFor(plan: DispatchPlan, options: EngineOptions): Engine {
    // What a monitor watches depends on the kernel, and is compiled into the code.
    const key = [options.machine.waveSize, ...(options.monitor ? [plan.vgprs, plan.agprs] : [])].join();
    const engine = this.engines.get(key) ?? new ReusedEngine(this.memory, options);
    this.engines.set(key, engine);
    engine.serve(options);
    return engine;
  }

  /** Gives back the engines' memory. */
  clear(): void {
    for (const { storage } of this.engines.values()) {
      for (const start of storage) this.memory.release(start);
    }
    this.engines.clear();
  }
}

/** Compiled code is bound to its host and monitor for good, so it gets ones that pass calls on to the latest. */
class ReusedEngine implements Engine {
  readonly storage: number[] = [];
  readonly run: Engine['run'];
  readonly compiledRun: Engine['compiledRun'];
  readonly finishRun: Engine['finishRun'];
  private readonly engine: Engine;
  private readonly breakpoints = new Set<number>();

  constructor(
    private readonly memory: DeviceMemory,
    private current: EngineOptions,
  ) {
    this.engine = createEngine({ ...current, host: this.relayHost(), monitor: current.monitor && this.relayMonitor() });
    this.run = this.engine.run.bind(this.engine);
    this.compiledRun = this.engine.compiledRun;
    this.finishRun = this.engine.finishRun.bind(this.engine);
  }

  serve(options: EngineOptions): void {
    this.current = options;
    for (const pc of this.breakpoints) this.setBreakpoint(pc, false);
  }

  setBreakpoint(pc: number, enabled: boolean): void {
    if (enabled) this.breakpoints.add(pc);
    else this.breakpoints.delete(pc);
    this.engine.setBreakpoint(pc, enabled);
  }

  private relayHost(): EngineHost {
    return {
      reserve: (bytes) => {
        const start = this.current.host.reserve(bytes);
        this.memory.keep(start);
        this.storage.push(start);
        return start;
      },
      locate: (wave, access) => this.current.host.locate(wave, access),
      badJump: (wave, target) => this.current.host.badJump(wave, target),
      fault: (wave, message) => this.current.host.fault(wave, message),
      waveAccess: (wave) => this.current.host.waveAccess(wave),
    };
  }

  private relayMonitor(): Monitor {
    return {
      watches: (pc) => this.current.monitor?.watches(pc) ?? false,
      registerMask: (pc) => this.current.monitor?.registerMask(pc) ?? 0,
      before: (wave, pc) => this.current.monitor?.before(wave, pc),
      after: (wave, pc) => this.current.monitor?.after(wave, pc),
      jumps: (pc, target) => this.current.monitor?.jumps?.(pc, target) ?? false,
      translated: () => this.current.monitor?.translated?.() ?? false,
      interest: () => this.current.monitor?.interest() ?? 'none',
      access: (wave, access) => this.current.monitor?.access(wave, access),
    };
  }
}
