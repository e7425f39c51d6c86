/** Assembles LLVM's syntax. One pass is usual; another follows only if the first began from a wrong premise. */
import { isDeepStrictEqual } from 'node:util';
import type { Target, WaveSize } from '../../isa/target';
import { parseTargetId } from '../../isa/targets';
import { interpretMetadata } from '../../object/metadata';
import type { Assembly, Source, SourceOptions } from '../assembly';
import { finishAssembly } from '../builder/finish';
import { constantOf } from '../builder/kernels';
import { ProgramBuilder } from '../builder/program-builder';
import { type Place, Reporter } from '../builder/reporter';
import type { AssemblyCache } from '../cache';
import {
  DEFAULT_TARGET,
  describeConflict,
  findRunLine,
  type RunLine,
  type TargetChoice,
  targetFromOutside,
  waveSizeOn,
} from '../target-choice';
import { closeForgottenDescriptor } from './directives/kernel';
import { abiOfTriple, contradicts } from './directives/target';
import { valueOf } from './expressions/expression';
import { TargetInference } from './infer-target';
import { Pass } from './pass';
import type { Premises } from './premises';
import { runFrame } from './run';
import { Scanner } from './source/scanner';
import { SourceCache, type SourceFile } from './source/source-cache';

interface Job {
  readonly main: SourceFile;
  readonly options: SourceOptions;
  readonly cache: AssemblyCache;
  readonly runLine: RunLine | undefined;
  readonly outside: ReturnType<typeof targetFromOutside>;
}

/** The premises that the last assembly ended with, which are the best start for the next. */
class LastPremises {
  premises: Premises | undefined;
}

const MAX_PASSES = 12;
const TAIL_CHARACTERS = 100_000;

export function assembleGas(source: Source, options: SourceOptions, cache: AssemblyCache): Assembly {
  const sources = cache.part(SourceCache);
  sources.beginAssembly();
  const runLine = findRunLine(source.text);
  const job = {
    main: sources.file(source.path, source.text),
    options,
    cache,
    runLine,
    outside: targetFromOutside(options, runLine),
  };
  const last = cache.part(LastPremises);

  let premises = firstPremises(job, last.premises);
  for (let count = 1; ; count++) {
    const pass = runPass(job, premises);
    const next = reconsider(job, pass);
    if (count < MAX_PASSES && needsAnotherPass(premises, next)) {
      premises = { ...next, sizes: [] };
      continue;
    }
    reportTargetProblems(job, pass);
    const assembly = finishAssembly(pass.builder, 'gas', next.origin);
    const sizes = pass.findings.guesses.map(
      ({ expression, place }) => pass.builder.reporter.attempt(place, () => constantOf(valueOf(expression))) ?? 0n,
    );
    const unsettled = pass.findings.guesses.find((guess, index) => guess.assumed !== sizes[index]);
    if (unsettled !== undefined && count < MAX_PASSES) {
      premises = { ...next, sizes };
      continue;
    }
    if (unsettled !== undefined)
      pass.builder.reporter.report(unsettled.place, 'syntax/expression', 'this size depends on itself');
    last.premises = next;
    return assembly;
  }
}

function runPass({ main, options, cache, runLine }: Job, premises: Premises): Pass {
  const builder = new ProgramBuilder(
    cache.machine(premises.targetId.target, premises.waveSize),
    premises.targetId,
    cache,
  );
  if (runLine?.triple !== undefined) builder.abi = abiOfTriple(runLine.triple);
  const pass = new Pass(main, builder, options, premises, cache, runFrame);
  defineFromOptions(pass);
  runFrame(pass);

  if (pass.leaving !== 'file') {
    pass.conditions.unwind(0, builder.reporter);
    closeForgottenDescriptor(pass);
    for (const file of pass.files.values()) reportOpenComment(pass, file);
  } else {
    // What the rest of the file would have defined is not missing.
    builder.isCutShort = builder.reporter.diagnostics.some(({ severity }) => severity === 'error');
  }
  for (const span of pass.conditions.inactiveLines()) builder.inactiveLines.push(span);
  return pass;
}

/** A value that is no expression is of use only to the preprocessor. */
function defineFromOptions(pass: Pass): void {
  for (const [name, text] of Object.entries(pass.options.defines ?? {})) {
    const value = new Reporter().attempt(startOf(pass.main), () => {
      const scanner = new Scanner(String(text).trim(), 0);
      const constant = pass.constant(scanner);
      return scanner.atEnd ? constant : undefined;
    });
    if (value !== undefined) pass.scope.assign(name, value, undefined);
  }
}

function reportOpenComment(pass: Pass, { path, endsInComment }: SourceFile): void {
  if (!endsInComment.at(-1)) return;
  const line = endsInComment.lastIndexOf(false) + 1;
  pass.builder.reporter.report(
    { file: path, line, column: 0, endColumn: 0, call: undefined },
    'syntax/unclosed',
    'this /* has no */',
  );
}

function reportTargetProblems({ main, outside }: Job, { builder, findings: { stated } }: Pass): void {
  if (outside !== undefined && 'error' in outside) {
    builder.reporter.report(startOf(main), 'syntax/target', outside.error);
  } else if (outside?.origin === 'option' && stated !== undefined && contradicts(stated.targetId, outside.targetId)) {
    builder.reporter.report(stated.place, 'syntax/target', describeConflict(stated.targetId, outside.targetId));
  }
}

function startOf({ path }: SourceFile): Place {
  return { file: path, line: 0, column: 0, endColumn: 0, call: undefined };
}

function firstPremises(job: Job, last: Premises | undefined): Premises {
  const { text } = job.main;
  const outside = job.outside !== undefined && 'origin' in job.outside ? job.outside : undefined;
  // A statement at the top ends a pass at once if the premise is wrong, but llc puts its own at the bottom.
  const choice =
    targetNamedIn(text.slice(-TAIL_CHARACTERS), /^\s*\.amd_amdgpu_isa\s+"(.*)"/m) ??
    outside ??
    targetNamedIn(text.slice(0, TAIL_CHARACTERS), /^\s*\.amdgcn_target\s+"(.*)"/m) ??
    last ??
    inferredTarget(job, [job.main]);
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

function inferredTarget({ cache, main }: Job, files: Iterable<SourceFile>): TargetChoice {
  const inMetadata = targetNamedIn(main.text.slice(-TAIL_CHARACTERS), /^\s*amdhsa\.target:\s*['"]?([^\s'"]+)/m);
  if (inMetadata !== undefined) return inMetadata;
  const target = cache.part(TargetInference).infer(files);
  return { targetId: { target: target ?? DEFAULT_TARGET }, origin: target === undefined ? 'default' : 'instructions' };
}

/** The premises that the pass should have had, going by what it found. */
function reconsider(job: Job, pass: Pass): Premises {
  const { stated, descriptorWaveSizes } = pass.findings;
  const outside = job.outside !== undefined && 'origin' in job.outside ? job.outside : undefined;
  const choice: TargetChoice = stated
    ? { targetId: stated.targetId, origin: 'file' }
    : (outside ?? inferredTarget(job, pass.files.values()));
  const { target } = choice.targetId;
  const sizes = descriptorWaveSizes.size > 0 ? descriptorWaveSizes : waveSizesInMetadata(pass);
  return { ...choice, ...waveSizeFor(job, target, sizes), sizes: pass.premises.sizes };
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

function needsAnotherPass(used: Premises, next: Premises): boolean {
  const sameSettings = next.origin === 'file' || isDeepStrictEqual(used.targetId, next.targetId);
  return (
    used.targetId.target !== next.targetId.target ||
    !sameSettings ||
    used.waveSize !== next.waveSize ||
    used.otherWaveSize !== next.otherWaveSize
  );
}
