/** What an address means to a wave, and in words why it means nothing. */
import { Aperture } from '../../isa/registers';
import type { AddressSpace } from '../../isa/semantics/effect';
import { countOf, hex } from '../../support/wording';
import { SWIZZLED_SCRATCH_APERTURE } from '../layout';
import type { DispatchPlan } from '../plan';
import { type Allocation, type DeviceMemory, deviceAddress, linearAddress } from './device-memory';

export type Location =
  | { readonly space: 'global'; readonly address: bigint }
  | { readonly space: 'lds'; readonly offset: number }
  | { readonly space: 'scratch'; readonly lane: number; readonly offset: number };

/** Real kernels prefetch past their data, so a load may reach this far beyond an allocation. */
const OVER_READ_BYTES = 4096;

/** Addresses below this are taken for a null pointer with an offset. */
const NULL_PAGE_BYTES = 1n << 20n;

/** Sees through the apertures. */
export function resolveAddress(space: AddressSpace, address: bigint, lane: number, waveSize: number): Location {
  const aperture = Number(address >> 32n);
  const offset = Number(BigInt.asUintN(32, address));
  if (space === 'lds' || (space === 'flat' && aperture === Aperture.shared)) return { space: 'lds', offset };
  if (space === 'scratch' || (space === 'flat' && aperture === Aperture.private)) {
    return { space: 'scratch', lane, offset };
  }
  if (aperture !== SWIZZLED_SCRATCH_APERTURE) return { space: 'global', address: BigInt.asUintN(64, address) };
  const word = Math.floor(offset / 4);
  return { space: 'scratch', lane: word % waveSize, offset: Math.floor(word / waveSize) * 4 + (offset % 4) };
}

/** Whether an access starts in or after an allocation, and ends not far beyond it. */
export function isNearMiss(memory: DeviceMemory, address: bigint, bytes: number): boolean {
  const linear = linearAddress(address);
  return memory.allocations.some(({ start, end }) => start <= linear && linear + bytes <= end + OVER_READ_BYTES);
}

/** The address in hex, and how it lies to the nearest thing that it may have been meant for. */
export function describeAddress(memory: DeviceMemory, plan: DispatchPlan, address: bigint): string {
  return `${hex(address)}, ${explain(memory, plan, address)}`;
}

/** How an address of the device lies to the nearest allocation. */
export function describeLinearAddress(memory: DeviceMemory, linear: number): string {
  return describeDistance(nearestAllocation(memory, linear), linear);
}

export function undefinedSymbolAt({ image }: DispatchPlan, address: bigint): string | undefined {
  const linear = linearAddress(address);
  return image.undefinedSymbols.find(({ start, end }) => start <= linear && linear < end)?.name;
}

function explain(memory: DeviceMemory, plan: DispatchPlan, address: bigint): string {
  const symbol = undefinedSymbolAt(plan, address);
  if (symbol !== undefined) return `in the undefined symbol ${symbol}`;
  if (address < NULL_PAGE_BYTES) return 'through a null pointer';
  const aperture = Number(address >> 32n);
  if (aperture === Aperture.shared || aperture === Aperture.private) {
    return `in the ${aperture === Aperture.shared ? 'LDS' : 'scratch'} aperture, which only flat instructions reach`;
  }
  const linear = linearAddress(address);
  const isGlobal = linear >= 0 && linear < 2 ** 32;
  if (isGlobal) return describeLinearAddress(memory, linear);
  const meant = memory.allocationAt(Number(BigInt.asUintN(32, address)));
  if (meant === undefined) return 'far from every buffer';
  return `whose low word lies in ${meant.name} at ${hex(deviceAddress(meant.start))}: the high word is wrong`;
}

function nearestAllocation(memory: DeviceMemory, linear: number): Allocation {
  const distance = ({ start, end }: Allocation): number => Math.max(start - linear, linear - end);
  const known = [...memory.allocations, ...memory.shared.unreachable];
  return known.reduce((nearest, other) => (distance(other) < distance(nearest) ? other : nearest));
}

function describeDistance({ name, start, end }: Allocation, linear: number): string {
  const whole = `${name} (${countOf(end - start, 'byte')})`;
  if (linear < start) return `${countOf(start - linear, 'byte')} before the start of ${whole}`;
  if (linear < end) return `at offset ${linear - start} of ${whole}`;
  return linear === end ? `just past the end of ${whole}` : `${countOf(linear - end, 'byte')} past the end of ${whole}`;
}
