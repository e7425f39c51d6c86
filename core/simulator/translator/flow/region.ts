/** Finds the code around an entry point that becomes one WebAssembly function. */
import { Scalar } from '../../../isa/registers';
import type { Effect } from '../../../isa/semantics/effect';
import { GLOBAL_APERTURE } from '../../layout';
import type { Block } from './block';
import { buildBlock, type Step } from './block-builder';

export interface RegionBlock {
  readonly pc: number;
  readonly steps: readonly Step[];
  readonly block: Block;
}

/** Gives the instruction at an address, or undefined outside the code. */
export type StepReader = (pc: number) => Step | undefined;

export interface RegionShape {
  /** How many instructions to take from the entry on. Half as many again may lie before it. */
  readonly instructions: number;
  /** Whether an instruction may share a block with the run before it. */
  joins(run: readonly Step[], step: Step): boolean;
}

/** The blocks that `entry` leads to, in address order. */
export function findRegion(entry: number, read: StepReader, shape: RegionShape): RegionBlock[] {
  const { steps, leaders } = discover(entry, read, shape.instructions);
  const runs: Step[][] = [];
  for (const step of steps) {
    const run = runs.at(-1);
    if (run?.at(-1)?.nextPc === step.pc && !leaders.has(step.pc) && shape.joins(run, step)) run.push(step);
    else runs.push([step]);
  }
  return runs.flatMap(splitIntoBlocks);
}

/** The linear address of a constant jump target, if it can be one. */
export function linearTarget(target: { readonly op: string; readonly bits?: bigint }): number | undefined {
  if (target.op !== 'constant' || target.bits === undefined) return undefined;
  return Number(target.bits >> 32n) === GLOBAL_APERTURE ? Number(BigInt.asUintN(32, target.bits)) : undefined;
}

function splitIntoBlocks(run: readonly Step[]): RegionBlock[] {
  const [first] = run;
  if (!first) return [];
  const block = buildBlock(run);
  const count = block.instructionCount;
  return [{ pc: first.pc, steps: run.slice(0, count), block }, ...splitIntoBlocks(run.slice(count))];
}

/**
 * Goes forward first, so that every new region makes progress, and then backward, so that a loop
 * which the previous region cut lies whole in this one.
 */
function discover(entry: number, read: StepReader, limit: number): { steps: Step[]; leaders: Set<number> } {
  const found = new Map<number, Step>();
  const leaders = new Set([entry]);
  const pending = new Set([entry]);
  const explore = (isWanted: (pc: number) => boolean, budget: number): void => {
    for (let left = budget; left > 0; left--) {
      const pc = Math.min(...[...pending].filter(isWanted));
      if (!pending.delete(pc)) return;
      const step = read(pc);
      if (!step) continue;
      found.set(pc, step);
      const { target, continues } = successorsOf(step.effects);
      if (target !== undefined) leaders.add(target);
      if (target !== undefined && !found.has(target)) pending.add(target);
      if (continues && !found.has(step.nextPc)) pending.add(step.nextPc);
    }
  };
  explore((pc) => pc >= entry, limit);
  explore((pc) => pc < entry, limit / 2);
  return { steps: [...found.values()].sort((first, second) => first.pc - second.pc), leaders };
}

function successorsOf(effects: readonly Effect[]): { target?: number | undefined; continues: boolean } {
  const last = effects.at(-1);
  if (last?.kind === 'jump') {
    // A call saves its return address, and comes back there.
    const isCall = effects.length > 1;
    return { target: linearTarget(last.target), continues: isCall || last.when.op !== 'constant' };
  }
  return { continues: last?.kind !== 'end' && last?.kind !== 'fault' && !effects.some(setsMode) };
}

function setsMode(effect: Effect): boolean {
  return effect.kind === 'writeScalar' && effect.index.op === 'constant' && Number(effect.index.bits) === Scalar.mode;
}
