/** A whole launch at full speed, from its program to its summary. */
import { draftLaunch, needsDraft } from './draft';
import { finishLaunch } from './finish';
import { FullSpeed, type RunLaunchOptions } from './full-speed';
import { prepareLaunch } from './prepare';
import type { Program } from './program';
import type { Launch } from './schema';

/** Throws a `UserError` for a fault, a finding, a deadlock, a timeout or an interruption; nothing is saved then. */
export async function runLaunch(given: Launch, program: Program, options: RunLaunchOptions): Promise<void> {
  for (const warning of program.warnings) options.message(warning);
  const launch = needsDraft(given) ? draftLaunch(given, program) : given;
  const { grid, block, buffers = {}, args, registers } = launch;
  if (launch !== given && (registers !== undefined || args?.length !== 0)) {
    const draft = JSON.stringify({ grid, block, buffers, args, registers });
    options.message(`no arguments were given, so these are made up: ${draft}`);
  }

  const fullSpeed = new FullSpeed(launch, options);
  const prepared = prepareLaunch(launch, program, fullSpeed.prepareOptions);
  await fullSpeed.run(prepared.dispatch);
  fullSpeed.conclude();
  options.output(await finishLaunch(prepared));
}
