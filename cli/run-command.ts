/** The options of `lanewise run`. The launch keys are flags too, described by the launch schema. */
import type { Command } from 'commander';
import { getDescription } from 'valibot';
import { launchSchema } from '../core/launch/schema';
import { type SourceFlags, withSourceOptions } from './source-options';

export type RunFlags = SourceFlags & Partial<Record<FlagKey | 'configuration', string>> & { sanitize?: boolean };

export type FlagKey = keyof typeof LAUNCH_FLAGS;

/** The form of each flag's value. Target, wave size, include paths and defines are source options. */
export const LAUNCH_FLAGS = {
  kernel: 'name',
  grid: 'x,y,z',
  block: 'x,y,z',
  buffers: 'json',
  args: 'json',
  registers: 'json',
  sharedMemory: 'number',
  stackSize: 'number',
  seed: 'number',
  timeout: 'number',
  threads: 'number',
  cwd: 'name',
  clang: 'name',
  compilerFlags: 'json',
  sources: 'json',
} as const;

export const FLAG_KEYS = Object.keys(LAUNCH_FLAGS) as readonly FlagKey[];

export function flagOf(key: FlagKey): string {
  return `--${key.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function addRunCommand(program: Command): void {
  const command = withSourceOptions(program.command('run'))
    .description('run a kernel or a whole HIP program in the simulator')
    .argument('<file>', 'a launch (.json), assembly, a code object or source for clang')
    .argument('[arguments...]', 'for main() of a whole HIP program, after --')
    .option('--configuration <name>', 'the configuration to take from a launch.json that has several')
    .option('--sanitize', 'look for races, missing waits and other such mistakes while the kernel runs');
  for (const key of FLAG_KEYS) {
    const sentence = getDescription(launchSchema.entries[key].wrapped) ?? '';
    command.option(`${flagOf(key)} <${LAUNCH_FLAGS[key]}>`, asPhrase(sentence));
  }
  command.action(async (file: string, programArgs: string[], flags: RunFlags) => {
    const { run } = await import('./run');
    await run(file, programArgs, flags);
  });
}

/** As the help of the other options is written: in lower case, with no full stop. */
function asPhrase(sentences: string): string {
  return sentences
    .replace(/\.$/, '')
    .replaceAll(
      /(^|\. )([A-Z])(?=[a-z ])/g,
      (_, stop: string, letter: string) => (stop && '; ') + letter.toLowerCase(),
    );
}
