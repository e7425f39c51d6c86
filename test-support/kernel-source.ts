import { targetNamed } from '../core/isa/targets';

/**
 * A file with one kernel, `k`, whose body starts on line 2. `fields` are those of `.amdhsa_kernel`,
 * and `metadata` further keys of the kernel's entry.
 */
export function kernelSource(body: string, target = 'gfx1201', fields: Record<string, number> = {}, metadata?: object) {
  const { features } = targetNamed(target);
  const allFields = {
    next_free_vgpr: 16,
    next_free_sgpr: 32,
    ...(features.has('unifiedVectorFile') && { accum_offset: 16 }),
    ...(features.has('wave32') && { wavefront_size32: 1 }),
    ...fields,
  };
  const entry = {
    '.name': 'k',
    '.symbol': 'k.kd',
    '.kernarg_segment_size': fields.kernarg_size ?? 0,
    '.kernarg_segment_align': 8,
    '.group_segment_fixed_size': 0,
    '.private_segment_fixed_size': 0,
    '.wavefront_size': features.has('wave32') ? 32 : 64,
    '.sgpr_count': 32,
    '.vgpr_count': 16,
    '.max_flat_workgroup_size': 1024,
    ...metadata,
  };
  const document = JSON.stringify({ 'amdhsa.version': [1, 2], 'amdhsa.kernels': [entry] });
  return [
    `.amdgcn_target "amdgcn-amd-amdhsa--${target}"`,
    `k: ${body}`,
    's_endpgm',
    '.rodata',
    '.p2align 6',
    '.amdhsa_kernel k',
    ...Object.entries(allFields).map(([name, value]) => `.amdhsa_${name} ${value}`),
    '.end_amdhsa_kernel',
    ...(metadata === undefined ? [] : ['.amdgpu_metadata', '---', document, '...', '.end_amdgpu_metadata']),
    '',
  ].join('\n');
}
