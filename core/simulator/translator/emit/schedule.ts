/** Divides a block's per-lane work into passes over the lanes, around its memory accesses. */
import type { WaveSize } from '../../../isa/target';
import { type Access, type Block, endingInputs, type Write } from '../flow/block';
import type { Graph } from '../graph/graph';
import { argument, fixedRegister, isWide, isZero, type Node, walk } from '../graph/node';
import { SURVEY_ARRAYS } from '../memory/survey';
import { chainCuts } from './fission';

/** One loop over the lanes, four at a time. */
export interface Pass {
  readonly kind: 'pass';
  /** Its place among the stages. */
  readonly position: number;
  /** Values to put in their temporaries. */
  readonly kept: Node[];
  readonly ballots: readonly Node[];
  readonly writes: readonly Write[];
}

/** An access with its per-lane inputs as 32-bit words, each of which lies in a lane array. */
export interface PlannedAccess {
  readonly kind: 'access';
  readonly access: Access;
  readonly mask: Node | undefined;
  /** The varying part's low word, then its high word unless that is zero. None if nothing varies. */
  readonly addressWords: readonly Node[];
  /** Their survey, which accesses under the same mask share. */
  readonly survey: { readonly temporary: number; readonly isNew: boolean } | undefined;
  /** The words of each of an atomic's operands. */
  readonly operandWords: readonly (readonly Node[])[];
}

export interface Schedule {
  readonly stages: readonly (Pass | PlannedAccess)[];
  hasTemporary(node: Node): boolean;
  /** The temporary that holds a value between stages. A 64-bit value has the next one too. */
  temporaryOf(node: Node): number;
  /** Whether an earlier stage has left the value in its temporary. */
  isReadyBefore(node: Node, pass: Pass): boolean;
}

/** For values that need no pass. */
export const NOTHING_SCHEDULED: Schedule = {
  stages: [],
  hasTemporary: () => false,
  temporaryOf(node) {
    throw new Error(`a ${node.op} needs a pass`);
  },
  isReadyBefore: () => false,
};

export function scheduleBlock(block: Block, waveSize: WaveSize): Schedule {
  const scheduler = new BlockScheduler(block, waveSize);
  for (const access of block.accesses) scheduler.addAccess(access);
  const scalars = block.scalarWrites.flatMap(({ index, value }) => [index, value]);
  scheduler.addPass([], [...scalars, ...endingInputs(block.ending)], block.vectorWrites);
  return scheduler;
}

/** Values that cost no more to make again than to keep. */
const FREE: ReadonlySet<Node['op']> = new Set(['vector', 'loaded', 'laneId', 'laneBit', 'bitcast']);

class BlockScheduler implements Schedule {
  readonly stages: (Pass | PlannedAccess)[] = [];
  /** Each kept value's temporary, and the position of the stage that fills it. */
  private readonly temporaries = new Map<Node, { index: number; filledAt: number }>();
  private temporaryCount = 0;
  private readonly surveys = new Map<string, number>();
  /** The pass in which each value or ballot is computed. */
  private readonly passes = new Map<Node, Pass>();
  private readonly graph: Graph;

  constructor(
    private readonly block: Block,
    private readonly waveSize: WaveSize,
  ) {
    this.graph = block.graph;
  }

  hasTemporary(node: Node): boolean {
    return this.temporaries.has(node);
  }

  temporaryOf(node: Node): number {
    const temporary = this.temporaries.get(node);
    if (!temporary) throw new Error(`a ${node.op} was not kept`);
    return temporary.index;
  }

  isReadyBefore(node: Node, pass: Pass): boolean {
    return (this.temporaries.get(node)?.filledAt ?? Infinity) < pass.position;
  }

  addAccess(access: Access): void {
    const { when, address } = access;
    const mask = when && this.graph.operation('ballot', this.waveSize === 32 ? 'i32' : 'i64', when);
    const addressWords = isZero(address.varying)
      ? []
      : this.wordsOf(address.varying).filter((word, position) => position === 0 || !isZero(word));
    const operandWords = access.kind === 'atomic' ? access.operands.map((operand) => this.wordsOf(operand)) : [];
    const data = access.kind === 'store' ? access.parts[0].words : operandWords.flat();
    if (mask) this.addPass([...addressWords, ...data], [mask, address.uniform], []);
    else this.addPass([], [address.uniform, ...data], []);
    if (mask && access.kind !== 'store') {
      for (const word of access.parts.flatMap((part) => part.words)) this.allocate(word, this.stages.length);
    }
    const survey = mask && addressWords.length > 0 ? this.surveyOf(address.varying, mask) : undefined;
    this.stages.push({ kind: 'access', access, mask, addressWords, survey, operandWords });
  }

  private surveyOf(varying: Node, mask: Node): PlannedAccess['survey'] {
    const key = `${varying.id} ${mask.id}`;
    const earlier = this.surveys.get(key);
    if (earlier !== undefined) return { temporary: earlier, isNew: false };
    const temporary = this.temporaryCount;
    this.temporaryCount += SURVEY_ARRAYS;
    this.surveys.set(key, temporary);
    return { temporary, isNew: true };
  }

  /** Sees to it that `arrays` lie in lane arrays, that `uniforms` can be computed, and that `writes` are done. */
  addPass(arrays: readonly Node[], uniforms: readonly Node[], writes: readonly Write[]): void {
    const needs = this.crossLaneNeeds(uniforms);
    const computed = arrays.filter((node) => node.op !== 'vector' || fixedRegister(argument(node, 0)) === undefined);
    this.addLoop([...computed, ...needs.arrays], needs.ballots, writes);
  }

  private addLoop(arrays: readonly Node[], ballots: readonly Node[], writes: readonly Write[]): void {
    const rootsOf = (masks: readonly Node[]): Node[] => [
      ...arrays,
      ...masks.map((ballot) => argument(ballot, 0)),
      ...writes.flatMap(({ index, value }) => [index, value]),
    ];
    const earlier = this.crossLaneNeeds(rootsOf(ballots));
    if (earlier.arrays.length + earlier.ballots.length > 0) this.addLoop(earlier.arrays, earlier.ballots, []);
    const isPending = (node: Node): boolean => !node.uniform && !this.passes.has(node) && !this.temporaries.has(node);
    const cuts = (): Node[] => chainCuts(rootsOf(ballots), isPending);
    for (let next = cuts(); next.length > 0; next = cuts()) this.addLoop(next, [], []);

    const pass: Pass = {
      kind: 'pass',
      position: this.stages.length,
      kept: [],
      ballots: ballots.filter((node) => !this.passes.has(node)),
      writes,
    };
    for (const ballot of pass.ballots) this.passes.set(ballot, pass);
    this.assign(rootsOf(pass.ballots), pass);
    for (const node of arrays) this.keep(node, pass);
    if (pass.kept.length + pass.ballots.length + writes.length > 0) this.stages.push(pass);
  }

  /** The ballots and the sources of lane reads that must be finished before `roots` can be computed. */
  private crossLaneNeeds(roots: readonly Node[]): { arrays: Node[]; ballots: Node[] } {
    const arrays: Node[] = [];
    const ballots: Node[] = [];
    const search = (nodes: readonly Node[]): void =>
      walk(nodes, (node) => {
        if (this.passes.has(node)) return false;
        if (node.op === 'ballot') ballots.push(node);
        if (node.op === 'fromLane') {
          if (!this.isLastingArray(argument(node, 0))) arrays.push(argument(node, 0));
          search([argument(node, 1)]);
        }
        return node.op !== 'ballot' && node.op !== 'fromLane';
      });
    search(roots);
    return { arrays, ballots: [...new Set(ballots)] };
  }

  /** Whether all lanes of the value can be read until the block ends. A register that the block writes can't. */
  private isLastingArray(node: Node): boolean {
    if (this.temporaries.has(node)) return true;
    if (node.op !== 'vector' || fixedRegister(argument(node, 0)) === undefined) return false;
    return this.block.vectorWrites.every(
      ({ index }) => index !== argument(node, 0) && fixedRegister(index) !== undefined,
    );
  }

  private assign(roots: readonly Node[], pass: Pass): void {
    walk(roots, (node) => {
      if (node.uniform) return false;
      if (FREE.has(node.op)) return node.op === 'bitcast' && !this.temporaries.has(node);
      const owner = this.passes.get(node);
      if (owner) {
        if (owner !== pass) this.keep(node, owner);
        return false;
      }
      this.passes.set(node, pass);
      if (node.op === 'fromLane') this.assign([argument(node, 1)], pass);
      return node.op !== 'fromLane';
    });
  }

  private keep(node: Node, fallback: Pass): void {
    if (this.temporaries.has(node)) return;
    const pass = node.uniform ? fallback : (this.passes.get(node) ?? fallback);
    this.allocate(node, pass.position);
    pass.kept.push(node);
  }

  private allocate(node: Node, position: number): void {
    this.temporaries.set(node, { index: this.temporaryCount, filledAt: position });
    this.temporaryCount += isWide(node) ? 2 : 1;
  }

  private wordsOf(value: Node): Node[] {
    const type = isWide(value) ? 'i64' : 'i32';
    const bits = value.type === type ? value : this.graph.operation('bitcast', type, value);
    return type === 'i32'
      ? [bits]
      : [this.graph.operation('low', 'i32', bits), this.graph.operation('high', 'i32', bits)];
  }
}
