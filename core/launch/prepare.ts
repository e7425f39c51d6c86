/** Puts a launch on a fresh device, ready for its first wave. */
import { DeviceMemory } from '../simulator/device/device-memory';
import { Dispatch, type DispatchOptions } from '../simulator/dispatch';
import type { DispatchListener } from '../simulator/host';
import { type Image, placeImage } from '../simulator/device/image';
import { MAXIMUM_WORKGROUP_SIZE, planDispatch } from '../simulator/plan';
import { type Dimensions, type DispatchRequest, volume } from '../simulator/request';
import { UsageError } from '../support/errors';
import { declaredArgumentsOf, layOutArguments } from './arguments';
import { addressesOf, createBuffers, type DeviceBuffer } from './data/buffers';
import { chooseKernel, type EntryPoint } from './entry-points';
import { describeInstructionAt } from './places';
import type { Program } from './program';
import { parseRegisterSettings } from './registers';
import { findDestinations } from './data/save';
import type { Launch } from './schema';
import { machineOf, setupOf } from './setup';

export interface PreparedLaunch extends PreparedDispatch {
  readonly launch: Launch;
  readonly buffers: ReadonlyMap<string, DeviceBuffer>;
}

export interface PreparedDispatch {
  readonly program: Program;
  readonly entryPoint: EntryPoint;
  readonly memory: DeviceMemory;
  /** The linear address of the code object's address 0. */
  readonly imageStart: number;
  readonly dispatch: Dispatch;
}

/** A program on a device. */
export interface PlacedProgram extends Pick<DispatchOptions, 'engines'> {
  readonly program: Program;
  readonly memory: DeviceMemory;
  readonly image: Image;
}

/** What differs between two dispatches of a kernel. */
export type Work = Pick<DispatchRequest, 'grid' | 'block' | 'explicitArguments' | 'dynamicLdsBytes' | 'registers'>;

export interface PrepareOptions {
  readonly mode: DispatchOptions['mode'];
  readonly sanitizer?: DispatchOptions['sanitizer'];
  readonly listener: Pick<DispatchListener, 'export' | 'print'> & { warning(text: string): void };
}

/** What LLVM assumes of a call that it can't see into, and a cache line more, so that lanes' stacks don't collide. */
export const DEFAULT_STACK_BYTES = 16384 + 64;

export function prepareLaunch(launch: Launch, program: Program, options: PrepareOptions): PreparedLaunch {
  const entryPoint = chooseKernel(program, launch.kernel);
  const machine = machineOf(program, entryPoint);
  const block = toDimensions(launch.block ?? entryPoint.kernel?.metadata?.requiredWorkgroupSize ?? [machine.waveSize]);

  // Before the buffers, which may take long to fill.
  checkBlock(block, entryPoint);

  const memory = new DeviceMemory();
  const image = placeImage(memory, program.object);
  const buffers = createBuffers(launch, memory);
  findDestinations(buffers);
  const addresses = addressesOf(buffers);
  const { bytes, dynamicLdsBytes, warning } = layOutArguments(launch, entryPoint, addresses);
  if (warning !== undefined) options.listener.warning(warning);

  const registers = parseRegisterSettings(launch.registers ?? {}, machine, addresses);
  const work = { grid: toDimensions(launch.grid ?? []), block, explicitArguments: bytes, dynamicLdsBytes, registers };
  return { launch, buffers, ...prepareDispatch(launch, { program, memory, image }, entryPoint, work, options) };
}

export function prepareDispatch(
  launch: Launch,
  { program, memory, image, engines }: PlacedProgram,
  entryPoint: EntryPoint,
  work: Work,
  options: PrepareOptions,
): PreparedDispatch {
  checkBlock(work.block, entryPoint);
  const setup = setupOf(launch, program, entryPoint, work.explicitArguments.length > 0);
  const plan = planDispatch(memory, {
    ...setup,
    ...work,
    image,
    version: program.object.version,
    entry: entryPoint.entry,
    descriptorAddress: entryPoint.kernel?.descriptorAddress,
    declaredArguments: declaredArgumentsOf(entryPoint),
    stackBytes: launch.stackSize ?? DEFAULT_STACK_BYTES,
  });
  const describePlace = (pc: number): string => describeInstructionAt(program, setup.machine, pc - image.start);
  const dispatch = new Dispatch(memory, plan, { ...options, describePlace, engines });
  return { program, entryPoint, memory, imageStart: image.start, dispatch };
}

export function toDimensions([x = 1, y = 1, z = 1]: readonly number[]): Dimensions {
  return [x, y, z];
}

/** Compiled code counts on these limits, and a real runtime refuses to break them. */
function checkBlock(block: Dimensions, { kernel, plainName }: EntryPoint): void {
  const required = kernel?.metadata?.requiredWorkgroupSize;
  if (required !== undefined && toDimensions(required).some((size, axis) => size !== block[axis])) {
    throw new UsageError(`block: it is [${block.join(', ')}], but ${plainName} requires [${required.join(', ')}]`);
  }
  const most = kernel?.metadata?.maxFlatWorkgroupSize;
  // Past the limit of all kernels, the simulator has the better message.
  if (most !== undefined && most > 0 && volume(block) > most && volume(block) <= MAXIMUM_WORKGROUP_SIZE) {
    const limit = `${plainName} takes at most ${most} (.max_flat_workgroup_size)`;
    throw new UsageError(`block: it has ${volume(block)} work-items, but ${limit}`);
  }
}
