/** Places the instruction of a line, with its fixups. */
import type { Operand } from '../../isa/instruction';
import { printOperand } from '../../isa/print';
import type { EncodeError } from '../../isa/statement';
import { RelocationType } from '../../object/relocations';
import { encodingFault, LimitFault, type SourceFault } from '../builder/fault';
import { type Place, rangeOf } from '../builder/place';
import type { Value } from '../builder/symbol';
import { decodeStatement, type Encoding, encodeStatement, encodeText, parseReference } from './encode-statement';
import { DeferredExpression, type Expression, valueOf } from './expressions/expression';
import type { Pass } from './pass';
import { parseStatement, type Statement } from './source/statement';

const UPPER_CASE_REGISTER = /^(?:(?:[VSA]|TTMP)\d+|(?:VCC|EXEC)(?:_LO|_HI)?|M0)$/;

export function runInstruction(pass: Pass, statement: Statement): void {
  const { builder, scope } = pass;
  const place = pass.place();
  try {
    const first = encodeStatement(statement, builder.machine, scope);
    const encoding =
      'error' in first
        ? (retryAsOlderSpelling(pass, statement, first.error) ?? retryInOtherWaveSize(pass, statement, first.error))
        : first;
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

/**
 * Places the lines from the current one on for as long as their instructions are known, and says whether there was one.
 * Most of a long file goes through this loop after each keystroke. It is kept apart so that V8 has it optimised early,
 * and no rare statement undoes that.
 */
export function placeFixedInstructions(pass: Pass): boolean {
  const { builder, frame, macros, machine } = pass;
  const { statements, written, firstLine, index: first } = frame;
  if (pass.isInferringTarget || !builder.isBetweenInstructions) return false;
  const place = { file: frame.file, line: 0, column: 0, endColumn: 0, call: frame.call };
  for (let index = first; ; index++) {
    const statement = statements[index];
    const instruction = statement?.fixed?.machine === machine ? statement.fixed.instruction : undefined;
    if (statement === undefined || instruction === undefined || (macros.size > 0 && macros.has(statement.name)))
      return index > first;
    const { start, text } = written[index] ?? statement;
    frame.index = index;
    frame.next = index + 1;
    place.line = firstLine + index;
    place.column = start;
    place.endColumn = text.length;
    builder.addInstruction(instruction, place);
  }
}

/** Whether the line is a `.long` that spells one instruction, which is then added. */
export function addSpelledInstruction(pass: Pass, statement: Statement): boolean {
  const { builder } = pass;
  const instruction = builder.isBetweenInstructions ? decodeStatement(statement, builder.machine) : undefined;
  if (instruction !== undefined) builder.addInstruction(instruction, pass.place());
  return instruction !== undefined;
}

/** The assemblers of code object version 2 wanted a register pair as a global address even beside a scalar base. */
function retryAsOlderSpelling(pass: Pass, statement: Statement, error: EncodeError): Encoding | undefined {
  const { code, start, end, replacement = '' } = error;
  const isOldAddress = pass.builder.version === 2 && code === 'syntax/width' && /^v\d+$/.test(replacement);
  if (!isOldAddress || !statement.name.startsWith('global_')) return undefined;
  const text = statement.text.slice(statement.start);
  const encoding = encodeText(
    parseStatement(text.slice(0, start) + replacement + text.slice(end)),
    pass.machine,
    pass.scope,
  );
  const isAddress = (operand: Operand): boolean =>
    operand.role === 'vaddr' && printOperand(operand, pass.machine) === replacement;
  return 'instruction' in encoding && encoding.instruction.operands.some(isAddress) ? encoding : undefined;
}

function retryInOtherWaveSize(pass: Pass, statement: Statement, error: EncodeError): Encoding {
  const { otherWaveSize } = pass.premises;
  if (otherWaveSize === 'refuse') return { error };
  const { target, waveSize } = pass.machine;
  const other = pass.job.cache.machine(target, waveSize === 32 ? 64 : 32);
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
  const span = { start: statement.start + error.start, end: statement.start + error.end };
  const { statements, written, index } = pass.frame;
  return encodingFault(
    withCaseBlamed(pass, statement, error),
    span,
    statements[index] === written[index] ? rangeOf(pass.place(span)) : undefined,
  );
}

/** `V1` reads as a symbol, and the encoder's complaint about a number would hide the cause. */
function withCaseBlamed({ scope }: Pass, { text, start }: Statement, error: EncodeError): EncodeError {
  const written = text.slice(start + error.start, start + error.end);
  if (!UPPER_CASE_REGISTER.test(written) || scope.isDefined(written)) return error;
  const replacement = written.toLowerCase();
  return { ...error, message: `registers are written in lower case: ${replacement}, not ${written}`, replacement };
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
