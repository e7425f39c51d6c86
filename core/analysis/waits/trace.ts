/** Follows the wait counters over a routine's control-flow graph. */
import type { AssembledFunction } from '../../assembler/assembly';
import { keepsFlatInOrder, type WaitLimits } from '../../isa/counters';
import type { Instruction } from '../../isa/instruction';
import { type Block, blockAt, type FlowGraph } from '../flow/flow-graph';
import type { Routine } from '../routine';
import { type Circumstances, circumstancesOf } from './circumstances';
import { type Conflict, conflictsOf, type Surroundings, type User } from './conflicts';
import { type LinkedBranches, linkedBranchesOf } from './linked-branches';
import { type Operation, operationAt, stricter } from './operation';
import { copyOfSnapshot, NEVER, type Pending, Scoreboard, type Snapshot } from './scoreboard';

export interface Trace {
  /** Both are in address order. */
  readonly needs: readonly Need[];
  readonly waits: readonly Wait[];
}

/** An instruction that comes too early. */
export interface Need {
  readonly index: number;
  readonly conflicts: readonly Conflict[];
}

export interface Wait {
  readonly index: number;
  readonly operation: Operation;
  readonly limits: WaitLimits;
  readonly retired: readonly Pending[];
  /** What it leaves in flight on its own counters. Only `traceWait` fills it in. */
  readonly remaining: readonly Pending[];
  /** The counters are already low enough on every path. */
  readonly isIdle: boolean;
}

export interface Policy {
  /** Whether a conflict is wanted in the result. */
  readonly isListed: (conflict: Conflict, index: number) => boolean;
  /** Whether to go on as if the wait that it needs were there. */
  readonly isMended: (conflict: Conflict) => boolean;
}

const REPORTING: Policy = {
  isListed: ({ certainty }) => certainty !== 'possible',
  isMended: ({ certainty }) => certainty === 'certain',
};

const LISTING: Policy = { isListed: () => false, isMended: () => false };

/** How many instructions before a wait its hover takes into account. */
const HOVER_REACH = 4000;

const BUDGET = { base: 200_000, perInstruction: 20 };

/** A subroutine of one block is followed at each call, if it is no longer than this. */
const LONGEST_FOLLOWED_CALLEE = 200;

const traces = new WeakMap<FlowGraph, { readonly kind: AssembledFunction['kind']; readonly trace: Trace }>();

/** As the diagnostics see it. */
export function traceOf(routine: Routine): Trace {
  const { graph, source } = routine;
  let known = traces.get(graph);
  if (known?.kind !== source.kind) {
    known = { kind: source.kind, trace: traceWith(routine, REPORTING) };
    traces.set(graph, known);
  }
  return known.trace;
}

export function traceWith({ graph, source }: Routine, policy: Policy): Trace {
  return new Tracer(graph, circumstancesOf(graph, source.kind), policy).run();
}

/** Looks only at the code that leads to the wait, so that a hover is quick in a kernel of any length. */
export function traceWait({ graph, source }: Routine, index: number): Wait | undefined {
  const home = blockAt(graph, index);
  const scope = new Set(home === undefined ? [] : [home]);
  let length = 0;
  // A set's iterator also visits what is added on the way.
  for (const block of scope) {
    length += block.end - block.first;
    if (length < HOVER_REACH) for (const earlier of block.predecessors) scope.add(earlier);
  }
  const { waits } = new Tracer(graph, circumstancesOf(graph, source.kind), LISTING, scope).run();
  return waits.find((wait) => wait.index === index);
}

/** The weakest wait that settles the conflicts. */
export function limitsFor(conflicts: readonly Conflict[]): WaitLimits {
  return conflicts.reduce((limits, { pending }) => stricter(limits, { [pending.counter]: pending.younger }), {});
}

class Tracer {
  private readonly board: Scoreboard;
  private readonly surroundings: Surroundings;
  private readonly branches: LinkedBranches;
  private readonly starts: (Snapshot | undefined)[];
  private readonly changed = new Set<Block>();
  private readonly results: (Trace | undefined)[];
  private readonly loopEnds: readonly number[];
  /** Work left for going round loops again. A tangle of loops could otherwise take quadratic time. */
  private budget: number;
  private needs: Need[] = [];
  private waits: Wait[] = [];

  constructor(
    private readonly graph: FlowGraph,
    private readonly circumstances: Circumstances,
    private readonly policy: Policy,
    /** The blocks to follow, if not all. */
    private readonly scope?: ReadonlySet<Block>,
  ) {
    const { target } = graph.machine;
    this.board = new Scoreboard(target, scope !== undefined);
    this.surroundings = { target, flatMayReachLds: circumstances.flatMayReachLds };
    this.branches = linkedBranchesOf(graph);
    this.loopEnds = loopEndsOf(graph, this.branches);
    this.budget = BUDGET.base + BUDGET.perInstruction * graph.instructions.length;
    this.starts = graph.blocks.map(() => undefined);
    this.results = graph.blocks.map(() => undefined);
  }

  run(): Trace {
    const { graph, board, circumstances, scope } = this;
    board.isLdsEmpty = circumstances.startsWithEmptyLds;
    if (!circumstances.startsIdle) board.forget();
    this.flowTo(graph.blocks[0]);
    board.forget();
    for (const block of graph.blocks) {
      const isJumpedTo = block.id > 0 && (circumstances.hasUnknownJumps || block.predecessors.length === 0);
      const isAtEdge = scope !== undefined && block.predecessors.some((earlier) => !scope.has(earlier));
      if (isJumpedTo || isAtEdge) this.flowTo(block);
    }
    for (let position = 0; position < graph.order.length; ) position = this.visit(position);
    return {
      needs: this.results.flatMap((result) => result?.needs ?? []),
      waits: this.results.flatMap((result) => result?.waits ?? []),
    };
  }

  /** Returns where in the order to go on. A loop is settled before the code after it, which is then walked once. */
  private visit(position: number): number {
    const block = this.graph.order[position];
    const start = block && this.starts[block.id];
    if (block === undefined || start === undefined || !this.changed.delete(block)) return position + 1;
    if (this.results[block.id] !== undefined) this.budget -= start.pending.size + block.end - block.first;
    // Outside loops it is never needed again.
    const isLastUse = (this.loopEnds[position] ?? 0) < position;
    if (isLastUse) this.starts[block.id] = undefined;
    this.board.restore(isLastUse ? start : copyOfSnapshot(start));
    this.results[block.id] = this.walk(block);
    this.flowTo(block.destination, block);
    if (this.graph.footprints[block.end - 1]?.flow === 'call') this.passThrough(block.destination);
    this.flowTo(block.next, block);
    let next = position + 1;
    for (const successor of block.successors) {
      if (this.changed.has(successor)) next = Math.min(next, this.branches.positionOf(successor));
    }
    return next;
  }

  private flowTo(block: Block | undefined, from?: Block): void {
    if (block === undefined || this.scope?.has(block) === false) return;
    const known = this.starts[block.id];
    const start = known ?? this.board.emptySnapshot();
    this.starts[block.id] = start;
    const closesLoop = from !== undefined && this.results[block.id] !== undefined;
    const isDoubtful = from !== undefined && this.branches.isDoubtful(from, block);
    const countsOnly = closesLoop && this.budget < 0;
    if (this.board.mergeInto(start, { closesLoop, isDoubtful, countsOnly }) || known === undefined)
      this.changed.add(block);
  }

  private passThrough(callee: Block | undefined): void {
    const isShort = callee !== undefined && callee.end - callee.first <= LONGEST_FOLLOWED_CALLEE;
    const returns = isShort && this.graph.footprints[callee.end - 1]?.flow === 'indirectJump';
    if (returns && callee.destination === undefined) this.walk(callee);
    else this.board.forget();
  }

  private walk({ first, end }: Block): Trace {
    this.needs = [];
    this.waits = [];
    for (let index = first; index < end; index++) this.step(index);
    return { needs: this.needs, waits: this.waits };
  }

  private step(index: number): void {
    const { board, graph } = this;
    const instruction = graph.instructions[index];
    const footprint = graph.footprints[index];
    if (instruction === undefined || footprint === undefined) {
      board.forget();
      return;
    }
    const operation = operationAt(graph, index);
    if (operation?.limits !== undefined) this.wait(index, operation, operation.limits);

    if (board.pending.length > 0 && this.policy !== LISTING) {
      const leaves = footprint.flow === 'call' || footprint.flow === 'indirectJump';
      const isOpaque = leaves || footprint.isOpaque || (board.isIndexing && instruction.format.startsWith('VOP'));
      const meetsLds = operation?.isBarrier || (this.circumstances.fillsLds && operation?.lds !== undefined);
      if (isOpaque || meetsLds || board.isClaimed(footprint.reads) || board.isClaimed(footprint.writes)) {
        this.check(index, { instruction, footprint, operation, isOpaque });
      }
      if (footprint.execChange === 'switches') for (const pending of board.pending) pending.lanesChanged = true;
    }
    if (operation !== undefined) this.issue(index, operation);
    else if (footprint.isOpaque || board.isIndexing) this.followIndexing(instruction);
  }

  private wait(index: number, operation: Operation, limits: WaitLimits): void {
    const { board } = this;
    const isIdle = board.satisfies(operation.awaited);
    const retired = board.wait(index, operation);
    const remaining = this.scope === undefined ? [] : board.pending.filter(({ weakWait }) => weakWait === index);
    this.waits.push({ index, operation, limits, retired, remaining, isIdle });
  }

  private check(index: number, user: User): void {
    const all = conflictsOf(user, this.board, this.surroundings);
    const conflicts = all
      .map((conflict) => this.weigh(index, conflict))
      .filter((conflict) => this.policy.isListed(conflict, index));
    if (conflicts.length === 0) return;
    this.needs.push({ index, conflicts });
    this.board.retire(limitsFor(conflicts.filter(this.policy.isMended)));
  }

  private weigh(index: number, conflict: Conflict): Conflict {
    const { certainty, kind, pending } = conflict;
    if (certainty === 'possible' || pending.surelyYounger < NEVER) return conflict;
    if (!this.branches.mayBeComplete(pending, index)) return conflict;
    if (kind !== 'barrier') this.board.dismiss(pending);
    return { ...conflict, certainty: 'possible' };
  }

  private issue(index: number, operation: Operation): void {
    const { target, flatMayReachLds } = this.surroundings;
    for (const part of operation.parts) {
      const mayOvertake = operation.isFlat && !keepsFlatInOrder(target) && (flatMayReachLds || part.queue === 'lds');
      this.board.issue(index, operation, part, part.queue !== 'scalar' && !mayOvertake);
    }
  }

  private followIndexing({ mnemonic }: Instruction): void {
    if (mnemonic === 's_set_gpr_idx_on') this.board.isIndexing = true;
    if (mnemonic === 's_set_gpr_idx_off') this.board.isIndexing = false;
  }
}

/** For each position in the order, the last position of the loops that begin there or earlier. */
function loopEndsOf({ order }: FlowGraph, branches: LinkedBranches): number[] {
  let end = -1;
  return order.map(({ predecessors }) => {
    for (const earlier of predecessors) end = Math.max(end, branches.positionOf(earlier));
    return end;
  });
}
