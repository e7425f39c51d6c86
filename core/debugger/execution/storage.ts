/** Reading and writing what a wave can see. */
import { resolveAddress } from '../../simulator/addresses';
import { type DeviceMemory, linearAddress } from '../../simulator/device-memory';
import type { Dispatch } from '../../simulator/dispatch';
import type { Wave } from '../../simulator/wave';
import { UserError } from '../../support/errors';
import { formatLocation } from '../expression/format';
import { type Location, type MemorySpace } from '../expression/value';

/** Sees through the apertures of a flat address. `lane` is asked only where it matters. */
export function locateInWave(dispatch: Dispatch, space: MemorySpace, address: bigint, lane: () => number): Location {
  const unsigned = BigInt.asUintN(64, address);
  if (space === 'private_lane') return { space, address: unsigned, lane: lane() };
  if (space !== 'generic') return { space, address: unsigned };
  const { waveSize } = dispatch.plan.machine;
  const shared = resolveAddress('flat', unsigned, 0, waveSize);
  const found = shared.space === 'scratch' ? resolveAddress('flat', unsigned, lane(), waveSize) : shared;
  if (found.space === 'global') return found;
  if (found.space === 'lds') return { space: 'local', address: BigInt(found.offset) };
  return { space: 'private_lane', address: BigInt(found.offset), lane: found.lane };
}

export function readStorage(dispatch: Dispatch, wave: Wave, location: Location, length: number): Uint8Array {
  if (location.space !== 'vector') return viewOf(dispatch, wave, location, length).slice();
  const vectors = bytesOf(wave.vectors);
  return new Uint8Array(length).map((_, index) => vectors[vectorByte(dispatch, location, index)] ?? 0);
}

export function writeStorage(dispatch: Dispatch, wave: Wave, location: Location, bytes: Uint8Array): void {
  if (location.space !== 'vector') {
    viewOf(dispatch, wave, location, bytes.length).set(bytes);
    return;
  }
  const vectors = bytesOf(wave.vectors);
  for (const [index, byte] of bytes.entries()) vectors[vectorByte(dispatch, location, index)] = byte;
}

/** A live view from a location, which is no vector register, to the end of the memory that holds it. */
export function restOfMemory(dispatch: Dispatch, wave: Wave, { space, address, lane = 0 }: Location): Uint8Array {
  if (space === 'scalar') return bytesOf(wave.scalars).subarray(Number(address));
  if (space === 'local') return wave.group.lds.subarray(Number(address));
  if (space === 'private_lane') return wave.privateMemory(lane).subarray(Number(address));
  return restOfAllocation(dispatch.memory, linearAddress(address));
}

function restOfAllocation(memory: DeviceMemory, linear: number): Uint8Array {
  const allocation = memory.allocationAt(linear);
  return allocation ? memory.bytes(linear, allocation.end - linear) : new Uint8Array();
}

function viewOf(dispatch: Dispatch, wave: Wave, location: Location, length: number): Uint8Array {
  const rest = restOfMemory(dispatch, wave, location);
  if (rest.length >= length) return rest.subarray(0, length);
  const { ldsBytes, scratchBytes } = dispatch.plan;
  let reason = rest.length === 0 ? 'no buffer is there' : `only ${rest.length} of ${length} bytes are in the buffer`;
  if (location.space === 'local') reason = `the workgroup has ${ldsBytes} bytes of LDS`;
  if (location.space === 'private_lane') reason = `a lane has ${scratchBytes} bytes of private memory`;
  throw new UserError(`cannot access ${formatLocation(location)}: ${reason}`);
}

/** A lane's registers lie a whole row of lanes apart. */
function vectorByte({ plan }: Dispatch, { address, lane = 0 }: Location, index: number): number {
  const offset = Number(address) + index;
  return (Math.floor(offset / 4) * plan.machine.waveSize + lane) * 4 + (offset % 4);
}

function bytesOf(words: Uint32Array): Uint8Array {
  return new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
}
