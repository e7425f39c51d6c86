/** Whether an instruction writes some bytes, even if it leaves their value as it was. */
import { Scalar } from '../../isa/registers';
import type { RegisterAccess } from '../../isa/semantics/accesses';
import { resolveAddress } from '../../simulator/device/addresses';
import type { WatchedAccess } from '../../simulator/translator/engine';
import type { Wave } from '../../simulator/wave';
import { isActive } from '../execution/exec-mask';
import { locationOf } from '../execution/storage';
import { type Extent, isRegister } from '../expression/value';
import type { Code } from '../program/code';

/** Of the wave's next instruction. */
export function writesRegister(code: Code, wave: Wave, { location, bytes }: Extent): boolean {
  if (!isRegister(location) || (location.space === 'vector' && !isActive(wave, location.lane ?? 0))) return false;
  const start = Number(location.address);
  const overlaps = ({ index, count }: Pick<RegisterAccess, 'index' | 'count'>): boolean =>
    index * 4 < start + bytes && start < (index + count) * 4;
  // Working out an instruction's accesses is slow, and only state such as VCC is written without being named.
  const instruction = code.lineAt(wave.pc)?.instruction;
  const operands = [...(instruction?.operands ?? []), ...(instruction?.dual?.operands ?? [])];
  const isState = location.space === 'scalar' && start >= Scalar.vccLo * 4;
  if (!isState && !operands.some(({ value }) => 'index' in value && overlaps(value))) return false;
  const accesses = code.accessesAt(wave.pc);
  if (!accesses || accesses.indexed) return false;
  return accesses.writes.some((write) => !write.partial && write.file === location.space && overlaps(write));
}

/** The last lane of an access that touches the bytes: where lanes store to one place, its value stays. */
export function lastLaneReaching(
  access: WatchedAccess,
  { location, bytes }: Extent,
  waveSize: number,
): number | undefined {
  const start = Number(location.address);
  for (const { lane, address } of lanesOf(access).reverse()) {
    const reached = locationOf(resolveAddress(access.space, address, lane, waveSize));
    const isSameMemory = reached.space === location.space && (reached.lane ?? location.lane) === location.lane;
    const offset = Number(reached.address);
    if (isSameMemory && offset < start + bytes && start < offset + access.bytes) return lane;
  }
  return undefined;
}

function lanesOf(access: WatchedAccess): { lane: number; address: bigint }[] {
  const { lanes, laneCounts, lowWords, highWords } = access;
  return [...lanes.subarray(0, access.runCount)].flatMap((first, run) => {
    const start = (BigInt(highWords[run] ?? 0) << 32n) | BigInt(lowWords[run] ?? 0);
    return Array.from({ length: laneCounts[run] ?? 0 }, (_, position) => ({
      lane: first + position,
      address: start + BigInt(position * access.bytes),
    }));
  });
}
