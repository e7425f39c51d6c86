/** Prepares a region's blocks for the fast mode. */
import { Scalar } from '../../isa/registers';
import type { WaveSize } from '../../isa/target';
import type { PlacedBlock } from './emit/region';
import { buildBlock } from './flow/block-builder';
import { EVERY_REGISTER, liveAfterBlocks, successorsOf, withoutDeadWrites } from './flow/liveness';
import type { RegionBlock } from './flow/region';

/** In a region up to this size, second versions of all blocks cost little to compile. */
const SMALL_REGION = 200;

/** Drops dead writes, and gives the blocks that may run often a version without EXEC masking. */
export function optimiseRegion(region: readonly RegionBlock[], waveSize: WaveSize): PlacedBlock[] {
  const liveAfter = liveAfterBlocks(region);
  const isSmall = region.reduce((count, { steps }) => count + steps.length, 0) <= SMALL_REGION;
  const loops = region.flatMap(({ pc, block }) =>
    successorsOf(block)
      .filter((target) => target >= 0 && target <= pc)
      .map((start) => ({ start, end: pc })),
  );
  const execRegisters = waveSize === 32 ? [Scalar.execLo] : [Scalar.execLo, Scalar.execHi];
  const fullExec = new Map(execRegisters.map((register) => [register, 0xffff_ffff]));

  return region.map(({ pc, steps, block }) => {
    const live = liveAfter.get(pc) ?? EVERY_REGISTER;
    const isHot = isSmall || loops.some(({ start, end }) => start <= pc && pc <= end);
    const hasLaneWork = block.vectorWrites.length > 0 || block.accesses.some((access) => access.when);
    const unmasked = isHot && hasLaneWork ? buildBlock(steps, fullExec) : undefined;
    return {
      pc,
      block: withoutDeadWrites(block, live),
      unmasked: unmasked?.instructionCount === steps.length ? withoutDeadWrites(unmasked, live) : undefined,
    };
  });
}
