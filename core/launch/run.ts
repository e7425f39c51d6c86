/** A whole launch at full speed, from its program to its summary. */
import { type RunOptions, runDispatch } from '../simulator/run-dispatch';
import { countOf } from '../support/wording';
import { draftLaunch, needsDraft } from './draft';
import { describeExport, SHOWN_EXPORTS } from './exports';
import { finishLaunch } from './finish';
import { type PrepareOptions, prepareLaunch } from './prepare';
import type { Program } from './program';
import type { Launch } from './schema';

export interface RunLaunchOptions extends Pick<RunOptions, 'signal' | 'progress'> {
  /** Takes results, a line or more at a time. */
  output(text: string): void;
  /** Takes warnings and notes likewise. */
  message(text: string): void;
}

/** Throws a `UserError` for a fault, a deadlock, a timeout or an interruption; nothing is saved then. */
export async function runLaunch(given: Launch, program: Program, options: RunLaunchOptions): Promise<void> {
  for (const warning of program.warnings) options.message(warning);
  const launch = needsDraft(given) ? draftLaunch(given, program) : given;
  const { grid, block, buffers = {}, args, registers } = launch;
  if (launch !== given && (registers !== undefined || args?.length !== 0)) {
    const draft = JSON.stringify({ grid, block, buffers, args, registers });
    options.message(`no arguments were given, so these are made up: ${draft}`);
  }

  let exportCount = 0;
  const listener: PrepareOptions['listener'] = {
    warning: (text) => options.message(text),
    export(wave, record) {
      if (++exportCount <= SHOWN_EXPORTS) options.output(describeExport(wave, record));
    },
  };
  const prepared = prepareLaunch(launch, program, { mode: 'fast', listener });
  const { signal, progress } = options;
  await runDispatch(prepared.dispatch, { signal, progress, threads: launch.threads, timeoutSeconds: launch.timeout });
  if (exportCount > SHOWN_EXPORTS) options.output(`and ${countOf(exportCount - SHOWN_EXPORTS, 'more export')}`);
  options.output(await finishLaunch(prepared));
}
