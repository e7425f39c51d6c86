/** All that a front end can ask of the debugger. Everything that goes in or out is plain data. */
import { resolve } from 'node:path';
import { isWholeProgram } from '../launch/hip/recognise';
import type { Program } from '../launch/program';
import { type Launch, parseLaunch } from '../launch/schema';
import { UserError } from '../support/errors';
import { CompileError, parseCompilerMessages } from '../toolchain/messages';
import { Breakpoints } from './breakpoints/breakpoints';
import { sumByLine } from './control/count';
import type { Debuggee } from './debuggee';
import { Tally } from './execution/tally';
import type { Style } from './expression/format';
import { Inspector } from './inspector';
import type * as model from './model';
import { HOST_THREAD } from './model';
import { Output } from './output';
import { listInstructions, pcOfReference } from './program/disassembly';
import { Session } from './session';
import { SingleKernel } from './single-kernel';
import type { Ending, Stage } from './stage';
import type { ViewName, ViewQuery } from './views/model';
import type { WholeProgram } from './whole-program';

interface Active {
  readonly session: Session;
  readonly inspector: Inspector;
}

const HOST_FRAME: model.FrameView = {
  id: HOST_THREAD.id,
  name: 'host code, which runs natively',
  place: undefined,
  address: undefined,
};

/** After this long, a command that usually answers at once shows as running, so that it can be paused. */
const PATIENCE_MILLISECONDS = 250;

export class Debugger {
  private readonly output: Output;
  private whole: WholeProgram | undefined;
  /** Runs what has been launched. */
  private run: ((signal: AbortSignal) => Promise<void>) | undefined;
  private readonly closing = new AbortController();
  private unfinished: Promise<unknown> | undefined;
  private active: Active | undefined;
  private readonly hitCounts = new Map<number, number>();
  /** Kept to set them again for another kernel. */
  private readonly wanted = new Map<string, readonly model.BreakpointRequest[]>();
  private filters: model.StopFilters = { comments: false, end: false, findings: [] };
  private isCounting = false;
  /** Of all dispatches so far. */
  private counts: readonly model.LineCount[] = [];
  private readonly stage: Stage = {
    enter: (debuggee, ending) => this.enter(debuggee, ending),
    leave: () => this.leave(),
    codeChanged: () => this.announceBreakpoints(),
    track: (work) => {
      this.unfinished = work.catch(() => {});
      return work;
    },
  };

  constructor(send: (event: model.DebuggerEvent) => void) {
    this.output = new Output(send);
  }

  /** Loads and checks everything. Breakpoints can be set from here on, and nothing runs before `start`. */
  async launch(request: model.LaunchRequest): Promise<void> {
    const given = parseLaunch(request.configuration);
    const launch = { ...given, cwd: resolve(given.cwd ?? '.') };
    this.isCounting = request.counts ?? false;
    try {
      const isWhole = isWholeProgram(launch, request.text);
      const programs = isWhole
        ? await this.stage.track(this.loadWhole(request, launch))
        : [this.loadKernel(request, launch)];
      const warnings = programs.flatMap((program) => (program.compilation ? program.warnings : []));
      if (programs[0]?.compilation) this.reportCompilation(warnings.join('\n'));
    } catch (error) {
      if (error instanceof CompileError) this.reportCompilation(error.message);
      throw error;
    }
  }

  /** Ends every process that the launch has started. */
  async close(): Promise<void> {
    this.closing.abort();
    this.active?.session.pause();
    await this.unfinished;
  }

  async start(): Promise<void> {
    if (!this.run) throw new UserError('nothing has been launched');
    await this.run(this.closing.signal);
  }

  /** Replaces a group, such as those of one file. */
  setBreakpoints(group: string, requests: readonly model.BreakpointRequest[]): model.BreakpointStatus[] {
    const { whole } = this;
    this.wanted.set(group, requests);
    if (!whole) return this.current.session.run.breakpoints.set(group, requests);
    // A breakpoint may lie in other code than the running kernel's.
    const inKernel = this.active?.session.run.breakpoints.set(group, requests);
    return requests.map((request, index) => (request.kind === 'data' && inKernel?.[index]) || whole.statusOf(request));
  }

  setFilters(filters: model.StopFilters): void {
    this.filters = filters;
    if (!this.active) return;
    const { breakpoints, findings, executor, floatTrap } = this.active.session.run;
    breakpoints.honourComments(filters.comments);
    this.active.session.stopsAtEnd = filters.end;
    findings.kinds = filters.findings;
    executor.setFloatTrap(floatTrap.isWanted ? floatTrap : undefined);
  }

  /** While this is on, counts come before each stop and at the end. A kernel that is stopped stops anew for them. */
  async setCounting(isOn: boolean): Promise<void> {
    this.isCounting = isOn;
    if (!this.active) return;
    const { session } = this.active;
    const { executor, code } = session.run;
    executor.tally = isOn ? (executor.tally ?? new Tally(code)) : undefined;
    if (isOn && session.isStopped) await this.patiently(session.stopAgain());
  }

  /** Returns at once; an event tells where the motion ends. */
  move(motion: model.Motion, threadId: number, granularity: model.Granularity): void {
    if (this.whole && !this.active) return this.whole.resumeHost(motion);
    const { session, inspector } = this.current;
    inspector.views.beforeMotion(threadId);
    this.whole?.noteMotion(motion, session.describeFocus(threadId));
    void session.move(motion, threadId, granularity);
  }

  pause(): void {
    if (this.active) this.active.session.pause();
    else this.whole?.pauseHost();
  }

  moveFocus(move: model.FocusMove): Promise<void> {
    return this.patiently(this.current.inspector.moveFocus(move));
  }

  describeFocus(threadId: number): model.FocusDescription {
    return this.current.session.describeFocus(threadId);
  }

  failure(threadId: number): model.Failure {
    const failure = this.current.session.failureOf(threadId);
    if (!failure) throw new UserError('this wave has not failed');
    return failure;
  }

  threads(): model.ThreadView[] {
    return this.isInHost ? [HOST_THREAD] : this.current.inspector.threads();
  }

  frames(threadId: number): model.FrameView[] {
    return this.isInHost ? [HOST_FRAME] : this.current.inspector.frames(threadId);
  }

  scopes(frameId: number): model.ScopeView[] {
    return this.isInHost ? [] : this.current.inspector.scopes(frameId);
  }

  variables(reference: number, page: model.Page, style: Style): model.VariableView[] {
    return this.current.inspector.variables.list(reference, page, style);
  }

  evaluate(text: string, frameId: number | undefined, style: Style): model.ValueView {
    return this.current.inspector.evaluate(text, frameId, style);
  }

  execute(text: string, frameId: number | undefined, style: Style): Promise<model.ValueView> {
    return this.patiently(this.current.inspector.execute(text, frameId, style));
  }

  assign(subject: model.Subject, value: string, style: Style): model.ValueView {
    return this.current.inspector.assign(subject, value, style);
  }

  complete(text: string, frameId: number | undefined): model.Completion[] {
    return this.current.inspector.complete(text, frameId);
  }

  inlineValues(frameId: number, lines: readonly model.WrittenLine[]): model.InlineValue[] {
    return this.current.inspector.inlineValues(frameId, lines);
  }

  describeWatch(subject: model.Subject): model.WatchView {
    return this.current.inspector.describeWatch(subject);
  }

  readMemory(reference: string, offset: number, count: number): model.MemoryView {
    return this.current.inspector.readMemory(reference, offset, count);
  }

  writeMemory(reference: string, offset: number, bytes: Uint8Array): void {
    this.current.inspector.writeMemory(reference, offset, bytes);
  }

  instructions(reference: string, offset: number, skipped: number, count: number): model.InstructionView[] {
    return listInstructions(this.current.session.run, pcOfReference(reference) + offset, skipped, count);
  }

  view(name: ViewName, query: ViewQuery<ViewName>, frameId: number | undefined): unknown {
    const { inspector } = this.current;
    return inspector.views.answer(name, query, inspector.scopeOf(frameId)());
  }

  listing(): string {
    const { listing } = this.current.session.run.sourceMap.assembly;
    if (listing === undefined) throw new UserError('the source of this program is in its files');
    return listing;
  }

  private get isInHost(): boolean {
    return this.whole !== undefined && !this.active;
  }

  private get current(): Active {
    if (this.isInHost) throw new UserError('the program is in host code, and only kernels can be inspected');
    if (!this.active) throw new UserError('no kernel is being debugged');
    return this.active;
  }

  private loadKernel(request: model.LaunchRequest, launch: Launch): Program {
    const kernel = new SingleKernel(launch, request, this.output, this.stage);
    this.run = (signal) => kernel.start(signal);
    return kernel.program;
  }

  private async loadWhole(request: model.LaunchRequest, launch: Launch): Promise<readonly Program[]> {
    const { output, stage } = this;
    const { buildProgram } = await import('../launch/hip/build');
    const purpose = request.noDebug ? 'run' : 'debug';
    const built = await buildProgram(launch, { purpose, text: request.text, signal: this.closing.signal });
    const { runFreely, WholeProgram } = await import('./whole-program');
    const whole = request.noDebug ? undefined : new WholeProgram(built, request, output, stage);
    this.whole = whole;
    this.run = async (signal) => {
      const exitCode = await stage.track(whole ? whole.start(signal) : runFreely(built, output, signal));
      output.emit({ kind: 'exited', exitCode });
    };
    return built.units;
  }

  private announceBreakpoints(): void {
    const requests = [...this.wanted.values()].flat().filter(({ kind }) => kind !== 'data');
    this.output.emit({
      kind: 'breakpoints',
      changed: requests.flatMap((wanted) => this.whole?.statusOf(wanted) ?? []),
    });
  }

  private reportCompilation(text: string): void {
    this.output.emit({ kind: 'compiled', messages: parseCompilerMessages(text) });
  }

  private enter(debuggee: Debuggee, ending: Ending): Session {
    const { output, counts: earlierCounts } = this;
    const breakpoints = new Breakpoints(
      debuggee,
      (text, place) => output.print('console', text, place),
      this.hitCounts,
    );
    const session = new Session(
      { ...debuggee, breakpoints },
      {
        ...ending,
        stopped: (stop, focus) => {
          // The program has ended under its kernel.
          if (this.active?.session !== session) return;
          inspector.reset();
          output.emit({ kind: 'stopped', stop, focus });
        },
        counted: (lines) => {
          this.counts = sumByLine([...earlierCounts, ...lines]);
          output.emit({ kind: 'counts', lines: this.counts });
        },
        progressed: (progress) => output.emit({ kind: 'progress', progress }),
        print: (category, text) => output.print(category, text),
      },
    );
    const inspector = new Inspector(session, (event) => output.emit(event));
    this.active = { session, inspector };
    for (const [group, requests] of this.wanted) breakpoints.set(group, requests);
    this.setFilters(this.filters);
    void this.setCounting(this.isCounting);
    return session;
  }

  private leave(): void {
    for (const [id, hits] of this.active?.session.run.breakpoints.hitCounts ?? []) this.hitCounts.set(id, hits);
    this.active = undefined;
  }

  private async patiently<Result>(work: Promise<Result>): Promise<Result> {
    const { session } = this.current;
    const showRunning = (): void => {
      if (!session.isStopped) this.output.emit({ kind: 'running', threadId: session.focusedId });
    };
    const timer = setTimeout(showRunning, PATIENCE_MILLISECONDS);
    try {
      return await work;
    } finally {
      clearTimeout(timer);
    }
  }
}
