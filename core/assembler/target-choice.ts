/** Where a target comes from when the file doesn't state one. */
import { mnemonicsOf, splitSuffix } from '../isa/opcodes';
import { defaultWaveSize, type Target, type TargetId, type WaveSize } from '../isa/target';
import { formatTargetId, parseTargetId, targetNamed } from '../isa/targets';
import { memoize } from '../support/memoize';
import type { SourceOptions, TargetOrigin } from './assembly';

export interface TargetChoice {
  readonly targetId: TargetId;
  readonly origin: TargetOrigin;
}

/** What the first RUN line of an LLVM test asks for. */
export interface RunLine {
  readonly targetId: TargetId;
  readonly triple: string | undefined;
  readonly waveSize: WaveSize | undefined;
}

export const DEFAULT_TARGET = targetNamed('gfx942');

/** Among targets that fit a file equally well, the earlier is taken: it is the one that more people write for. */
export const PREFERRED_TARGETS: readonly Target[] = [
  DEFAULT_TARGET,
  ...'gfx90a gfx950 gfx908 gfx906 gfx900 gfx1100 gfx1201 gfx1030 gfx1010 gfx1150'.split(' ').map(targetNamed),
];

const RUN_LINE_SEARCH_CHARACTERS = 50_000;

const ownMnemonics = memoize((target: Target) => new Set(mnemonicsOf(target)));

/** The option, else a RUN line, else the setting. An option or a setting that names no target is an error. */
export function targetFromOutside(
  options: SourceOptions,
  runLine: RunLine | undefined,
): TargetChoice | { error: string } | undefined {
  const chosen = (text: string, origin: TargetOrigin): TargetChoice | { error: string } => {
    const targetId = parseTargetId(text);
    return 'error' in targetId ? targetId : { targetId, origin };
  };
  if (options.target) return chosen(options.target, 'option');
  if (runLine !== undefined) return { targetId: runLine.targetId, origin: 'run-line' };
  return options.fallbackTarget ? chosen(options.fallbackTarget, 'setting') : undefined;
}

export function findRunLine(text: string): RunLine | undefined {
  for (const [line] of text.slice(0, RUN_LINE_SEARCH_CHARACTERS).matchAll(/\bRUN:.*/g)) {
    const processor = /-(?:mcpu|target-cpu|offload-arch)[= ]([\w:+-]+)/.exec(line)?.[1];
    const settings = [...line.matchAll(/[=,]"?([+-])(xnack|sramecc)\b/g)].map(([, sign, name]) => `:${name}${sign}`);
    const targetId = parseTargetId(`${processor}${settings.join('')}`);
    if ('error' in targetId) continue;
    const size = /(?:\+|-m)wavefrontsize(32|64)/i.exec(line)?.[1];
    const triple = /-m?(?:triple|target)[= ](amdgcn\S*)/.exec(line)?.[1];
    return { targetId, triple, waveSize: size === undefined ? undefined : size === '32' ? 32 : 64 };
  }
  return undefined;
}

/** A wave size that the target doesn't have counts for nothing. */
export function waveSizeOn(target: Target, wanted: WaveSize | undefined): WaveSize {
  return target.features.has('wave32') && wanted !== undefined ? wanted : defaultWaveSize(target);
}

/** The message for an option that the file's own statement contradicts. */
export function describeConflict(stated: TargetId, option: TargetId): string {
  return `the file is for ${formatTargetId(stated)}, but the target given is ${formatTargetId(option)}`;
}

/** Those with the fewest misfits, in their order. */
export function bestTargets(targets: readonly Target[], countMisfits: (target: Target) => number): readonly Target[] {
  if (targets.length === 1) return targets;
  const counts = targets.map(countMisfits);
  const fewest = Math.min(...counts);
  return targets.filter((_, index) => counts[index] === fewest);
}

/** Later targets accept many older names, but code is most likely for a target whose own names it uses. */
export function bestByOwnNames(targets: readonly Target[], mnemonics: readonly string[]): readonly Target[] {
  const plainNames = mnemonics.map((name) => splitSuffix(name).mnemonic);
  return bestTargets(targets, (target) => plainNames.filter((name) => !ownMnemonics(target).has(name)).length);
}
