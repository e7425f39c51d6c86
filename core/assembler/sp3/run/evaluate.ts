/** Gives expressions their values. */
import { registerRange, registersAfter } from '../../../isa/register-names';
import type { ModifierArgument, Span } from '../../../isa/statement';
import { type CallKind, callKind, isCallKeyword } from '../../../isa/symbolic/calls';
import { didYouMean } from '../../../support/suggest';
import { countOf } from '../../../support/wording';
import { ALREADY_REPORTED, SourceFault } from '../../builder/fault';
import { ProgramSymbol } from '../../builder/symbol';
import { truth } from '../../c-operators';
import type { CallExpression, Expression, IndexExpression, Name } from '../syntax/tree';
import { BUILTIN_FUNCTIONS, builtinValue, symbolicValue, toArgument, versionField } from './builtins';
import { applyBinary, applyUnary, isTrue } from './operators';
import type { Pass } from './pass';
import { isRegister, listOf, requireOnTarget } from './registers';
import { type Content, SPOILT, UNSET } from './scope';
import { isKind, type Labels, requireInteger, type Value, wrongType } from './values';

/** Looking for a similar name takes time in proportion to the file, so only the first few errors get one. */
const MAX_SUGGESTIONS = 20;

export function evaluate(pass: Pass, expression: Expression): Value {
  pass.descend();
  const value = compute(pass, expression);
  pass.depth--;
  return value;
}

export function holds(pass: Pass, condition: Expression): boolean {
  return isTrue(evaluate(pass, condition), condition);
}

/** Whether this is a bare word that the program gives no meaning, and that may so be a keyword of an operand. */
export function isFreeWord(pass: Pass, expression: Expression): expression is Name {
  return expression.kind === 'name' && !pass.scope.find(expression.name) && !pass.frame.marks.has(expression.name);
}

export function suggestionFor(pass: Pass, name: string, candidates: () => string[]): string {
  const { failedLines, line } = pass;
  return failedLines.has(line) || failedLines.size > MAX_SUGGESTIONS ? '' : didYouMean(name, candidates());
}

export function functionNames(pass: Pass): string[] {
  return pass.scope.chain().flatMap(({ block }) => [...(block?.functions.keys() ?? [])]);
}

export function undefinedName(pass: Pass, span: Name): SourceFault {
  return new SourceFault('syntax/undefined-symbol', explainUndefined(pass, span.name), span);
}

function explainUndefined(pass: Pass, name: string): string {
  const { tree, scope, frame, target } = pass;
  const owner = pass.ownNames.has(name) && [...tree.shaders, ...tree.functions].find(({ marks }) => marks.has(name));
  if (owner)
    return `the label ${name} belongs to ${owner.name.name}: to share it, declare it with label at the top level`;

  const axis = /^s_tgid_([xyz])$/.exec(name)?.[1];
  if (axis !== undefined && axis !== 'x' && target.features.has('architectedSgprs'))
    return `${target.name} has no ${name}: the workgroup's y and z are the low and high half of ttmp7`;
  if (axis !== undefined) return `${name} exists only after tgid_${axis}_en(1)`;

  const visible = (): string[] => [
    ...scope.chain().flatMap(({ variables }) => [...(variables?.keys() ?? [])]),
    ...frame.marks,
  ];
  const hint = /^[A-Z][A-Z\d_]+$/.test(name) ? ': declare it with var, or give it with -D or lanewise.defines' : '';
  return `${name} is not defined${suggestionFor(pass, name, visible) || hint}`;
}

function compute(pass: Pass, expression: Expression): Value {
  switch (expression.kind) {
    case 'constant':
      return expression.value;
    case 'name':
      return valueOfName(pass, expression);
    case 'binary': {
      const { operator, left, right } = expression;
      if (operator.symbol === '&&') return truth(holds(pass, left) && holds(pass, right));
      if (operator.symbol === '||') return truth(holds(pass, left) || holds(pass, right));
      return applyBinary(operator, evaluate(pass, left), evaluate(pass, right), expression);
    }
    case 'call':
      return valueOfCall(pass, expression);
    case 'index':
      return valueOfIndex(pass, expression);
    case 'unary':
      return applyUnary(expression.operator, evaluate(pass, expression.operand), expression);
    case 'choice':
      return evaluate(pass, holds(pass, expression.condition) ? expression.ifTrue : expression.ifFalse);
    case 'list':
      return listOf(
        expression.items.map((item) => evaluate(pass, item)),
        expression,
        pass.target,
      );
    case 'fields':
      return expression.fields
        .map((field) => versionField(field.name, field.value ? evaluate(pass, field.value) : 1n, field))
        .reduce((bits, field) => bits | field);
  }
}

function valueOfName(pass: Pass, span: Name): Value {
  const content = pass.scope.find(span.name)?.content ?? pass.ownLabel(span.name) ?? builtinValue(pass, span);
  if (content === undefined) throw undefinedName(pass, span);
  return typeof content === 'symbol' ? refuseContent(content, `${span.name} has no value yet`, span) : content;
}

function refuseContent(content: Content, ifUnset: string, span: Span): never {
  throw content === SPOILT ? ALREADY_REPORTED : new SourceFault('syntax/expression', ifUnset, span);
}

function valueOfCall(pass: Pass, call: CallExpression): Value {
  const { name } = call.callee;
  const found = pass.scope.findFunction(name);
  if (found !== undefined) {
    const result = pass.callFunction(pass, found, call);
    return result === UNSET || result === SPOILT ? refuseContent(result, `${name} returns no value`, call) : result;
  }
  const kind = callKind(name);
  if (kind !== undefined) {
    const values = call.arguments.map((argument, position) => symbolicArgument(pass, kind, argument, position));
    return symbolicValue(pass, call, values);
  }
  const builtin = BUILTIN_FUNCTIONS.get(name);
  if (builtin === undefined) {
    const suggestion = suggestionFor(pass, name, () => [
      ...functionNames(pass),
      'hwreg',
      'sendmsg',
      'vmcnt',
      'lgkmcnt',
    ]);
    throw new SourceFault('syntax/undefined-symbol', `no function is named ${name}${suggestion}`, call.callee);
  }
  return builtin(evaluate(pass, onlyArgumentOf(call)));
}

export function onlyArgumentOf(call: CallExpression): Expression {
  const [argument] = call.arguments;
  if (argument === undefined || call.arguments.length > 1) throw wrongArgumentCount(call, 1);
  return argument;
}

export function wrongArgumentCount(call: CallExpression, wanted: number): SourceFault {
  const message = `${call.callee.name} takes ${countOf(wanted, 'argument')}, not ${call.arguments.length}`;
  return new SourceFault('syntax/arguments', message, call);
}

function symbolicArgument(pass: Pass, kind: CallKind, argument: Expression, position: number): ModifierArgument {
  if (isFreeWord(pass, argument) && builtinValue(pass, argument) === undefined) {
    const { name } = argument;
    if (isCallKeyword(kind, name, position, pass.target) || /^(?:HW_REG|MSG|GS_OP|SYSMSG_OP)_/.test(name)) return name;
  }
  return toArgument(evaluate(pass, argument), 'this function', argument);
}

function valueOfIndex(pass: Pass, expression: IndexExpression): Value {
  const object = evaluate(pass, expression.object);
  const indexOf = (index: Expression): number => Number(requireInteger(evaluate(pass, index), 'an index', index));
  const parts = expression.ranges.map((range) => {
    const first = indexOf(range.first);
    const last = range.last === undefined ? first : indexOf(range.last);
    if (last < first)
      throw new SourceFault('syntax/register-range', `a range counts upwards: write [${last}:${first}]`, expression);
    return select(pass, object, first, last - first + 1, expression);
  });
  return parts.length === 1 && parts[0] !== undefined ? parts[0] : listOf(parts, expression, pass.target);
}

function select(pass: Pass, object: Value, first: number, count: number, span: Span): Value {
  if (isKind(object, 'file'))
    return requireOnTarget(pass, span, (target) => registerRange(object.file, first, count, target));
  if (isRegister(object)) return requireOnTarget(pass, span, (target) => registersAfter(object, first, count, target));
  if (!isKind(object, 'list') && !isKind(object, 'labels'))
    throw wrongType('only registers, lists and arrays of labels can be indexed', object, span);

  const { length } = object.kind === 'list' ? object.items : object;
  if (first < 0 || first + count > length) {
    const index = first < 0 ? first : first + count - 1;
    throw new SourceFault('syntax/range', `the index must be from 0 to ${length - 1}, not ${index}`, span);
  }
  if (object.kind === 'labels') return labelIn(object, first, count, span);
  return (
    (count === 1 ? object.items[first] : undefined) ??
    listOf(object.items.slice(first, first + count), span, pass.target)
  );
}

function labelIn({ name, symbols }: Labels, index: number, count: number, span: Span): Value {
  if (count > 1) throw new SourceFault('syntax/type', 'labels are taken one at a time, not as a range', span);
  const symbol = symbols.get(index) ?? new ProgramSymbol(`${name}[${index}]`, true);
  symbols.set(index, symbol);
  return { kind: 'label', symbol };
}
