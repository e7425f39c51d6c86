/** A whole HIP program at full speed. */
import { FullSpeed, type RunLaunchOptions } from '../full-speed';
import type { BuiltProgram } from './build';
import { ProgramRun, type Supervisor } from './program-run';

export interface RunProgramOptions extends Omit<RunLaunchOptions, 'output' | 'print'>, Pick<Supervisor, 'output'> {
  /** Called after each kernel. */
  readonly kernelEnded?: () => void;
}

/** Gives the program's exit status. Throws a `UserError` for a fault, a finding, a timeout or an interruption. */
export async function runProgram(built: BuiltProgram, options: RunProgramOptions): Promise<number> {
  for (const warning of built.units.flatMap(({ warnings }) => warnings)) options.message(warning);
  const fullSpeed = new FullSpeed(built.launch, {
    ...options,
    output: (text) => run.print(`${text}\n`),
    print: (text) => run.print(text),
  });
  const run: ProgramRun = new ProgramRun(built, {
    output: options.output,
    message: (text) => options.message(text),
    async execute(kernel, signal) {
      const spentSeconds = run.stopwatch.seconds;
      run.stopwatch.start();
      await fullSpeed.run(kernel.prepare(fullSpeed.prepareOptions).dispatch, { signal, spentSeconds });
      options.kernelEnded?.();
    },
  });
  const status = await run.run(options.signal);
  fullSpeed.conclude();
  return status;
}
