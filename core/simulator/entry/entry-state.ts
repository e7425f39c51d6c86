/** The registers that a wave starts with. All that doesn't depend on the workgroup is prepared here, once. */
import { FIRST_AGPR, SCALAR_REGISTER_COUNT, Scalar, VECTOR_REGISTER_COUNT } from '../../isa/registers';
import { ModeField } from '../../isa/semantics/values/mode';
import type { KernelDescriptor } from '../../object/descriptor';
import type { DeviceMemory } from '../device/device-memory';
import type { DispatchPointers } from './kernarg';
import { WaveField, waveStorageBytes } from '../layout';
import type { Resources } from '../plan';
import { type DispatchRequest, positionIn, volume } from '../request';
import { userSgprValues } from './user-sgprs';

export interface EntryState {
  readonly pc: number;
  /** For each wave of a workgroup, the address of a wave's storage that holds its first registers. */
  readonly templates: readonly number[];
  /** The parts of a template that hold the kernel's registers, as offsets in a wave's storage. */
  readonly ranges: readonly { readonly offset: number; readonly bytes: number }[];
  /** The scalar registers that get the workgroup's x (axis 0), y (1), z (2), or y and z together (3). */
  readonly workgroupIds: readonly { readonly index: number; readonly axis: number }[];
}

export const PACKED_YZ_AXIS = 3;

/**
 * LLVM can be told to take workgroup ids from trap temporaries on any processor, and its output shows no
 * trace of that. So they are there on every target.
 */
const ARCHITECTED_IDS = [
  { index: Scalar.ttmp0 + 9, axis: 0 },
  { index: Scalar.ttmp0 + 7, axis: PACKED_YZ_AXIS },
];
const WAVE_ID_REGISTER = Scalar.ttmp0 + 8;
const WAVE_ID_SHIFT = 25;
const GRID_YZ_VALID = 1 << 30;

const FIRST_WAVE = 1 << 31;
const WORK_ITEM_ID_BITS = 10;

export function prepareEntryState(
  memory: DeviceMemory,
  request: DispatchRequest,
  resources: Resources,
  pointers: DispatchPointers,
  pc: number,
): EntryState {
  const { machine, descriptor, registers } = request;
  const userSgprs = userSgprValues(memory, request, resources, pointers);
  const systemIds = systemWorkgroupIds(request);

  const templates = Array.from({ length: resources.wavesPerGroup }, (_, wave) => {
    const template = memory.reserve('the entry state', waveStorageBytes(machine.waveSize));
    const scalars = memory.words(template + WaveField.scalars, SCALAR_REGISTER_COUNT);
    scalars.set(userSgprs);
    if (descriptor.workgroupInfo) {
      scalars[descriptor.userSgprCount + systemIds.length] = (wave === 0 ? FIRST_WAVE : 0) | resources.wavesPerGroup;
    }
    writeWaveState(scalars, request, wave);
    writeVectors(memory.words(template + WaveField.vectors, VECTOR_REGISTER_COUNT * machine.waveSize), request, wave);
    return template;
  });

  const isSetByLaunch = (index: number): boolean =>
    registers.some((setting) => setting.kind !== 'vector' && setting.index === index);
  const workgroupIds = [
    ...[...systemIds, ...ARCHITECTED_IDS].filter(({ index }) => !isSetByLaunch(index)),
    ...registers.filter((setting) => setting.kind === 'workgroupId'),
  ].map(({ index, axis }) => ({ index, axis }));
  return { pc, templates, ranges: rangesToCopy(request, resources), workgroupIds };
}

function systemWorkgroupIds({ machine, descriptor }: DispatchRequest): EntryState['workgroupIds'] {
  if (machine.target.features.has('architectedSgprs')) return [];
  const axes = [0, 1, 2].filter((axis) => descriptor.workgroupIds[axis]);
  return axes.map((axis, position) => ({ index: descriptor.userSgprCount + position, axis }));
}

function writeWaveState(scalars: Uint32Array, request: DispatchRequest, wave: number): void {
  const lanes = activeLanes(request, wave);
  scalars[Scalar.execLo] = 2 ** Math.min(lanes, 32) - 1;
  scalars[Scalar.execHi] = 2 ** Math.max(lanes - 32, 0) - 1;
  scalars[Scalar.mode] = modeOf(request.descriptor);
  scalars[Scalar.waveInGroup] = wave;
  scalars[WAVE_ID_REGISTER] = GRID_YZ_VALID | (wave << WAVE_ID_SHIFT);
  for (const setting of request.registers) {
    if (setting.kind === 'scalar') scalars[setting.index] = setting.value;
  }
}

function modeOf({ floatMode, dx10Clamp, ieeeMode, fp16Overflow }: KernelDescriptor): number {
  return (
    floatMode |
    (Number(dx10Clamp) << ModeField.dx10Clamp) |
    (Number(ieeeMode) << ModeField.ieee) |
    (Number(fp16Overflow) << ModeField.halfOverflow)
  );
}

function writeVectors(vectors: Uint32Array, request: DispatchRequest, wave: number): void {
  const { machine, descriptor, block, registers } = request;
  const { waveSize } = machine;
  const isPacked = machine.target.features.has('packedWorkItemIds');
  for (let lane = 0; lane < activeLanes(request, wave); lane++) {
    const workItem = wave * waveSize + lane;
    const ids = positionIn(block, workItem).slice(0, descriptor.workItemIds);
    if (isPacked) vectors[lane] = ids.reduce((packed, id, axis) => packed | (id << (axis * WORK_ITEM_ID_BITS)), 0);
    else ids.forEach((id, axis) => vectors.set([id], axis * waveSize + lane));
    for (const setting of registers) {
      if (setting.kind === 'vector') vectors[setting.index * waveSize + lane] = setting.valueOf(workItem);
    }
  }
}

function activeLanes({ block, machine }: DispatchRequest, wave: number): number {
  return Math.min(machine.waveSize, volume(block) - wave * machine.waveSize);
}

function rangesToCopy({ machine, registers }: DispatchRequest, { vgprs, agprs }: Resources): EntryState['ranges'] {
  const registerBytes = machine.waveSize * 4;
  const offsetOf = (register: number): number => WaveField.vectors + register * registerBytes;
  const isAllocated = (register: number): boolean =>
    register < FIRST_AGPR ? register < vgprs : register < FIRST_AGPR + agprs;
  const beyondAllocation = registers.filter(({ kind, index }) => kind === 'vector' && !isAllocated(index));
  return [
    { offset: WaveField.scalars, bytes: offsetOf(vgprs) - WaveField.scalars },
    { offset: offsetOf(FIRST_AGPR), bytes: agprs * registerBytes },
    ...beyondAllocation.map(({ index }) => ({ offset: offsetOf(index), bytes: registerBytes })),
  ].filter(({ bytes }) => bytes > 0);
}
