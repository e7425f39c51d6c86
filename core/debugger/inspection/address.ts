/** Where a memory instruction is about to go. It is tried, and stopped as soon as it tells. */
import { Scalar } from '../../isa/registers';
import type { ElementTypeName } from '../../launch/data/element-types';
import { resolveAddress } from '../../simulator/device/addresses';
import type { WatchedAccess } from '../../simulator/translator/engine';
import type { Wave } from '../../simulator/wave';
import { UserError } from '../../support/errors';
import type { Debuggee } from '../debuggee';
import { isActive } from '../execution/exec-mask';
import { locationOf } from '../execution/storage';
import type { PointerValue } from '../expression/value';

const TYPES_BY_SIZE: Partial<Record<number, ElementTypeName>> = { 1: 'u8', 2: 'u16' };

class Told extends Error {
  constructor(readonly pointer: PointerValue) {
    super('the access has told its address');
  }
}

export function isAtAccess({ code }: Debuggee, wave: Wave, pc: number): boolean {
  return pc === wave.pc && wave.state === 'ready' && code.accessesAt(pc)?.memory !== undefined;
}

/** Of the first bytes that a lane accesses. */
export function addressOfAccess(debuggee: Debuggee, wave: Wave, pc: number, lane: number): PointerValue {
  const { dispatch, code, grid } = debuggee;
  if (!isAtAccess(debuggee, wave, pc)) throw new UserError('the next instruction accesses no memory');
  if (!isActive(wave, lane) && code.accessesAt(pc)?.memory?.space !== 'scalar')
    throw new UserError('the lane is inactive');
  const notice = ({ space, bytes, lowWords, highWords }: WatchedAccess): void => {
    const address = (BigInt(highWords[0] ?? 0) << 32n) | BigInt(lowWords[0] ?? 0);
    const target = locationOf(resolveAddress(space, address, lane, grid.waveSize));
    throw new Told({ kind: 'pointer', type: TYPES_BY_SIZE[bytes] ?? 'u32', target });
  };
  const restore = isolateLane(wave, lane, grid.waveSize);
  try {
    dispatch.tap.divert({ notice }, () => dispatch.runWave(wave, 1));
  } catch (error) {
    if (error instanceof Told) return error.pointer;
    throw error;
  } finally {
    restore();
  }
  throw new UserError('the lane accesses no memory, as when it is out of range of its buffer');
}

/** Switches the other lanes off. Gives a function that undoes that, and whatever an instruction does to registers. */
function isolateLane(wave: Wave, lane: number, waveSize: number): () => void {
  const { pc, fuel, state, scalars, vectors } = wave;
  const savedScalars = scalars.slice();
  const savedVectors = new Uint32Array(vectors.length / waveSize).map((_, row) => vectors[row * waveSize + lane] ?? 0);
  scalars.fill(0, Scalar.execLo, Scalar.execLo + waveSize / 32);
  scalars[Scalar.execLo + (lane >> 5)] = 1 << (lane & 31);
  return () => {
    Object.assign(wave, { pc, fuel, state });
    scalars.set(savedScalars);
    savedVectors.forEach((value, row) => (vectors[row * waveSize + lane] = value));
  };
}
