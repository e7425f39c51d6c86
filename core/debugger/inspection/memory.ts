/** Raw memory, for a front end's hex view. */
import { Scalar } from '../../isa/registers';
import { linearAddress } from '../../simulator/device/device-memory';
import { UserError } from '../../support/errors';
import { hex } from '../../support/wording';
import { bytesFrom, readStorage } from '../execution/storage';
import { formatLocation } from '../expression/format';
import { type Location, MEMORY_SPACES, offsetBy } from '../expression/value';
import type { MemoryView } from '../model';
import type { WaveScope } from './wave-scope';

const LONGEST_READ = 16 << 20;

/** A reference is an address as expressions write it. LDS and scratch are those of the scope's lane. */
export function locationOfReference(scope: WaveScope, reference: string, offset: number): Location {
  const [, spaceName = 'generic', address] = /^(?:(\w+)#)?(0x[\da-f]+|\d+)$/i.exec(reference) ?? [];
  const space = MEMORY_SPACES.find((candidate) => candidate === spaceName);
  if (!space || address === undefined) throw new UserError(`'${reference}' is not an address`);
  return offsetBy(scope.locate(space, BigInt(address)), offset);
}

export function readMemory({ debuggee, wave }: WaveScope, location: Location, count: number): MemoryView {
  const available = bytesFrom(debuggee.dispatch, location);
  const bytes = readStorage(debuggee.dispatch, wave, location, Math.min(count, available, LONGEST_READ));
  return { address: hex(location.address), bytes, unreadable: Math.max(0, count - available) };
}

/** Throws unless all of the bytes are there and may be changed. */
export function checkWritable(scope: WaveScope, location: Location, bytes: Uint8Array): void {
  scope.read(location, bytes.length);
  const isScc = location.space === 'scalar' && location.address === BigInt(Scalar.scc * 4);
  if (isScc && bytes.some((byte, index) => byte > (index === 0 ? 1 : 0))) throw new UserError('SCC is 0 or 1');
  if (location.space !== 'global') return;
  const start = linearAddress(location.address);
  if (scope.debuggee.dispatch.plan.image.code.some((code) => start < code.end && code.start < start + bytes.length)) {
    throw new UserError(`${formatLocation(location)} holds instructions, which can't be changed while they run`);
  }
}
