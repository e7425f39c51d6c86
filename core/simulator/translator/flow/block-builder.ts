import { Scalar } from '../../../isa/registers';
import type { Effect, MemoryAccess } from '../../../isa/semantics/effect';
import { Exit } from '../engine';
import { Graph } from '../graph/graph';
import { fixedRegister, type Node } from '../graph/node';
import { splitAddress } from './address';
import {
  type Access,
  type AccessPart,
  type Block,
  type Ending,
  extentOf,
  LOAD_SPAN_LIMIT,
  type Load,
  type Write,
} from './block';
import { Lowering, type RegisterFile } from './lowering';

/** An instruction as the translator sees it. */
export interface Step {
  readonly pc: number;
  readonly nextPc: number;
  readonly effects: readonly Effect[];
  /** It is a jump that is taken to be taken, and the block goes on at its target. */
  readonly isFollowed?: boolean;
  /** Later loads must see memory no earlier than the loads before it did. */
  readonly ordersLoads?: boolean;
}

/** A block ends once its graph is this large, which bounds its temporaries and the depth of recursion. */
const NODE_LIMIT = 1500;
const MERGED_BYTES_LIMIT = 128;

/** Fuses as many of `steps` as fit in one block: at least the first. `known` holds scalars' values on entry. */
export function buildBlock(steps: readonly Step[], known: ReadonlyMap<number, number> = new Map()): Block {
  const builder = new BlockBuilder(known);
  const count = builder.appendAll(steps);
  // What an instruction that didn't fit has added can't be taken back, so start again without it.
  return builder.finish() ?? buildBlock(steps.slice(0, count), known);
}

class BlockBuilder {
  private readonly graph = new Graph();
  private readonly registers = { scalar: new Map<number, Node>(), vector: new Map<number, Node>() };
  private readonly indexedWrites: Record<RegisterFile, Write[]> = { scalar: [], vector: [] };
  private readonly assumptions: Node[] = [];
  private readonly accesses: Access[] = [];
  private barrierSignals = 0;
  private ending: Ending = { kind: 'next' };
  private count = 0;
  private last: Step | undefined;

  constructor(private readonly known: ReadonlyMap<number, number>) {
    for (const [register, value] of known) this.registers.scalar.set(register, this.graph.constant('i32', value));
  }

  appendAll(steps: readonly Step[]): number {
    for (const step of steps) {
      const lowering = this.append(step);
      // An indexed register is read from storage, so no earlier write may be pending, and no later read.
      if (lowering.usesIndexing && this.count > 0) {
        this.last = undefined;
        break;
      }
      this.count++;
      this.last = step;
      if (lowering.usesIndexing || this.ending.kind !== 'next' || this.graph.size > NODE_LIMIT) break;
      // Within a block, loads are made in any order.
      if (step.ordersLoads && this.accesses.some(({ kind, space }) => kind === 'load' && space !== 'lds')) break;
    }
    return this.count;
  }

  finish(): Block | undefined {
    if (!this.last) return undefined;
    return {
      graph: this.graph,
      assumptions: this.assumptions,
      accesses: this.accesses,
      scalarWrites: this.writesTo('scalar'),
      vectorWrites: this.writesTo('vector'),
      barrierSignals: this.barrierSignals,
      ending: this.ending,
      lastPc: this.last.pc,
      nextPc: this.last.nextPc,
      instructionCount: this.count,
    };
  }

  private writesTo(file: RegisterFile): Write[] {
    const writes: Write[] = [];
    for (const [register, value] of this.registers[file]) {
      const index = this.graph.constant('i32', register);
      const known = file === 'scalar' ? this.known.get(register) : undefined;
      const before = known === undefined ? this.graph.operation(file, 'i32', index) : this.graph.constant('i32', known);
      if (value !== before) writes.push({ index, value });
    }
    return [...writes, ...this.indexedWrites[file]];
  }

  private append({ pc, effects, isFollowed }: Step): Lowering {
    const lowering = new Lowering(this.graph, this.registers);
    const writes: (Write & { file: RegisterFile; when?: Node })[] = [];
    for (const [position, effect] of effects.entries()) {
      switch (effect.kind) {
        case 'writeScalar':
          writes.push({ file: 'scalar', index: lowering.lower(effect.index), value: lowering.lower(effect.value) });
          break;
        case 'writeVector': {
          const when = lowering.lower(effect.when);
          const value = lowering.lower(effect.value, when);
          writes.push({ file: 'vector', index: lowering.lower(effect.index), value, when });
          break;
        }
        case 'load':
        case 'store':
        case 'atomic':
          lowering.loaded[position] = this.appendAccess(effect, pc, position, lowering);
          break;
        case 'signalBarrier':
          this.barrierSignals++;
          break;
        case 'jump':
          if (isFollowed) this.assumptions.push(lowering.lower(effect.when));
          else this.ending = { kind: 'jump', target: lowering.lower(effect.target), when: lowering.lower(effect.when) };
          break;
        case 'waitBarrier':
        case 'sleep':
        case 'end':
          this.ending = { kind: 'exit', exit: EXITS[effect.kind] };
          break;
        default:
          this.ending = effect;
      }
    }
    for (const { file, index, value, when } of writes) {
      const before = lowering.read(file, index);
      this.write(file, { index, value: when ? this.graph.operation('select', 'i32', when, value, before) : value });
    }
    return lowering;
  }

  private write(file: RegisterFile, write: Write): void {
    const register = fixedRegister(write.index);
    if (register === undefined) this.indexedWrites[file].push(write);
    else this.registers[file].set(register, write.value);
    if (file === 'scalar' && register === Scalar.mode) this.ending = { kind: 'leave' };
  }

  private appendAccess(effect: MemoryAccess, pc: number, position: number, lowering: Lowering): readonly Node[] {
    const { space, bytes } = effect;
    const key = `${pc} ${position}`;
    const when = effect.when && lowering.lower(effect.when);
    const address = splitAddress(this.graph, lowering.lower(effect.address, when));
    const words =
      effect.kind === 'store'
        ? effect.words.map((word) => lowering.lower(word, when))
        : Array.from({ length: Math.ceil(bytes / 4) }, () => this.graph.loaded(when === undefined));
    const part: AccessPart = { pc, offset: 0, bytes, words };
    if (effect.kind === 'load') {
      this.appendLoad({ kind: 'load', key, space, address, when, parts: [part] }, part);
    } else if (effect.kind === 'store') {
      this.accesses.push({ kind: 'store', key, space, address, when, parts: [part] });
    } else {
      const operands = effect.operands.map((operand) => lowering.lower(operand, when));
      const update = lowering.lower(effect.update);
      this.accesses.push({ kind: 'atomic', key, space, address, when, parts: [part], operands, update });
    }
    return words;
  }

  private appendLoad(load: Load, part: AccessPart): void {
    for (let position = this.accesses.length - 1; position >= 0; position--) {
      const earlier = this.accesses[position];
      if (earlier?.kind !== 'load') break;
      const moved = { ...part, offset: load.address.offset - earlier.address.offset };
      if (sharesAddress(earlier, load) && fitsOneLoad([...earlier.parts, moved])) {
        earlier.parts.push(moved);
        return;
      }
    }
    this.accesses.push(load);
  }
}

const EXITS = { waitBarrier: Exit.barrier, sleep: Exit.sleep, end: Exit.ended } as const;

function sharesAddress(first: Load, second: Load): boolean {
  return (
    first.space === second.space &&
    first.when === second.when &&
    first.address.varying === second.address.varying &&
    first.address.uniform === second.address.uniform
  );
}

function fitsOneLoad(parts: readonly AccessPart[]): boolean {
  const { start, end } = extentOf(parts);
  const bytes = parts.reduce((sum, part) => sum + part.words.length * 4, 0);
  // Private memory is interleaved by dwords, so no word may cross from one into the next.
  const isAligned = parts.every((part) => (part.offset - start) % Math.min(part.bytes, 4) === 0);
  return isAligned && end - start <= LOAD_SPAN_LIMIT && bytes <= MERGED_BYTES_LIMIT;
}
