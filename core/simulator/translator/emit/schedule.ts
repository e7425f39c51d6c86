/** Divides a block's per-lane work into passes over the lanes, around its memory accesses. */
import type { WaveSize } from '../../../isa/target';
import { varyingWordsOf } from '../flow/address';
import { type Access, type Block, endingInputs, type Write } from '../flow/block';
import { type Graph, maskOf, wordsOf } from '../graph/graph';
import { argument, fixedRegister, isWide, type Node, walk } from '../graph/node';
import { type DirectRun, directRunsOf, type PatternedAccess, type Placement } from '../memory/direct';
import { SURVEY_ARRAYS } from '../memory/survey';
import { chainCuts } from './fission';
import { GuessChecks } from './guess-checks';
import type { Probe } from './probe';

/** One loop over the lanes, four at a time. */
export interface Pass {
  readonly kind: 'pass';
  /** Its place among the stages. */
  readonly position: number;
  /** Values to put in their temporaries. */
  readonly kept: Node[];
  readonly ballots: readonly Node[];
  readonly probes: readonly Probe[];
  readonly writes: readonly Write[];
}

/** What a pass must get done. */
interface Goals {
  /** Values that must lie in lane arrays. */
  readonly arrays?: readonly Node[];
  readonly ballots?: readonly Node[];
  readonly probes?: readonly Probe[];
  readonly writes?: readonly Write[];
}

/** An access with its per-lane inputs as 32-bit words, each of which lies in a lane array. */
export interface PlannedAccess {
  readonly kind: 'access';
  readonly access: Access;
  /** The same, if its guess has been checked. */
  readonly patterned: PatternedAccess | undefined;
  readonly mask: Node | undefined;
  /** As `varyingWordsOf` gives them. */
  readonly addressWords: readonly Node[];
  /** Their survey, which accesses under the same mask share. */
  readonly survey: { readonly temporary: number; readonly isNew: boolean } | undefined;
  /** The words of each of an atomic's operands. */
  readonly operandWords: readonly (readonly Node[])[];
}

export type Stage = Pass | PlannedAccess | Placement;

export interface Schedule {
  readonly stages: readonly Stage[];
  hasTemporary(node: Node): boolean;
  /** The temporary that holds a value between stages. A 64-bit value has the next one too. */
  temporaryOf(node: Node): number;
  /** Whether an earlier stage has left the value in its temporary. */
  isReadyBefore(node: Node, pass: Pass): boolean;
  /** Where a pass finds a loaded word that is not in a temporary. */
  directRunOf(node: Node): DirectRun;
}

export function scheduleBlock(block: Block, waveSize: WaveSize): Schedule {
  const scheduler = new BlockScheduler(block, waveSize);
  for (const access of block.accesses) scheduler.addAccess(access);
  const scalars = block.scalarWrites.flatMap(({ index, value }) => [index, value]);
  scheduler.addPass([...scalars, ...endingInputs(block.ending)], { writes: block.vectorWrites });
  return scheduler;
}

/** For a block's assumptions, which need no pass. */
export function emptySchedule(block: Block, waveSize: WaveSize): Schedule {
  return new BlockScheduler(block, waveSize);
}

/** Values that cost no more to make again than to keep. */
const FREE: ReadonlySet<Node['op']> = new Set(['vector', 'loaded', 'laneId', 'laneBit', 'bitcast']);

class BlockScheduler implements Schedule {
  readonly stages: Stage[] = [];
  /** Each kept value's temporary, and the position of the stage that fills it. */
  private readonly temporaries = new Map<Node, { index: number; filledAt: number }>();
  private temporaryCount = 0;
  private readonly surveys = new Map<string, number>();
  /** The pass in which each value or ballot is computed. */
  private readonly passes = new Map<Node, Pass>();
  private readonly graph: Graph;
  private readonly guesses: GuessChecks;
  private readonly directWords = new Map<Node, DirectRun>();

  constructor(
    private readonly block: Block,
    private readonly waveSize: WaveSize,
  ) {
    this.graph = block.graph;
    this.guesses = new GuessChecks(block, waveSize);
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

  directRunOf(node: Node): DirectRun {
    const run = this.directWords.get(node);
    if (!run) throw new Error('a word is used before its load');
    return run;
  }

  addAccess(access: Access): void {
    this.checkGuesses(access);
    const placement = this.guesses.placementOf(access);
    if (placement) this.addDirectLoad(placement);
    else this.addStagedAccess(access, this.guesses.patternedOf(access));
  }

  private checkGuesses(next: Access): void {
    const { probes, placements } = this.guesses.dueBefore(next);
    if (probes.length + placements.length === 0) return;
    this.addPass(
      placements.flatMap(({ mask, access }) => [mask, access.address.uniform]),
      { probes },
    );
    this.stages.push(...placements);
  }

  private addDirectLoad(placement: Placement): void {
    for (const run of directRunsOf(placement, this.waveSize)) {
      for (const { node } of run.words) this.directWords.set(node, run);
    }
  }

  private addStagedAccess(given: Access, patterned: PatternedAccess | undefined): void {
    const access = patterned ?? given;
    const { when, address } = access;
    const mask = when && maskOf(this.graph, when, this.waveSize);
    const addressWords = varyingWordsOf(this.graph, address);
    const operandWords = access.kind === 'atomic' ? access.operands.map((operand) => wordsOf(this.graph, operand)) : [];
    const data = access.kind === 'store' ? access.parts[0].words : operandWords.flat();
    if (mask) this.addPass([mask, address.uniform], { arrays: [...addressWords, ...data] });
    else this.addPass([address.uniform, ...data], {});
    // It might overwrite what direct loads have yet to read.
    if (access.kind !== 'load') this.addLoop({ arrays: [...this.directWords.keys()].filter(this.isPending) });
    if (mask && access.kind !== 'store') {
      for (const word of access.parts.flatMap((part) => part.words)) this.allocate(word, this.stages.length);
    }
    const survey = mask && addressWords.length > 0 ? this.surveyOf(address.varying, mask) : undefined;
    this.stages.push({ kind: 'access', access, patterned, mask, addressWords, survey, operandWords });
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

  /** Sees to it that `uniforms` can be computed, and that the goals are met. */
  addPass(uniforms: readonly Node[], { arrays = [], probes, writes }: Omit<Goals, 'ballots'>): void {
    const needs = this.crossLaneNeeds(uniforms);
    const computed = arrays.filter((node) => node.op !== 'vector' || fixedRegister(argument(node, 0)) === undefined);
    this.addLoop({ arrays: [...computed, ...needs.arrays], ballots: needs.ballots, probes, writes });
  }

  private addLoop({ arrays = [], ballots = [], probes = [], writes = [] }: Goals): void {
    if (arrays.length + ballots.length + probes.length + writes.length === 0) return;
    const rootsOf = (masks: readonly Node[]): Node[] => [
      ...arrays,
      ...masks.map((ballot) => argument(ballot, 0)),
      ...probes.flatMap(({ word, when }) => [word, when]),
      ...writes.flatMap(({ index, value }) => [index, value]),
    ];
    const roots = rootsOf(ballots);
    this.addLoop(this.crossLaneNeeds(roots));
    const cuts = (): Node[] => chainCuts(roots, this.isPending);
    for (let next = cuts(); next.length > 0; next = cuts()) this.addLoop({ arrays: next });

    const pass: Pass = {
      kind: 'pass',
      position: this.stages.length,
      kept: [],
      ballots: ballots.filter((node) => !this.passes.has(node)),
      probes,
      writes,
    };
    for (const ballot of pass.ballots) this.passes.set(ballot, pass);
    this.assign(rootsOf(pass.ballots), pass);
    for (const node of arrays) this.keep(node, pass);
    if (pass.kept.length + pass.ballots.length + probes.length + writes.length > 0) this.stages.push(pass);
  }

  private readonly isPending = (node: Node): boolean =>
    !node.uniform && !this.passes.has(node) && !this.temporaries.has(node);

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
      if (FREE.has(node.op) && !this.directWords.has(node)) return node.op === 'bitcast' && !this.temporaries.has(node);
      const owner = this.passes.get(node);
      if (owner) {
        if (owner !== pass) this.keep(node, owner);
        return false;
      }
      this.passes.set(node, pass);
      if (node.op === 'fromLane') this.assign([argument(node, 1)], pass);
      for (const word of this.directWords.get(node)?.words ?? []) this.passes.set(word.node, pass);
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
}
