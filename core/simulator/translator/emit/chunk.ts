import { argument, fixedRegister, isConstant, isRareSelect, isWide, isZero, type Node, walk } from '../graph/node';
import { loadChunk } from '../memory/direct';
import type { Code, ValueType } from '../wasm/code';
import { when } from '../wasm/control';
import { i32, i32x4, i64, i64x2, v128 } from '../wasm/instructions';
import type { BlockContext } from './context';
import { scalarOperation, valueTypeOf } from './scalar-operations';
import type { Scalars } from './scalars';
import type { Pass, Schedule } from './schedule';
import { blend, type Half, narrow, SAME_SHAPE, SHAPES, widen, widenMask } from './vector-operations';
import { CHUNK_LANES } from './workspace';

const SHIFTS: ReadonlySet<Node['op']> = new Set(['shl', 'shrU', 'shrS']);
const SIGN_BIT_64 = [0, 0x8000_0000, 0, 0x8000_0000];

/** A node has up to four parts: its halves, a bool's two wide masks, or the lanes' addresses for a load's start. */
const WIDE_MASK = 2;
const keyOf = (node: Node, part: number): number => node.id * 4 + part;

const withoutLowChunk = (mask: Node, bits: Code): Code =>
  isWide(mask) ? i64.shrU(bits, i64.const(BigInt(CHUNK_LANES))) : i32.shrU(bits, i32.const(CHUNK_LANES));

/** The body of a pass: computes values for the four lanes at byte `offset` of the lane arrays. */
export class Chunk {
  readonly code: Code[] = [];
  /** What must be done after each chunk, even one that is skipped. */
  readonly advance: Code[] = [];
  readonly readsIndexedRegister: boolean;
  /** By `keyOf`. */
  private readonly vectors = new Map<number, Code>();
  /** The keys of the vectors that are computed in the loop, in order. */
  private readonly remembered: number[] = [];
  /** Each lane mask, shifted so that this chunk's bits come first. */
  private readonly masks = new Map<Node, Code>();
  /** The registers that the pass reads. */
  private readonly sources = new Map<number | undefined, Node>();

  constructor(
    private readonly context: BlockContext,
    private readonly schedule: Schedule,
    private readonly scalars: Scalars,
    private readonly pass: Pass,
    readonly offset: Code,
  ) {
    walk(
      pass.writes.map(({ value }) => value),
      (node) => {
        if (node.uniform || this.isKeptEarlier(node)) return false;
        if (node.op === 'vector') this.sources.set(fixedRegister(argument(node, 0)), node);
        return true;
      },
    );
    this.readsIndexedRegister = this.sources.has(undefined);
  }

  /** Code with no work in it but a load, which may be used any number of times. */
  vector(node: Node, half: Half = 0): Code {
    if (node.uniform) return this.splat(node);
    if (this.isKeptEarlier(node)) return v128.load(this.offset, this.temporary(node, half));
    if (node.op === 'bitcast') return this.vector(argument(node, 0), half);
    return this.remember(keyOf(node, half), () => this.compute(node, half));
  }

  /** Stores a value in its temporary. */
  keep(node: Node): void {
    for (const half of isWide(node) ? ([0, 1] as const) : ([0] as const)) {
      const vector = this.vector(node, half);
      this.code.push(v128.store(this.offset, this.temporary(node, half), vector));
    }
  }

  /** Computes a vector once, for several uses. */
  held(vector: Code): Code {
    return this.hold(vector, this.code);
  }

  readBeforeOverwriting(register: number | undefined): void {
    const source = this.sources.get(register);
    if (source) this.vector(source);
  }

  private isKeptEarlier(node: Node): boolean {
    return this.schedule.isReadyBefore(node, this.pass);
  }

  private temporary(node: Node, half: Half): number {
    return this.context.workspace.temporary(this.schedule.temporaryOf(node) + half);
  }

  private remember(key: number, compute: () => Code, type: ValueType = 'v128'): Code {
    let vector = this.vectors.get(key);
    if (!vector) {
      vector = this.hold(compute(), this.code, type);
      this.vectors.set(key, vector);
      this.remembered.push(key);
    }
    return vector;
  }

  private hold(value: Code, statements: Code[], type: ValueType = 'v128'): Code {
    const local = this.context.passLocals.take(type);
    statements.push(local.set(value));
    return local.get;
  }

  private splat(node: Node): Code {
    if (isConstant(node)) {
      const bits = node.type === 'bool' ? -node.bits : node.bits;
      const low = Number(BigInt.asUintN(32, bits));
      const high = isWide(node) ? Number(bits >> 32n) : low;
      return bits === 0n ? v128.zero : this.constant([low, high, low, high]);
    }
    let vector = this.vectors.get(keyOf(node, 0));
    if (!vector) {
      const scalar = this.scalars.value(node);
      const lane = node.type === 'bool' ? i32.sub(i32.const(0), scalar) : scalar;
      // This goes before the loop.
      vector = this.hold(SHAPES[node.type].splat(lane), this.context.code);
      this.vectors.set(keyOf(node, 0), vector);
    }
    return vector;
  }

  private constant(words: readonly number[]): Code {
    return v128.load(i32.const(0), this.context.workspace.constant(words));
  }

  private compute(node: Node, half: Half): Code {
    switch (node.op) {
      case 'vector': {
        const { base, offset } = this.scalars.vectorRegister(argument(node, 0));
        return v128.load(i32.add(base, this.offset), offset);
      }
      case 'loaded':
        return this.loadDirectly(node);
      case 'laneId':
        return v128.load(this.offset, this.context.workspace.laneIds);
      case 'laneBit':
        return v128.load(i32.shl(this.fourBits(argument(node, 0)), i32.const(4)), this.context.workspace.maskVectors);
      case 'select':
        return this.select(node, half);
      default:
        return this.computeWhole(node, half) ?? this.computeByLane(node, half);
    }
  }

  private loadDirectly(node: Node): Code {
    const run = this.schedule.directRunOf(node);
    const { start, pattern, words } = run;
    const base = this.scalars.value(start);
    const offsetOf = (lane: number): Code =>
      i32.load(this.offset, this.context.workspace.constant(pattern.offsets) + lane * 4);
    const isOneRow = pattern.offsets.every((offset, lane) => offset === lane * 4);
    const addressOf = (lane: number): Code =>
      this.remember(keyOf(start, lane), () => i32.add(base, isOneRow ? this.offset : offsetOf(lane)), 'i32');
    const vectors = loadChunk(run, pattern.spread === 0 ? () => base : addressOf, (vector) => this.held(vector));
    for (const [index, word] of words.entries()) this.remember(keyOf(word.node, 0), () => vectors[index] ?? []);
    return this.vector(node);
  }

  private select(node: Node, half: Half): Code {
    const mask = isWide(node) ? this.wideMask(argument(node, 0), half) : this.vector(argument(node, 0));
    const whenFalse = this.vector(argument(node, 2), half);
    if (isZero(argument(node, 1))) return v128.andNot(whenFalse, mask);
    if (isZero(argument(node, 2)) && !isRareSelect(node)) return v128.and(this.vector(argument(node, 1), half), mask);
    const blended = (): Code => blend(this.context, mask, this.vector(argument(node, 1), half), whenFalse);
    if (!isRareSelect(node)) return blended();
    this.loadAllUnder(argument(node, 1));
    const result = this.context.passLocals.take('v128');
    const rareWork = this.conditionally(() => result.set(blended()));
    this.code.push(result.set(whenFalse), when(v128.anyTrue(mask), rareWork));
    return result.get;
  }

  /** A word that was loaded twice might differ, since another thread may write it. */
  private loadAllUnder(root: Node): void {
    walk([root], (node) => {
      if (node.uniform || this.isKeptEarlier(node) || this.vectors.has(keyOf(node, 0))) return false;
      if (node.op === 'loaded') this.vector(node);
      return true;
    });
  }

  /** The statements that lead up to `last`, with it. What they compute is forgotten, since they may not run. */
  private conditionally(last: () => Code): Code {
    const statementCount = this.code.length;
    const rememberedCount = this.remembered.length;
    this.code.push(last());
    for (const key of this.remembered.splice(rememberedCount)) this.vectors.delete(key);
    return this.code.splice(statementCount);
  }

  /** The bits of a lane mask that belong to this chunk. */
  fourBits(mask: Node): Code {
    let bits = this.masks.get(mask);
    if (!bits) {
      const rest = this.context.passLocals.take(valueTypeOf(mask.type));
      this.context.code.push(rest.set(this.scalars.value(mask)));
      this.advance.push(rest.set(withoutLowChunk(mask, rest.get)));
      bits = i32.and(isWide(mask) ? i32.wrap(rest.get) : rest.get, i32.const(0xf));
      this.masks.set(mask, bits);
    }
    return bits;
  }

  /** Collects a ballot's bits, which enter at the top and have moved into place by the end. */
  collect(ballot: Node): Code {
    const bits = this.context.passLocals.take(valueTypeOf(ballot.type));
    const four = this.context.passLocals.take('i32');
    const [integer, top] = isWide(ballot)
      ? [i64, i64.shl(i64.extendU(four.get), i64.const(60n))]
      : [i32, i32.shl(four.get, i32.const(28))];
    this.context.code.push(bits.set(isWide(ballot) ? i64.const(0n) : i32.const(0)), four.set(i32.const(0)));
    const condition = this.vector(argument(ballot, 0));
    this.code.push(four.set(i32x4.bitmask(condition)));
    this.advance.push(bits.set(integer.or(withoutLowChunk(ballot, bits.get), top)), four.set(i32.const(0)));
    return bits.get;
  }

  /** With SIMD instructions, if there are any for it. */
  private computeWhole(node: Node, half: Half): Code | undefined {
    const { op } = node;
    if (op === 'host' || op === 'fromLane' || (op === 'fma' && !this.context.isRelaxed)) return undefined;
    const first = argument(node, 0);
    const vectors = (part: Half): Code[] => node.args.map((arg) => this.vector(arg, part));
    if (isWide(node) && !isWide(first)) return widen(op, half, vectors(0));
    if (isWide(first) && node.type === 'bool') return narrow('low', this.wideMask(node, 0), this.wideMask(node, 1));
    if (isWide(first) && !isWide(node)) return narrow(op, this.vector(first, 0), this.vector(first, 1));
    const negated =
      op === 'and' ? node.args.findIndex((arg) => arg.op === 'not' && !arg.uniform && !this.isKeptEarlier(arg)) : -1;
    if (negated >= 0) {
      return v128.andNot(
        this.vector(argument(node, 1 - negated), half),
        this.vector(argument(argument(node, negated), 0), half),
      );
    }
    const instruction = SAME_SHAPE[first.type][op];
    if (!SHIFTS.has(op)) return instruction?.(...vectors(half));
    const count = argument(node, 1);
    return count.uniform ? instruction?.(this.vector(first, half), this.scalars.value(count)) : undefined;
  }

  private computeByLane(node: Node, half: Half): Code {
    const shape = SHAPES[node.type];
    const count = isWide(node) ? CHUNK_LANES / 2 : CHUNK_LANES;
    const resultIn = (position: number): Code => {
      const lane = half * count + position;
      if (node.op === 'fromLane') return this.scalars.laneOf(argument(node, 0), this.lane(argument(node, 1), lane));
      const args = node.args.map((arg) => this.lane(arg, lane));
      return scalarOperation(this.context, node, args);
    };
    let vector = shape.splat(resultIn(0));
    for (let position = 1; position < count; position++)
      vector = shape.replaceLane(vector, position, resultIn(position));
    return vector;
  }

  private lane(node: Node, lane: number): Code {
    if (node.uniform) return this.scalars.value(node);
    if (isWide(node)) return SHAPES[node.type].extractLane(this.vector(node, lane < 2 ? 0 : 1), lane % 2);
    return SHAPES[node.type].extractLane(this.vector(node), lane);
  }

  /** A bool with 64 bits for each lane of one half. */
  private wideMask(node: Node, half: Half): Code {
    if (node.uniform) return this.splat(node);
    return this.remember(keyOf(node, WIDE_MASK + half), () => {
      const [first, second] = node.args;
      if (!first || !this.isBornWide(node)) return widenMask(this.vector(node), half);
      if (second && isWide(first)) return this.compareWide(node, this.vector(first, half), this.vector(second, half));
      return SAME_SHAPE.bool[node.op]?.(...node.args.map((arg) => this.wideMask(arg, half))) ?? [];
    });
  }

  /** Whether a bool is made only of compares of 64-bit values. */
  private isBornWide(node: Node): boolean {
    if (node.uniform || node.op === 'laneBit' || node.op === 'select' || this.isKeptEarlier(node)) return false;
    const first = argument(node, 0);
    return isWide(first) || (first.type === 'bool' && node.args.every((arg) => arg.uniform || this.isBornWide(arg)));
  }

  private compareWide(node: Node, a: Code, b: Code): Code {
    const instruction = SAME_SHAPE[argument(node, 0).type][node.op];
    if (instruction) return instruction(a, b);
    // There are no unsigned 64-bit compares, but flipping the sign bits gives the same order.
    const flip = (value: Code): Code => v128.xor(value, this.constant(SIGN_BIT_64));
    return (node.op === 'ltU' ? i64x2.ltS : i64x2.leS)(flip(a), flip(b));
  }
}
