/** The 64-byte kernel descriptor: what hardware sets up before a kernel's first instruction. */
import { descriptorVgprGranule, type Target, type WaveSize } from '../isa/target';
import { readBits } from './bytes';
import {
  ACCUM_BLOCKS,
  ACCUM_GRANULE,
  descriptorFieldsOf,
  SGPR_BLOCKS,
  SGPR_GRANULE,
  VGPR_BLOCKS,
} from './descriptor-fields';

export interface KernelDescriptor {
  /** Static LDS bytes for each workgroup. */
  readonly groupSegmentSize: number;
  /** Scratch bytes for each work-item. */
  readonly privateSegmentSize: number;
  readonly kernargSize: number;
  readonly waveSize: WaveSize;
  /** Vector registers that hardware allocates: a whole number of granules, AGPRs included in a unified file. */
  readonly vgprs: number;
  /** Scalar registers that hardware allocates, VCC and the like included. From gfx10 on, every wave has them all. */
  readonly sgprs: number | undefined;
  /** Where the AGPRs start in a unified file. */
  readonly accumOffset: number | undefined;
  /** The system SGPRs start at this number. */
  readonly userSgprCount: number;
  /** The user SGPRs that are enabled, in the order in which they fill s0 and up. Only HSA records them. */
  readonly userSgprs: readonly UserSgpr[];
  /** In 32-bit words. They follow `userSgprs`. */
  readonly kernargPreloadLength: number;
  readonly kernargPreloadOffset: number;
  /** Scratch is on. Without architected flat scratch, the last system SGPR is the wave's scratch offset. */
  readonly enablePrivateSegment: boolean;
  readonly workgroupIds: readonly [x: boolean, y: boolean, z: boolean];
  readonly workgroupInfo: boolean;
  /** How many work-item ids are set up: 1 for x alone, up to 3. */
  readonly workItemIds: number;
  /** The low byte of MODE: two bits each for 32-bit rounding, 16/64-bit rounding, and denormals likewise. */
  readonly floatMode: number;
  readonly dx10Clamp: boolean;
  readonly ieeeMode: boolean;
  readonly fp16Overflow: boolean;
  readonly workgroupProcessorMode: boolean;
  readonly usesDynamicStack: boolean;
}

export type UserSgpr = keyof typeof USER_SGPR_SIZES;

/** Registers that each user SGPR takes, in hardware's order. */
export const USER_SGPR_SIZES = {
  private_segment_buffer: 4,
  dispatch_ptr: 2,
  queue_ptr: 2,
  kernarg_segment_ptr: 2,
  dispatch_id: 2,
  flat_scratch_init: 2,
  private_segment_size: 1,
} as const;

export const USER_SGPRS = Object.keys(USER_SGPR_SIZES) as readonly UserSgpr[];

export function decodeDescriptor(bytes: Uint8Array, target: Target): KernelDescriptor {
  const fields = descriptorFieldsOf(target);
  const value = (name: string): number => {
    const field = fields.get(name);
    return field === undefined ? 0 : readBits(bytes, field);
  };
  const flag = (name: string): boolean => value(name) === 1;
  const waveSize = flag('wavefront_size32') ? 32 : 64;
  const isUnified = target.features.has('unifiedVectorFile');
  return {
    groupSegmentSize: value('group_segment_fixed_size'),
    privateSegmentSize: value('private_segment_fixed_size'),
    kernargSize: value('kernarg_size'),
    waveSize,
    vgprs: (readBits(bytes, VGPR_BLOCKS) + 1) * descriptorVgprGranule({ target, waveSize }),
    sgprs: target.limits.sgprFile && (readBits(bytes, SGPR_BLOCKS) + 1) * SGPR_GRANULE,
    accumOffset: isUnified ? (readBits(bytes, ACCUM_BLOCKS) + 1) * ACCUM_GRANULE : undefined,
    userSgprCount: value('user_sgpr_count'),
    userSgprs: USER_SGPRS.filter((name) => flag(`user_sgpr_${name}`)),
    kernargPreloadLength: value('user_sgpr_kernarg_preload_length'),
    kernargPreloadOffset: value('user_sgpr_kernarg_preload_offset'),
    enablePrivateSegment: flag('enable_private_segment') || flag('system_sgpr_private_segment_wavefront_offset'),
    workgroupIds: [
      flag('system_sgpr_workgroup_id_x'),
      flag('system_sgpr_workgroup_id_y'),
      flag('system_sgpr_workgroup_id_z'),
    ],
    workgroupInfo: flag('system_sgpr_workgroup_info'),
    workItemIds: Math.min(3, value('system_vgpr_workitem_id') + 1),
    floatMode:
      value('float_round_mode_32') |
      (value('float_round_mode_16_64') << 2) |
      (value('float_denorm_mode_32') << 4) |
      (value('float_denorm_mode_16_64') << 6),
    dx10Clamp: flag('dx10_clamp'),
    ieeeMode: flag('ieee_mode'),
    fp16Overflow: flag('fp16_overflow'),
    workgroupProcessorMode: flag('workgroup_processor_mode'),
    usesDynamicStack: flag('uses_dynamic_stack'),
  };
}
