/** A file may say late what decides its first line, so a pass starts from premises and reports what it found. */
import { isDeepStrictEqual } from 'node:util';
import type { Target, TargetId, WaveSize } from '../../isa/target';
import { parseTargetId } from '../../isa/targets';
import { interpretMetadata } from '../../object/metadata';
import type { SourceOptions, TargetOrigin } from '../assembly';
import type { Place } from '../builder/place';
import type { AssemblyCache } from '../cache';
import { DEFAULT_TARGET, type RunLine, type TargetChoice, waveSizeOn } from '../target-choice';
import type { Expression } from './expressions/expression';
import { TargetInference } from './infer-target';
import type { Pass } from './pass';
import type { PreparedSource } from './source/preprocessed';
import type { Statement } from './source/statement';

export interface Job extends PreparedSource {
  readonly options: SourceOptions;
  readonly cache: AssemblyCache;
  readonly runLine: RunLine | undefined;
  /** From the option, the RUN line or the setting. */
  readonly outside: TargetChoice | undefined;
  /** Under `.altmacro`, a parameter needs no backslash. */
  readonly allowsBareParameters: boolean;
}

export interface Premises {
  readonly targetId: TargetId;
  readonly origin: TargetOrigin;
  /** The target is a guess that no later pass should revise. */
  readonly isFinal?: boolean;
  readonly waveSize: WaveSize;
  /**
   * What becomes of an instruction that is valid only in the other wave size. LLVM knows only the size that it was
   * given, so it accepts wave32 code under a wave64 descriptor; a file may also have kernels of both sizes.
   */
  readonly otherWaveSize: 'refuse' | 'warn' | 'accept';
  /** Values for `Observations.guesses`, in their order. */
  readonly sizes: readonly bigint[];
}

export interface Observations {
  stated: { readonly targetId: TargetId; readonly place: Place } | undefined;
  /** While nothing names the target: the instructions and directives that were reached, which then suggest one. */
  readonly operations: Set<Statement>;
  /** Some parameter could have been replaced without a backslash. */
  usedBareStyle: boolean;
  readonly descriptorWaveSizes: Set<WaveSize>;
  readonly guesses: { readonly expression: Expression; readonly assumed: bigint; readonly place: Place }[];
}

/** How much of either end of a file is searched for a first guess. */
const SEARCHED_CHARACTERS = 100_000;

/** The best guess without reading the file; `last` is what the previous assembly ended with. */
export function firstPremises(job: Job, last: Premises | undefined): Premises {
  const { text } = job.main;
  const { outside } = job;
  // A statement at the top ends a pass at once if the premise is wrong, but llc puts its own at the bottom.
  const choice =
    targetNamedIn(text.slice(-SEARCHED_CHARACTERS), /^[ \t]*\.amd_amdgpu_isa\s+"(.*)"/m) ??
    outside ??
    targetNamedIn(text.slice(0, SEARCHED_CHARACTERS), /^[ \t]*\.amdgcn_target\s+"(.*)"/m) ??
    (last?.origin === 'instructions' || last?.origin === 'default' ? last : undefined) ??
    inferredTarget(job, job.main.statements);
  const { targetId, origin } = choice;
  if (last?.targetId.target === targetId.target)
    return { ...last, targetId, origin, ...waveSizeFromOutside(job, targetId.target) };
  const mayBeWave64 = targetId.target.features.has('wave32') && /\.amdhsa_wavefront_size32[ \t]+0\b/.test(text);
  return { targetId, origin, ...waveSizeFor(job, targetId.target, new Set(mayBeWave64 ? [64] : [])), sizes: [] };
}

function targetNamedIn(text: string, pattern: RegExp): TargetChoice | undefined {
  const name = pattern.exec(text)?.[1];
  const targetId = name === undefined ? undefined : parseTargetId(name);
  return targetId === undefined || 'error' in targetId ? undefined : { targetId, origin: 'file' };
}

function inferredTarget({ cache, main }: Job, lines: Iterable<Statement>): TargetChoice {
  const inMetadata = targetNamedIn(main.text.slice(-SEARCHED_CHARACTERS), /^[ \t]*amdhsa\.target:\s*['"]?([^\s'"]+)/m);
  if (inMetadata !== undefined) return inMetadata;
  const target = cache.part(TargetInference).infer(lines);
  return { targetId: { target: target ?? DEFAULT_TARGET }, origin: target === undefined ? 'default' : 'instructions' };
}

/** The premises that the pass should have had, going by what it found. */
export function reconsider(job: Job, pass: Pass): Premises {
  const { descriptorWaveSizes } = pass.observed;
  const choice = reconsiderTarget(job, pass);
  const { target } = choice.targetId;
  const sizes = descriptorWaveSizes.size > 0 ? descriptorWaveSizes : waveSizesInMetadata(pass);
  return { ...choice, ...waveSizeFor(job, target, sizes), sizes: pass.premises.sizes };
}

function reconsiderTarget(
  job: Job,
  { observed, premises, builder, files }: Pass,
): TargetChoice & { isFinal?: boolean } {
  if (observed.stated !== undefined) return { targetId: observed.stated.targetId, origin: 'file' };
  if (job.outside !== undefined) return job.outside;
  if (premises.isFinal) return premises;
  // A file that turns the guess down with `.error` hasn't shown its code, so all its lines count.
  const isTurnedDown = builder.reporter.diagnostics.some(({ code }) => code === 'syntax/error-directive');
  if (!isTurnedDown) return inferredTarget(job, observed.operations);
  return {
    ...inferredTarget(
      job,
      [...files.values()].flatMap((file) => file.statements),
    ),
    isFinal: true,
  };
}

function waveSizesInMetadata({ builder }: Pass): Set<WaveSize> {
  if (!builder.machine.target.features.has('wave32')) return new Set();
  const kernels = builder.metadata.flatMap((block) => interpretMetadata(block.document).kernels);
  return new Set(kernels.map((kernel) => (kernel.wavefrontSize === 64 ? 64 : 32)));
}

type WaveChoice = Pick<Premises, 'waveSize' | 'otherWaveSize'>;

function waveSizeFromOutside({ options, runLine }: Job, target: Target): WaveChoice | undefined {
  const wanted = options.waveSize ?? runLine?.waveSize;
  if (wanted === undefined && target.features.has('wave32')) return undefined;
  return { waveSize: waveSizeOn(target, wanted), otherWaveSize: 'refuse' };
}

function waveSizeFor(job: Job, target: Target, stated: ReadonlySet<WaveSize>): WaveChoice {
  const outside = waveSizeFromOutside(job, target);
  if (outside !== undefined) return outside;
  if (stated.size > 1) return { waveSize: 32, otherWaveSize: 'accept' };
  if (stated.size === 0) return { waveSize: job.options.fallbackWaveSize ?? 32, otherWaveSize: 'refuse' };
  return stated.has(64) ? { waveSize: 64, otherWaveSize: 'warn' } : { waveSize: 32, otherWaveSize: 'refuse' };
}

export function needsAnotherPass(used: Premises, next: Premises): boolean {
  const sameSettings = next.origin === 'file' || isDeepStrictEqual(used.targetId, next.targetId);
  return (
    used.targetId.target !== next.targetId.target ||
    !sameSettings ||
    used.waveSize !== next.waveSize ||
    used.otherWaveSize !== next.otherWaveSize
  );
}
