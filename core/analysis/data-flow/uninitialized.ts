/** Reads of registers that nothing can have written, on any path from a kernel's entry. */
import { Scalar } from '../../isa/registers';
import type { Accesses, RegisterAccess } from '../../isa/semantics/accesses';
import type { Diagnostic } from '../../support/diagnostic';
import { accumulate } from '../flow/accumulate';
import { type Block, blockAt, type FlowGraph, leavesRoutine, oncePerGraph } from '../flow/flow-graph';
import { registersByBlock } from '../registers/block-registers';
import { entryValuesOf } from '../registers/entry-state';
import { nameOfRegisters } from '../registers/names';
import {
  ALL_REGISTERS,
  FIRST_SCALAR_SLOT,
  NO_REGISTERS,
  type RegisterRange,
  RegisterSet,
  SLOT_COUNT,
  sgprSlots,
  slotsOf,
  slotsOfAll,
} from '../registers/register-set';
import { type Finding, report } from '../report';
import type { Routine } from '../routine';
import { affectsResult, hasConsequence } from './harmless-reads';

interface Context {
  readonly graph: FlowGraph;
  readonly initialized: RegisterSet;
  readonly hasScratch: boolean;
}

/** Each block in a loop and each read that is looked into can cost a pass over the routine. */
const MOST_BLOCKS = 16;
const MOST_READS = 64;

const UNSET_AT_ENTRY: readonly number[] = [Scalar.vccLo, Scalar.vccHi, Scalar.m0, Scalar.scc];

const resultsOf = oncePerGraph((): { context?: Context; found?: readonly Finding[] } => ({}));

export function checkUninitialized(routine: Routine): Diagnostic[] {
  const { graph, assembly } = routine;
  const descriptor = routine.source.kernel?.descriptor;
  // A shader that states no user SGPRs, such as a trap handler, may start with anything.
  const isShader = assembly.dialect === 'sp3';
  if (descriptor === undefined || (isShader ? descriptor.userSgprCount === 0 : assembly.abi !== 'hsa')) return [];

  const { target } = graph.machine;
  const initialized = RegisterSet.of(slotsOfAll(entryValuesOf(descriptor, target)));
  for (let slot = sgprSlots(target).end; slot < SLOT_COUNT; slot++) {
    if (!UNSET_AT_ENTRY.includes(slot - FIRST_SCALAR_SLOT)) initialized.add(slot);
  }
  const context = { graph, initialized, hasScratch: descriptor.enablePrivateSegment };

  const results = resultsOf(graph);
  if (!results.context?.initialized.equals(initialized) || results.context.hasScratch !== context.hasScratch) {
    results.context = context;
    results.found = new Finder(context).run();
  }
  const diagnostics = report(routine, results.found ?? []);
  // Whoever launches a shader has the last word on its registers.
  return isShader ? diagnostics.map((diagnostic) => ({ ...diagnostic, severity: 'information' })) : diagnostics;
}

class Finder {
  private readonly writtenBy: readonly RegisterSet[];
  /** Each register is reported once. */
  private readonly reported = NO_REGISTERS.copy();
  private blocksLeft = MOST_BLOCKS;
  private readsLeft = MOST_READS;
  private writtenOnAnyPath: readonly (RegisterSet | undefined)[] | undefined;

  constructor(private readonly context: Context) {
    this.writtenBy = registersByBlock(context.graph).map(({ written, isOpaque }) =>
      isOpaque ? ALL_REGISTERS : written,
    );
  }

  run(): Finding[] {
    const { graph } = this.context;
    // Code that is jumped to may come back anywhere, with anything written.
    const mayBeReentered = graph.blocks.some((block) => leavesRoutine(graph, block));
    const rank = new Map(graph.order.map((block, position) => [block, position]));
    const withoutLoops = accumulate(graph, this.writtenBy, (from, to) => (rank.get(from) ?? 0) < (rank.get(to) ?? 0));
    return graph.blocks.slice(0, mayBeReentered ? 1 : undefined).flatMap((block) => {
      const written = withoutLoops[block.id];
      if (written === undefined || this.suspects(block, written).length === 0) return [];
      return this.suspects(block, this.writtenBeforeFirstVisit(block)).flatMap((suspect) => this.judge(suspect));
    });
  }

  private onAnyPath(): readonly (RegisterSet | undefined)[] {
    this.writtenOnAnyPath ??= accumulate(this.context.graph, this.writtenBy);
    return this.writtenOnAnyPath;
  }

  /** What a loop writes counts too, unless the loop can only get there through this block. */
  private writtenBeforeFirstVisit(block: Block): RegisterSet {
    const { graph } = this.context;
    if (block.id === 0) return NO_REGISTERS;
    const sets = this.blocksLeft-- > 0 ? accumulate(graph, this.writtenBy, (from) => from !== block) : this.onAnyPath();
    return sets[block.id] ?? ALL_REGISTERS;
  }

  private suspects(block: Block, before: RegisterSet): Suspect[] {
    const { graph, initialized } = this.context;
    const written = before.copy();
    written.addAll(initialized);
    const needed = registersByBlock(graph)[block.id]?.needed;
    if (needed?.copy().deleteAll(written).equals(NO_REGISTERS)) return [];
    const isWritten = (slot: number): boolean => written.has(slot);
    const suspects: Suspect[] = [];
    for (let index = block.first; index < block.end; index++) {
      const footprint = graph.footprints[index];
      if (footprint === undefined || footprint.isOpaque) break;
      if (!footprint.reads.every(isWritten)) suspects.push(...this.suspectsAt(index, footprint.accesses, written));
      for (const slot of footprint.writes) written.add(slot);
    }
    return suspects;
  }

  private suspectsAt(index: number, accesses: Accesses, written: RegisterSet): Suspect[] {
    const { graph, hasScratch } = this.context;
    const instruction = graph.instructions[index];
    return accesses.reads.flatMap((access) => {
      const unwritten = firstUnwritten(access, written);
      if (instruction === undefined || unwritten === undefined || this.isReported(unwritten)) return [];
      const isWhole = unwritten.count === access.count;
      return affectsResult({ instruction, accesses, access, isWhole, hasScratch }) ? [{ index, unwritten }] : [];
    });
  }

  private isReported(registers: RegisterRange): boolean {
    return slotsOf(registers).some((slot) => this.reported.has(slot));
  }

  private judge({ index, unwritten }: Suspect): Finding[] {
    const { graph, hasScratch } = this.context;
    const instruction = graph.instructions[index];
    const slots = slotsOf(unwritten);
    if (instruction === undefined || this.isReported(unwritten)) return [];
    if (this.readsLeft-- <= 0 || !hasConsequence(graph, index, hasScratch)) return [];
    for (const slot of slots) this.reported.add(slot);

    const name = nameOfRegisters(unwritten, graph.machine);
    const isAccumulator = slots.every((slot) => graph.footprints[index]?.writes.includes(slot));
    const advice = isAccumulator ? ': give it a first value' : ', and the descriptor gives it no value';
    const message = `${instruction.mnemonic} reads ${name} before anything has written it${advice}`;
    // A pipelined loop works on rubbish in its first round on purpose, but an accumulator keeps it for good.
    const writtenBefore = this.onAnyPath()[blockAt(graph, index)?.id ?? 0];
    const isFirstRound = !isAccumulator && slots.every((slot) => writtenBefore?.has(slot));
    return [{ index, severity: isFirstRound ? 'information' : 'warning', code: 'uninitialized/register', message }];
  }
}

interface Suspect {
  readonly index: number;
  readonly unwritten: RegisterRange;
}

/** The first run of unwritten registers in an operand. */
function firstUnwritten(access: RegisterAccess, written: RegisterSet): RegisterRange | undefined {
  const slots = slotsOf(access);
  const start = slots.findIndex((slot) => !written.has(slot));
  if (start < 0) return undefined;
  const length = slots.slice(start).findIndex((slot) => written.has(slot));
  return { file: access.file, index: access.index + start, count: length < 0 ? access.count - start : length };
}
