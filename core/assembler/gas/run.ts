/** Goes through the lines, and hands each statement to what deals with it. */
import { didYouMean } from '../../support/suggest';
import { LimitFault, SourceFault } from '../builder/fault';
import { Limit } from '../limits';
import { runConditional } from './directives/conditionals';
import { runDescriptorField } from './directives/kernel';
import { callMacro } from './directives/macros';
import { assign } from './directives/symbols';
import { DIRECTIVES } from './directives/table';
import type { Pass } from './pass';
import { addSpelledInstruction, placeFixedInstructions, runInstruction } from './place-instruction';
import { Scanner } from './source/scanner';
import { EMPTY_STATEMENT, type Statement } from './source/statement';

export function runFrame(pass: Pass): void {
  const { frame, conditions } = pass;
  const { statements } = frame;
  while (frame.next < statements.length && pass.leaving === undefined) {
    frame.index = frame.next++;
    let statement: Statement | undefined = statements[frame.index];
    if (statement === EMPTY_STATEMENT) continue;
    for (; statement !== undefined; statement = statement.next) {
      pass.statement = statement;
      try {
        if (statement.fixed !== undefined && conditions.isActive && placeFixedInstructions(pass)) break;
        if (statement.directive !== undefined && runConditional(pass, statement.directive)) continue;
        if (conditions.isActive) runStatement(pass, statement);
      } catch (fault) {
        recover(pass, fault);
      }
    }
  }
}

function recover(pass: Pass, fault: unknown): void {
  if (!(fault instanceof SourceFault)) throw fault;
  const { reporter, includes } = pass.builder;
  // What a missing include would have defined is not reported again wherever it is used.
  const isFollowUp =
    /^syntax\/(?:undefined|unknown|expression)/.test(fault.code) && includes.some((include) => !include.found);
  if (!isFollowUp) reporter.reportFault(pass.place(fault.span), fault);
  if (reporter.isFull) reporter.reportFault(pass.place(), new LimitFault('the number of errors', Limit.diagnostics));
  if (fault instanceof LimitFault || reporter.isFull) pass.leaving = 'file';
}

function runStatement(pass: Pass, statement: Statement): void {
  const { kind, name, text, start, rest } = statement;
  if (kind === 'operation') {
    const macro = pass.macros.size > 0 ? pass.macros.get(name) : undefined;
    if (pass.isInferringTarget && macro === undefined) pass.observed.operations.add(statement);
    if (macro !== undefined) callMacro(pass, macro, new Scanner(text, rest));
    else if (statement.directive === undefined) runInstruction(pass, statement);
    else if (statement.directive !== '.long' || !addSpelledInstruction(pass, statement)) runDirective(pass, statement);
  } else if (kind === 'assignment') {
    assign(pass, name, { start, end: start + name.length }, new Scanner(text, rest));
  } else if (kind === 'label' || kind === 'entryLabel') {
    const label = pass.scope.defineLabel(name, pass.place({ start, end: rest }));
    if (kind === 'entryLabel') label.type = 'function';
  } else if (kind === 'malformed') {
    pass.builder.addBadLine(pass.place());
    throw new Scanner(text, start).expected('an instruction, a directive or a label');
  }
}

function runDirective(pass: Pass, statement: Statement): void {
  const { name, text, start, rest, directive = name } = statement;
  const scanner = new Scanner(text, rest);
  const handler = DIRECTIVES.get(directive) ?? (directive.startsWith('.amdhsa_') ? runDescriptorField : undefined);
  if (handler !== undefined) {
    handler(pass, scanner);
    scanner.expectEnd();
  } else if (!directive.startsWith('.cfi_')) {
    // It may be a misspelt macro, which could have done anything.
    pass.builder.addBadLine(pass.place());
    const suggestion = didYouMean(name, [...DIRECTIVES.keys(), ...pass.macros.keys()]);
    throw new SourceFault('syntax/unknown-directive', `${name} is no directive or macro${suggestion}`, {
      start,
      end: start + name.length,
    });
  }
}
