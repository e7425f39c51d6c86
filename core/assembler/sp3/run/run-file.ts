/** Runs a whole file: for each shader the top level afresh, and then the shader. */
import type { LineSpan } from '../../assembly';
import { SourceFault } from '../../builder/fault';
import type { ProgramBuilder } from '../../builder/program-builder';
import { Reporter } from '../../builder/reporter';
import type { AssemblyCache } from '../../cache';
import { lastLineOf, locate } from '../../preprocessor/lines';
import { isCutShort, recordPreprocessing } from '../../preprocessor/preprocess';
import { addCodeEnd } from '../code/emit';
import { beginShader, endShader, WORKGROUP_IDS } from '../code/shader';
import type { ReadSource } from '../read-source';
import type { Block, Declarator, Routine } from '../syntax/tree';
import { evaluate } from './evaluate';
import { newFrame, Pass, StepLimitFault } from './pass';
import { Scope, Variable } from './scope';
import { ABANDONED, callFunction, runStatements } from './statements';

export function runFile(
  { preprocessed, tree, presets }: ReadSource,
  builder: ProgramBuilder,
  cache: AssemblyCache,
): Pass {
  const ownNames = new Set([...tree.ownNames, ...WORKGROUP_IDS, ...presets.map(({ name }) => name.name)]);
  const pass = new Pass(tree, ownNames, builder, cache, callFunction);
  recordPreprocessing(builder, preprocessed);
  builder.isCutShort = isCutShort(preprocessed);
  try {
    const shaders = tree.shaders.length > 0 ? tree.shaders : [undefined];
    for (const shader of builder.isCutShort ? [] : shaders) runShader(pass, shader, presets);
  } catch (fault) {
    if (fault instanceof SourceFault) reportLimit(pass, fault);
    else if (fault !== ABANDONED) throw fault;
    builder.isCutShort = true;
  }

  for (const { place, texts } of pass.printed.values())
    builder.reporter.report(place, 'style/print', texts.join('\n'), { severity: 'information' });
  for (const { name, line, parameters = [], body } of tree.functions) {
    const lastLine = body.closer?.line.line ?? body.statements.at(-1)?.line.line ?? line.line;
    builder.macros.push({
      name: name.name,
      parameters: parameters.map((each) => each.name),
      range: locate(line, name),
      lastLine,
    });
  }
  for (const [branch, wasTaken] of pass.branches) {
    const span = wasTaken || builder.isCutShort ? undefined : linesInside(branch);
    if (span !== undefined) builder.inactiveLines.push(span);
  }
  return pass;
}

function runShader(pass: Pass, routine: Routine | undefined, presets: readonly Declarator[]): void {
  const { top } = pass.tree;
  const predefined = new Scope(undefined);
  pass.scope = predefined;
  for (const preset of presets) definePreset(pass, preset);
  pass.scope = new Scope(predefined, top.body);
  pass.frame = newFrame(top.marks, undefined, 0);
  pass.shader = undefined;
  pass.outerScopes.push(pass.scope);
  runStatements(pass, top.body);
  if (routine === undefined) return;

  pass.scope = new Scope(pass.scope, routine.body);
  pass.frame = newFrame(routine.marks, undefined, 0);
  pass.line = routine.line;
  pass.outerScopes.push(pass.scope);
  const shader = beginShader(pass, routine, predefined);
  pass.shader = shader;
  runStatements(pass, routine.body);
  addCodeEnd(pass, shader);
  endShader(pass, shader);
}

/** A define that is no SP3 expression may be meant for other files, so it draws no error. */
function definePreset(pass: Pass, { name, value }: Declarator): void {
  const content = value && new Reporter().attempt(pass.place(name), () => evaluate(pass, value));
  if (content !== undefined) pass.scope.add(name.name, new Variable(content, 0, undefined));
  pass.depth = 0;
}

function reportLimit(pass: Pass, fault: SourceFault): void {
  const blamed = fault instanceof StepLimitFault ? fault : undefined;
  const place = blamed?.place ?? pass.place({ start: 0, end: pass.line.text.length });
  const rounds = blamed?.rounds.toLocaleString('en-US');
  const cause = blamed?.rounds ? `, after ${rounds} rounds of this loop` : '';
  pass.builder.reporter.report(place, fault.code, fault.message + cause);
}

function linesInside({ opener, closer }: Block): LineSpan | undefined {
  if (opener === undefined || opener.line.file !== closer?.line.file) return undefined;
  const span = { file: opener.line.file, firstLine: lastLineOf(opener.line) + 1, lastLine: closer.line.line - 1 };
  return span.firstLine <= span.lastLine ? span : undefined;
}
