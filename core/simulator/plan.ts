/** The work that is done once for a dispatch, so that starting a wave is little more than a copy. */
import { FIRST_AGPR } from '../isa/registers';
import type { Machine } from '../isa/target';
import { alignUp } from '../object/bytes';
import { UsageError } from '../support/errors';
import type { DeviceMemory } from './device/device-memory';
import { type EntryState, prepareEntryState } from './entry/entry-state';
import type { Image } from './device/image';
import { placeArguments } from './entry/kernarg';
import { type Dimensions, type DispatchRequest, volume } from './request';

/** Plain data, which can be sent to another thread. */
export interface DispatchPlan extends Resources {
  readonly machine: Machine;
  readonly image: Image;
  readonly grid: Dimensions;
  readonly block: Dimensions;
  readonly workgroupCount: number;
  /** The linear address of the kernel's arguments. */
  readonly kernarg: number;
  readonly entryState: EntryState;
}

export interface Resources {
  readonly wavesPerGroup: number;
  readonly vgprs: number;
  readonly agprs: number;
  readonly ldsBytes: number;
  /** The part of it that the launch asked for. */
  readonly dynamicLdsBytes: number;
  /** For each lane. */
  readonly scratchBytes: number;
  /** The part of a lane's scratch that lies below the dynamic stack. */
  readonly fixedScratchBytes: number;
}

export const MAXIMUM_WORKGROUP_SIZE = 1024;

/** Workgroup ids in y and z have 16 bits each. */
const MAXIMUM_GRID_HEIGHT = 0x10000;

/** With preloading, firmware skips the prologue that loads the same arguments by hand. */
const PRELOAD_PROLOGUE_BYTES = 256;

export function planDispatch(memory: DeviceMemory, request: DispatchRequest): DispatchPlan {
  const { machine, image, grid, block, descriptor } = request;
  checkShape(request);
  const resources = resourcesOf(request);
  const pointers = placeArguments(memory, request, resources);
  const pc = image.start + request.entry + (descriptor.kernargPreloadLength > 0 ? PRELOAD_PROLOGUE_BYTES : 0);
  const entryState = prepareEntryState(memory, request, resources, pointers, pc);
  const { kernarg } = pointers;
  return { ...resources, machine, image, grid, block, workgroupCount: volume(grid), kernarg, entryState };
}

function checkShape({ grid, block }: DispatchRequest): void {
  if (volume(block) > MAXIMUM_WORKGROUP_SIZE) {
    const limit = `a workgroup holds at most ${MAXIMUM_WORKGROUP_SIZE}`;
    throw new UsageError(`block [${block.join(', ')}] has ${volume(block)} work-items, but ${limit}`);
  }
  const shape = `grid [${grid.join(', ')}]`;
  if (grid[1] > MAXIMUM_GRID_HEIGHT || grid[2] > MAXIMUM_GRID_HEIGHT) {
    throw new UsageError(`${shape} is too large: y and z are at most ${MAXIMUM_GRID_HEIGHT} workgroups`);
  }
  if (grid[0] * block[0] >= 2 ** 32) {
    throw new UsageError(`${shape} is too large: a dispatch has fewer than 2^32 work-items in each dimension`);
  }
  if (!Number.isSafeInteger(volume(grid))) {
    throw new UsageError(`${shape} is too large: a dispatch has fewer than 2^53 workgroups`);
  }
}

function resourcesOf(request: DispatchRequest): Resources {
  const { machine, descriptor, block } = request;
  const fixedScratchBytes = alignUp(descriptor.privateSegmentSize, 4);
  return {
    wavesPerGroup: Math.ceil(volume(block) / machine.waveSize),
    ...vectorRegistersOf(request),
    ldsBytes: ldsBytesOf(request),
    dynamicLdsBytes: request.dynamicLdsBytes,
    scratchBytes: fixedScratchBytes + (descriptor.usesDynamicStack ? alignUp(request.stackBytes, 4) : 0),
    fixedScratchBytes,
  };
}

function vectorRegistersOf({ machine, descriptor }: DispatchRequest): Pick<Resources, 'vgprs' | 'agprs'> {
  const { accumOffset } = descriptor;
  const vgprs = Math.min(accumOffset ?? descriptor.vgprs, FIRST_AGPR);
  if (!machine.target.features.has('agprs')) return { vgprs, agprs: 0 };
  // Where AGPRs have a file of their own, a wave gets as many of them as of VGPRs.
  const agprs = accumOffset === undefined ? vgprs : Math.max(0, descriptor.vgprs - accumOffset);
  return { vgprs, agprs: Math.min(agprs, FIRST_AGPR) };
}

function ldsBytesOf({ machine: { target }, descriptor, dynamicLdsBytes }: DispatchRequest): number {
  const wanted = descriptor.groupSegmentSize + dynamicLdsBytes;
  if (wanted > target.limits.ldsBytes) {
    const parts = `${descriptor.groupSegmentSize} of its own and ${dynamicLdsBytes} of sharedMemory`;
    throw new UsageError(
      `the kernel needs ${wanted} bytes of LDS (${parts}), but ${target.name} has ${target.limits.ldsBytes}`,
    );
  }
  // Hardware checks addresses against what it allocated, not against what was asked for.
  return alignUp(wanted, target.limits.ldsGranuleBytes);
}
