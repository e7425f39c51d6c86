/** A code object in device memory. */
import type { CodeObject } from '../../object/code-object';
import { loadImage } from '../../object/load';
import { type Allocation, type DeviceMemory, deviceAddress } from './device-memory';
import { SWIZZLED_SCRATCH_APERTURE } from '../layout';
import { type ServiceCall, serviceCallsOf } from '../services/calls';

export interface Image {
  /** The linear address of the code object's address 0. */
  readonly start: number;
  readonly code: readonly { readonly start: number; readonly end: number }[];
  /** Each undefined symbol stands for addresses that nothing else has, so a fault there can name it. */
  readonly undefinedSymbols: readonly Allocation[];
  /** By linear address. */
  readonly serviceCalls: ReadonlyMap<number, ServiceCall>;
}

/** The first two words of the buffer descriptor through which a wave reaches its scratch. */
export const SCRATCH_BUFFER_BASE = [0, (SWIZZLED_SCRATCH_APERTURE | (1 << 31)) >>> 0] as const;

const UNDEFINED_SYMBOL_BYTES = 64 << 10;

/** Outside HSA, LLVM leaves it to the driver to define these. */
const DRIVER_SYMBOLS = new Map([
  ['SCRATCH_RSRC_DWORD0', BigInt(SCRATCH_BUFFER_BASE[0])],
  ['SCRATCH_RSRC_DWORD1', BigInt(SCRATCH_BUFFER_BASE[1])],
]);

/** Loads code and global variables as one allocation. */
export function placeImage(memory: DeviceMemory, object: CodeObject): Image {
  const { start } = memory.allocate("the program's code and variables", object.imageSize);
  const undefinedSymbols = new Map<string, Allocation>();

  function addressOfUndefined(name: string): bigint {
    let symbol = undefinedSymbols.get(name);
    if (symbol === undefined) {
      const symbolStart = memory.reserve(`the undefined symbol ${name}`, UNDEFINED_SYMBOL_BYTES);
      symbol = { name, start: symbolStart, end: symbolStart + UNDEFINED_SYMBOL_BYTES };
      undefinedSymbols.set(name, symbol);
    }
    return deviceAddress(symbol.start);
  }

  const resolve = (name: string): bigint => DRIVER_SYMBOLS.get(name) ?? addressOfUndefined(name);
  loadImage(object, memory.bytes(start, object.imageSize), deviceAddress(start), resolve);
  const code = object.segments
    .filter((segment) => segment.executable)
    .map(({ address, size }) => ({ start: start + address, end: start + address + size }));
  return { start, code, undefinedSymbols: [...undefinedSymbols.values()], serviceCalls: serviceCallsOf(object, start) };
}
