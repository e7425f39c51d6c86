/** One run of a whole program: it answers the calls of the native part until that ends. */
import { closeSync, openSync } from 'node:fs';
import { constants } from 'node:os';
import { parse } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { DeviceMemory } from '../../simulator/device/device-memory';
import { UsageError, UserError } from '../../support/errors';
import { describeSystemError } from '../../support/files';
import { resolvePath } from '../paths';
import type { BuiltProgram } from './build';
import { type Calls, HipError, Status } from './calls';
import { Heap } from './heap';
import { Disconnection, HostProcess, type HostOptions } from './host-process';
import { type KernelLaunch, launchCalls } from './kernel-launch';
import { type Module, type ModuleListener, Modules, placeModule } from './modules';
import { propertyCalls } from './properties';
import { Stopwatch } from './stopwatch';
import { Streams } from './streams';
import { transferCalls } from './transfers';

/** Whoever runs a program decides how its kernels run. */
export interface Supervisor extends Pick<HostOptions, 'output'>, ModuleListener {
  /** Runs a kernel to its end or throws, and adds its time to the stopwatch. `signal` asks it to give up. */
  execute(kernel: KernelLaunch, signal: AbortSignal): Promise<void>;
  message(text: string): void;
}

const TIMEOUT_CHECK_MILLISECONDS = 20;
const LAST_FLUSH_MILLISECONDS = 1000;
const MOST_WARNINGS = 20;

/** As shells report a process that a signal has ended. */
const SIGNAL_STATUS_BASE = 128;

export class ProgramRun {
  /** The program's own code, on the device before anything runs. */
  readonly modules: readonly Module[];
  /** Counts towards the timeout. It runs while the host does. */
  readonly stopwatch = new Stopwatch();
  private readonly memory = new DeviceMemory();
  private readonly stopping = new AbortController();
  private readonly warnings = new Set<string>();
  private host: HostProcess | undefined;
  private isInKernel = false;
  private isHostPaused = false;
  private stopReason: string | undefined;

  constructor(
    private readonly built: BuiltProgram,
    private readonly supervisor: Supervisor,
  ) {
    this.modules = built.units.map((program) => placeModule(this.memory, program));
  }

  /** Gives the program's exit status. Whatever happens, no process is left. */
  async run(signal: AbortSignal | undefined): Promise<number> {
    if (signal?.aborted) throw new UserError('interrupted');
    signal?.addEventListener('abort', () => this.stop('interrupted'));
    const host = this.startHost();
    const watch = setInterval(() => this.checkTimeout(), TIMEOUT_CHECK_MILLISECONDS);
    let hasEnded = false;
    const ended = host.ended.finally(() => {
      hasEnded = true;
      this.stopping.abort();
    });
    ended.catch(() => {});
    this.stopwatch.start();
    try {
      await this.serve(host).catch(async (error: unknown) => {
        if (error instanceof Disconnection || hasEnded) return;
        await this.flushAndKill(host);
        throw error;
      });
      const ending = await ended;
      if (this.stopReason !== undefined) throw new UserError(this.stopReason);
      if ('status' in ending) return ending.status;
      this.supervisor.message(`the program was ended by the signal ${ending.signal}`);
      return SIGNAL_STATUS_BASE + constants.signals[ending.signal];
    } finally {
      clearInterval(watch);
    }
  }

  /** Makes `run` throw. A kernel at work gets to say where it stands. */
  private stop(reason: string): void {
    this.stopReason ??= reason;
    this.stopping.abort();
    if (!this.isInKernel) this.host?.signal('SIGKILL');
  }

  /** For the time between kernels. */
  setHostPaused(isPaused: boolean): void {
    this.isHostPaused = isPaused;
    this.host?.signal(isPaused ? 'SIGSTOP' : 'SIGCONT');
    if (isPaused) this.stopwatch.stop();
    else if (!this.isInKernel) this.stopwatch.start();
  }

  /** During a kernel, writes to the program's stdout. */
  print(text: string): void {
    this.host?.print(text);
  }

  private startHost(): HostProcess {
    const { launch, executable } = this.built;
    const stdin = launch.stdin === undefined ? undefined : openInput(resolvePath(launch, launch.stdin));
    const args = [parse(launch.program).name, ...(launch.programArgs ?? [])];
    this.host = new HostProcess({
      executable,
      args,
      cwd: launch.cwd,
      env: launch.env,
      stdin,
      output: this.supervisor.output,
    });
    if (stdin !== undefined) closeSync(stdin);
    return this.host;
  }

  private callsOf(host: HostProcess): Calls {
    const { built, supervisor } = this;
    const heap = new Heap(this.memory, host);
    const streams = new Streams(host);
    const modules = new Modules(built, this.modules, heap, host, supervisor);
    const execute = (kernel: KernelLaunch): Promise<void> => this.execute(kernel);
    return {
      ...heap.calls(),
      ...streams.calls(),
      ...modules.calls(),
      ...transferCalls(heap, host, streams),
      ...propertyCalls(built.compilation, modules, host),
      ...launchCalls({ launch: built.launch, host, heap, modules, streams, execute }),
      async lack(what, length) {
        throw new HipError(Status.notSupported, `the simulator does not support ${await host.readText(what, length)}`);
      },
    };
  }

  private async serve(host: HostProcess): Promise<never> {
    const calls = new Map(Object.entries(this.callsOf(host)));
    for (;;) {
      const { name, words } = await host.nextCall();
      const answer = calls.get(name);
      if (answer === undefined) {
        throw new UserError("the program has written to descriptor 3, which is the simulator's");
      }
      try {
        await answer(...words);
        host.answer(Status.success);
      } catch (error) {
        if (!(error instanceof HipError)) throw error;
        if (error.message !== '') await this.warn(host, `warning: ${name} fails: ${error.message}`);
        host.answer(error.status);
      }
    }
  }

  private async execute(kernel: KernelLaunch): Promise<void> {
    this.stopwatch.stop();
    this.isInKernel = true;
    try {
      await this.supervisor.execute(kernel, this.stopping.signal);
    } finally {
      this.isInKernel = false;
      if (!this.isHostPaused) this.stopwatch.start();
    }
    if (this.stopReason !== undefined) throw new UserError(this.stopReason);
  }

  private async warn(host: HostProcess, text: string): Promise<void> {
    if (this.warnings.has(text) || this.warnings.size > MOST_WARNINGS) return;
    await host.flush();
    this.supervisor.message(this.warnings.add(text).size > MOST_WARNINGS ? 'further failed calls are not shown' : text);
  }

  /** The program is in the middle of a call, and may not have shown yet what the kernel printed last. */
  private async flushAndKill(host: HostProcess): Promise<void> {
    const patience = delay(this.isHostPaused ? 0 : LAST_FLUSH_MILLISECONDS, undefined, { ref: false });
    await Promise.race([host.flush().catch(() => {}), patience]);
    host.signal('SIGKILL');
    await host.ended;
  }

  private checkTimeout(): void {
    const { timeout } = this.built.launch;
    if (timeout === undefined || this.isInKernel || this.stopwatch.seconds <= timeout) return;
    this.stop(`timeout: the program was still running after ${timeout} s, in host code`);
  }
}

function openInput(path: string): number {
  try {
    return openSync(path, 'r');
  } catch (error) {
    throw new UsageError(`stdin: cannot read ${path}: ${describeSystemError(error)}`);
  }
}
