import type { HostFunction, Operator, PrimitiveType } from '../../../isa/semantics/primitive';
import type { WaveSize } from '../../../isa/target';
import { fold } from './fold';
import { allOnes, isConstant, isFloat, isWide, type Node } from './node';
import { simplify } from './simplify';

const COMMUTATIVE: ReadonlySet<Operator> = new Set([
  'add',
  'mul',
  'and',
  'or',
  'xor',
  'eq',
  'ne',
  'mulWideU',
  'mulWideS',
]);

const NO_ARGUMENTS: readonly Node[] = [];

/** Makes the nodes of one block: folded, simplified, and equal only if identical. */
export class Graph {
  size = 0;
  private readonly constants: Record<PrimitiveType, Map<bigint, Node>> = {
    bool: new Map(),
    i32: new Map(),
    i64: new Map(),
    f32: new Map(),
    f64: new Map(),
  };
  /** For each node, the operations that have it as their newest argument: where an equal operation would be. */
  private readonly users: Node[][] = [];
  private readonly leaves: Node[] = [];

  constant(type: PrimitiveType, value: bigint | number): Node {
    const bits = BigInt(value) & allOnes(type);
    let node = this.constants[type].get(bits);
    if (!node) {
      node = this.create('constant', type, NO_ARGUMENTS, true, bits);
      this.constants[type].set(bits, node);
    }
    return node;
  }

  operation(op: Operator, type: PrimitiveType, ...args: Node[]): Node {
    const folded = args.every(isConstant) ? fold(op, type, args) : undefined;
    if (folded !== undefined) return this.constant(type, folded);
    const [first, second] = args;
    // Which of two NaNs survives depends on their order, so floats keep theirs.
    if (first && second && COMMUTATIVE.has(op) && !isFloat(type) && rank(first) > rank(second)) args.reverse();
    return simplify(this, op, type, args) ?? this.intern(op, type, args);
  }

  rareSelect(type: PrimitiveType, args: readonly Node[]): Node {
    // Any rule that leaves a select would lose the hint.
    const simplified = simplify(this, 'select', type, args);
    const isSettled = simplified && (simplified.op !== 'select' || args.includes(simplified));
    return isSettled ? simplified : this.intern('select', type, args, undefined, 1n);
  }

  hostCall(type: PrimitiveType, compute: HostFunction, args: readonly Node[]): Node {
    return this.intern('host', type, args, compute);
  }

  /** A new value that comes from memory. */
  loaded(uniform: boolean): Node {
    return this.create('loaded', 'i32', NO_ARGUMENTS, uniform);
  }

  variable(type: PrimitiveType, index: number): Node {
    return this.create('variable', type, NO_ARGUMENTS, true, BigInt(index));
  }

  private intern(op: Node['op'], type: PrimitiveType, args: readonly Node[], compute?: HostFunction, bits = 0n): Node {
    let newest = -1;
    for (const arg of args) newest = Math.max(newest, arg.id);
    const candidates = this.users[newest] ?? this.leaves;
    for (const node of candidates) {
      const isSameKind = node.op === op && node.type === type && node.compute === compute;
      if (isSameKind && areSame(node.args, args)) return node;
    }
    const node = this.create(op, type, args, isUniform(op, args), bits, compute);
    candidates.push(node);
    return node;
  }

  private create(
    op: Node['op'],
    type: PrimitiveType,
    args: readonly Node[],
    uniform: boolean,
    bits = 0n,
    compute?: HostFunction,
  ): Node {
    const awaitsLanes = uniform && (op === 'ballot' || args.some((arg) => arg.awaitsLanes));
    this.users.push([]);
    return { id: this.size++, op, type, args, bits, compute, uniform, awaitsLanes, lastWalk: 0 };
  }
}

/** A value's bits as one or two i32, the low one first. */
export function wordsOf(graph: Graph, value: Node): Node[] {
  const type = isWide(value) ? 'i64' : 'i32';
  const bits = value.type === type ? value : graph.operation('bitcast', type, value);
  return type === 'i32' ? [bits] : [graph.operation('low', 'i32', bits), graph.operation('high', 'i32', bits)];
}

/** The lanes that meet a condition, as bits. */
export function maskOf(graph: Graph, condition: Node, waveSize: WaveSize): Node {
  return graph.operation('ballot', waveSize === 32 ? 'i32' : 'i64', condition);
}

/** With no closure, since this runs for every node. */
function areSame(first: readonly Node[], second: readonly Node[]): boolean {
  let position = 0;
  while (position < first.length && first[position] === second[position]) position++;
  return position === first.length;
}

/** Orders the arguments of commutative operations: varying, then uniform, then constant. */
function rank(node: Node): number {
  return isConstant(node) ? 2 : Number(node.uniform);
}

function isUniform(op: Node['op'], args: readonly Node[]): boolean {
  switch (op) {
    case 'vector':
    case 'laneId':
    case 'laneBit':
      return false;
    case 'ballot':
      return true;
    case 'fromLane':
      return args.some((arg) => arg.uniform);
    default:
      return args.every((arg) => arg.uniform);
  }
}
