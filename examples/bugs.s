// A kernel with three bugs to find. The walkthrough "Get Started with Lanewise" leads through them.
//
// One workgroup of 128 work-items (four waves) puts 128 floats into LDS, and reads them back from the other end:
//
//     output[i] = input[127 - i]    for every i below count
//
// The editor marks the first bug. Mend it and press F5: the debugger stops at the second, and then at the third.
// The answers are at the end of the file.

.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"

.set GROUP_SIZE, 128

.set item, 0                                    // v0 arrives as the work-item's id
.set offset, 1                                  // of this work-item's float, in bytes
.set mirror, 2                                  // the same, counted from the other end
.set value, 3
.set input, 4                                   // two registers
.set output, 6                                  // two registers
.set count, 2

.text
.globl reverse
.type reverse, @function
.p2align 8
reverse:
    s_load_b128 s[input:output+1], s[0:1], 0
    s_load_b32 s[count], s[0:1], 16
    v_lshlrev_b32 v[offset], 2, v[item]
    v_sub_nc_u32 v[mirror], 4 * (GROUP_SIZE - 1), v[offset]
    s_wait_kmcnt 0

    // Each work-item brings one float into LDS.
    global_load_b32 v[value], v[offset], s[input:input+1]
    ds_store_b32 v[offset], v[value]
    s_wait_dscnt 0

    // Each takes the float that its mirror image has brought.
    ds_load_b32 v[value], v[mirror]
    s_wait_dscnt 0

    // Only the first `count` work-items have a place in the output.
    v_cmpx_le_u32 v[item], s[count]
    global_store_b32 v[offset], v[value], s[output:output+1]
    s_endpgm
.size reverse, . - reverse

// The instruction cache reads ahead, so the code is followed by padding.
.p2alignl 7, 0xbf9f0000                         // s_code_end
.fill 96, 4, 0xbf9f0000

.rodata
.p2align 6
.amdhsa_kernel reverse
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_wavefront_size32 1
    .amdhsa_kernarg_size 20
    .amdhsa_group_segment_fixed_size 512
    .amdhsa_next_free_vgpr 4
    .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx1201
amdhsa.kernels:
  - .name: reverse
    .symbol: reverse.kd
    .args:
      - { .name: input, .type_name: 'float*', .offset: 0, .size: 8, .value_kind: global_buffer }
      - { .name: output, .type_name: 'float*', .offset: 8, .size: 8, .value_kind: global_buffer }
      - { .name: count, .type_name: uint, .offset: 16, .size: 4, .value_kind: by_value }
    .kernarg_segment_size: 20
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 512
    .private_segment_fixed_size: 0
    .reqd_workgroup_size: [128, 1, 1]
    .max_flat_workgroup_size: 128
    .wavefront_size: 32
    .vgpr_count: 4
    .sgpr_count: 10
...
.end_amdgpu_metadata

// The answers:
// 1. The LDS store takes the float before its load has arrived. Put `s_wait_loadcnt 0` between them.
// 2. A wave reads LDS before the others have written it. Put `s_barrier_signal -1` and `s_barrier_wait -1` before
//    the LDS load.
// 3. The comparison lets work-item `count` through, which stores just past the end of the output. Compare with `lt`.
