/** Directives that produce lines: macros, repeats and includes. */
import type { Span } from '../../../isa/statement';
import { LimitFault, redefinition, SourceFault } from '../../builder/fault';
import { type Place, rangeOf, siteOf } from '../../builder/place';
import { findInclude, missingInclude, readIncludedText } from '../../includes';
import { Limit } from '../../limits';
import {
  type AltMacroEvaluator,
  bindArguments,
  describeParameter,
  type Parameter,
  parseArgumentList,
  parseParameters,
} from '../macros/arguments';
import { type ParameterStyle, Template } from '../macros/template';
import { type Block, blockOf, type Directive, type Directives, type Pass } from '../pass';
import type { Scanner } from '../source/scanner';
import type { ParsedFile } from '../source/source-cache';

export interface Macro {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly body: Block;
  readonly place: Place;
  /** Made on first use, for each style. */
  readonly templates: Partial<Record<ParameterStyle, Template>>;
  calls: number;
}

const REPEATS = ['.rept', '.rep', '.irp', '.irpc'];

const unmatched =
  (opener: string): Directive =>
  (pass) => {
    throw new SourceFault('syntax/unmatched', `this ${pass.statement.name} has no ${opener}`);
  };

export const MACRO_DIRECTIVES: Directives = {
  '.macro': defineMacro,
  '.endm': endMacro,
  '.endmacro': endMacro,
  '.exitm': exitMacro,
  '.purgem': purgeMacro,
  '.altmacro': (pass) => {
    pass.altMacro = true;
  },
  '.noaltmacro': (pass) => {
    pass.altMacro = false;
  },
  '.rept': repeatCount,
  '.rep': repeatCount,
  '.irp': (pass, scanner) => repeatOver(pass, scanner, () => parseArgumentList(scanner, altEvaluator(pass))),
  '.irpc': (pass, scanner) =>
    repeatOver(pass, scanner, () => (scanner.peek() === '"' ? scanner.rawString() : scanner.rest()).split('')),
  '.endr': unmatched('.rept or .irp'),
  '.include': include,
};

export function callMacro(pass: Pass, macro: Macro, scanner: Scanner): void {
  const { name, body, parameters, templates } = macro;
  const place = pass.place();
  let values: string[];
  try {
    values = bindArguments(scanner, macro, altEvaluator(pass));
  } catch (fault) {
    pass.builder.addBadLine(place);
    throw fault;
  }
  const what = `the macro ${name}`;
  pass.chargeLines(body.statements.length + 1, what);
  const style = parameterStyle(pass);
  const template = (templates[style] ??= new Template(
    body.statements,
    parameters.map((parameter) => parameter.name),
    { style, hasCallNumber: true },
  ));
  const substitutions = { values, callNumber: pass.macroCalls++, repetition: macro.calls++ };
  const statements = template.expand(substitutions, pass.sources, pass.chargeCharacters);

  const depth = pass.conditions.open.length;
  pass.runNested({ ...body, statements }, { name, range: rangeOf(place), caller: place.call }, what);
  finishExpansion(pass, depth);
}

function defineMacro(pass: Pass, scanner: Scanner): void {
  const body = pass.takeBlock(['.endm', '.endmacro'], ['.macro']);
  const start = scanner.position;
  const name = scanner.name();
  const place = pass.place(scanner.spanFrom(start));
  const known = pass.macros.get(name);
  if (known !== undefined) throw redefinition(known);
  const parameters = parseParameters(scanner);
  pass.macros.set(name, { name, parameters, body, place, templates: {}, calls: 0 });
  const lastLine = body.firstLine + body.statements.length;
  pass.builder.macros.push({ name, parameters: parameters.map(describeParameter), range: rangeOf(place), lastLine });
}

/** One that `takeBlock` didn't see, because a label stands before it. */
function endMacro(pass: Pass, scanner: Scanner): void {
  if (pass.frame.call === undefined) unmatched('.macro')(pass, scanner);
  pass.leaving = 'expansion';
}

function exitMacro(pass: Pass): void {
  if (pass.depth === 0) throw new SourceFault('syntax/unmatched', '.exitm belongs inside a macro or a repeat');
  pass.leaving = 'expansion';
}

function purgeMacro(pass: Pass, scanner: Scanner): void {
  const name = scanner.name();
  if (!pass.macros.delete(name)) throw new SourceFault('syntax/undefined-macro', `there is no macro ${name}`);
}

/** Conditions that `.exitm` jumps out of are closed silently. */
function finishExpansion(pass: Pass, conditionDepth: number): void {
  pass.conditions.unwind(conditionDepth, pass.leaving === undefined ? pass.builder.reporter : undefined);
  if (pass.leaving === 'expansion') pass.leaving = undefined;
}

function repeatCount(pass: Pass, scanner: Scanner): void {
  const body = pass.takeBlock(['.endr'], REPEATS);
  const start = scanner.position;
  const count = pass.constant(scanner);
  if (count < 0n) throw new SourceFault('syntax/range', `a count of ${count} is negative`, scanner.spanFrom(start));
  scanner.expectEnd();
  if (count === 0n) return;
  repeat(
    pass,
    body,
    new Template(body.statements, [], { style: 'plain', hasCallNumber: false }),
    Number(count),
    () => [],
  );
}

function repeatOver(pass: Pass, scanner: Scanner, readValues: () => string[]): void {
  const body = pass.takeBlock(['.endr'], REPEATS);
  const name = scanner.name();
  if (!scanner.atEnd) scanner.expect(',');
  const values = readValues();
  const template = new Template(body.statements, [name], { style: parameterStyle(pass), hasCallNumber: true });
  repeat(pass, body, template, values.length, (round) => values.slice(round, round + 1));
}

function repeat(
  pass: Pass,
  body: Block,
  template: Template,
  count: number,
  valuesFor: (round: number) => string[],
): void {
  const what = pass.statement.name;
  pass.chargeLines(count * (body.statements.length + 1), `this ${what}`);
  const depth = pass.conditions.open.length;
  const callNumber = pass.macroCalls;
  for (let repetition = 0; repetition < count && pass.leaving === undefined; repetition++) {
    const statements = template.expand(
      { values: valuesFor(repetition), callNumber, repetition },
      pass.sources,
      pass.chargeCharacters,
    );
    pass.runNested(statements === body.statements ? body : { ...body, statements }, pass.frame.call, what);
  }
  finishExpansion(pass, depth);
}

function parameterStyle(pass: Pass): ParameterStyle {
  if (!pass.altMacro) return 'plain';
  if (!pass.job.allowsBareParameters) return 'joining';
  pass.observed.usedBareStyle = true;
  return 'bare';
}

function altEvaluator(pass: Pass): AltMacroEvaluator | undefined {
  return pass.altMacro ? (scanner) => pass.constant(scanner) : undefined;
}

function include(pass: Pass, scanner: Scanner): void {
  const start = scanner.position;
  const name = scanner.string();
  const span = scanner.spanFrom(start);
  scanner.expectEnd();
  const file = pass.job.inclusions.get(name) ?? readInclude(pass, name, span);
  pass.chargeLines(file.statements.length, `the include of ${name}`);
  pass.runNested(blockOf(file), pass.frame.call, `the include of ${name}`);
}

function readInclude(pass: Pass, name: string, span: Span): ParsedFile {
  const { path, content } = findInclude(name, [pass.frame.file, pass.job.main.path], pass.job.options, (candidate) => {
    return pass.files.get(candidate)?.text ?? readIncludedText(candidate, pass.job.options);
  });
  pass.builder.includes.push({ path, found: content !== undefined, range: siteOf(pass.place(span)) });
  if (content === undefined) {
    pass.builder.addBadLine(pass.place());
    throw missingInclude(name, span);
  }
  if (pass.builder.includes.length > Limit.includes) throw new LimitFault('the number of includes', Limit.includes);
  const file = pass.sources.file(path, content);
  pass.files.set(path, file);
  return file;
}
