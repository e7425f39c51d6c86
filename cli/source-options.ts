/** The options of every command that reads source files. */
import { type Command, InvalidArgumentError } from 'commander';
import type { SourceOptions } from '../core/assembler/assembly';
import { isCodeOrKind } from '../core/assembler/silencing';
import type { WaveSize } from '../core/isa/target';
import { parseTargetId } from '../core/isa/targets';

export interface SourceFlags {
  readonly target?: string;
  readonly waveSize?: WaveSize;
  readonly includePath?: readonly string[];
  readonly define?: Readonly<Record<string, string>>;
  readonly silence?: readonly string[];
}

export function withSourceOptions(command: Command): Command {
  return command
    .option('--target <processor>', 'the GPU, such as gfx942 or gfx90a:xnack-, if the file names none', parseTarget)
    .option('--wave-size <lanes>', '32 or 64, on gfx10 and later', parseWaveSize)
    .option('-I, --include-path <folder>', 'look for included files here too', addFolder)
    .option('-D, --define <name=value>', 'define a symbol; without a value it is 1', addDefinition);
}

export function sourceOptionsOf(flags: SourceFlags): SourceOptions {
  const { target, waveSize, includePath, define, silence } = flags;
  return { target, waveSize, includePaths: includePath, defines: define, silence };
}

export function addSilencedCodes(text: string, earlier: readonly string[] = []): string[] {
  const codes = text.split(',').map((code) => code.trim());
  if (!codes.every(isCodeOrKind))
    throw new InvalidArgumentError('give a code such as hazard/dpp, or a kind such as style');
  return [...earlier, ...codes];
}

function parseTarget(text: string): string {
  const id = parseTargetId(text);
  if ('error' in id) throw new InvalidArgumentError(id.error);
  return text;
}

function parseWaveSize(text: string): WaveSize {
  if (text !== '32' && text !== '64') throw new InvalidArgumentError('a wave has 32 or 64 lanes');
  return text === '32' ? 32 : 64;
}

function addFolder(folder: string, earlier: readonly string[] = []): string[] {
  return [...earlier, folder];
}

function addDefinition(text: string, earlier: SourceFlags['define']): SourceFlags['define'] {
  const [, name, value = '1'] = /^([A-Za-z_.$][\w.$]*)(?:=(.*))?$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('write NAME=VALUE');
  return { ...earlier, [name]: value };
}
