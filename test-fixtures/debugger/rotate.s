; In each round, every work-item of 64 takes its value from the other wave through LDS and adds a ticket
; from a counter. Tickets go by the order in which waves run, so any change of that order shows in the result.
  .amdgcn_target "amdgcn-amd-amdhsa--gfx1201"

  .text
  .globl rotate
  .p2align 8
  .type rotate,@function
rotate:
  s_load_b128 s[4:7], s[0:1], 0
  s_load_b32 s8, s[0:1], 16
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 128, v1
  v_mov_b32 v3, v0
  v_mov_b32 v4, 0
  v_mov_b32 v5, 1
  s_mov_b32 s9, 0
  s_wait_kmcnt 0
.Lround:
  ds_store_b32 v1, v3
  s_wait_dscnt 0
  s_barrier_signal -1
  s_barrier_wait -1
  ds_load_b32 v3, v2
  global_atomic_add_u32 v6, v4, v5, s[6:7] th:TH_ATOMIC_RETURN
  s_wait_loadcnt_dscnt 0
  v_add_nc_u32 v3, v3, v6
  s_barrier_signal -1
  s_barrier_wait -1
  s_add_co_u32 s9, s9, 1
  s_cmp_lt_u32 s9, s8
  s_cbranch_scc1 .Lround
  v_lshl_add_u32 v1, ttmp9, 8, v1
  global_store_b32 v1, v3, s[4:5]
  s_endpgm

  .rodata
  .p2align 6
  .amdhsa_kernel rotate
    .amdhsa_kernarg_size 20
    .amdhsa_group_segment_fixed_size 256
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_wavefront_size32 1
    .amdhsa_next_free_vgpr 7
    .amdhsa_next_free_sgpr 10
  .end_amdhsa_kernel
