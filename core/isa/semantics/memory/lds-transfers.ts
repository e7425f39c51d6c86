/** Moves between device memory and LDS that pass no register. */
import { load, type Location, store } from '../operands/access';
import type { Step } from '../step';
import { type Int, int, LANE } from '../values/int';
import { plus, type Region, storeTo } from './addressing';

/** Each lane gets a whole dword of LDS, or four for more than one. */
export function deliverToLds(step: Step, words: readonly Int[], source: string): void {
  store(step, placeInLds(step, words.length > 1 ? 16 : 4), 4 * words.length, words);
  step.lines.push({ target: `lds[ldsAddress].b${32 * words.length}`, formula: source });
}

export function storeFromLds(step: Step, region: Region): void {
  storeTo(step, region, 4, load(step, placeInLds(step, 4), 4));
  step.lines.push({ target: `${region.name}[address].b32`, formula: 'lds[ldsAddress].b32' });
}

/** The instruction's offset counts in both memories. */
function placeInLds(step: Step, laneBytes: number): Location {
  const addressBits = Math.ceil(Math.log2(step.context.target.limits.ldsBytes));
  const start = plus(step.m0.field(0, addressBits), int(step.modifier('offset')));
  step.show('ldsAddress', start.add(LANE.mul(laneBytes)));
  return { space: 'lds', address: LANE.mul(laneBytes).add(start), when: step.active };
}
