/** A whole HIP program under the debugger. Its host code runs natively, and each of its launches gets a session. */
import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { formatTargetId } from '../isa/targets';
import type { BuiltProgram } from '../launch/hip/build';
import type { KernelLaunch } from '../launch/hip/kernel-launch';
import type { Module } from '../launch/hip/modules';
import { ProgramRun } from '../launch/hip/program-run';
import { runProgram } from '../launch/hip/run';
import { UserError } from '../support/errors';
import { bindToCode } from './breakpoints/breakpoints';
import { debuggeeOf, debuggingOptions, type ProgramView, viewOf } from './debuggee';
import type { Executor } from './execution/executor';
import { FindingFilter } from './execution/finding-filter';
import type { Lane } from './grid';
import type { BreakpointRequest, BreakpointStatus, FocusDescription, LaunchRequest, Motion } from './model';
import type { Output } from './output';
import type { Session } from './session';
import type { Stage } from './stage';

/** Without debugging. Gives the exit status. */
export function runFreely(built: BuiltProgram, output: Output, signal: AbortSignal): Promise<number> {
  return runProgram(built, { signal, ...listenerOf(output) });
}

export class WholeProgram {
  private readonly run: ProgramRun;
  private readonly views = new Map<Module, ProgramView>();
  private readonly findings = new FindingFilter();
  private dispatchCount = 0;
  private stopsAtNextKernel: boolean;
  /** Where the user looked last, in whichever dispatch. */
  private focus: FocusDescription | undefined;
  private hostPause: { readonly over: Promise<void>; end(): void } | undefined;

  constructor(
    private readonly built: BuiltProgram,
    private readonly request: LaunchRequest,
    private readonly output: Output,
    private readonly stage: Stage,
  ) {
    for (const warning of built.units.flatMap(({ warnings }) => warnings)) output.print('stderr', warning);
    this.stopsAtNextKernel = built.launch.stopOnEntry ?? false;
    this.run = new ProgramRun(built, {
      ...listenerOf(output),
      execute: (kernel, signal) => this.execute(kernel, signal),
      loaded: (module) => {
        this.viewOf(module);
        stage.codeChanged();
      },
      unloaded: (module) => void this.views.delete(module),
    });
    for (const module of this.run.modules) this.viewOf(module);
  }

  /** Gives the exit status. */
  start(signal: AbortSignal): Promise<number> {
    const { source, targetId, waveSize } = this.built.compilation;
    const device = `${formatTargetId(targetId)}, with waves of ${waveSize} lanes`;
    this.output.print('console', `${basename(source)} runs on a simulated ${device}.`);
    return this.run.run(signal);
  }

  /** Whether a breakpoint lies in any code of the program, running or not. */
  statusOf(request: BreakpointRequest): BreakpointStatus {
    const { id } = request;
    if (request.kind === 'data') return { id, problem: 'memory can be watched only while a kernel is stopped' };
    const problems: string[] = [];
    for (const [{ program }, view] of this.views) {
      try {
        return { id, place: bindToCode(view, request, 0).place };
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        // The code that comes from the breakpoint's own file knows best why it has no place.
        if (request.kind === 'line' && program.path === request.file) problems.unshift(error.message);
        else problems.push(error.message);
      }
    }
    return { id, problem: problems[0] };
  }

  /** A step that ends a dispatch goes on to the start of the next. */
  noteMotion(motion: Motion, focus: FocusDescription | undefined): void {
    this.stopsAtNextKernel = motion !== 'continue';
    this.focus = focus ?? this.focus;
  }

  pauseHost(): void {
    if (this.hostPause) return;
    let end = (): void => {};
    const over = new Promise<void>((resolve) => (end = resolve));
    this.hostPause = { over, end };
    this.run.setHostPaused(true);
    this.output.emit({ kind: 'hostPaused' });
  }

  resumeHost(motion: Motion): void {
    if (!this.hostPause) throw new UserError('the program is not stopped');
    if (motion === 'back' || motion === 'reverseContinue') throw new UserError('host code cannot run backwards');
    this.noteMotion(motion, undefined);
    this.run.setHostPaused(false);
    this.hostPause.end();
    this.hostPause = undefined;
  }

  private async execute(kernel: KernelLaunch, signal: AbortSignal): Promise<void> {
    // What the host has just printed comes first.
    await setImmediate();
    signal.throwIfAborted();
    const { promise: abandoned, forget } = whenAborted(signal);
    try {
      while (this.hostPause) await Promise.race([this.hostPause.over, abandoned]);
      await this.debug(kernel, abandoned);
    } finally {
      forget();
    }
  }

  private async debug(kernel: KernelLaunch, abandoned: Promise<never>): Promise<void> {
    const { built, run, findings, output, stage } = this;
    const prepared = kernel.prepare(
      debuggingOptions(built.launch, findings, output, (): Executor => debuggee.executor),
    );
    const number = ++this.dispatchCount;
    const debuggee = debuggeeOf(prepared, this.viewOf(kernel.module), {
      number,
      findings,
      timeout: built.launch.timeout,
    });
    const { timeline, pacer } = debuggee;
    const spentSeconds = run.stopwatch.seconds;
    timeline.runningMilliseconds = spentSeconds * 1000;
    const ended = new Promise<void>((resolve, reject) => {
      const session = stage.enter(debuggee, {
        finished: async () => resolve(),
        failed: () => reject(new UserError('the program was ended, since its kernel cannot go on')),
      });
      void session.start(this.stopsAtNextKernel, this.carriedFocus(session));
      this.stopsAtNextKernel = false;
    });
    try {
      await Promise.race([ended, abandoned]);
    } catch (error) {
      pacer.pauseRequested = true;
      throw error;
    } finally {
      stage.leave();
    }
    run.stopwatch.add(timeline.runningMilliseconds / 1000 - spentSeconds);
    // The kernel ended before it noticed.
    if (pacer.pauseRequested) this.pauseHost();
  }

  /** The same work-item, if the new grid has it. */
  private carriedFocus({ run: { grid, breakpoints } }: Session): Lane | undefined {
    if (!this.focus || !breakpoints.canStop) return undefined;
    const { workgroup, workItem } = this.focus;
    const exists = [0, 1, 2].every(
      (axis) => (workgroup[axis] ?? 0) < (grid.size[axis] ?? 0) && (workItem[axis] ?? 0) < (grid.block[axis] ?? 0),
    );
    return exists ? grid.resolve({ workgroup, workItem }, { waveId: 1, lane: 0 }) : undefined;
  }

  private viewOf(module: Module): ProgramView {
    const { program, image } = module;
    const isMain = module === this.run.modules[0];
    const request = isMain ? this.request : { ...this.request, text: undefined, listingName: undefined };
    const view =
      this.views.get(module) ?? viewOf(program, { machine: program.object.machine, imageStart: image.start }, request);
    this.views.set(module, view);
    return view;
  }
}

function listenerOf(output: Output): Pick<Parameters<typeof runProgram>[1], 'output' | 'message'> {
  return { output: (category, text) => output.write(category, text), message: (text) => output.print('stderr', text) };
}

function whenAborted(signal: AbortSignal): { promise: Promise<never>; forget: () => void } {
  const listening = new AbortController();
  const promise = new Promise<never>((_, reject) => {
    signal.addEventListener('abort', () => reject(new UserError('interrupted')), { signal: listening.signal });
  });
  return { promise, forget: () => listening.abort() };
}
