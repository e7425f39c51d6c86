/** Reading and writing what a wave can see. */
import { SCALAR_REGISTER_COUNT, VECTOR_REGISTER_COUNT } from '../../isa/registers';
import { resolveAddress } from '../../simulator/device/addresses';
import { type DeviceMemory, linearAddress } from '../../simulator/device/device-memory';
import type { Dispatch } from '../../simulator/dispatch';
import { interleavedOffset } from '../../simulator/layout';
import type { Wave } from '../../simulator/wave';
import { UserError } from '../../support/errors';
import { formatLocation } from '../expression/format';
import { isRegister, type Location, type MemorySpace } from '../expression/value';

/** A live view of memory. Unless the wanted bytes are at its start, `positionOf` says where each of them is. */
interface Stretch {
  readonly bytes: Uint8Array;
  readonly positionOf?: (index: number) => number;
}

/** Sees through the apertures of a flat address. `lane` is asked only where it matters. */
export function locateInWave(dispatch: Dispatch, space: MemorySpace, address: bigint, lane: () => number): Location {
  const unsigned = BigInt.asUintN(64, address);
  if (space === 'private_lane') return { space, address: unsigned, lane: lane() };
  if (space !== 'generic') return { space, address: unsigned };
  const { waveSize } = dispatch.plan.machine;
  const shared = resolveAddress('flat', unsigned, 0, waveSize);
  return locationOf(shared.space === 'scratch' ? resolveAddress('flat', unsigned, lane(), waveSize) : shared);
}

/** As expressions name what the simulator has resolved. */
export function locationOf(resolved: ReturnType<typeof resolveAddress>): Location {
  if (resolved.space === 'global') return resolved;
  if (resolved.space === 'lds') return { space: 'local', address: BigInt(resolved.offset) };
  return { space: 'private_lane', address: BigInt(resolved.offset), lane: resolved.lane };
}

export function readStorage(dispatch: Dispatch, wave: Wave, location: Location, length: number): Uint8Array {
  const { bytes, positionOf } = checkedStretch(dispatch, wave, location, length);
  if (!positionOf) return bytes.slice(0, length);
  return new Uint8Array(length).map((_, index) => bytes[positionOf(index)] ?? 0);
}

export function writeStorage(dispatch: Dispatch, wave: Wave, location: Location, content: Uint8Array): void {
  const { bytes, positionOf } = checkedStretch(dispatch, wave, location, content.length);
  for (const [index, byte] of content.entries()) bytes[positionOf?.(index) ?? index] = byte;
}

/** How many bytes there are from a location to the end of its memory, which is the same in every wave. */
export function bytesFrom({ plan, memory }: Dispatch, { space, address }: Location): number {
  if (space === 'global' || space === 'generic') return restOfAllocation(memory, linearAddress(address)).length;
  const sizes = {
    local: plan.ldsBytes,
    private_lane: plan.scratchBytes,
    scalar: SCALAR_REGISTER_COUNT * 4,
    vector: VECTOR_REGISTER_COUNT * 4,
  };
  return Math.max(0, sizes[space] - Number(address));
}

function stretchAt(dispatch: Dispatch, wave: Wave, { space, address, lane = 0 }: Location): Stretch {
  const start = Number(address);
  switch (space) {
    case 'scalar':
      return { bytes: bytesOf(wave.scalars).subarray(start) };
    case 'local':
      return { bytes: wave.group.lds.subarray(start) };
    case 'global':
    case 'generic':
      return { bytes: restOfAllocation(dispatch.memory, linearAddress(address)) };
    default: {
      // A lane's registers, and the dwords of its private memory, lie a whole row of lanes apart.
      const { waveSize } = dispatch.plan.machine;
      const bytes = space === 'vector' ? bytesOf(wave.vectors) : wave.scratch;
      return { bytes, positionOf: (index) => lane * 4 + interleavedOffset(start + index, waveSize) };
    }
  }
}

function restOfAllocation(memory: DeviceMemory, linear: number): Uint8Array {
  const allocation = memory.allocationAt(linear);
  return allocation ? memory.bytes(linear, allocation.end - linear) : new Uint8Array();
}

function checkedStretch(dispatch: Dispatch, wave: Wave, location: Location, length: number): Stretch {
  const available = bytesFrom(dispatch, location);
  if (available >= length) return stretchAt(dispatch, wave, location);
  if (isRegister(location)) throw new UserError('there is no such register');
  const { ldsBytes, scratchBytes } = dispatch.plan;
  let reason = available === 0 ? 'no buffer is there' : `only ${available} of ${length} bytes are in the buffer`;
  if (location.space === 'local') reason = `the workgroup has ${ldsBytes} bytes of LDS`;
  if (location.space === 'private_lane') reason = `a lane has ${scratchBytes} bytes of private memory`;
  throw new UserError(`cannot access ${formatLocation(location)}: ${reason}`);
}

function bytesOf(words: Uint32Array): Uint8Array {
  return new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
}
