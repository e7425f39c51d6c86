/** All that a front end can ask of the debugger. Everything that goes in or out is plain data. */
import { resolve } from 'node:path';
import { needsDraft } from '../launch/draft';
import { loadProgram, type Program } from '../launch/program';
import { type Launch, parseLaunch } from '../launch/schema';
import { UserError } from '../support/errors';
import { Breakpoints } from './breakpoints/breakpoints';
import { createDebuggee } from './debuggee';
import { completeLaunch, describeDraft, guessKernel, type KernelChoice } from './drafting';
import type { Style } from './expression/format';
import { Inspector } from './inspector';
import type * as model from './model';
import { Output } from './output';
import { listInstructions, pcOfReference } from './program/disassembly';
import { Session } from './session';

interface Loaded {
  readonly request: model.LaunchRequest;
  /** As the user gave it. */
  readonly launch: Launch;
  readonly program: Program;
}

interface Active {
  /** With whatever was drafted. */
  readonly launch: Launch;
  readonly session: Session;
  readonly inspector: Inspector;
}

const EXIT_SUCCESS = 0;
const EXIT_FAULT = 1;

/** After this long, a command that usually answers at once shows as running, so that it can be paused. */
const PATIENCE_MILLISECONDS = 250;

export class Debugger {
  private readonly output: Output;
  private loaded: Loaded | undefined;
  private active: Active | undefined;
  /** Kept to set them again if they turn out to call for another kernel. */
  private readonly wanted = new Map<string, readonly model.BreakpointRequest[]>();
  private filters: model.StopFilters = { comments: false, findings: [] };

  constructor(send: (event: model.DebuggerEvent) => void) {
    this.output = new Output(send);
  }

  /** Loads and checks everything. Breakpoints can be set from here on, and nothing runs before `start`. */
  launch(request: model.LaunchRequest): void {
    const given = parseLaunch(request.configuration);
    const launch = { ...given, cwd: resolve(given.cwd ?? '.') };
    const loaded = { request, launch, program: loadProgram(launch, request.text, request.noDebug ? 'run' : 'debug') };
    this.loaded = loaded;
    if (request.noDebug) return;
    for (const warning of loaded.program.warnings) this.output.print('stderr', warning);
    this.activate(loaded, this.chooseKernel(loaded));
  }

  async start(): Promise<void> {
    const { loaded } = this;
    if (!loaded) throw new UserError('nothing has been launched');
    const choice = this.chooseKernel(loaded);
    if (choice) this.output.print('console', choice.explanation);
    if (loaded.request.noDebug) return this.runFreely(loaded, choice);
    if (choice && choice.name !== this.current.launch.kernel) this.activate(loaded, choice);

    const { launch, session } = this.current;
    const isDraft = needsDraft(loaded.launch);
    if (isDraft) this.announceDraft(loaded.launch, launch);
    return session.start(launch.stopOnEntry ?? (isDraft && !session.run.breakpoints.canStop));
  }

  /** Replaces a group, such as those of one file. */
  setBreakpoints(group: string, requests: readonly model.BreakpointRequest[]): model.BreakpointStatus[] {
    this.wanted.set(group, requests);
    return this.current.session.run.breakpoints.set(group, requests);
  }

  setFilters(filters: model.StopFilters): void {
    const { breakpoints, findings } = this.current.session.run;
    this.filters = filters;
    breakpoints.honourComments(filters.comments);
    findings.kinds = filters.findings;
  }

  /** Returns at once; an event tells where the motion ends. */
  move(motion: model.Motion, threadId: number, granularity: model.Granularity): void {
    void this.current.session.move(motion, threadId, granularity);
  }

  pause(): void {
    this.active?.session.pause();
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
    return this.current.inspector.threads();
  }

  frames(threadId: number): model.FrameView[] {
    return this.current.inspector.frames(threadId);
  }

  scopes(frameId: number): model.ScopeView[] {
    return this.current.inspector.scopes(frameId);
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

  listing(): string {
    const { listing } = this.current.session.run.sourceMap;
    if (listing === undefined) throw new UserError('the source of this program is in its files');
    return listing;
  }

  private get current(): Active {
    if (!this.active) throw new UserError('no kernel is being debugged');
    return this.active;
  }

  private chooseKernel({ launch, program, request }: Loaded): KernelChoice | undefined {
    if (launch.kernel !== undefined || !needsDraft(launch)) return undefined;
    const run = this.active?.session.run;
    const addresses = run?.breakpoints.addresses.map((pc) => pc - run.dispatch.plan.image.start) ?? [];
    return guessKernel(program, addresses, request.cursorLine);
  }

  private activate(loaded: Loaded, choice: KernelChoice | undefined): void {
    const { output } = this;
    const launch = completeLaunch(loaded.launch, loaded.program, choice);
    const debuggee = createDebuggee(launch, loaded.program, loaded.request, output);
    const breakpoints = new Breakpoints(debuggee, (text, place) => output.print('console', text, place));
    const session = new Session(
      { ...debuggee, breakpoints },
      {
        stopped(stop, focus) {
          inspector.variables.clear();
          output.emit({ kind: 'stopped', stop, focus });
        },
        print: (category, text) => output.print(category, text),
        failed: () => output.emit({ kind: 'exited', exitCode: EXIT_FAULT }),
        async finished() {
          output.print('stdout', await debuggee.finish());
          output.emit({ kind: 'exited', exitCode: EXIT_SUCCESS });
        },
      },
    );
    const inspector = new Inspector(session, () => output.emit({ kind: 'edited' }));
    this.active = { launch, session, inspector };
    for (const [group, requests] of this.wanted) breakpoints.set(group, requests);
    this.setFilters(this.filters);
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
