/** `lanewise run`. */
import { resolve } from 'node:path';
import { isWholeProgram } from '../core/launch/hip/recognise';
import { parseJson, readLaunchFile } from '../core/launch/launch-file';
import { loadProgram } from '../core/launch/program';
import { runLaunch } from '../core/launch/run';
import { isPlainObject, type Launch, parseLaunch } from '../core/launch/schema';
import { UsageError } from '../core/support/errors';
import { ProgressBar } from './progress-bar';
import { FLAG_KEYS, type FlagKey, flagOf, LAUNCH_FLAGS, type RunFlags } from './run-command';
import { sourceOptionsOf } from './source-options';

type Settings = Record<string, unknown>;

export async function run(file: string, programArgs: readonly string[], flags: RunFlags): Promise<void> {
  const launch = await launchOf(file, programArgs, flags);
  const bar = new ProgressBar();
  const printer = (stream: NodeJS.WriteStream) => (text: string) => {
    bar.hide();
    stream.write(`${text}\n`);
  };
  const reporting = {
    message: printer(process.stderr),
    progress: (finished: number, total: number) => bar.update(finished, total),
  };
  try {
    if (isWholeProgram(launch)) {
      const [{ buildProgram }, { runProgram }] = await Promise.all([
        import('../core/launch/hip/build'),
        import('../core/launch/hip/run'),
      ]);
      const signal = interruption();
      const built = await buildProgram(launch, { purpose: 'run', signal });
      process.exitCode = await runProgram(built, {
        ...reporting,
        signal,
        output: undefined,
        kernelEnded: () => bar.reset(),
      });
    } else {
      const program = loadProgram(launch);
      await runLaunch(launch, program, { ...reporting, signal: interruption(), output: printer(process.stdout) });
    }
  } finally {
    bar.hide();
  }
}

/** A second Ctrl-C finds no listener, and ends the process at once. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  process.once('SIGINT', () => controller.abort());
  return controller.signal;
}

async function launchOf(file: string, programArgs: readonly string[], flags: RunFlags): Promise<Launch> {
  const isLaunchFile = /\.jsonc?$/i.test(file);
  if (!isLaunchFile && flags.configuration !== undefined) throw new UsageError('--configuration needs a launch.json');
  const program = flags.cwd === undefined ? file : resolve(file);
  const written = isLaunchFile ? await readLaunchFile(file, flags.configuration) : { program };
  const flagged = { ...(await settingsOf(flags)), ...(programArgs.length > 0 && { programArgs }) };
  return parseLaunch(overlay(written, flagged));
}

async function settingsOf(flags: RunFlags): Promise<Settings> {
  const { target, waveSize, includePaths, defines } = sourceOptionsOf(flags);
  const settings: Settings = {
    target,
    waveSize,
    defines,
    includePaths: includePaths?.map((folder) => resolve(folder)),
    sanitize: flags.sanitize,
  };
  for (const key of FLAG_KEYS) {
    const text = flags[key];
    if (text !== undefined) settings[key] = await parseFlag(key, text);
  }
  return settings;
}

/** What is not a number stays text, for the schema to refuse in its own words. */
async function parseFlag(key: FlagKey, text: string): Promise<unknown> {
  const toNumber = (part: string): unknown => (part.trim() === '' || Number.isNaN(Number(part)) ? part : Number(part));
  switch (LAUNCH_FLAGS[key]) {
    case 'name':
      return text;
    case 'number':
      return toNumber(text);
    case 'x,y,z':
      return text.replaceAll(/[[\]]/g, '').split(',').map(toNumber);
    case 'json':
      return parseJson(text, flagOf(key));
  }
}

/** Flags replace a file's keys, but add to its include paths, defines, buffers and registers. */
function overlay(written: Settings, flagged: Settings): Settings {
  const merged = { ...written };
  for (const [key, value] of Object.entries(flagged)) {
    const old = written[key];
    if (isPlainObject(old) && isPlainObject(value)) merged[key] = { ...old, ...value };
    else if (key === 'includePaths' && Array.isArray(old) && Array.isArray(value)) merged[key] = [...value, ...old];
    else if (value !== undefined) merged[key] = value;
  }
  return merged;
}
