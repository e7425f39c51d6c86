/** A whole launch at full speed, from its program to its summary. */
import { type RunOptions, runDispatch } from '../simulator/run-dispatch';
import { UserError } from '../support/errors';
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

const MOST_FINDINGS = 20;

/** Throws a `UserError` for a fault, a finding, a deadlock, a timeout or an interruption; nothing is saved then. */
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
  let findingCount = 0;
  const sanitizer: PrepareOptions['sanitizer'] = {
    wants: () => true,
    found(fault) {
      if (++findingCount > MOST_FINDINGS)
        throw new UserError(`the sanitizer stopped the run after ${MOST_FINDINGS} findings`);
      options.message(fault.message);
      fault.dismiss();
    },
  };
  const prepared = prepareLaunch(
    launch,
    program,
    launch.sanitize ? { mode: 'debug', listener, sanitizer } : { mode: 'fast', listener },
  );
  const { signal, progress } = options;
  const threads = launch.sanitize ? 1 : launch.threads;
  await runDispatch(prepared.dispatch, { signal, progress, threads, timeoutSeconds: launch.timeout });
  if (findingCount > 0) throw new UserError(`the sanitizer has ${countOf(findingCount, 'finding')}`);
  if (exportCount > SHOWN_EXPORTS) options.output(`and ${countOf(exportCount - SHOWN_EXPORTS, 'more export')}`);
  options.output(await finishLaunch(prepared));
}
