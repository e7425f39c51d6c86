/**
 * A *stride* is a block of the fast mode, fit for debugging: it stores every register, and runs only if no stop can
 * fall inside it. If one of its accesses needs the host, it is abandoned with nothing done.
 */
import { VECTOR_REGISTER_COUNT } from '../../isa/registers';
import type { Effect } from '../../isa/semantics/effect';
import { CodeTable } from '../code-table';
import type { PlacedBlock } from './emit/region';
import type { Workspace } from './emit/workspace';
import type { EngineOptions } from './engine';
import type { Block } from './flow/block';
import type { Step } from './flow/block-builder';
import { EVERY_REGISTER, successorsOf } from './flow/liveness';
import type { RegionBlock, RegionShape } from './flow/region';
import type { MemoryView } from './memory/view';
import type { RegionProfile } from './profile';
import { optimiseRegion } from './versions';

/** Of a wave that has ended, only EXEC is ever shown. */
const LIVE_AT_END = EVERY_REGISTER << BigInt(VECTOR_REGISTER_COUNT);

/** A pause must wait until a region is translated. */
const REGION_INSTRUCTIONS = 300;

/** What the strides that start at one address have in common. */
interface Start {
  /** The address of a word that counts the breakpoints inside them. */
  readonly obstacles: number;
  readonly inside: Set<number>;
}

export class Strides {
  private readonly starts = new Map<number, Start>();
  /** By address, the strides that may pass it. */
  private readonly passing = new Map<number, Start[]>();
  /** Set for those of these addresses at which none starts. */
  private readonly middles: CodeTable;

  constructor(
    private readonly breakpoints: ReadonlySet<number>,
    private readonly options: EngineOptions,
    private readonly onNewStart: (pc: number) => void,
  ) {
    this.middles = new CodeTable(options.code);
  }

  startsAt(pc: number): boolean {
    return this.starts.has(pc);
  }

  /** Whether a wave at `pc` is in the middle of a stride, and can't enter one. */
  passes(pc: number): boolean {
    return this.middles.get(pc) !== 0;
  }

  /** Of the breakpoints that are set now, none falls inside a stride. A later one holds up those that pass it. */
  shape(): RegionShape {
    const breakpoints = new Set(this.breakpoints);
    const isAlone = (step: Step): boolean => this.isWatched(step.pc) || !canBeAbandoned(step.effects);
    const joins = (run: readonly Step[], step: Step): boolean => {
      if (breakpoints.has(step.pc) || isAlone(step) || (run[0] && isAlone(run[0]))) return false;
      return !step.effects.some(isAccess) || !run.some(({ effects }) => effects.some(isStore));
    };
    return { instructions: REGION_INSTRUCTIONS, joins };
  }

  prepare(
    region: readonly RegionBlock[],
    profile: RegionProfile,
    workspace: Workspace,
    memory: MemoryView,
  ): PlacedBlock[] {
    const live = new Map(
      region.map(({ pc, block }) => [pc, successorsOf(block).length > 0 ? EVERY_REGISTER : LIVE_AT_END]),
    );
    const optimised = optimiseRegion(region, workspace.waveSize, profile, live);
    return region.map(({ pc, steps, block }, index) => {
      const start = this.startAt(pc, workspace);
      const placed = optimised[index];
      if (!placed || this.isWatched(pc) || !steps.every(({ effects }) => canBeAbandoned(effects)))
        return { pc, steps, block };
      const isOneRound = (version: Block): boolean => version.instructionCount === steps.length;
      const mayRepeat = !this.breakpoints.has(pc) && !block.accesses.some(isStore);
      const unmasked = placed.unmasked?.filter((version) => mayRepeat || isOneRound(version)) ?? [];
      for (const step of unmasked.every(isOneRound) ? steps.slice(1) : steps) this.addInside(start, step.pc);
      this.count(start, memory);
      return { ...placed, unmasked, stride: { obstacles: start.obstacles, pcs: steps.map((step) => step.pc) } };
    });
  }

  /** After a breakpoint has been set or cleared. */
  update(pc: number, memory: MemoryView): void {
    for (const start of this.passing.get(pc) ?? []) this.count(start, memory);
  }

  private isWatched(pc: number): boolean {
    return this.options.monitor?.watches(pc) ?? false;
  }

  private startAt(pc: number, workspace: Workspace): Start {
    let start = this.starts.get(pc);
    if (!start) {
      start = { obstacles: workspace.allocate(4), inside: new Set() };
      this.starts.set(pc, start);
      this.middles.set(pc, 0);
      this.onNewStart(pc);
    }
    return start;
  }

  private addInside(start: Start, pc: number): void {
    if (!start.inside.has(pc)) this.passing.set(pc, [...(this.passing.get(pc) ?? []), start]);
    start.inside.add(pc);
    if (!this.starts.has(pc)) this.middles.set(pc, 1);
  }

  private count({ obstacles, inside }: Start, memory: MemoryView): void {
    memory.setWord(obstacles, [...inside].filter((pc) => this.breakpoints.has(pc)).length);
  }
}

/** What is stored can't be taken back, so no access may follow it. */
function canBeAbandoned(effects: readonly Effect[]): boolean {
  if (effects.some(({ kind }) => kind === 'atomic' || kind === 'host' || kind === 'fault')) return false;
  return !effects.some(isStore) || effects.filter(isAccess).length === 1;
}

function isAccess({ kind }: Effect): boolean {
  return kind === 'load' || kind === 'store';
}

function isStore({ kind }: { readonly kind: string }): boolean {
  return kind === 'store';
}
