// A first kernel: y[i] = a * x[i] + y[i] for every i below n, in workgroups of 64 work-items.
//
// Hover over an instruction, then press F5 and step with F10. The inputs are in saxpy.lanewise.json.
// At entry, s[0:1] points to the arguments, ttmp9 is the workgroup's id and v0 is the work-item's.

.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"

.text
.globl saxpy
.type saxpy, @function
.p2align 8
saxpy:
    s_load_b128 s[4:7], s[0:1], 0               // x and y
    s_load_b64 s[2:3], s[0:1], 16               // a and n
    v_lshl_add_u32 v0, ttmp9, 6, v0             // i = workgroup * 64 + work-item
    s_wait_kmcnt 0                              // nothing waits for a load unless told to

    v_cmpx_gt_u32 s3, v0                        // lanes past n leave EXEC
    s_cbranch_execz .Ldone

    v_lshlrev_b32 v1, 2, v0                     // i as a byte offset
    global_load_b32 v2, v1, s[4:5]              // x[i]. Break here
    global_load_b32 v3, v1, s[6:7]              // y[i]
    s_wait_loadcnt 0
    v_fmac_f32 v3, s2, v2                       // y[i] += a * x[i]
    global_store_b32 v1, v3, s[6:7]
.Ldone:
    s_endpgm
.size saxpy, . - saxpy

// The instruction cache reads ahead, so the code is followed by padding.
.p2alignl 7, 0xbf9f0000                         // s_code_end
.fill 96, 4, 0xbf9f0000

// The descriptor tells the hardware what each wave needs, and which registers to fill in for it.
.rodata
.p2align 6
.amdhsa_kernel saxpy
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_system_sgpr_workgroup_id_x 1
    .amdhsa_wavefront_size32 1
    .amdhsa_kernarg_size 24
    .amdhsa_group_segment_fixed_size 0
    .amdhsa_next_free_vgpr 4
    .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel

// The metadata tells the runtime how to lay out the arguments.
.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx1201
amdhsa.kernels:
  - .name: saxpy
    .symbol: saxpy.kd
    .args:
      - { .name: x, .type_name: 'float*', .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: y, .type_name: 'float*', .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: a, .type_name: float, .offset: 16, .size: 4, .value_kind: by_value }
      - { .name: n, .type_name: uint, .offset: 20, .size: 4, .value_kind: by_value }
    .kernarg_segment_size: 24
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .reqd_workgroup_size: [64, 1, 1]
    .max_flat_workgroup_size: 64
    .wavefront_size: 32
    .vgpr_count: 4
    .sgpr_count: 10
...
.end_amdgpu_metadata
