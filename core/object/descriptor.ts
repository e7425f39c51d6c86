/** The 64-byte kernel descriptor: what hardware sets up before a kernel's first instruction. */
import type { WaveSize } from '../isa/target';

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
