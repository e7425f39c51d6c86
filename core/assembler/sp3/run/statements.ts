/** Runs statements. An error costs its own statement, and spoils what that would have set. */
import { hasMnemonic } from '../../../isa/opcodes';
import type { Span } from '../../../isa/statement';
import { ALREADY_REPORTED, LimitFault, SourceFault } from '../../builder/fault';
import { Limit } from '../../limits';
import { locate, wholeOf } from '../../preprocessor/lines';
import { addBadLine, runInstruction } from '../code/emit';
import { PROPERTY_NAMES, runProperty, UnknownFamily } from '../code/shader';
import type {
  Action,
  Block,
  CallExpression,
  Declarator,
  Expression,
  Header,
  Loop,
  Name,
  Statement,
} from '../syntax/tree';
import { evaluate, functionNames, holds, suggestionFor, undefinedName, wrongArgumentCount } from './evaluate';
import { newFrame, type Pass, StepLimitFault } from './pass';
import { type Content, type FoundFunction, Scope, SPOILT, UNSET } from './scope';
import { isKind, printValue, requireInteger, wrongType } from './values';

/** Ends the run after a limit has been reported. */
export const ABANDONED = Symbol('abandoned');

/** An error takes about this many times as long as a step. */
const STEPS_PER_ERROR = 100;
const STEPS_PER_CALL = 4;
const MOST_MESSAGES_PER_LINE = 100;
const LONGEST_MESSAGE = 2000;

/** In the current scope. */
export function runStatements(pass: Pass, { statements }: Block): void {
  const { frame, scope, depth } = pass;
  for (const statement of statements) {
    pass.line = statement.line;
    try {
      pass.descend();
      runStatement(pass, statement);
    } catch (fault) {
      recover(pass, statement, fault);
    }
    pass.depth = depth;
    pass.scope = scope;
    if (frame.result !== undefined) return;
  }
}

export function callFunction(pass: Pass, { routine, scope: home }: FoundFunction, call: CallExpression): Content {
  const { name, parameters, body, marks } = routine;
  if (parameters === undefined) return SPOILT;
  if (parameters.length !== call.arguments.length) throw wrongArgumentCount(call, parameters.length);
  const values = call.arguments.map((argument) => evaluate(pass, argument));
  const { scope, frame, line } = pass;
  if (frame.depth >= Limit.expansionDepth)
    throw new LimitFault(`the depth of recursion in ${name.name}`, Limit.expansionDepth);
  pass.charge(STEPS_PER_CALL);

  const inner = newFrame(marks, { name: name.name, range: locate(line, call), caller: frame.call }, frame.depth + 1);
  pass.frame = inner;
  pass.scope = new Scope(home, body, scope);
  pass.line = routine.line;
  parameters.forEach((parameter, index) => {
    pass.declare(parameter, values[index] ?? UNSET);
  });
  try {
    runStatements(pass, body);
  } finally {
    pass.frame = frame;
    pass.scope = scope;
    pass.line = line;
  }
  return inner.result ?? (inner.hasFailed ? SPOILT : UNSET);
}

function recover(pass: Pass, statement: Statement, fault: unknown): void {
  if (!(fault instanceof SourceFault)) throw fault;
  // It goes up through the loops, to find the one to blame.
  if (fault instanceof StepLimitFault) throw fault.blame(pass.place(spanOf(pass, statement)), 0);
  const { reporter } = pass.builder;
  // What failed before it, such as a register of that family, failed for the same reason.
  if (fault instanceof UnknownFamily) reporter.diagnostics.length = 0;
  const place = pass.place(fault.span ?? spanOf(pass, statement));
  // What a missing include would have defined is not reported again wherever it is used.
  const isFollowUp =
    /^syntax\/(?:undefined|unknown)/.test(fault.code) && pass.builder.includes.some(({ found }) => !found);
  if (!isFollowUp) reporter.reportFault(place, fault);
  if (reporter.isFull) reporter.reportFault(place, new LimitFault('the number of errors', Limit.diagnostics));
  if (fault instanceof LimitFault || fault instanceof UnknownFamily || reporter.isFull) throw ABANDONED;

  pass.failedLines.add(pass.line);
  pass.frame.hasFailed = true;
  pass.charge(STEPS_PER_ERROR);
  const mayHaveMadeCode = statement.kind !== 'action' || ['instruction', 'call'].includes(statement.action.kind);
  if (mayHaveMadeCode) addBadLine(pass, spanOf(pass, statement));
}

function spanOf({ line }: Pass, statement: Statement): Span {
  return statement.kind === 'action' && statement.line === line ? statement.action : wholeOf(line);
}

function runStatement(pass: Pass, statement: Statement): void {
  if (statement.kind === 'action') runAction(pass, statement.action);
  else if (statement.kind === 'if') runCondition(pass, statement.branches);
  else runLoop(pass, statement.body);
}

function runBlock(pass: Pass, block: Block): void {
  const { scope } = pass;
  pass.scope = new Scope(scope, block);
  runStatements(pass, block);
  pass.scope = scope;
}

function runCondition(pass: Pass, branches: readonly Block[]): void {
  const taken = branches.find(({ opener }) => {
    if (opener === undefined || opener.header.kind === 'else') return true;
    pass.line = opener.line;
    return holds(pass, conditionOf(opener.header));
  });
  for (const branch of branches) {
    if (branch === taken || !pass.branches.has(branch)) pass.branches.set(branch, branch === taken);
  }
  if (taken !== undefined) runBlock(pass, taken);
}

function conditionOf(header: Header | undefined): Expression {
  if (header === undefined || !('condition' in header) || header.condition === undefined) throw ALREADY_REPORTED;
  return header.condition;
}

function runLoop(pass: Pass, body: Block): void {
  const { line, frame } = pass;
  const header = body.opener?.header;
  const loop: Loop | undefined = header && 'loop' in header ? header.loop : undefined;
  if (header === undefined || (loop === undefined && header.kind !== 'repeat')) throw ALREADY_REPORTED;
  const goesOn = (): boolean => {
    if (loop !== undefined) return true;
    pass.line = body.closer?.line ?? line;
    return !holds(pass, conditionOf(body.closer?.header));
  };

  pass.scope = new Scope(pass.scope);
  let rounds = 0;
  try {
    if (loop?.first !== undefined) runAction(pass, loop.first);
    while (loop?.condition === undefined || holds(pass, loop.condition)) {
      rounds++;
      pass.charge(STEPS_PER_CALL);
      runBlock(pass, body);
      pass.line = line;
      if (frame.result !== undefined || !goesOn()) return;
      if (loop?.step !== undefined) runAction(pass, loop.step);
    }
  } catch (fault) {
    if (fault instanceof StepLimitFault) fault.blame({ ...locate(line, header), call: frame.call }, rounds);
    throw fault;
  }
}

function runAction(pass: Pass, action: Action): void {
  switch (action.kind) {
    case 'instruction':
      return runInstruction(pass, action);
    case 'call':
      return runCall(pass, action);
    case 'var':
      return declareAll(pass, action.declarators, ({ value }) => (value === undefined ? UNSET : evaluate(pass, value)));
    case 'label':
      return declareAll(pass, action.declarators, (declarator) => newLabels(pass, declarator));
    case 'assign':
      return assign(pass, action.name, action.value);
    case 'mark':
      return mark(pass, action.label);
    case 'return':
      return leave(pass, action.value);
    case 'print':
      return print(pass, action.values, action);
    case 'broken':
      if (action.name !== undefined && action.declares) pass.declare(action.name, SPOILT);
      else pass.scope.find(action.name?.name ?? '')?.set(SPOILT, pass.scopes.length);
      pass.frame.hasFailed = true;
      if (!action.declares) addBadLine(pass, action);
  }
}

function runCall(pass: Pass, { call, instruction }: Action & { kind: 'call' }): void {
  const { name } = call.callee;
  const found = pass.scope.findFunction(name);
  if (found !== undefined) {
    callFunction(pass, found, call);
  } else if (PROPERTY_NAMES.includes(name)) {
    runProperty(pass, call);
  } else if (call.arguments.length === 1 && hasMnemonic(pass.target, name.toLowerCase())) {
    runInstruction(pass, instruction);
  } else {
    const suggestion = suggestionFor(pass, name, () => [...functionNames(pass), ...PROPERTY_NAMES]);
    throw new SourceFault(
      'syntax/undefined-symbol',
      `no function or property is named ${name}${suggestion}`,
      call.callee,
    );
  }
}

function declareAll(
  pass: Pass,
  declarators: readonly Declarator[],
  contentOf: (declarator: Declarator) => Content,
): void {
  let done = 0;
  try {
    for (const declarator of declarators) {
      pass.declare(declarator.name, contentOf(declarator));
      done++;
    }
  } catch (fault) {
    for (const { name } of declarators.slice(done)) pass.declare(name, SPOILT);
    throw fault;
  }
}

function newLabels(pass: Pass, { name, value }: Declarator): Content {
  if (value === undefined) return { kind: 'label', symbol: pass.newLabel(name.name) };
  const length = Number(requireInteger(evaluate(pass, value), 'the number of labels', value));
  if (length < 0) throw new SourceFault('syntax/range', `an array can't have ${length} labels`, value);
  return { kind: 'labels', name: name.name, length, symbols: new Map() };
}

function assign(pass: Pass, name: Name, value: Expression): void {
  const variable = pass.scope.find(name.name);
  if (variable === undefined) {
    const { code, message } = undefinedName(pass, name);
    pass.declare(name, SPOILT);
    throw new SourceFault(code, message.endsWith('defined') ? `${message}: declare it with var` : message, name);
  }
  let content: Content = SPOILT;
  try {
    content = evaluate(pass, value);
  } finally {
    variable.set(content, pass.scopes.length);
  }
}

function mark(pass: Pass, label: Expression): void {
  const value = evaluate(pass, label);
  if (!isKind(value, 'label')) throw wrongType('what stands before a colon must be a label', value, label);
  const { symbol } = value;
  const place = pass.place(label);
  if (symbol.place?.line === place.line && symbol.place.file === place.file) {
    const advice = 'give each round its own, from an array such as `label again[4]`';
    throw new SourceFault('syntax/redefinition', `this line marks ${symbol.name} a second time: ${advice}`, label);
  }
  pass.builder.defineLabel(symbol, place);
}

function leave(pass: Pass, value: Expression | undefined): void {
  const { frame } = pass;
  if (frame.call === undefined) throw new SourceFault('syntax/unmatched', 'return belongs in a function');
  frame.result = SPOILT;
  frame.result = value === undefined ? UNSET : evaluate(pass, value);
}

function print(pass: Pass, values: readonly Expression[], span: Span): void {
  const text = values.map((value) => printValue(evaluate(pass, value), pass.target)).join(' ');
  pass.charge(text.length);
  // The top level runs again for each shader.
  if (pass.shader === undefined && pass.outerScopes.length > 1) return;
  const printed = pass.printed.get(pass.line) ?? { place: pass.place(span), texts: [] };
  pass.printed.set(pass.line, printed);
  if (printed.texts.length < MOST_MESSAGES_PER_LINE) printed.texts.push(text.slice(0, LONGEST_MESSAGE));
  else printed.texts[MOST_MESSAGES_PER_LINE] = '…';
}
