/** A launch of one kernel. What it leaves out, the kernel's name included, is drafted. */
import { needsDraft } from '../launch/draft';
import { loadProgram, type Program } from '../launch/program';
import type { Launch } from '../launch/schema';
import { createDebuggee } from './debuggee';
import { completeLaunch, describeDraft, guessKernel, type KernelChoice } from './drafting';
import type { LaunchRequest } from './model';
import type { Output } from './output';
import type { Session } from './session';
import type { Stage } from './stage';

const EXIT_SUCCESS = 0;
const EXIT_FAULT = 1;

export class SingleKernel {
  readonly program: Program;
  /** Absent in a run without debugging. */
  private active: { readonly launch: Launch; readonly session: Session } | undefined;

  constructor(
    private readonly given: Launch,
    private readonly request: LaunchRequest,
    private readonly output: Output,
    private readonly stage: Stage,
  ) {
    this.program = loadProgram(given, request.text, request.noDebug ? 'run' : 'debug');
    if (request.noDebug) return;
    for (const warning of this.program.warnings) output.print('stderr', warning);
    this.activate(this.chooseKernel());
  }

  /** The breakpoints that have been set by now may choose another kernel. */
  async start(signal: AbortSignal): Promise<void> {
    const { output, active } = this;
    const choice = this.chooseKernel();
    if (choice) output.print('console', choice.explanation);
    if (!active) return this.stage.track(this.runFreely(choice, signal));
    const { launch, session } = choice && choice.name !== active.launch.kernel ? this.activate(choice) : active;
    const { problem } = session.run.sourceMap;
    if (problem) output.print('console', `The program is debugged in its disassembly, because ${problem}.`);
    this.announceDraft(launch);
    // Generated assembly can have no breakpoints before it has been shown.
    const isUnfamiliar = needsDraft(this.given) || this.program.generatedPath !== undefined;
    return session.start(launch.stopOnEntry ?? (isUnfamiliar && !session.run.breakpoints.canStop));
  }

  private chooseKernel(): KernelChoice | undefined {
    if (this.given.kernel !== undefined || !needsDraft(this.given)) return undefined;
    const run = this.active?.session.run;
    const addresses = run?.breakpoints.addresses.map((pc) => pc - run.dispatch.plan.image.start) ?? [];
    return guessKernel(this.program, addresses, this.request.cursorLine);
  }

  private activate(choice: KernelChoice | undefined): { launch: Launch; session: Session } {
    const { program, output, stage } = this;
    const launch = completeLaunch(this.given, program, choice);
    const debuggee = createDebuggee(launch, program, this.request, output);
    const session = stage.enter(debuggee, {
      failed: () => output.emit({ kind: 'exited', exitCode: EXIT_FAULT }),
      async finished() {
        output.print('stdout', await stage.track(debuggee.finish()));
        output.emit({ kind: 'exited', exitCode: EXIT_SUCCESS });
      },
    });
    this.active = { launch, session };
    return this.active;
  }

  private announceDraft(drafted: Launch): void {
    if (!needsDraft(this.given)) return;
    const configuration = Object.fromEntries(Object.entries(drafted).filter(([key]) => !(key in this.given)));
    this.output.print('console', describeDraft(drafted));
    this.output.emit({ kind: 'draft', configuration });
  }

  private async runFreely(choice: KernelChoice | undefined, signal: AbortSignal): Promise<void> {
    const { program, output } = this;
    const { runLaunch } = await import('../launch/run');
    const launch = completeLaunch(this.given, program, choice);
    this.announceDraft(launch);
    await runLaunch(launch, program, {
      signal,
      output: (text) => output.print('stdout', text),
      message: (text) => output.print('stderr', text),
    });
    output.emit({ kind: 'exited', exitCode: EXIT_SUCCESS });
  }
}
