/** The scalar registers from s0 up that are the same in every wave of a dispatch. */
import { decode } from '../../isa/decode';
import { operandWithRole } from '../../isa/instruction';
import type { Machine } from '../../isa/target';
import type { UserSgpr } from '../../object/descriptor';
import { UserError } from '../../support/errors';
import { type DeviceMemory, deviceAddress } from '../device/device-memory';
import { SCRATCH_BUFFER_BASE } from '../device/image';
import type { DispatchPointers } from './kernarg';
import type { Resources } from '../plan';
import type { DispatchRequest } from '../request';

/** Fields in the last word of a buffer descriptor. */
const INDEX_STRIDE_SHIFT = 21;
const ADD_THREAD_ID = 1 << 23;
/** From gfx10 on: a 32-bit format, the bit that must be set, and range checks by byte. */
const RDNA_RAW_BUFFER = (0x16 << 12) | (1 << 24) | (3 << 28);

/** The pointers that llc can ask for outside HSA, in their order. Any of them may be left out. */
const POINTERS_BY_KERNARG_REGISTER: Readonly<Record<number, readonly UserSgpr[]>> = {
  0: ['kernarg_segment_ptr'],
  2: ['dispatch_ptr', 'kernarg_segment_ptr'],
  4: ['dispatch_ptr', 'queue_ptr', 'kernarg_segment_ptr'],
};

export function userSgprValues(
  memory: DeviceMemory,
  request: DispatchRequest,
  resources: Resources,
  pointers: DispatchPointers,
): number[] {
  const { abi, machine, descriptor } = request;
  const values: Record<UserSgpr, readonly number[]> = {
    private_segment_buffer: scratchBufferDescriptor(machine),
    dispatch_ptr: pointerWords(pointers.packet),
    queue_ptr: pointerWords(pointers.queue),
    kernarg_segment_ptr: pointerWords(pointers.kernarg),
    dispatch_id: [0, 0],
    // Compiled code knows where each wave's scratch is, and ignores FLAT_SCRATCH.
    flat_scratch_init: [0, 0],
    private_segment_size: [resources.scratchBytes],
  };
  const isKnown = abi === 'hsa' || descriptor.userSgprs.length > 0;
  const enabled = isKnown ? descriptor.userSgprs : guessUserSgprs(memory, request);
  const preloaded = memory.words(
    pointers.kernarg + descriptor.kernargPreloadOffset * 4,
    descriptor.kernargPreloadLength,
  );
  const words = [...enabled.flatMap((name) => values[name]), ...preloaded];
  if (abi === 'pal' && resources.scratchBytes > 0 && !machine.target.features.has('architectedFlatScratch')) {
    if (enabled[0] === 'kernarg_segment_ptr' && request.explicitArguments.length > 0) {
      throw new UserError(
        "this PAL kernel expects both its arguments and PAL's scratch table in s0; compile it for amdhsa",
      );
    }
    words[0] = placeGlobalTable(memory, machine);
  }
  return words.slice(0, descriptor.userSgprCount);
}

function pointerWords(linear: number): number[] {
  return [...new Uint32Array(BigUint64Array.of(deviceAddress(linear)).buffer)];
}

/** Swizzled, with four bytes of each lane in turn, and no limit of its own. */
function scratchBufferDescriptor({ target, waveSize }: Machine): number[] {
  const indexStride = Math.log2(waveSize / 8) << INDEX_STRIDE_SHIFT;
  const lastWord = ADD_THREAD_ID | indexStride | (target.features.has('wave32') ? RDNA_RAW_BUFFER : 0);
  return [...SCRATCH_BUFFER_BASE, 0xffff_ffff, lastWord];
}

/** Under PAL, s0 is the low word of a table with the scratch descriptor: first for kernels, then for shaders. */
function placeGlobalTable(memory: DeviceMemory, machine: Machine): number {
  const words = [...scratchBufferDescriptor(machine), ...scratchBufferDescriptor(machine)];
  const { start } = memory.allocate("PAL's global table", words.length * 4);
  memory.words(start, words.length).set(words);
  return start;
}

/** Outside HSA only the number of user SGPRs is recorded, and on gfx11 even that is padded. */
function guessUserSgprs(memory: DeviceMemory, request: DispatchRequest): readonly UserSgpr[] {
  const count = request.descriptor.userSgprCount;
  const usual = count >= 8 ? 4 : count >= 4 ? 2 : 0;
  const kernarg = count === 8 ? usual : (lastPointerLoadedFrom(memory, request) ?? usual);
  return POINTERS_BY_KERNARG_REGISTER[kernarg] ?? [];
}

/** The arguments are behind the last of the pointers, and a kernel loads them before it does much else. */
function lastPointerLoadedFrom(memory: DeviceMemory, request: DispatchRequest): number | undefined {
  const { image, machine, descriptor } = request;
  const start = image.start + request.entry;
  const end = image.code.find((range) => range.start <= start && start < range.end)?.end ?? start;
  const words = memory.words(start, Math.floor((end - start) / 4));
  const intact = new Set([0, 2, 4].filter((register) => register < descriptor.userSgprCount));
  let last: number | undefined;
  for (let index = 0; index < words.length && intact.size > 0; ) {
    const instruction = decode(machine, words, index);
    if (instruction === undefined || instruction.mnemonic === 's_endpgm') break;
    const base = instruction.format === 'SMEM' ? operandWithRole(instruction, 'saddr')?.value : undefined;
    if (base?.kind === 'scalar' && intact.has(base.index)) last = Math.max(last ?? 0, base.index);
    const written = operandWithRole(instruction, 'sdst')?.value;
    if (written?.kind === 'scalar') {
      for (let offset = 0; offset < written.count; offset++) intact.delete((written.index + offset) & ~1);
    }
    index += instruction.words.length;
  }
  return last;
}
