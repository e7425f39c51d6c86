// A GEMM on the matrix cores of gfx942: C = A * transpose(B), with f16 inputs and f32 sums.
//
// A is m x k, B is n x k and C is m x n. All are row-major, and m, n and k are multiples of 32.
// A workgroup of four waves makes one 32 x 32 tile of C, so the grid is (n / 32, m / 32). It walks along k in
// slices of 32, which go through LDS because two waves need each row. Each wave sums one 16 x 16 quarter of the tile.
//
// v_mfma_f32_16x16x16_f16 spreads its matrices over the 64 lanes. With place = lane % 16 and quad = lane / 16:
//
//     A and B:  the lane holds row `place`, at the four k from 4 * quad on, packed into two registers
//     the sums: the lane holds column `place`, at the four rows from 4 * quad on, one in each register
//
// The launch has m = 64, n = 96 and k = 128. Press F5, and step over an MFMA to see the sums grow in a0 to a3.

.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

.set TILE, 32
.set ROW_BYTES, 2 * TILE + 8                    // in LDS; the padding spreads the rows over the banks
.set SLICE_BYTES, TILE * ROW_BYTES              // A's slice comes first in LDS, then B's

.set group_x, 2                                 // s2 and s3 arrive as the workgroup's id
.set group_y, 3
.set matrix_a, 4                                // the three pointers take two registers each
.set matrix_b, 6
.set matrix_c, 8
.set size_n, 10
.set k_left, 11

.set item, 0                                    // v0 arrives as the work-item's id
.set temp, 1
.set from_a, 2                                  // the byte offsets that this work-item copies from
.set from_b, 3
.set to_lds, 4                                  // and the LDS address that it copies to
.set lds_a, 5                                   // the LDS addresses of this lane's operands
.set lds_b, 6
.set to_c, 7                                    // the byte offset of this lane's first sum
.set part_a, 8                                  // four registers: an operand for each of two MFMAs
.set part_b, 12                                 // the same

// These are needed only before the loop, and share the operands' registers.
.set row, 8
.set column, 9
.set place, 10
.set quad, 11

.text
.globl gemm
.type gemm, @function
.p2align 8
gemm:
    s_load_dwordx8 s[matrix_a:k_left], s[0:1], 0

    // To copy a slice, eight work-items share a row, and each takes four halves.
    v_lshrrev_b32 v[row], 3, v[item]
    v_and_b32 v[column], 7, v[item]
    v_lshlrev_b32 v[column], 2, v[column]
    v_mul_u32_u24 v[to_lds], ROW_BYTES, v[row]
    v_lshl_add_u32 v[to_lds], v[column], 1, v[to_lds]
    v_mad_u32_u24 v[from_a], s[group_y], TILE, v[row]
    v_mad_u32_u24 v[from_b], s[group_x], TILE, v[row]
    s_waitcnt lgkmcnt(0)
    v_mad_u32_u24 v[from_a], v[from_a], s[k_left], v[column]
    v_mad_u32_u24 v[from_b], v[from_b], s[k_left], v[column]
    v_lshlrev_b32 v[from_a], 1, v[from_a]
    v_lshlrev_b32 v[from_b], 1, v[from_b]

    // The wave's number is bits 6 and 7 of the id. They choose the right and the lower half of the tile.
    v_and_b32 v[place], 15, v[item]
    v_bfe_u32 v[quad], v[item], 4, 2
    v_bfe_u32 v[column], v[item], 6, 1
    v_lshl_add_u32 v[column], v[column], 4, v[place]
    v_bfe_u32 v[row], v[item], 7, 1
    v_lshlrev_b32 v[row], 4, v[row]
    v_add_u32 v[temp], v[row], v[place]
    v_mul_u32_u24 v[lds_a], ROW_BYTES, v[temp]
    v_mul_u32_u24 v[lds_b], ROW_BYTES, v[column]
    v_lshl_add_u32 v[lds_a], v[quad], 3, v[lds_a]
    v_lshl_add_u32 v[lds_b], v[quad], 3, v[lds_b]

    // Where the lane's first sum belongs in C.
    v_lshl_add_u32 v[row], v[quad], 2, v[row]
    v_mad_u32_u24 v[row], s[group_y], TILE, v[row]
    v_mad_u32_u24 v[column], s[group_x], TILE, v[column]
    v_mad_u32_u24 v[to_c], v[row], s[size_n], v[column]
    v_lshlrev_b32 v[to_c], 2, v[to_c]

    .irp sum, 0, 1, 2, 3
        v_accvgpr_write_b32 a[\sum], 0
    .endr

.Lslice:
    global_load_dwordx2 v[part_a:part_a+1], v[from_a], s[matrix_a:matrix_a+1]
    global_load_dwordx2 v[part_b:part_b+1], v[from_b], s[matrix_b:matrix_b+1]
    v_add_u32 v[from_a], 2 * TILE, v[from_a]
    v_add_u32 v[from_b], 2 * TILE, v[from_b]
    s_barrier                                   // every wave has finished reading the slice before
    s_waitcnt vmcnt(1)                          // loads arrive in order, so A's is here
    ds_write_b64 v[to_lds], v[part_a:part_a+1]
    s_waitcnt vmcnt(0)
    ds_write_b64 v[to_lds], v[part_b:part_b+1] offset:SLICE_BYTES
    s_waitcnt lgkmcnt(0)
    s_barrier                                   // every wave has written its share of this one

    ds_read_b64 v[part_a:part_a+1], v[lds_a]
    ds_read_b64 v[part_b:part_b+1], v[lds_b] offset:SLICE_BYTES
    ds_read_b64 v[part_a+2:part_a+3], v[lds_a] offset:32
    ds_read_b64 v[part_b+2:part_b+3], v[lds_b] offset:SLICE_BYTES+32
    s_waitcnt lgkmcnt(2)                        // the first MFMA need not wait for the second one's operands
    v_mfma_f32_16x16x16_f16 a[0:3], v[part_a:part_a+1], v[part_b:part_b+1], a[0:3]      // Break here
    s_waitcnt lgkmcnt(0)
    v_mfma_f32_16x16x16_f16 a[0:3], v[part_a+2:part_a+3], v[part_b+2:part_b+3], a[0:3]
    s_sub_u32 s[k_left], s[k_left], TILE
    s_cmp_lg_u32 s[k_left], 0
    s_cbranch_scc1 .Lslice

    s_nop 3                                     // hardware doesn't wait for an MFMA's result; delete this to see
    global_store_dword v[to_c], a0, s[matrix_c:matrix_c+1]
    .irp sum, 1, 2, 3
        v_lshl_add_u32 v[to_c], s[size_n], 2, v[to_c]
        global_store_dword v[to_c], a[\sum], s[matrix_c:matrix_c+1]
    .endr
    s_endpgm
.size gemm, . - gemm

// The instruction cache reads ahead, so the code is followed by padding.
.p2alignl 6, 0xbf800000                         // s_nop 0
.fill 256, 4, 0xbf800000

.rodata
.p2align 6
.amdhsa_kernel gemm
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_system_sgpr_workgroup_id_x 1
    .amdhsa_system_sgpr_workgroup_id_y 1
    .amdhsa_kernarg_size 32
    .amdhsa_group_segment_fixed_size 2 * SLICE_BYTES
    .amdhsa_accum_offset 16                     // the AGPRs follow the 16 VGPRs in one register file
    .amdhsa_next_free_vgpr 20
    .amdhsa_next_free_sgpr 12
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx942
amdhsa.kernels:
  - .name: gemm
    .symbol: gemm.kd
    .args:
      - { .name: a, .type_name: 'half*', .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: b, .type_name: 'half*', .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: c, .type_name: 'float*', .offset: 16, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: size_n, .type_name: uint, .offset: 24, .size: 4, .value_kind: by_value }
      - { .name: size_k, .type_name: uint, .offset: 28, .size: 4, .value_kind: by_value }
    .kernarg_segment_size: 32
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 4608
    .private_segment_fixed_size: 0
    .reqd_workgroup_size: [256, 1, 1]
    .max_flat_workgroup_size: 256
    .wavefront_size: 64
    .vgpr_count: 20
    .agpr_count: 4
    .sgpr_count: 18
...
.end_amdgpu_metadata
