/** Goes through the lines, and hands each statement to what deals with it. */
import type { EncodeError } from '../../isa/statement';
import { RelocationType } from '../../object/relocations';
import { didYouMean } from '../../support/suggest';
import { LimitFault, type Place, rangeOf, SourceFault } from '../builder/reporter';
import type { Value } from '../builder/symbol';
import { Limit } from '../limits';
import { runConditional } from './directives/conditionals';
import { runDescriptorField } from './directives/kernel';
import { callMacro } from './directives/macros';
import { assign } from './directives/symbols';
import { DIRECTIVES } from './directives/table';
import { DeferredExpression, type Expression, valueOf } from './expressions/expression';
import { decodeStatement, type Encoding, encodeStatement, encodeText, parseReference } from './instruction-memo';
import type { Pass } from './pass';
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
  const isFollowUp = /^syntax\/(?:undefined|unknown)/.test(fault.code) && includes.some((include) => !include.found);
  if (!isFollowUp) reporter.reportFault(pass.place(fault.span), fault);
  if (reporter.isFull) reporter.reportFault(pass.place(), new LimitFault('the number of errors', Limit.diagnostics));
  if (fault instanceof LimitFault || reporter.isFull) pass.leaving = 'file';
}

function runStatement(pass: Pass, statement: Statement): void {
  const { kind, name, text, start, rest } = statement;
  if (kind === 'operation') {
    const macro = pass.macros.size > 0 ? pass.macros.get(name) : undefined;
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

function addSpelledInstruction(pass: Pass, statement: Statement): boolean {
  const { builder } = pass;
  const instruction = builder.isBetweenInstructions ? decodeStatement(statement, builder.machine) : undefined;
  if (instruction !== undefined) builder.addInstruction(instruction, pass.place());
  return instruction !== undefined;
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

function runInstruction(pass: Pass, statement: Statement): void {
  const { builder, scope } = pass;
  const place = pass.place();
  try {
    const first = encodeStatement(statement, builder.machine, scope);
    const encoding = 'error' in first ? retryInOtherWaveSize(pass, statement, first.error) : first;
    if ('error' in encoding) throw faultFrom(pass, statement, encoding.error);
    if (encoding.fixups.length === 0) {
      builder.addInstruction(encoding.instruction, place);
      return;
    }
    // `.` is the instruction's own address, so references are read before it is added.
    const fixups = encoding.fixups.map((fixup) => ({
      fixup,
      expression: parseReference(statement, fixup.reference, scope),
    }));
    const row = builder.addInstruction(encoding.instruction, place);
    for (const { fixup, expression } of fixups) {
      const value = fixup.kind === 'literal' ? literalValue(expression) : valueOf(expression);
      builder.addFixup(row, fixup, value, placeIn(pass, statement, fixup));
    }
  } catch (fault) {
    if (!(fault instanceof LimitFault)) builder.addBadLine(place);
    throw fault;
  }
}

function retryInOtherWaveSize(pass: Pass, statement: Statement, error: EncodeError): Encoding {
  const { otherWaveSize } = pass.premises;
  if (otherWaveSize === 'refuse') return { error };
  const { target, waveSize } = pass.machine;
  const other = pass.cache.machine(target, waveSize === 32 ? 64 : 32);
  const encoding = encodeText(statement, other, pass.scope);
  if ('error' in encoding) return { error };
  if (otherWaveSize === 'warn') {
    const message = `this is wave${other.waveSize} code, but the kernel's descriptor asks for wave${waveSize}`;
    pass.builder.reporter.report(placeIn(pass, statement, error), 'descriptor/wave-size', message, {
      severity: 'warning',
    });
  }
  return encoding;
}

function placeIn(pass: Pass, { start }: Statement, span: { start: number; end: number }): Place {
  return pass.place({ start: start + span.start, end: start + span.end });
}

function faultFrom(pass: Pass, statement: Statement, error: EncodeError): SourceFault {
  const { code, message, replacement } = error;
  const span = { start: statement.start + error.start, end: statement.start + error.end };
  const { statements, written, index } = pass.frame;
  if (replacement === undefined || statements[index] !== written[index]) return new SourceFault(code, message, span);
  const title = replacement === '' ? 'Remove it' : `Change to ${replacement}`;
  return new SourceFault(code, message, span, {
    fix: { title, edits: [{ range: rangeOf(pass.place(span)), text: replacement }] },
  });
}

/** In a literal, LLVM takes a bare label as its distance from the literal, unless something is subtracted from it. */
function literalValue(expression: Expression): Value {
  if (typeof expression === 'bigint' || !isRelative(expression)) return valueOf(expression);
  const deferred = new DeferredExpression(expression);
  return {
    resolve() {
      const value = deferred.resolve();
      const isBareLabel = value.symbol !== undefined && value.base === undefined && value.relocation === undefined;
      return isBareLabel ? { ...value, relocation: RelocationType.rel32 } : value;
    },
  };
}

function isRelative(expression: Expression): boolean {
  let node = expression;
  while (typeof node !== 'bigint' && node.kind === 'binary' && node.operator.symbol === '+') {
    node = typeof node.left === 'bigint' ? node.right : node.left;
  }
  return typeof node !== 'bigint' && node.kind === 'symbol';
}
