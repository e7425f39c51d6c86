import type { Operation, Primitive, Shortcut } from '../../../isa/semantics/primitive';
import type { Graph } from '../graph/graph';
import { fixedRegister, implies, isSameComputation, type Node } from '../graph/node';
import { assuming } from '../graph/simplify';

export type RegisterFile = 'scalar' | 'vector';

/** The registers that earlier instructions of the block have set. */
export type RegisterValues = Record<RegisterFile, ReadonlyMap<number, Node>>;

/**
 * Turns the primitives of one instruction into nodes of its block.
 *
 * An *assumption* is a mask outside of which the result doesn't matter. Under it, a register that
 * was last written under the same mask is just the written value, with no blend of the old one.
 */
export class Lowering {
  /** The words that each of the instruction's accesses gave, by the position of its effect. */
  readonly loaded: (readonly Node[])[] = [];
  /** Whether a register was named by a value that is only known at run time. */
  usesIndexing = false;
  private readonly known = new Map<Node | undefined, Map<Primitive, Node>>();

  constructor(
    private readonly graph: Graph,
    private readonly registers: RegisterValues,
  ) {}

  lower(primitive: Primitive, assumption?: Node): Node {
    if (primitive.op === 'constant') return this.graph.constant(primitive.type, primitive.bits);
    if (primitive.op === 'scalar' || primitive.op === 'vector') return this.lowerRegister(primitive, assumption);
    let known = this.known.get(assumption);
    if (!known) {
      known = new Map();
      this.known.set(assumption, known);
    }
    let node = known.get(primitive);
    if (!node) {
      node = this.lowerAnew(primitive, assumption);
      known.set(primitive, node);
    }
    return node;
  }

  read(file: RegisterFile, index: Node): Node {
    const register = fixedRegister(index);
    if (register === undefined) this.usesIndexing = true;
    return this.registers[file].get(register ?? -1) ?? this.graph.operation(file, 'i32', index);
  }

  private lowerAnew(primitive: Exclude<Primitive, { op: 'constant' }>, assumption: Node | undefined): Node {
    switch (primitive.op) {
      case 'loaded': {
        const word = this.loaded[primitive.effect]?.[primitive.word];
        if (!word) throw new Error(`effect ${primitive.effect} loads no word ${primitive.word}`);
        return word;
      }
      case 'variable':
        return this.graph.variable(primitive.type, primitive.index);
      case 'shortcut':
        return this.lowerShortcut(primitive, assumption);
      case 'host':
        return this.graph.hostCall(primitive.type, primitive.compute, this.lowerAll(primitive.args, assumption));
      default:
        return this.lowerOperation(primitive, assumption);
    }
  }

  private lowerShortcut(
    { given, inputPath = [], usual, quick, general }: Shortcut,
    assumption: Node | undefined,
  ): Node {
    const result = this.lower(given, assumption);
    const input = inputPath.reduce<Node | undefined>((node, position) => node?.args[position], result);
    // Bits that come straight from a register have no history to recognise.
    if (result.op === 'bitcast' || input?.type !== result.type) return this.lower(general, assumption);
    const standIn: Primitive = { op: 'variable', type: input.type, index: 0 };
    this.known.get(assumption)?.set(standIn, input);
    const isUsual = isSameComputation(result, this.lower(usual(standIn), assumption));
    return this.lower(isUsual ? quick(standIn) : general, assumption);
  }

  private lowerRegister({ op, args: [index] }: Operation, assumption: Node | undefined): Node {
    if (!index) throw new Error('a register has no index');
    if (op === 'scalar') return this.read(op, this.lower(index));
    const value = this.read('vector', this.lower(index));
    return assumption ? assuming(assumption, value) : value;
  }

  private lowerOperation({ op, type, args, rare }: Operation, assumption: Node | undefined): Node {
    const [first, second] = args;
    // Other lanes look at these, so this lane's mask says nothing about them.
    if (first && op === 'ballot') return this.graph.operation(op, type, this.lower(first));
    if (first && second && op === 'fromLane') {
      return this.graph.operation(op, type, this.lower(first), this.lower(second, assumption));
    }
    if (first && second && op === 'and' && (first.op === 'laneBit' || second.op === 'laneBit')) {
      const [mask, condition] = second.op === 'laneBit' ? [second, first] : [first, second];
      const bit = this.lower(mask, assumption);
      return this.graph.operation(op, type, this.lower(condition, bit), bit);
    }
    const nodes = this.lowerAll(args, assumption);
    if (assumption && op === 'laneBit')
      return this.withoutImplied(assumption, this.graph.operation(op, type, ...nodes));
    return rare ? this.graph.rareSelect(type, nodes) : this.graph.operation(op, type, ...nodes);
  }

  /** A condition without the parts that the assumption settles, such as the EXEC in a compare's result. */
  private withoutImplied(assumption: Node, condition: Node): Node {
    if (implies(assumption, condition)) return this.graph.constant('bool', 1);
    if (condition.op !== 'and') return condition;
    return this.graph.operation('and', 'bool', ...condition.args.map((part) => this.withoutImplied(assumption, part)));
  }

  private lowerAll(primitives: readonly Primitive[], assumption: Node | undefined): Node[] {
    return primitives.map((primitive) => this.lower(primitive, assumption));
  }
}
