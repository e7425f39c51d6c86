/**
 * Speeds up the debugging mode. A *stride* is a stretch of instructions that runs as one block when no
 * stop can fall inside it. It stores every register's final value, so nobody can tell the difference.
 * If one of its accesses needs the host, it is abandoned and its instructions run one by one.
 */
import type { WaveSize } from '../../isa/target';
import type { Stride } from './emit/region';
import { buildBlock, type Step } from './flow/block-builder';
import { successorsOf } from './flow/liveness';
import { linearTarget, type RegionBlock } from './flow/region';
import { fullExecOf } from './versions';

/** By their first address. Each block of `region` is one instruction. */
export function findStrides(
  region: readonly RegionBlock[],
  waveSize: WaveSize,
  isWatched: (pc: number) => boolean,
): Map<number, Stride> {
  const targets = new Set(region.flatMap(({ block }) => (block.ending.kind === 'jump' ? successorsOf(block) : [])));
  const stretches: Step[][] = [];
  let open: Step[] | undefined;
  for (const { pc, steps, block } of region) {
    if (isWatched(pc) || !canBeAbandoned(block)) {
      open = undefined;
      continue;
    }
    if (!open || targets.has(pc) || open.at(-1)?.nextPc !== pc) stretches.push((open = []));
    open.push(...steps);
    // What is stored can't be taken back, so no access may follow.
    if (block.ending.kind !== 'next' || block.accesses.some(({ kind }) => kind === 'store')) open = undefined;
  }
  return new Map(stretches.flatMap((steps) => stridesOf(steps, waveSize)));
}

function canBeAbandoned({ accesses, ending }: RegionBlock['block']): boolean {
  const onlyLoadsFirst = accesses.every(
    ({ kind }, index) => kind === 'load' || (kind === 'store' && index === accesses.length - 1),
  );
  // The debugger follows calls and returns one at a time.
  const isPlainJump = ending.kind === 'jump' && linearTarget(ending.target) !== undefined;
  return onlyLoadsFirst && (ending.kind === 'next' || ending.kind === 'exit' || isPlainJump);
}

function stridesOf(steps: readonly Step[], waveSize: WaveSize): [pc: number, Stride][] {
  const [first, second] = steps;
  if (!first || !second) return [];
  const block = buildBlock(steps);
  const taken = steps.slice(0, block.instructionCount);
  const unmasked = [buildBlock(taken, fullExecOf(waveSize))].filter(
    (version) => version.instructionCount === taken.length,
  );
  const stride = { block, unmasked, laterPcs: taken.slice(1).map(({ pc }) => pc) };
  return [[first.pc, stride], ...stridesOf(steps.slice(taken.length), waveSize)];
}
