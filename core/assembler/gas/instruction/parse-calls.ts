/** Operands that are written as calls, such as `hwreg(HW_REG_MODE, 0, 4)` and `vmcnt(0) & lgkmcnt(0)`. */
import { Refusal } from '../../../isa/refusal';
import type { Call, ModifierArgument } from '../../../isa/statement';
import { type CallKind, callKind, evaluateCalls, isCallKeyword } from '../../../isa/symbolic/calls';
import type { OperandScanner } from './operand-scanner';

/** These kinds have several calls to an operand, joined by blanks or by one of the `joiners`. */
const SERIES: Partial<Record<CallKind, { readonly joiners: readonly string[]; readonly example: string }>> = {
  waitcnt: { joiners: ['&', ','], example: 'vmcnt, expcnt or lgkmcnt' },
  depctr: { joiners: ['&', ','], example: 'a counter such as depctr_va_vdst' },
  delay: { joiners: ['|'], example: 'instid0, instskip or instid1' },
};

/** Functions of the expression language, which may start any operand. */
const EXPRESSION_FUNCTIONS = ['max', 'or', 'alignto'];

/** The value of the operand that starts here, if it is written as calls of this kind. */
export function parseCalls(scanner: OperandScanner<unknown>, kind: CallKind): number | undefined {
  const calls =
    kind === 'hwreg' && scanner.isAt('{') ? [parseHardwareRegisterFields(scanner)] : parseSeries(scanner, kind);
  if (calls.length === 0) return undefined;
  const value = evaluateCalls(calls, scanner.target);
  if (typeof value !== 'number') throw new Refusal(value.error);
  return value;
}

function parseSeries(scanner: OperandScanner<unknown>, kind: CallKind): Call[] {
  const word = scanner.peekWord();
  const series = SERIES[kind];
  if (word === '' || !scanner.isFollowedBy(word, '(') || EXPRESSION_FUNCTIONS.includes(word)) return [];
  if (callKind(word) !== kind) return series === undefined ? [] : scanner.refuseHere(series.example);

  const calls = [parseCall(scanner, kind)];
  while (series !== undefined && !scanner.isAtEnd) {
    series.joiners.some((joiner) => scanner.accept(joiner));
    calls.push(parseCall(scanner, kind));
  }
  return calls;
}

function parseCall(scanner: OperandScanner<unknown>, kind: CallKind): Call {
  const start = scanner.position;
  const name = scanner.word('a name and its value in brackets');
  const values: ModifierArgument[] = [];
  scanner.expect('(');
  while (!scanner.accept(')')) {
    if (values.length > 0 && !scanner.accept(',')) scanner.refuseHere("',' or ')'");
    values.push(parseArgument(scanner, kind, values.length));
  }
  return { name, arguments: values, ...scanner.spanFrom(start) };
}

function parseArgument(scanner: OperandScanner<unknown>, kind: CallKind, position: number): ModifierArgument {
  if (scanner.accept('"')) {
    const text = scanner.word('a mask');
    scanner.expect('"');
    return text;
  }
  const start = scanner.position;
  const word = scanner.peekWord();
  if (word !== '' && isCallKeyword(kind, word, position, scanner.target)) return scanner.word('a name');
  if (!/^(HW_REG|MSG|GS_OP|SYSMSG_OP)_/.test(word)) return scanner.integer('the argument');

  // This is a symbol of the file's own, or else a name that the evaluator will call unknown.
  const value = scanner.expression();
  return typeof value === 'bigint' ? Number(value) : scanner.text.slice(start, scanner.end);
}

/** `{id: 1, offset: 0, size: 4}`, in any order. */
function parseHardwareRegisterFields(scanner: OperandScanner<unknown>): Call {
  const start = scanner.position;
  const fields = new Map<string, number>();
  scanner.expect('{');
  do {
    if (!['id', 'offset', 'size'].includes(scanner.peekWord())) scanner.refuseHere('id, offset or size');
    const name = scanner.word('a field');
    scanner.expect(':');
    fields.set(name, scanner.integer(name));
  } while (scanner.accept(','));
  scanner.expect('}');
  const values = [fields.get('id') ?? 0, fields.get('offset') ?? 0, fields.get('size') ?? 32];
  return { name: 'hwreg', arguments: values, ...scanner.spanFrom(start) };
}
