; Two kernels with descriptors and metadata: `scale` sets y[i] = factor * x[i], and `clear` sets y[i] = 0.
  .amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
  .set vgprIndex, 1
  .set vgprValue, 2
  .set BLOCK, 64

  .text
  .globl scale
  .p2align 8
  .type scale,@function
scale:
  s_load_b128 s[4:7], s[0:1], 0
  s_load_b64 s[8:9], s[0:1], 16
  v_lshl_add_u32 v[vgprIndex], ttmp9, 6, v0
  s_wait_kmcnt 0
  ; Work-items past the count have nothing to do.
  v_cmpx_gt_u32 s9, v[vgprIndex]
  s_cbranch_execz .Ldone
  v_lshlrev_b32 v3, 2, v[vgprIndex]
  global_load_b32 v[vgprValue], v3, s[4:5]
  s_wait_loadcnt 0
  v_mul_f32 v[vgprValue], s8, v[vgprValue]
  global_store_b32 v3, v[vgprValue], s[6:7]
.Ldone:
  s_nop 0
  s_endpgm

  .globl clear
  .p2align 8
  .type clear,@function
clear:
  s_load_b64 s[2:3], s[0:1], 0
  v_lshlrev_b32 v0, 2, v0
  v_mov_b32 v1, 0
  s_wait_kmcnt 0
  global_store_b32 v0, v1, s[2:3]
  s_endpgm

  .rodata
  .p2align 6
  .amdhsa_kernel scale
    .amdhsa_kernarg_size 24
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_wavefront_size32 1
    .amdhsa_next_free_vgpr 4
    .amdhsa_next_free_sgpr 10
  .end_amdhsa_kernel
  .p2align 6
  .amdhsa_kernel clear
    .amdhsa_kernarg_size 8
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_wavefront_size32 1
    .amdhsa_next_free_vgpr 2
    .amdhsa_next_free_sgpr 4
  .end_amdhsa_kernel

  .amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: scale
    .symbol: scale.kd
    .kernarg_segment_size: 24
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .sgpr_count: 10
    .vgpr_count: 4
    .max_flat_workgroup_size: 64
    .args:
      - { .name: x, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: y, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: factor, .offset: 16, .size: 4, .value_kind: by_value }
      - { .name: count, .offset: 20, .size: 4, .value_kind: by_value }
  - .name: clear
    .symbol: clear.kd
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .sgpr_count: 4
    .vgpr_count: 2
    .max_flat_workgroup_size: 64
    .args:
      - { .name: y, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
...
  .end_amdgpu_metadata
