/** What the runtime puts in memory for a kernel: its arguments, the dispatch packet and the queue. */
import { Aperture } from '../../isa/registers';
import { alignUp, writeInteger } from '../../object/bytes';
import type { KernelArgument } from '../../object/metadata';
import { type DeviceMemory, deviceAddress } from '../device/device-memory';
import type { Resources } from '../plan';
import type { DispatchRequest } from '../request';

/** Linear addresses. */
export interface DispatchPointers {
  readonly kernarg: number;
  readonly packet: number;
  readonly queue: number;
}

type HiddenArgument = Pick<KernelArgument, 'valueKind' | 'offset' | 'size'>;

/** From code object version 5 on. */
export const HIDDEN_ARGUMENT_BYTES = 256;

/** With no operating system, nine words come first: the grid in workgroups and in work-items, and the block. */
const PLAIN_ABI_HEADER_BYTES = 36;

/** Compilers widen scalar loads, by less than the widest one. */
const KERNARG_PADDING = 64;

const AXES = ['x', 'y', 'z'];

/** Where hidden arguments are when no metadata says so: the layout of code object version 5. */
const DEFAULT_HIDDEN_ARGUMENTS: readonly HiddenArgument[] = [
  ...AXES.map((axis, index) => ({ valueKind: `hidden_block_count_${axis}`, offset: index * 4, size: 4 })),
  ...AXES.map((axis, index) => ({ valueKind: `hidden_group_size_${axis}`, offset: 12 + index * 2, size: 2 })),
  { valueKind: 'hidden_grid_dims', offset: 64, size: 2 },
  { valueKind: 'hidden_dynamic_lds_size', offset: 120, size: 4 },
  { valueKind: 'hidden_private_base', offset: 192, size: 4 },
  { valueKind: 'hidden_shared_base', offset: 196, size: 4 },
  { valueKind: 'hidden_queue_ptr', offset: 200, size: 8 },
];

/** Byte offsets in `hsa_kernel_dispatch_packet_t`. */
const Packet = {
  header: 0,
  dimensions: 2,
  workgroupSize: 4,
  gridSize: 12,
  privateSegmentSize: 24,
  groupSegmentSize: 28,
  kernelObject: 32,
  kernargAddress: 40,
  bytes: 64,
} as const;
const KERNEL_DISPATCH_PACKET_TYPE = 2;

/** Byte offsets in `amd_queue_t`, from which older code reads the high words of the apertures. */
const Queue = { sharedAperture: 64, privateAperture: 68, bytes: 256 } as const;

export function placeArguments(memory: DeviceMemory, request: DispatchRequest, resources: Resources): DispatchPointers {
  const queue = memory.allocate('the queue', Queue.bytes);
  memory.view(queue).setUint32(Queue.sharedAperture, Aperture.shared, true);
  memory.view(queue).setUint32(Queue.privateAperture, Aperture.private, true);
  const kernarg = placeKernarg(memory, request, queue.start);
  const packet = memory.allocate('the dispatch packet', Packet.bytes);
  writePacket(memory.view(packet), request, resources, kernarg);
  return { kernarg, packet: packet.start, queue: queue.start };
}

function placeKernarg(memory: DeviceMemory, request: DispatchRequest, queue: number): number {
  const { abi, descriptor, explicitArguments, grid, block } = request;
  const explicitStart = abi === 'plain' ? PLAIN_ABI_HEADER_BYTES : 0;
  const hidden = hiddenArgumentsOf(request, explicitStart);
  const size = Math.max(
    descriptor.kernargSize,
    (descriptor.kernargPreloadOffset + descriptor.kernargPreloadLength) * 4,
    explicitStart + explicitArguments.length,
    ...hidden.map(({ offset, size }) => offset + size),
  );
  const kernarg = memory.allocate("the kernel's arguments", alignUp(size, KERNARG_PADDING) + KERNARG_PADDING);
  if (abi === 'plain') memory.words(kernarg.start, 9).set([...grid, ...workItemCounts(request), ...block]);
  memory.bytes(kernarg.start + explicitStart, explicitArguments.length).set(explicitArguments);

  const values = hiddenValues(request, queue);
  for (const { valueKind, offset, size } of hidden) {
    writeInteger(memory.bytes(kernarg.start + offset, size), 0, size, values.get(valueKind) ?? 0);
  }
  return kernarg.start;
}

function hiddenArgumentsOf(request: DispatchRequest, explicitStart: number): readonly HiddenArgument[] {
  const { abi, version, descriptor, declaredArguments, explicitArguments } = request;
  if (declaredArguments !== undefined) return declaredArguments.filter(isHiddenArgument);
  const start = explicitStart + alignUp(explicitArguments.length, abi === 'hsa' ? 8 : 4);
  const hasRoom = abi !== 'hsa' || (version >= 5 && descriptor.kernargSize >= start + HIDDEN_ARGUMENT_BYTES);
  return hasRoom ? DEFAULT_HIDDEN_ARGUMENTS.map((argument) => ({ ...argument, offset: start + argument.offset })) : [];
}

/** Whether the runtime gives this argument, and not the launch. */
export function isHiddenArgument({ valueKind }: HiddenArgument): boolean {
  return valueKind.startsWith('hidden_');
}

/** The others are zero: offsets and remainders, and pointers to services that the simulator doesn't offer. */
function hiddenValues(request: DispatchRequest, queue: number): Map<string, number | bigint> {
  return new Map<string, number | bigint>([
    ...request.grid.map((count, axis) => [`hidden_block_count_${AXES[axis]}`, count] as const),
    ...request.block.map((size, axis) => [`hidden_group_size_${AXES[axis]}`, size] as const),
    ['hidden_grid_dims', dimensionCount(request)],
    ['hidden_dynamic_lds_size', request.dynamicLdsBytes],
    ['hidden_private_base', Aperture.private],
    ['hidden_shared_base', Aperture.shared],
    ['hidden_queue_ptr', deviceAddress(queue)],
  ]);
}

function writePacket(packet: DataView, request: DispatchRequest, resources: Resources, kernarg: number): void {
  const { image, descriptor, descriptorAddress, entry } = request;
  packet.setUint16(Packet.header, KERNEL_DISPATCH_PACKET_TYPE, true);
  packet.setUint16(Packet.dimensions, dimensionCount(request), true);
  request.block.forEach((size, axis) => packet.setUint16(Packet.workgroupSize + axis * 2, size, true));
  workItemCounts(request).forEach((size, axis) => packet.setUint32(Packet.gridSize + axis * 4, size, true));
  packet.setUint32(Packet.privateSegmentSize, resources.scratchBytes, true);
  packet.setUint32(Packet.groupSegmentSize, descriptor.groupSegmentSize + request.dynamicLdsBytes, true);
  packet.setBigUint64(Packet.kernelObject, deviceAddress(image.start + (descriptorAddress ?? entry)), true);
  packet.setBigUint64(Packet.kernargAddress, deviceAddress(kernarg), true);
}

function workItemCounts({ grid, block }: DispatchRequest): number[] {
  return [grid[0] * block[0], grid[1] * block[1], grid[2] * block[2]];
}

function dimensionCount(request: DispatchRequest): number {
  return Math.max(1, workItemCounts(request).findLastIndex((count) => count > 1) + 1);
}
