/** Kernels outside HSA, whose settings are register values in `.AMDGPU.config` or in PAL's metadata. */
import type { Machine } from '../isa/target';
import { readBits, viewOf, wordsOf, writeBits } from './bytes';
import { decodeDescriptor, type KernelDescriptor } from './descriptor';
import { DESCRIPTOR_SIZE, DescriptorOffset, descriptorFieldsOf, LDS_BLOCKS } from './descriptor-fields';
import { listAt, type MetadataValue, memberAt, numberAt, textAt } from './metadata';

export const CONFIG_SECTION = '.AMDGPU.config';

/** Byte addresses, as `.AMDGPU.config` has them. PAL counts in words. */
const Register = { rsrc1: 0xb848, rsrc2: 0xb84c, scratchRing: 0xb860, spilledVgprs: 8 } as const;
const SCRATCH_SIZE_SHIFT = 12;

/** The descriptors of the kernels among `functions`, which are named in the order of their code. */
export function descriptorsFromRegisters(
  machine: Machine,
  functions: readonly string[],
  config: Uint8Array | undefined,
  document: MetadataValue | undefined,
): Map<string, KernelDescriptor> {
  const descriptors = new Map<string, KernelDescriptor>();
  splitConfig(config ?? new Uint8Array()).forEach((registers, index) => {
    const name = functions[index];
    // Graphics shaders use other registers, and functions that are only called have nothing in RSRC2.
    if (name !== undefined && registers.get(Register.rsrc2)) descriptors.set(name, fromConfig(machine, registers));
  });

  for (const pipeline of listAt(document, 'amdpal.pipelines')) {
    const stage = memberAt(memberAt(pipeline, '.hardware_stages'), '.cs');
    const name = textAt(stage, '.entry_point_symbol') ?? textAt(stage, '.entry_point') ?? functions.at(-1);
    const descriptor = fromPipeline(machine, pipeline, stage);
    if (name !== undefined && descriptor !== undefined) descriptors.set(name, descriptor);
  }
  return descriptors;
}

/** Each function has a run of (register, value) pairs that ends with its count of spilled VGPRs. */
function splitConfig(config: Uint8Array): Map<number, number>[] {
  const words = wordsOf(config);
  const records: Map<number, number>[] = [];
  let record = new Map<number, number>();
  for (let index = 0; index + 1 < words.length; index += 2) {
    if (record.size === 0) records.push(record);
    record.set(words[index] ?? 0, words[index + 1] ?? 0);
    if (words[index] === Register.spilledVgprs) record = new Map();
  }
  return records;
}

function fromConfig(machine: Machine, registers: ReadonlyMap<number, number>): KernelDescriptor {
  const { generation } = machine.target;
  const bytesPerUnit = generation === 'gfx9' || generation === 'gfx10' ? 1024 : 256;
  const scratchPerWave = ((registers.get(Register.scratchRing) ?? 0) >>> SCRATCH_SIZE_SHIFT) * bytesPerUnit;
  const bytes = descriptorWith(machine, registers.get(Register.rsrc1) ?? 0, registers.get(Register.rsrc2) ?? 0);
  return { ...decodeWithLds(machine, bytes), privateSegmentSize: scratchPerWave / machine.waveSize };
}

function fromPipeline(
  machine: Machine,
  pipeline: MetadataValue,
  stage: MetadataValue | undefined,
): KernelDescriptor | undefined {
  const registers = memberAt(pipeline, '.registers');
  const rsrc1 = numberAt(registers, String(Register.rsrc1 / 4));
  const privateSegmentSize = numberAt(stage, '.scratch_memory_size') ?? 0;
  if (rsrc1 !== undefined) {
    const bytes = descriptorWith(machine, rsrc1, numberAt(registers, String(Register.rsrc2 / 4)) ?? 0);
    return { ...decodeWithLds(machine, bytes), privateSegmentSize };
  }
  if (stage === undefined) return undefined;

  // From version 3 on, PAL names each field.
  const compute = memberAt(pipeline, '.compute_registers');
  const flag = (map: MetadataValue | undefined, key: string): boolean => numberAt(map, key) === 1;
  const plain = decodeDescriptor(descriptorWith(machine, 0, 0), machine.target);
  return {
    ...plain,
    privateSegmentSize,
    groupSegmentSize: numberAt(stage, '.lds_size') ?? 0,
    vgprs: Math.max(1, Math.ceil((numberAt(stage, '.vgpr_count') ?? 0) / plain.vgprs)) * plain.vgprs,
    sgprs: plain.sgprs && (numberAt(stage, '.sgpr_count') ?? plain.sgprs),
    userSgprCount: numberAt(stage, '.user_sgprs') ?? 0,
    enablePrivateSegment: flag(stage, '.scratch_en'),
    workgroupIds: [flag(compute, '.tgid_x_en'), flag(compute, '.tgid_y_en'), flag(compute, '.tgid_z_en')],
    workgroupInfo: flag(compute, '.tg_size_en'),
    workItemIds: Math.min(3, (numberAt(compute, '.tidig_comp_cnt') ?? 0) + 1),
    floatMode: numberAt(stage, '.float_mode') ?? plain.floatMode,
    ieeeMode: flag(stage, '.ieee_mode'),
    workgroupProcessorMode: flag(stage, '.wgp_mode'),
  };
}

function descriptorWith({ target, waveSize }: Machine, rsrc1: number, rsrc2: number): Uint8Array {
  const bytes = new Uint8Array(DESCRIPTOR_SIZE);
  viewOf(bytes).setUint32(DescriptorOffset.rsrc1, rsrc1, true);
  viewOf(bytes).setUint32(DescriptorOffset.rsrc2, rsrc2, true);
  const wave32 = descriptorFieldsOf(target).get('wavefront_size32');
  if (wave32 !== undefined) writeBits(bytes, wave32, Number(waveSize === 32));
  return bytes;
}

/** RSRC3, which holds the accumulator offset, is recorded in neither form. */
function decodeWithLds({ target }: Machine, bytes: Uint8Array): KernelDescriptor {
  const groupSegmentSize = readBits(bytes, LDS_BLOCKS) * target.limits.ldsGranuleBytes;
  return { ...decodeDescriptor(bytes, target), groupSegmentSize, accumOffset: undefined };
}
