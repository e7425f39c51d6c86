/** Assembles LLVM's syntax. One pass is usual; another follows only if the first began from a wrong premise. */
import type { Assembly, Source, SourceOptions } from '../assembly';
import { finishAssembly } from '../builder/finish';
import { startOfLine } from '../builder/place';
import { ProgramBuilder } from '../builder/program-builder';
import { Reporter } from '../builder/reporter';
import { constantOf } from '../builder/symbol';
import type { AssemblyCache } from '../cache';
import { syntaxErrors } from '../diagnostics';
import { recordPreprocessing } from '../preprocessor/preprocess';
import { describeConflict, findRunLine, targetFromOutside } from '../target-choice';
import { closeForgottenDescriptor } from './directives/kernel';
import { abiOfTriple, contradicts } from './directives/target';
import { valueOf } from './expressions/expression';
import { Pass } from './pass';
import { firstPremises, type Job, needsAnotherPass, type Premises, reconsider } from './premises';
import { runFrame } from './run';
import { prepareSource } from './source/preprocessed';
import { Scanner } from './source/scanner';
import { type ParsedFile, SourceCache } from './source/source-cache';

/** The premises that the last assembly ended with, which are the best start for the next. */
class LastPremises {
  premises: Premises | undefined;
}

const MAX_PASSES = 12;

export function assembleGas(source: Source, options: SourceOptions, cache: AssemblyCache): Assembly {
  cache.part(SourceCache).beginAssembly();
  const runLine = findRunLine(source.text);
  const wanted = targetFromOutside(options, runLine);
  const outside = wanted !== undefined && 'origin' in wanted ? wanted : undefined;
  const job = {
    ...prepareSource(source, options, outside?.targetId.target, cache),
    options,
    cache,
    runLine,
    outside,
    allowsBareParameters: true,
  };
  const problem = wanted !== undefined && 'error' in wanted ? wanted.error : undefined;

  const current = settle(job, problem);
  const errors = syntaxErrors(current.assembly).length;
  if (errors === 0 || !current.pass.observed.usedBareStyle) return current.assembly;
  // Older versions of LLVM wanted the backslash under `.altmacro` too, so files written for them may use a
  // parameter's name as a plain word: `vmcnt(\vmcnt)`.
  const older = settle({ ...job, allowsBareParameters: false }, problem);
  return syntaxErrors(older.assembly).length < errors ? older.assembly : current.assembly;
}

/** Repeats passes until one confirms its own premises. `problem` is a fault in the target given. */
function settle(job: Job, problem: string | undefined): { assembly: Assembly; pass: Pass } {
  const last = job.cache.part(LastPremises);
  let premises = firstPremises(job, last.premises);
  for (let count = 1; ; count++) {
    const pass = runPass(job, premises);
    const next = reconsider(job, pass);
    const mayRepeat = count < MAX_PASSES;
    if (mayRepeat && needsAnotherPass(premises, next)) {
      premises = { ...next, sizes: [] };
      continue;
    }
    if (problem !== undefined) pass.builder.reporter.report(startOfLine(job.main.path), 'syntax/target', problem);
    reportConflict(job, pass);
    const assembly = finishAssembly(pass.builder, 'gas', next.origin);
    const { sizes, areSettled } = checkSizes(pass);
    premises = { ...next, sizes };
    if (mayRepeat && !areSettled) continue;
    last.premises = { ...next, isFinal: false, sizes: [] };
    return { assembly, pass };
  }
}

/** The sizes that were assumed, as they come out now. The diagnostic counts only if no pass follows. */
function checkSizes({ builder: { reporter }, observed: { guesses } }: Pass): { sizes: bigint[]; areSettled: boolean } {
  const sizes = guesses.map(
    ({ expression, place }) => reporter.attempt(place, () => constantOf(valueOf(expression))) ?? 0n,
  );
  const unsettled = guesses.find((guess, index) => guess.assumed !== sizes[index]);
  if (unsettled !== undefined) reporter.report(unsettled.place, 'syntax/expression', 'this size depends on itself');
  return { sizes, areSettled: unsettled === undefined };
}

function runPass(job: Job, premises: Premises): Pass {
  const { cache, runLine } = job;
  const builder = new ProgramBuilder(
    cache.machine(premises.targetId.target, premises.waveSize),
    premises.targetId,
    cache,
  );
  if (runLine?.triple !== undefined) builder.abi = abiOfTriple(runLine.triple);
  if (job.preprocessed !== undefined) recordPreprocessing(builder, job.preprocessed);
  const pass = new Pass(job, premises, builder, runFrame);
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
  for (const [name, text] of Object.entries(pass.job.options.defines ?? {})) {
    const value = new Reporter().attempt(startOfLine(pass.job.main.path), () => {
      const scanner = new Scanner(String(text).trim(), 0);
      const constant = pass.constant(scanner);
      return scanner.atEnd ? constant : undefined;
    });
    if (value !== undefined) pass.scope.assign(name, value, undefined);
  }
}

function reportOpenComment(pass: Pass, { path, endsInComment }: ParsedFile): void {
  if (!endsInComment.at(-1)) return;
  const line = endsInComment.lastIndexOf(false) + 1;
  pass.builder.reporter.report(startOfLine(path, line), 'syntax/unclosed', 'this /* has no */');
}

function reportConflict({ outside }: Job, { builder, observed: { stated } }: Pass): void {
  if (outside?.origin === 'option' && stated !== undefined && contradicts(stated.targetId, outside.targetId)) {
    builder.reporter.report(stated.place, 'syntax/target', describeConflict(stated.targetId, outside.targetId));
  }
}
