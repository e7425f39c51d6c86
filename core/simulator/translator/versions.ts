/** Prepares a region's blocks for the fast mode. */
import { Scalar } from '../../isa/registers';
import type { WaveSize } from '../../isa/target';
import type { PlacedBlock } from './emit/region';
import type { Block } from './flow/block';
import { buildBlock, type Step } from './flow/block-builder';
import { EVERY_REGISTER, liveAfterBlocks, type RegisterSet, successorsOf, withoutDeadWrites } from './flow/liveness';
import { linearTarget, type RegionBlock } from './flow/region';
import { type Node, walk } from './graph/node';
import type { RegionProfile } from './profile';

/** In a region up to this size, second versions of all blocks cost little to compile. */
const SMALL_REGION = 200;
const UNROLLED_INSTRUCTIONS = 100;
const MOST_ROUNDS = 4;

/** Drops dead writes, and gives the blocks that may run often versions with guesses and without EXEC masking. */
export function optimiseRegion(
  region: readonly RegionBlock[],
  waveSize: WaveSize,
  profile: RegionProfile,
  liveAfter: ReadonlyMap<number, RegisterSet> = liveAfterBlocks(region),
): PlacedBlock[] {
  const isSmall = region.reduce((count, { steps }) => count + steps.length, 0) <= SMALL_REGION;
  const loops = region.flatMap(({ pc, block }) =>
    successorsOf(block)
      .filter((target) => target >= 0 && target <= pc)
      .map((start) => ({ start, end: pc })),
  );
  const fullExec = fullExecOf(waveSize);
  const withGuesses = (block: Block): Block => ({
    ...block,
    accesses: block.accesses.map((access) => ({ ...access, guess: profile.guessFor(access) })),
  });

  return region.map((placed) => {
    const { pc, steps, block } = placed;
    const live = liveAfter.get(pc) ?? EVERY_REGISTER;
    const plain = withoutDeadWrites(block, live);
    const guesses = block.accesses.flatMap((access) => profile.guessFor(access) ?? []);
    const isHot = isSmall || guesses.length > 0 || loops.some(({ start, end }) => start <= pc && pc <= end);
    const hasLaneWork = block.vectorWrites.length > 0 || block.accesses.some((access) => access.when);
    const paths = isHot && hasLaneWork ? [unrolled(placed), steps].filter((path) => path.length > 0) : [];
    const unmasked = paths.flatMap((path) => {
      const version = buildBlock(path, fullExec);
      const isUsable = version.instructionCount === path.length && areKnownAtStart(version.assumptions);
      return isUsable ? [withGuesses(withoutDeadWrites(version, live))] : [];
    });
    const guessing = guesses.some(({ isEverPartial }) => isEverPartial) ? withGuesses(plain) : undefined;
    return { pc, steps, block: plain, unmasked, guessing };
  });
}

/** The scalar registers of a wave whose lanes are all active. */
export function fullExecOf(waveSize: WaveSize): Map<number, number> {
  const registers = waveSize === 32 ? [Scalar.execLo] : [Scalar.execLo, Scalar.execHi];
  return new Map(registers.map((register) => [register, 0xffff_ffff]));
}

/** Several rounds of a short loop as one block, so that its values stay in locals from one to the next. */
function unrolled({ pc, steps, block: { ending } }: RegionBlock): Step[] {
  const rounds = Math.min(MOST_ROUNDS, Math.floor(UNROLLED_INSTRUCTIONS / steps.length));
  if (ending.kind !== 'jump' || linearTarget(ending.target) !== pc || rounds < 2 || !areKnownAtStart([ending.when]))
    return [];
  const followed = steps.map((step) => (step === steps.at(-1) ? { ...step, isFollowed: true } : step));
  return [...Array.from({ length: rounds - 1 }, () => followed).flat(), ...steps];
}

function areKnownAtStart(values: readonly Node[]): boolean {
  let areKnown = true;
  walk(values, (node) => (areKnown &&= node.uniform && node.op !== 'loaded'));
  return areKnown;
}
