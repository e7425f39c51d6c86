/** Launches of kernels by the program. */
import { type Dimensions, volume } from '../../simulator/request';
import { UsageError } from '../../support/errors';
import { explicitArgumentsOf } from '../arguments';
import type { EntryPoint } from '../entry-points';
import { DEFAULT_STACK_BYTES, type PreparedDispatch, type PrepareOptions, prepareDispatch } from '../prepare';
import type { Launch } from '../schema';
import { type Calls, HipError, Status } from './calls';
import type { Heap } from './heap';
import { type HostProcess, wordsIn } from './host-process';
import type { Module, Modules } from './modules';
import type { Streams } from './streams';

export interface KernelLaunch {
  readonly module: Module;
  /** Throws a `HipError` for a launch that a real runtime would refuse. */
  prepare(options: PrepareOptions): PreparedDispatch;
}

interface Surroundings {
  readonly launch: Launch;
  readonly host: HostProcess;
  readonly heap: Heap;
  readonly modules: Modules;
  readonly streams: Streams;
  execute(kernel: KernelLaunch): Promise<void>;
}

const POINTER_BYTES = 8;
const MOST_ARGUMENT_BYTES = 64 << 10;

export function launchCalls(surroundings: Surroundings): Calls {
  const { launch, host, heap, modules, streams } = surroundings;
  let stackSize = launch.stackSize ?? DEFAULT_STACK_BYTES;
  return {
    setStackSize: (bytes) => void (stackSize = bytes),
    getStackSize: (result) => host.writeWord(result, stackSize),
    async hipLaunchKernel(key, gridX, gridY, gridZ, blockX, blockY, blockZ, ...rest) {
      const [dynamicLdsBytes = 0, stream = 0, list = 0, packed = 0, size = 0] = rest;
      streams.check(stream);
      const { module, entryPoint } = modules.functionAt(key);
      const grid: Dimensions = [gridX, gridY, gridZ];
      const block: Dimensions = [blockX, blockY, blockZ];
      const refusal = (reason: string): HipError =>
        new HipError(Status.invalidConfiguration, `${entryPoint.plainName} was not launched: ${reason}`);
      if (volume(grid) * volume(block) === 0) {
        throw refusal(`its grid is [${grid.join(', ')}] and its block [${block.join(', ')}]`);
      }

      const reading =
        packed === 0 ? gatherArguments(host, entryPoint, list) : host.read(packed, Math.min(size, MOST_ARGUMENT_BYTES));
      // What the program printed before the launch must not wait in a buffer while the kernel stops or faults.
      const [explicitArguments] = await Promise.all([reading, host.flush()]);
      heap.mirrors.admitArguments(explicitArguments);
      function prepare(options: PrepareOptions): PreparedDispatch {
        try {
          const work = { grid, block, explicitArguments, dynamicLdsBytes, registers: [] };
          return prepareDispatch({ ...launch, stackSize }, module, entryPoint, work, options);
        } catch (error) {
          throw error instanceof UsageError ? refusal(error.message) : error;
        }
      }
      await heap.mirrors.around(() => heap.memory.temporarily(() => surroundings.execute({ module, prepare })));
    },
  };
}

/** `list` is the address of a pointer to each argument. Only the kernel's metadata tells their sizes. */
async function gatherArguments(host: HostProcess, entryPoint: EntryPoint, list: number): Promise<Uint8Array> {
  const declared = explicitArgumentsOf(entryPoint);
  if (declared === undefined && list !== 0) {
    const remedy = 'pass them packed, with HIP_LAUNCH_PARAM_BUFFER_POINTER';
    throw new HipError(
      Status.invalidValue,
      `no metadata describes the arguments of ${entryPoint.plainName}; ${remedy}`,
    );
  }
  if (!declared?.length) return new Uint8Array();
  if (list === 0) throw new HipError(Status.invalidValue, `${entryPoint.plainName} was given no arguments`);
  const addresses = wordsIn(await host.read(list, declared.length * POINTER_BYTES));
  const bytes = new Uint8Array(Math.max(...declared.map(({ offset, size }) => offset + size)));
  const reads = declared.map(({ offset, size }, index) =>
    host.readInto(bytes.subarray(offset, offset + size), addresses[index] ?? 0),
  );
  await Promise.all(reads);
  return bytes;
}
