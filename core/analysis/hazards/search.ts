/** Finds hazards by looking a short way ahead, on every path, from each instruction that can start one. */
import { type Block, type FlowGraph, oncePerGraph } from '../flow/flow-graph';
import { overlap, type RegisterRange } from '../registers/register-set';
import { type Roles, type StepWithRoles, stepsOf } from './roles';
import { exec, type Rule } from './rule';
import { RULES } from './rules';
import type { Step } from './step';
import { timeBetween } from './timing';
import { VectorReads } from './vector-reads';

export interface Hazard {
  readonly rule: Rule;
  readonly first: number;
  readonly second: number;
  /** What both instructions use, or else what the first does. */
  readonly registers: RegisterRange | undefined;
  readonly needed: number;
  /** On the shortest path. */
  readonly found: number;
  /** LLVM would guard against it, but nothing shows that hardware needs that. */
  readonly isPrecaution: boolean;
}

/** No hazard is followed over more instructions than this, which keeps the search linear. */
export const HORIZON = 48;

/** In the order of their second instructions, and for each of those only the worst that a fix must mend. */
export const hazardsOf = oncePerGraph((graph): readonly Hazard[] =>
  RULES[graph.machine.target.pipeline].length === 0 ? [] : new Search(graph).run(),
);

class Search {
  private readonly rules: readonly Rule[];
  private readonly steps: readonly (StepWithRoles | undefined)[];
  private readonly hazards = new Map<string, Hazard>();
  private readonly vectorReads: VectorReads;
  /** For each block, the last walk that entered it, and how much had elapsed by then. */
  private readonly enteredBy: Int32Array;
  private readonly enteredAfter: Int32Array;
  private walkNumber = 0;
  private readonly path: Step[] = [];

  constructor(private readonly graph: FlowGraph) {
    this.rules = RULES[graph.machine.target.pipeline];
    this.steps = stepsOf(graph);
    this.vectorReads = new VectorReads(graph, this.steps);
    this.enteredBy = new Int32Array(graph.blocks.length);
    this.enteredAfter = new Int32Array(graph.blocks.length);
  }

  run(): Hazard[] {
    const present = new Set<Roles>();
    for (const step of this.steps) if (step !== undefined) present.add(step.roles);
    // Most rules concern instructions that a routine doesn't have.
    const kinds = [...present];
    const canComplete = this.rules.map((_, number) => kinds.some(({ completes }) => completes[number]));
    for (const block of this.graph.blocks) this.searchFrom(block, canComplete);
    return [...this.hazards.values()].sort((one, other) => one.second - other.second);
  }

  private searchFrom(block: Block, canComplete: readonly boolean[]): void {
    for (let index = block.first; index < block.end; index++) {
      const step = this.steps[index];
      if (step === undefined) continue;
      for (const number of step.starts) {
        if (!canComplete[number]) continue;
        this.walkNumber++;
        this.walk(number, index, block, index + 1, 0, 0);
      }
    }
  }

  /** Goes on from instruction `from` of `block`. The first `depth` entries of `path` lie behind. */
  private walk(number: number, first: number, block: Block, from: number, elapsed: number, depth: number): void {
    const rule = this.rules[number];
    const firstStep = this.steps[first];
    if (rule === undefined || firstStep === undefined) return;
    for (let index = from; index < block.end; index++) {
      const step = this.steps[index];
      if (step === undefined) return;
      if (step.roles.completes[number]) this.examine(rule, first, index, elapsed, depth);
      elapsed += rule.counts === undefined ? step.waitStates : rule.counts(step, firstStep);
      if (elapsed >= rule.needs || depth >= HORIZON) return;
      this.path[depth++] = step;
    }
    for (const next of block.successors) {
      if (this.enteredBy[next.id] === this.walkNumber && (this.enteredAfter[next.id] ?? 0) <= elapsed) continue;
      this.enteredBy[next.id] = this.walkNumber;
      this.enteredAfter[next.id] = elapsed;
      this.walk(number, first, next, next.first, elapsed, depth);
    }
  }

  private examine(rule: Rule, first: number, second: number, found: number, depth: number): void {
    const one = this.steps[first];
    const other = this.steps[second];
    if (one === undefined || other === undefined || rule.second.when?.(other) === false) return;
    if (rule.second.use !== undefined && other.accesses.indexed) return;
    const registers = rule.first.use && sharedRegisters(rule, one, other);
    if (rule.first.use !== undefined && registers === undefined) return;
    const between = this.path.slice(0, depth);
    const needed = rule.needsFor?.(one, other, between) ?? rule.needs;
    if (found >= needed) return;
    if (rule.afterVectorRead && !(registers && this.vectorReads.precede(first, registers))) return;
    const hasTime = rule.remedy === undefined && timeBetween(one, between, other) >= needed;
    const isPrecaution = rule.onlyInLlvm === true || hasTime || isSuperseded(rule, registers, between);
    this.keepWorst({ rule, first, second, registers, needed, found, isPrecaution });
  }

  private keepWorst(hazard: Hazard): void {
    const key = `${hazard.second} ${hazard.rule.remedy}`;
    const known = this.hazards.get(key);
    if (known === undefined || gravityOf(hazard) >= gravityOf(known)) this.hazards.set(key, hazard);
  }
}

function gravityOf({ needed, found, isPrecaution }: Hazard): number {
  return needed - found + (isPrecaution ? 0 : HORIZON);
}

/** Shipped kernels restore EXEC with a scalar move after `v_cmpx`, and go on at once. */
function isSuperseded(rule: Rule, registers: RegisterRange | undefined, between: readonly Step[]): boolean {
  if (registers === undefined || rule.first.use?.of !== exec || rule.first.use.verb !== 'writes') return false;
  const replaces = (write: RegisterRange): boolean =>
    overlap(write, registers) && intersection(write, registers).count === registers.count;
  return between.some((step) => step.kind.unit === 'salu' && step.accesses.writes.some(replaces));
}

function sharedRegisters({ first, second }: Rule, one: Step, other: Step): RegisterRange | undefined {
  if (first.use === undefined) return undefined;
  for (const access of one.accesses[first.use.verb]) {
    if (!first.use.of(access, one)) continue;
    if (second.use === undefined) return access;
    for (const later of other.accesses[second.use.verb]) {
      if (overlap(access, later) && second.use.of(later, other)) return intersection(access, later);
    }
  }
  return undefined;
}

function intersection(one: RegisterRange, other: RegisterRange): RegisterRange {
  const index = Math.max(one.index, other.index);
  return { file: one.file, index, count: Math.min(one.index + one.count, other.index + other.count) - index };
}
