/** Assembles SP3. A file states its family and wave size by running, so a wrong first guess costs another pass. */
import type { Target, WaveSize } from '../../isa/target';
import { formatTargetId } from '../../isa/targets';
import type { Assembly, Source, SourceOptions } from '../assembly';
import { finishAssembly } from '../builder/finish';
import { startOfLine } from '../builder/place';
import { ProgramBuilder } from '../builder/program-builder';
import type { AssemblyCache } from '../cache';
import {
  bestTargets,
  DEFAULT_TARGET,
  PREFERRED_TARGETS,
  type TargetChoice,
  targetFromOutside,
  waveSizeOn,
} from '../target-choice';
import { familyNamed, likelyTargets } from './asic';
import { wordOf } from './code/shader';
import { type ReadSource, readSource } from './read-source';
import type { Pass } from './run/pass';
import { runFile } from './run/run-file';
import { outerSymbols, visibleSymbols } from './symbols';
import type { Expression, Tree } from './syntax/tree';

interface Job {
  readonly read: ReadSource;
  readonly options: SourceOptions;
  readonly cache: AssemblyCache;
  /** From the option or the setting. */
  readonly outside: TargetChoice | undefined;
}

/** What the file says, or is taken to. */
interface Premises {
  readonly family: string;
  readonly waveSize: WaveSize | undefined;
}

interface Outcome extends TargetChoice {
  readonly pass: Pass;
}

const MOST_MISFITS_TRIED = 100;

export function assembleSp3(source: Source, options: SourceOptions, cache: AssemblyCache): Assembly {
  const wanted = targetFromOutside(options, undefined);
  const outside = wanted !== undefined && 'origin' in wanted ? wanted : undefined;
  const job = { read: readSource(source, options, cache), options, cache, outside };

  const guess = guessPremises(job.read.tree);
  const first = runWith(job, guess);
  const { family, waveSize = guess.waveSize } = first.pass.stated;
  const found = { family: family?.name ?? guess.family, waveSize };
  const { pass, origin } = found.family === guess.family && waveSize === guess.waveSize ? first : runWith(job, found);

  if (wanted !== undefined && 'error' in wanted)
    pass.builder.reporter.report(startOfLine(source.path), 'syntax/target', wanted.error);
  reportConflict(job, pass);
  return finishAssembly(pass.builder, 'sp3', origin, {
    visible: visibleSymbols(pass),
    addTo: (labels) => outerSymbols(pass, labels),
  });
}

function guessPremises({ operations }: Tree): Premises {
  const argumentOf = (property: string): Expression | undefined => {
    const found = operations.find((each) => each.kind === 'call' && each.call.callee.name === property);
    return found?.kind === 'call' ? found.call.arguments[0] : undefined;
  };
  const size = argumentOf('wave_size');
  const lanes = size?.kind === 'constant' ? size.value : undefined;
  return {
    family: wordOf(argumentOf('asic')) || 'DEFAULT',
    waveSize: lanes === 32n ? 32 : lanes === 64n ? 64 : undefined,
  };
}

function membersOf(name: string): readonly Target[] {
  const family = familyNamed(name);
  return typeof family === 'string' ? PREFERRED_TARGETS : family;
}

function runWith(job: Job, premises: Premises): Outcome {
  const { outside, read, options, cache } = job;
  const run = (choice: TargetChoice): Outcome => {
    const { target } = choice.targetId;
    // SP3 is older than wave32, so a shader that says nothing has 64 lanes.
    const waveSize = waveSizeOn(target, premises.waveSize ?? options.waveSize ?? options.fallbackWaveSize ?? 64);
    const builder = new ProgramBuilder(cache.machine(target, waveSize), choice.targetId, cache);
    return { ...choice, pass: runFile(read, builder, cache) };
  };
  const members = membersOf(premises.family);
  if (outside !== undefined && members.includes(outside.targetId.target)) return run(outside);

  const able = members.filter(({ features }) => premises.waveSize !== 32 || features.has('wave32'));
  const candidates = likelyTargets(able.length > 0 ? able : members, read.tree);
  const isSettled = new Set(members.map(({ instructionSet }) => instructionSet)).size === 1;
  const origin = isSettled ? 'file' : candidates.length === PREFERRED_TARGETS.length ? 'default' : 'instructions';
  return inferTarget(candidates, (target) => run({ targetId: { target }, origin }));
}

/** Starts with the likeliest, and moves on while another would take some line that this one refuses. */
function inferTarget(candidates: readonly Target[], run: (target: Target) => Outcome): Outcome {
  let best = run(candidates[0] ?? DEFAULT_TARGET);
  let untried = candidates.slice(1);
  while (untried.length > 0 && !best.pass.builder.isCutShort) {
    const misfits = [...best.pass.misfits.values()].slice(0, MOST_MISFITS_TRIED);
    const remaining = (target: Target): number => misfits.filter((fits) => !fits(target)).length;
    const [next] = bestTargets(untried, remaining);
    if (next === undefined || remaining(next) === misfits.length) break;
    untried = untried.filter((target) => target !== next);
    const outcome = run(next);
    if (outcome.pass.failedLines.size < best.pass.failedLines.size)
      best = { ...outcome, origin: outcome.origin === 'default' ? 'instructions' : outcome.origin };
  }
  return best;
}

function reportConflict({ outside }: Job, { builder, stated: { family } }: Pass): void {
  if (outside?.origin !== 'option' || family === undefined || membersOf(family.name).includes(outside.targetId.target))
    return;
  const message = `the file is for ${family.name}, but the target given is ${formatTargetId(outside.targetId)}`;
  builder.reporter.report(family.place, 'syntax/target', message);
}
