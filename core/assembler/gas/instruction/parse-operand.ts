import type { ImmediateNotation } from '../../../isa/instruction';
import type { WrittenOperand, WrittenValue } from '../../../isa/statement';
import { isNamedNotation, VERSION_SYMBOLS } from '../../../isa/symbolic/immediates';
import type { ExpressionRead } from './expression-reader';
import type { OperandScanner } from './operand-scanner';
import { parseCalls } from './parse-calls';
import { isAtRegister, parseRegister } from './parse-register';

/** `notation` is that of the operand expected here, if it is an immediate. */
export function parseOperand<Reference>(
  scanner: OperandScanner<Reference>,
  notation: ImmediateNotation | undefined,
): WrittenOperand<Reference> {
  const start = scanner.position;
  if (notation !== undefined) return { value: parseImmediate(scanner, notation), start, end: scanner.end };

  const sext = scanner.acceptCall('sext');
  const hasMinus = acceptNegatingMinus(scanner);
  const hasNegCall = !hasMinus && scanner.acceptCall('neg');
  const hasAbsCall = scanner.acceptCall('abs');
  const hasBars = !hasAbsCall && scanner.accept('|');
  const value = parseValue(scanner, hasBars);
  if (hasBars) scanner.expect('|');
  if (hasAbsCall) scanner.expect(')');
  if (hasNegCall) scanner.expect(')');
  if (sext) scanner.expect(')');
  return { value, neg: hasMinus || hasNegCall, abs: hasAbsCall || hasBars, sext, start, end: scanner.end };
}

/** A minus is a source modifier before a register or an absolute value. Before anything else it is arithmetic. */
function acceptNegatingMinus(scanner: OperandScanner<unknown>): boolean {
  const { end } = scanner;
  if (!scanner.accept('-')) return false;
  const isAbsCall = scanner.peekWord() === 'abs' && scanner.isFollowedBy('abs', '(');
  if (scanner.isAt('|') || isAbsCall || isAtRegister(scanner)) return true;
  scanner.moveTo(end);
  return false;
}

function parseValue<Reference>(scanner: OperandScanner<Reference>, isBetweenBars: boolean): WrittenValue<Reference> {
  if (isAtRegister(scanner)) return parseRegister(scanner);
  if (scanner.peekWord() === 'off' && scanner.accept('off')) return { kind: 'off' };
  if (!scanner.acceptCall('lit')) return writtenNumber(scanner.expression(isBetweenBars), false);
  const value = writtenNumber(scanner.expression(), true);
  scanner.expect(')');
  return value;
}

function parseImmediate<Reference>(
  scanner: OperandScanner<Reference>,
  notation: ImmediateNotation,
): WrittenValue<Reference> {
  if (isNamedNotation(notation)) return { kind: 'name', name: scanner.word('a name') };
  const called = parseCalls(scanner, notation);
  if (called !== undefined) return { kind: 'integer', value: BigInt(called) };
  if (notation !== 'version') return parseValue(scanner, false);

  const withNumbers = scanner.text.replace(/\bUC_VERSION_\w+/g, (name) =>
    String(VERSION_SYMBOLS.get(name) ?? name).padStart(name.length),
  );
  return writtenNumber(scanner.expression(false, withNumbers), false);
}

function writtenNumber<Reference>(
  value: ExpressionRead<Reference>['value'],
  forceLiteral: boolean,
): WrittenValue<Reference> {
  if (typeof value === 'bigint') return { kind: 'integer', value, forceLiteral };
  if (typeof value === 'number') return { kind: 'float', value, forceLiteral };
  return { kind: 'reference', reference: value.reference };
}
