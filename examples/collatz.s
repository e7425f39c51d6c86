// A divergent loop: work-item i counts the Collatz steps from i + 1 down to 1, in workgroups of 64.
//
// The lanes of a wave share one program counter. So a wave runs both arms of an `if`, and goes round
// a loop until its slowest lane is done, with EXEC saying which lanes take part.
// Press F5 and watch exec_lo as you step, or give a breakpoint the condition `v[value] == 9232`.

.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"

// Names for registers: write v[value] or s[looping].
.set index, 0                                   // v0 arrives as the work-item's id
.set value, 1
.set count, 2
.set temp, 3
.set output, 2                                  // two registers
.set all_lanes, 4
.set looping, 5

.text
.globl collatz
.type collatz, @function
.p2align 8
collatz:
    s_load_b64 s[output:output+1], s[0:1], 0    // not needed until the end, so not waited for yet
    v_lshl_add_u32 v[index], ttmp9, 6, v[index] // workgroup * 64 + work-item
    v_add_nc_u32 v[value], 1, v[index]
    v_mov_b32 v[count], 0
    s_mov_b32 s[all_lanes], exec_lo             // Break here

.Lloop:
    v_cmpx_ne_u32 1, v[value]                   // lanes that have reached 1 drop out
    s_cbranch_execz .Ldone
    s_mov_b32 s[looping], exec_lo

    v_and_b32 v[temp], 1, v[value]
    v_cmpx_eq_u32 1, v[temp]                    // if (value is odd)
    v_lshl_add_u32 v[value], v[value], 1, v[value]
    v_add_nc_u32 v[value], 1, v[value]          //     value = 3 * value + 1
    s_and_not1_b32 exec_lo, s[looping], exec_lo // else
    v_lshrrev_b32 v[value], 1, v[value]         //     value = value / 2
    s_mov_b32 exec_lo, s[looping]               // the two arms join

    v_add_nc_u32 v[count], 1, v[count]
    s_branch .Lloop

.Ldone:
    s_mov_b32 exec_lo, s[all_lanes]
    v_lshlrev_b32 v[temp], 2, v[index]
    s_wait_kmcnt 0
    global_store_b32 v[temp], v[count], s[output:output+1]
    s_endpgm
.size collatz, . - collatz

// The instruction cache reads ahead, so the code is followed by padding.
.p2alignl 7, 0xbf9f0000                         // s_code_end
.fill 96, 4, 0xbf9f0000

// The descriptor tells the hardware what each wave needs, and which registers to fill in for it.
.rodata
.p2align 6
.amdhsa_kernel collatz
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_system_sgpr_workgroup_id_x 1
    .amdhsa_wavefront_size32 1
    .amdhsa_kernarg_size 8
    .amdhsa_group_segment_fixed_size 0
    .amdhsa_next_free_vgpr 4
    .amdhsa_next_free_sgpr 6
.end_amdhsa_kernel

// The metadata tells the runtime how to lay out the arguments.
.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx1201
amdhsa.kernels:
  - .name: collatz
    .symbol: collatz.kd
    .args:
      - { .name: steps, .type_name: 'uint*', .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .reqd_workgroup_size: [64, 1, 1]
    .max_flat_workgroup_size: 64
    .wavefront_size: 32
    .vgpr_count: 4
    .sgpr_count: 8
...
.end_amdgpu_metadata
