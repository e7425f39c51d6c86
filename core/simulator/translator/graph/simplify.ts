/** Algebra that undoes the packing and masking between neighbouring instructions. */
import type { Operator, PrimitiveType } from '../../../isa/semantics/primitive';
import { fold } from './fold';
import { allOnes, argument, implies, isAllOnes, isConstant, isFloat, isZero, type Node, widthOf } from './node';

export interface NodeFactory {
  constant(type: PrimitiveType, value: bigint | number): Node;
  operation(op: Operator, type: PrimitiveType, ...args: Node[]): Node;
}

/** A cheaper node with the same value, if a rule gives one. Constants come last in commutative operations. */
export function simplify(
  graph: NodeFactory,
  op: Operator,
  type: PrimitiveType,
  args: readonly Node[],
): Node | undefined {
  const [a, b, c] = args;
  if (!a) return undefined;
  const chosen = args.some(isChoiceOfConstants) && throughChoice(graph, op, type, args);
  if (chosen) return chosen;
  if (!b) return simplifyUnary(graph, op, type, a);
  if (c) return op === 'select' ? simplifySelect(graph, a, b, c) : undefined;
  return isFloat(a.type) ? undefined : simplifyBinary(graph, op, type, a, b);
}

/** The value as the lanes in which `assumption` holds see it. */
export function assuming(assumption: Node, value: Node): Node {
  if (value.op !== 'select' || !implies(assumption, argument(value, 0))) return value;
  return assuming(assumption, argument(value, 1));
}

function isChoiceOfConstants(node: Node): boolean {
  return node.op === 'select' && isConstant(argument(node, 1)) && isConstant(argument(node, 2));
}

/** An operation on constants and one choice between two constants is a choice between two other constants. */
function throughChoice(graph: NodeFactory, op: Operator, type: PrimitiveType, args: readonly Node[]): Node | undefined {
  const choice = args.find((arg) => !isConstant(arg));
  if (!choice || args.some((arg) => arg !== choice && !isConstant(arg))) return undefined;
  const [whenTrue, whenFalse] = [1, 2].map((position) => {
    const arm = argument(choice, position);
    const constants = args.map((arg) => (arg === choice ? arm : arg));
    return fold(op, type, constants);
  });
  if (whenTrue === undefined || whenFalse === undefined) return undefined;
  return graph.operation(
    'select',
    type,
    argument(choice, 0),
    graph.constant(type, whenTrue),
    graph.constant(type, whenFalse),
  );
}

function simplifyUnary(graph: NodeFactory, op: Operator, type: PrimitiveType, a: Node): Node | undefined {
  switch (op) {
    case 'bitcast':
    case 'not':
    case 'neg':
      return a.op === op ? argument(a, 0) : undefined;
    case 'low':
      return simplifyLow(graph, a);
    case 'high':
      return a.op === 'pair' ? argument(a, 1) : undefined;
    case 'laneBit':
      return simplifyLaneBit(graph, a);
    case 'ballot':
      if (a.op === 'laneBit' && argument(a, 0).type === type) return argument(a, 0);
      if (!a.uniform) return undefined;
      return graph.operation('select', type, a, graph.constant(type, allOnes(type)), graph.constant(type, 0));
    default:
      return undefined;
  }
}

function simplifyLow(graph: NodeFactory, value: Node): Node | undefined {
  if (value.op === 'pair') return argument(value, 0);
  if (isWideProduct(value)) return graph.operation('mul', 'i32', ...value.args);
  // Compilers use the 64-bit multiply-add for 32-bit arithmetic, and leave its high word unread.
  if (value.op !== 'add' || !value.args.some(isWideProduct)) return undefined;
  return graph.operation('add', 'i32', ...value.args.map((term) => graph.operation('low', 'i32', term)));
}

const isWideProduct = ({ op }: Node): boolean => op === 'mulWideU' || op === 'mulWideS';

/** Keeps a lane mask in vector form, so that a compare and its users need only one pass over the lanes. */
function simplifyLaneBit(graph: NodeFactory, mask: Node): Node | undefined {
  if (isZero(mask) || isAllOnes(mask)) return graph.constant('bool', mask.bits);
  const bitOf = (part: Node): Node => (part.type === 'bool' ? part : graph.operation('laneBit', 'bool', part));
  switch (mask.op) {
    case 'ballot':
      return argument(mask, 0);
    case 'and':
    case 'or':
    case 'xor':
    case 'not':
      return mask.awaitsLanes ? graph.operation(mask.op, 'bool', ...mask.args.map(bitOf)) : undefined;
    default:
      return undefined;
  }
}

function simplifySelect(graph: NodeFactory, condition: Node, whenTrue: Node, whenFalse: Node): Node | undefined {
  if (isConstant(condition)) return isZero(condition) ? whenFalse : whenTrue;
  if (whenTrue === whenFalse) return whenTrue;
  if (whenTrue.type === 'bool' && isConstant(whenTrue) && isConstant(whenFalse)) {
    return isZero(whenFalse) ? condition : graph.operation('not', 'bool', condition);
  }
  const select = (...args: Node[]): Node => graph.operation('select', whenTrue.type, ...args);
  if (condition.op === 'not') return select(argument(condition, 0), whenFalse, whenTrue);
  const seen = assuming(condition, whenTrue);
  if (seen !== whenTrue) return select(condition, seen, whenFalse);
  // A second write under the same mask hides the first.
  if (whenFalse.op === 'select' && implies(argument(whenFalse, 0), condition)) {
    return select(condition, whenTrue, argument(whenFalse, 2));
  }
  return undefined;
}

function simplifyBinary(graph: NodeFactory, op: Operator, type: PrimitiveType, a: Node, b: Node): Node | undefined {
  switch (op) {
    case 'add':
      if (isZero(b)) return a;
      if (!isConstant(b) || a.op !== 'add' || !isConstant(argument(a, 1))) return undefined;
      return graph.operation('add', type, argument(a, 0), graph.constant(type, argument(a, 1).bits + b.bits));
    case 'sub':
      return isConstant(b) ? graph.operation('add', type, a, graph.constant(type, -b.bits)) : undefined;
    case 'mul':
      return isConstant(b) ? simplifyProduct(graph, a, b) : undefined;
    case 'mulWideU':
    case 'mulWideS':
      return isZero(b) ? graph.constant(type, 0) : undefined;
    case 'and':
      if (isZero(b) || implies(b, a)) return b;
      return isAllOnes(b) || implies(a, b) ? a : undefined;
    case 'or':
      if (isAllOnes(b) || implies(a, b)) return b;
      return isZero(b) || implies(b, a) ? a : undefined;
    case 'xor':
      if (a === b) return graph.constant(type, 0);
      if (isAllOnes(b)) return graph.operation('not', type, a);
      return isZero(b) ? a : undefined;
    case 'shl':
    case 'shrU':
    case 'shrS':
      if (isZero(a) || (isConstant(b) && Number(b.bits) % widthOf(type) === 0)) return a;
      return isConstant(b) ? simplifyShift(graph, op, a, Number(b.bits) % widthOf(type)) : undefined;
    case 'eq':
      return a === b ? graph.constant('bool', 1) : undefined;
    case 'ne':
      // SIMD has to negate an `eq` anyway, and a select or an `and` can absorb that.
      return graph.operation('not', 'bool', graph.operation('eq', 'bool', a, b));
    case 'pair':
      return simplifyPair(graph, a, b);
    case 'fromLane':
      return a.uniform ? a : undefined;
    default:
      return undefined;
  }
}

/** A 64-bit value that is held as two words is shifted as two words, which saves joining and splitting them. */
function simplifyShift(graph: NodeFactory, op: Operator, value: Node, count: number): Node | undefined {
  if (value.op !== 'pair' || value.uniform) return undefined;
  const [low, high] = [argument(value, 0), argument(value, 1)];
  const zero = graph.constant('i32', 0);
  const shift = (how: Operator, word: Node, by: number): Node =>
    graph.operation(how, 'i32', word, graph.constant('i32', by));
  const joined = (by: number): Node =>
    graph.operation('or', 'i32', shift('shl', high, by), shift('shrU', low, 32 - by));
  const pair = (...words: Node[]): Node => graph.operation('pair', 'i64', ...words);
  if (op === 'shl')
    return count < 32 ? pair(shift(op, low, count), joined(count)) : pair(zero, shift(op, low, count - 32));
  if (count < 32) return pair(joined(32 - count), shift(op, high, count));
  return pair(shift(op, high, count - 32), op === 'shrS' ? shift(op, high, 31) : zero);
}

function simplifyProduct(graph: NodeFactory, value: Node, factor: Node): Node | undefined {
  if (isZero(factor)) return factor;
  const isPowerOfTwo = (factor.bits & (factor.bits - 1n)) === 0n;
  if (!isPowerOfTwo) return undefined;
  return graph.operation('shl', value.type, value, graph.constant('i32', Math.log2(Number(factor.bits))));
}

function simplifyPair(graph: NodeFactory, low: Node, high: Node): Node | undefined {
  if (high.op === 'high') {
    const whole = argument(high, 0);
    if (graph.operation('low', 'i32', whole) === low) return whole;
  }
  // Two 32-bit selects on the words of 64-bit values are one 64-bit select, with no splitting and joining.
  if (low.op !== 'select' || high.op !== 'select' || argument(low, 0) !== argument(high, 0)) return undefined;
  const [whenTrue, whenFalse] = [1, 2].map((arm) => simplifyPair(graph, argument(low, arm), argument(high, arm)));
  return whenTrue && whenFalse && graph.operation('select', 'i64', argument(low, 0), whenTrue, whenFalse);
}
