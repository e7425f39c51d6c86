/** The bit fields of a kernel descriptor, under the names of their `.amdhsa_` directives. */
import type { Feature, Generation, Target } from '../isa/target';
import { memoize } from '../support/memoize';
import type { BitField } from './bytes';

export interface DescriptorField extends BitField {
  readonly name: string;
  /** Its value where the source doesn't state it. */
  readonly initial: number;
}

export const DESCRIPTOR_SIZE = 64;

/** Where the words lie, in bytes. */
export const DescriptorOffset = { entry: 16, rsrc3: 44, rsrc1: 48, rsrc2: 52, properties: 56 } as const;

const RSRC1 = DescriptorOffset.rsrc1 * 8;
const RSRC2 = DescriptorOffset.rsrc2 * 8;
const RSRC3 = DescriptorOffset.rsrc3 * 8;
const PROPERTIES = DescriptorOffset.properties * 8;

/** Fields that hold a count in some unit, minus one, and so have no directive of their own. */
export const VGPR_BLOCKS: BitField = { low: RSRC1, width: 6 };
export const SGPR_BLOCKS: BitField = { low: RSRC1 + 6, width: 4 };
export const ACCUM_BLOCKS: BitField = { low: RSRC3, width: 6 };
export const SGPR_GRANULE = 8;
export const ACCUM_GRANULE = 4;

/** Only `.AMDGPU.config` and PAL fill this in; for HSA the runtime does. */
export const LDS_BLOCKS: BitField = { low: RSRC2 + 15, width: 9 };

type Condition = (target: Target) => boolean;
type Row = readonly [name: string, low: number, width: number, initial?: number, exists?: Condition];

const always: Condition = () => true;

function has(feature: Feature): Condition {
  return (target) => target.features.has(feature);
}

function lacks(feature: Feature): Condition {
  return (target) => !target.features.has(feature);
}

function on(...generations: Generation[]): Condition {
  return (target) => generations.includes(target.generation);
}

const ROWS: readonly Row[] = [
  ['group_segment_fixed_size', 0, 32],
  ['private_segment_fixed_size', 32, 32],
  ['kernarg_size', 64, 32],
  ['user_sgpr_count', RSRC2 + 1, 5],
  ['user_sgpr_private_segment_buffer', PROPERTIES, 1, 0, lacks('architectedFlatScratch')],
  ['user_sgpr_dispatch_ptr', PROPERTIES + 1, 1],
  ['user_sgpr_queue_ptr', PROPERTIES + 2, 1],
  ['user_sgpr_kernarg_segment_ptr', PROPERTIES + 3, 1],
  ['user_sgpr_dispatch_id', PROPERTIES + 4, 1],
  ['user_sgpr_flat_scratch_init', PROPERTIES + 5, 1, 0, lacks('architectedFlatScratch')],
  ['user_sgpr_private_segment_size', PROPERTIES + 6, 1],
  ['user_sgpr_kernarg_preload_length', PROPERTIES + 16, 7, 0, has('unifiedVectorFile')],
  ['user_sgpr_kernarg_preload_offset', PROPERTIES + 23, 9, 0, has('unifiedVectorFile')],
  ['wavefront_size32', PROPERTIES + 10, 1, 0, has('wave32')],
  ['uses_dynamic_stack', PROPERTIES + 11, 1],
  ['system_sgpr_private_segment_wavefront_offset', RSRC2, 1, 0, lacks('architectedFlatScratch')],
  ['enable_private_segment', RSRC2, 1, 0, has('architectedFlatScratch')],
  ['system_sgpr_workgroup_id_x', RSRC2 + 7, 1, 1],
  ['system_sgpr_workgroup_id_y', RSRC2 + 8, 1],
  ['system_sgpr_workgroup_id_z', RSRC2 + 9, 1],
  ['system_sgpr_workgroup_info', RSRC2 + 10, 1],
  ['system_vgpr_workitem_id', RSRC2 + 11, 2],
  ['float_round_mode_32', RSRC1 + 12, 2],
  ['float_round_mode_16_64', RSRC1 + 14, 2],
  ['float_denorm_mode_32', RSRC1 + 16, 2],
  ['float_denorm_mode_16_64', RSRC1 + 18, 2, 3],
  ['dx10_clamp', RSRC1 + 21, 1, 1, on('gfx9', 'gfx10', 'gfx11')],
  ['round_robin_scheduling', RSRC1 + 21, 1, 0, on('gfx12')],
  ['ieee_mode', RSRC1 + 23, 1, 1, on('gfx9', 'gfx10', 'gfx11')],
  ['fp16_overflow', RSRC1 + 26, 1],
  ['workgroup_processor_mode', RSRC1 + 29, 1, 1, has('workgroupProcessors')],
  ['memory_ordered', RSRC1 + 30, 1, 1, has('workgroupProcessors')],
  ['forward_progress', RSRC1 + 31, 1, 1, has('workgroupProcessors')],
  ['tg_split', RSRC3 + 16, 1, 0, has('unifiedVectorFile')],
  ['shared_vgpr_count', RSRC3, 4, 0, on('gfx10', 'gfx11')],
  ['inst_pref_size', RSRC3 + 4, 6, 0, on('gfx11')],
  ['inst_pref_size', RSRC3 + 4, 8, 0, on('gfx12')],
  ['exception_fp_ieee_invalid_op', RSRC2 + 24, 1],
  ['exception_fp_denorm_src', RSRC2 + 25, 1],
  ['exception_fp_ieee_div_zero', RSRC2 + 26, 1],
  ['exception_fp_ieee_overflow', RSRC2 + 27, 1],
  ['exception_fp_ieee_underflow', RSRC2 + 28, 1],
  ['exception_fp_ieee_inexact', RSRC2 + 29, 1],
  ['exception_int_div_zero', RSRC2 + 30, 1],
];

export const descriptorFieldsOf = memoize((target: Target): ReadonlyMap<string, DescriptorField> => {
  const present = ROWS.filter(([, , , , exists = always]) => exists(target));
  return new Map(present.map(([name, low, width, initial = 0]) => [name, { name, low, width, initial }]));
});
