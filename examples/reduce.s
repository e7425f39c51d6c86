// An LDS reduction: each workgroup of 256 work-items (eight waves) adds up 256 floats.
//
// In each round, the lower half of the remaining work-items adds the upper half's sums to its own.
// Press F5, then click the focus in the status bar to look at another wave or workgroup.

.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"

.set GROUP_SIZE_LOG2, 8
.set GROUP_SIZE, 1 << GROUP_SIZE_LOG2

// Names for registers: write v[sum] or s[stride].
.set item, 0                                    // v0 arrives as the work-item's id
.set slot, 1                                    // the LDS address of this work-item's sum
.set sum, 2
.set temp, 3
.set stride, 2
.set input, 4                                   // two registers
.set output, 6                                  // two registers
.set all_lanes, 8

// A barrier doesn't wait for LDS stores, so each wave must see its own through first.
.macro publish_lds
    s_wait_dscnt 0
    s_barrier_signal -1
    s_barrier_wait -1
.endm

.text
.globl reduce
.type reduce, @function
.p2align 8
reduce:
    s_load_b128 s[input:output+1], s[0:1], 0
    s_mov_b32 s[all_lanes], exec_lo
    s_mov_b32 s[stride], GROUP_SIZE / 2
    v_lshlrev_b32 v[slot], 2, v[item]
    v_lshl_add_u32 v[temp], ttmp9, GROUP_SIZE_LOG2 + 2, v[slot]
    s_wait_kmcnt 0
    global_load_b32 v[sum], v[temp], s[input:input+1]
    s_wait_loadcnt 0
    ds_store_b32 v[slot], v[sum]

.Lround:
    publish_lds                                 // every wave comes here, even one with no work left
    v_cmpx_gt_u32 s[stride], v[item]            // only work-items below the stride go on
    s_cbranch_execz .Lnext_round
    v_lshl_add_u32 v[temp], s[stride], 2, v[slot]
    ds_load_b32 v[temp], v[temp]                // the sum of work-item + stride
    s_wait_dscnt 0
    v_add_f32 v[sum], v[sum], v[temp]           // Break here
    ds_store_b32 v[slot], v[sum]
.Lnext_round:
    s_mov_b32 exec_lo, s[all_lanes]
    s_lshr_b32 s[stride], s[stride], 1          // SCC says whether the result is non-zero
    s_wait_alu depctr_sa_sdst(0)                // gfx12 needs this after changing an SGPR that the VALU has read
    s_cbranch_scc1 .Lround

    v_cmpx_eq_u32 0, v[item]                    // work-item 0 holds the total
    v_lshlrev_b32 v[temp], 2, ttmp9
    global_store_b32 v[temp], v[sum], s[output:output+1]
    s_endpgm
.size reduce, . - reduce

// The instruction cache reads ahead, so the code is followed by padding.
.p2alignl 7, 0xbf9f0000                         // s_code_end
.fill 96, 4, 0xbf9f0000

// The descriptor tells the hardware what each wave needs, and which registers to fill in for it.
.rodata
.p2align 6
.amdhsa_kernel reduce
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_system_sgpr_workgroup_id_x 1
    .amdhsa_wavefront_size32 1
    .amdhsa_kernarg_size 16
    .amdhsa_group_segment_fixed_size 1024
    .amdhsa_next_free_vgpr 4
    .amdhsa_next_free_sgpr 9
.end_amdhsa_kernel

// The metadata tells the runtime how to lay out the arguments.
.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx1201
amdhsa.kernels:
  - .name: reduce
    .symbol: reduce.kd
    .args:
      - { .name: input, .type_name: 'float*', .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: sums, .type_name: 'float*', .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
    .kernarg_segment_size: 16
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 1024
    .private_segment_fixed_size: 0
    .reqd_workgroup_size: [256, 1, 1]
    .max_flat_workgroup_size: 256
    .wavefront_size: 32
    .vgpr_count: 4
    .sgpr_count: 11
...
.end_amdgpu_metadata
