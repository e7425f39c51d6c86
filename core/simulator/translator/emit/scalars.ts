import { WaveField } from '../../layout';
import { argument, fixedRegister, isConstant, isWide, type Node } from '../graph/node';
import type { Code } from '../wasm/code';
import { i32, i64 } from '../wasm/instructions';
import type { BlockContext } from './context';
import { fromBits, scalarConstant, scalarOperation, valueTypeOf } from './scalar-operations';
import type { Schedule } from './schedule';

/** A base address and a constant offset, as loads and stores take them. */
export interface Location {
  readonly base: Code;
  readonly offset: number;
}

/** A lane array at an offset from the wave's storage, or at a fixed address. */
export interface ArrayPlace {
  readonly isInWave: boolean;
  readonly offset: number;
}

/** Computes a block's uniform values, each once, at the point where it is first asked for. */
export class Scalars {
  private readonly values = new Map<Node, Code>();

  constructor(
    private readonly context: BlockContext,
    private readonly schedule: Schedule,
    /** The bits of each `variable`, inside an atomic's update. */
    private readonly variables: readonly Code[] = [],
  ) {}

  /** Code with no work in it, which may be used any number of times. */
  value(node: Node): Code {
    if (node.op === 'constant') return scalarConstant(node);
    return this.values.get(node) ?? this.define(node, this.compute(node));
  }

  /** An integer as an i64. */
  wide(node: Node): Code {
    return isWide(node) ? this.value(node) : i64.extendU(this.value(node));
  }

  /** Gives a value that comes from elsewhere: a ballot, a loaded word. */
  define(node: Node, value: Code): Code {
    const local = this.context.blockLocals.take(valueTypeOf(node.type));
    this.context.code.push(local.set(value));
    this.values.set(node, local.get);
    return local.get;
  }

  scalarRegister(index: Node): Location {
    return this.register(index, WaveField.scalars, 4);
  }

  vectorRegister(index: Node): Location {
    return this.register(index, WaveField.vectors, this.context.workspace.arrayBytes);
  }

  /** Where an access finds or leaves a value. Registers are still intact then. */
  placeOf(node: Node): ArrayPlace {
    if (node.op === 'vector' && isConstant(argument(node, 0))) {
      return { isInWave: true, offset: this.vectorRegister(argument(node, 0)).offset };
    }
    return { isInWave: false, offset: this.context.workspace.temporary(this.schedule.temporaryOf(node)) };
  }

  /** The same, as an address. */
  array(node: Node): Code {
    const { isInWave, offset } = this.placeOf(node);
    return isInWave ? i32.add(this.context.wave.get, i32.const(offset)) : i32.const(offset);
  }

  /** One lane's word of the source of a `fromLane`, which is a copy if the block overwrites the register. */
  laneOf(node: Node, lane: Code): Code {
    const { workspace } = this.context;
    const array = this.schedule.hasTemporary(node)
      ? i32.const(workspace.temporary(this.schedule.temporaryOf(node)))
      : this.array(node);
    const wrapped = i32.and(lane, i32.const(workspace.waveSize - 1));
    return i32.load(i32.add(array, i32.shl(wrapped, i32.const(2))));
  }

  private register(index: Node, first: number, stride: number): Location {
    const wave = this.context.wave.get;
    const register = fixedRegister(index);
    if (register !== undefined) return { base: wave, offset: first + register * stride };
    return { base: i32.add(wave, i32.mul(this.value(index), i32.const(stride))), offset: first };
  }

  private compute(node: Node): Code {
    if (node.op === 'scalar') {
      const { base, offset } = this.scalarRegister(argument(node, 0));
      return i32.load(base, offset);
    }
    if (node.op === 'variable') return fromBits(node.type, this.variables[Number(node.bits)] ?? []);
    if (node.op === 'fromLane') return this.laneOf(argument(node, 0), this.value(argument(node, 1)));
    if (!node.uniform) throw new Error(`a ${node.op} that differs between lanes is used as a scalar`);
    const args = node.args.map((arg) => this.value(arg));
    return scalarOperation(this.context, node, args);
  }
}
