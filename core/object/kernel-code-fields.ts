/** The fields of `amd_kernel_code_t`, under the names that assembly gives them. */
import type { BitField } from './bytes';
import { DescriptorOffset } from './descriptor-fields';
import { KernelCodeOffset } from './kernel-code';

/** The names of a field, then its width in bits. Fields in a run follow each other; `-` is reserved. */
type Run = readonly (readonly [names: string, width: number])[];

const flags = (prefix: string, names: string): Run => names.split(' ').map((name) => [prefix + name, 1]);

const VERSIONS: Run = [
  ['amd_code_version_major kernel_code_version_major', 32],
  ['amd_code_version_minor kernel_code_version_minor', 32],
  ['amd_machine_kind machine_kind', 16],
  ['amd_machine_version_major machine_version_major', 16],
  ['amd_machine_version_minor machine_version_minor', 16],
  ['amd_machine_version_stepping machine_version_stepping', 16],
  ['kernel_code_entry_byte_offset', 64],
  ['kernel_code_prefetch_byte_offset', 64],
  ['kernel_code_prefetch_byte_size', 64],
  ['max_scratch_backing_memory_byte_size', 64],
  ['compute_pgm_resource_registers', 64],
];

const PROGRAM_RESOURCES: Run = [
  ['granulated_workitem_vgpr_count compute_pgm_rsrc1_vgprs', 6],
  ['granulated_wavefront_sgpr_count compute_pgm_rsrc1_sgprs', 4],
  ['priority compute_pgm_rsrc1_priority', 2],
  ['float_mode compute_pgm_rsrc1_float_mode', 8],
  ['priv compute_pgm_rsrc1_priv', 1],
  ['enable_dx10_clamp compute_pgm_rsrc1_dx10_clamp', 1],
  ['debug_mode compute_pgm_rsrc1_debug_mode', 1],
  ['enable_ieee_mode compute_pgm_rsrc1_ieee_mode', 1],
  ['-', 5],
  ['enable_wgp_mode compute_pgm_rsrc1_wgp_mode', 1],
  ['enable_mem_ordered compute_pgm_rsrc1_mem_ordered', 1],
  ['enable_fwd_progress compute_pgm_rsrc1_fwd_progress', 1],
  ['enable_sgpr_private_segment_wave_byte_offset compute_pgm_rsrc2_scratch_en', 1],
  ['user_sgpr_count compute_pgm_rsrc2_user_sgpr', 5],
  ['enable_trap_handler compute_pgm_rsrc2_trap_handler', 1],
  ['enable_sgpr_workgroup_id_x compute_pgm_rsrc2_tgid_x_en', 1],
  ['enable_sgpr_workgroup_id_y compute_pgm_rsrc2_tgid_y_en', 1],
  ['enable_sgpr_workgroup_id_z compute_pgm_rsrc2_tgid_z_en', 1],
  ['enable_sgpr_workgroup_info compute_pgm_rsrc2_tg_size_en', 1],
  ['enable_vgpr_workitem_id compute_pgm_rsrc2_tidig_comp_cnt', 2],
  ['enable_exception_msb compute_pgm_rsrc2_excp_en_msb', 2],
  ['granulated_lds_size compute_pgm_rsrc2_lds_size', 9],
  ['enable_exception compute_pgm_rsrc2_excp_en', 7],
];

const PROPERTIES: Run = [
  ...flags('enable_sgpr_', 'private_segment_buffer dispatch_ptr queue_ptr kernarg_segment_ptr dispatch_id'),
  ...flags('enable_sgpr_', 'flat_scratch_init private_segment_size'),
  ...flags('enable_sgpr_grid_workgroup_count_', 'x y z'),
  ['enable_wavefront_size32', 1],
  ['-', 5],
  ['enable_ordered_append_gds', 1],
  ['private_element_size', 2],
  ...flags('is_', 'ptr64 dynamic_callstack debug_enabled xnack_enabled'),
];

const SIZES: Run = [
  ['workitem_private_segment_byte_size', 32],
  ['workgroup_group_segment_byte_size', 32],
  ['gds_segment_byte_size', 32],
  ['kernarg_segment_byte_size', 64],
  ['workgroup_fbarrier_count', 32],
  ['wavefront_sgpr_count', 16],
  ['workitem_vgpr_count', 16],
  ['reserved_vgpr_first', 16],
  ['reserved_vgpr_count', 16],
  ['reserved_sgpr_first', 16],
  ['reserved_sgpr_count', 16],
  ['debug_wavefront_private_segment_offset_sgpr', 16],
  ['debug_private_segment_buffer_sgpr', 16],
  ['kernarg_segment_alignment', 8],
  ['group_segment_alignment', 8],
  ['private_segment_alignment', 8],
  ['wavefront_size', 8],
  ['call_convention', 32],
  ['-', 96],
  ['runtime_loader_kernel_symbol', 64],
];

/** Only a field of 64 bits spans two words. */
export const KERNEL_CODE_FIELDS: ReadonlyMap<string, BitField> = new Map([
  ...placeRun(0, VERSIONS),
  ...placeRun(DescriptorOffset.rsrc1, PROGRAM_RESOURCES),
  ...placeRun(DescriptorOffset.properties, PROPERTIES),
  ...placeRun(KernelCodeOffset.privateSize, SIZES),
]);

function placeRun(byteOffset: number, run: Run): [string, BitField][] {
  let next = byteOffset * 8;
  return run.flatMap(([names, width]) => {
    const field = { low: next, width };
    next += width;
    return names === '-' ? [] : names.split(' ').map((name): [string, BitField] => [name, field]);
  });
}
