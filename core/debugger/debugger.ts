/** All that a front end can ask of the debugger. Everything that goes in or out is plain data. */
import { resolve } from 'node:path';
import { needsDraft } from '../launch/draft';
import { isWholeProgram } from '../launch/hip/recognise';
import { loadProgram, type Program } from '../launch/program';
import { type Launch, parseLaunch } from '../launch/schema';
import { UserError } from '../support/errors';
import { CompileError, parseCompilerMessages } from '../toolchain/messages';
import { Breakpoints } from './breakpoints/breakpoints';
import { sumByLine } from './control/count';
import { createDebuggee, type Debuggee } from './debuggee';
import { completeLaunch, describeDraft, guessKernel, type KernelChoice } from './drafting';
import { Tally } from './execution/tally';
import type { Style } from './expression/format';
import { Inspector } from './inspector';
import type * as model from './model';
import { HOST_THREAD } from './model';
import { Output } from './output';
import { listInstructions, pcOfReference } from './program/disassembly';
import { Session, type SessionListener } from './session';
import type { ViewName, ViewQuery } from './views/model';
import type { WholeProgram } from './whole-program';

interface Loaded {
  readonly request: model.LaunchRequest;
  /** As the user gave it. */
  readonly launch: Launch;
  readonly program: Program;
}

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

const EXIT_SUCCESS = 0;
const EXIT_FAULT = 1;

/** After this long, a command that usually answers at once shows as running, so that it can be paused. */
const PATIENCE_MILLISECONDS = 250;

export class Debugger {
  private readonly output: Output;
  private loaded: Loaded | undefined;
  /** The launch of one kernel, with whatever was drafted. */
  private single: Launch | undefined;
  private whole: WholeProgram | undefined;
  /** Runs a whole program, and gives its exit status. */
  private startProgram: (() => Promise<number>) | undefined;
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
      const programs = isWhole ? await this.track(this.loadWhole(request, launch)) : [this.loadKernel(request, launch)];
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
    const { loaded, startProgram } = this;
    if (startProgram) return this.output.emit({ kind: 'exited', exitCode: await this.track(startProgram()) });
    if (!loaded) throw new UserError('nothing has been launched');
    const choice = this.chooseKernel(loaded);
    if (choice) this.output.print('console', choice.explanation);
    if (loaded.request.noDebug) return this.runFreely(loaded, choice);
    if (choice && choice.name !== this.single?.kernel) this.activate(loaded, choice);

    const { session } = this.current;
    const launch = this.single ?? loaded.launch;
    const { problem } = session.run.sourceMap;
    if (problem) this.output.print('console', `The program is debugged in its disassembly, because ${problem}.`);
    const isDraft = needsDraft(loaded.launch);
    if (isDraft) this.announceDraft(loaded.launch, launch);
    // Generated assembly can have no breakpoints before it has been shown.
    const isUnfamiliar = isDraft || loaded.program.generatedPath !== undefined;
    return session.start(launch.stopOnEntry ?? (isUnfamiliar && !session.run.breakpoints.canStop));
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

  private chooseKernel({ launch, program, request }: Loaded): KernelChoice | undefined {
    if (launch.kernel !== undefined || !needsDraft(launch)) return undefined;
    const run = this.active?.session.run;
    const addresses = run?.breakpoints.addresses.map((pc) => pc - run.dispatch.plan.image.start) ?? [];
    return guessKernel(program, addresses, request.cursorLine);
  }

  private loadKernel(request: model.LaunchRequest, launch: Launch): Program {
    const loaded = { request, launch, program: loadProgram(launch, request.text, request.noDebug ? 'run' : 'debug') };
    this.loaded = loaded;
    if (request.noDebug) return loaded.program;
    for (const warning of loaded.program.warnings) this.output.print('stderr', warning);
    this.activate(loaded, this.chooseKernel(loaded));
    return loaded.program;
  }

  private async loadWhole(request: model.LaunchRequest, launch: Launch): Promise<readonly Program[]> {
    const { output } = this;
    const { signal } = this.closing;
    const { buildProgram } = await import('../launch/hip/build');
    const built = await buildProgram(launch, {
      purpose: request.noDebug ? 'run' : 'debug',
      text: request.text,
      signal,
    });
    if (request.noDebug) {
      const { runProgram } = await import('../launch/hip/run');
      this.startProgram = () =>
        runProgram(built, {
          signal,
          output: (category, text) => output.write(category, text),
          message: (text) => output.print('stderr', text),
        });
      return built.units;
    }
    for (const warning of built.units.flatMap(({ warnings }) => warnings)) output.print('stderr', warning);
    const { WholeProgram } = await import('./whole-program');
    const whole = new WholeProgram(built, request, output, {
      enter: (debuggee, ending) => this.enter(debuggee, ending),
      leave: () => this.leave(),
      codeChanged: () => {
        const requests = [...this.wanted.values()].flat().filter(({ kind }) => kind !== 'data');
        output.emit({ kind: 'breakpoints', changed: requests.map((wanted) => whole.statusOf(wanted)) });
      },
    });
    this.whole = whole;
    this.startProgram = () => whole.start(signal);
    return built.units;
  }

  /** For work that must be over before the debugger is, since it has processes or files of its own. */
  private track<Result>(work: Promise<Result>): Promise<Result> {
    this.unfinished = work.catch(() => {});
    return work;
  }

  private reportCompilation(text: string): void {
    this.output.emit({ kind: 'compiled', messages: parseCompilerMessages(text) });
  }

  private activate(loaded: Loaded, choice: KernelChoice | undefined): void {
    const { output } = this;
    this.single = completeLaunch(loaded.launch, loaded.program, choice);
    const debuggee = createDebuggee(this.single, loaded.program, loaded.request, output);
    this.enter(debuggee, {
      failed: () => output.emit({ kind: 'exited', exitCode: EXIT_FAULT }),
      finished: async () => {
        output.print('stdout', await this.track(debuggee.finish()));
        output.emit({ kind: 'exited', exitCode: EXIT_SUCCESS });
      },
    });
  }

  private enter(debuggee: Debuggee, ending: Pick<SessionListener, 'failed' | 'finished'>): Session {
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

  private announceDraft(given: Launch, drafted: Launch): void {
    const configuration = Object.fromEntries(Object.entries(drafted).filter(([key]) => !(key in given)));
    this.output.print('console', describeDraft(drafted));
    this.output.emit({ kind: 'draft', configuration });
  }

  private async runFreely(loaded: Loaded, choice: KernelChoice | undefined): Promise<void> {
    const { runLaunch } = await import('../launch/run');
    const launch = completeLaunch(loaded.launch, loaded.program, choice);
    if (needsDraft(loaded.launch)) this.announceDraft(loaded.launch, launch);
    await runLaunch(launch, loaded.program, {
      signal: this.closing.signal,
      output: (text) => this.output.print('stdout', text),
      message: (text) => this.output.print('stderr', text),
    });
    this.output.emit({ kind: 'exited', exitCode: EXIT_SUCCESS });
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
