/** Bare gfx12 code for tests of scheduling. Each takes the address of zeroed words in s[0:1]. */

/** Every wave adds one to word 0 and polls it until it reaches s2, then adds one to word 1. The poll is on line 5. */
export function gridBarrier(whileWaiting = 's_nop 0') {
  return `s_mov_b32 exec_lo, 1
    v_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v2, 1
    global_atomic_add_u32 v1, v2, s[0:1]
    poll:
    global_load_b32 v3, v1, s[0:1]
    ${whileWaiting}
    v_cmp_gt_u32 vcc_lo, s2, v3
    s_cbranch_vccnz poll
    global_atomic_add_u32 v1, v2, s[0:1] offset:4
    s_endpgm`;
}

/** In each of s2 rounds, with a barrier after it, every wave counts to s3 and then mixes its name into word 0. */
export const RACE = `s_mov_b32 exec_lo, 1
  v_mov_b32 v1, 0
  round:
  s_mov_b32 s4, s3
  count:
  s_sub_u32 s4, s4, 1
  s_cbranch_scc0 count
  global_load_b32 v2, v1, s[0:1]
  v_mul_lo_u32 v2, v2, 31
  v_add3_u32 v2, v2, v0, ttmp9
  global_store_b32 v1, v2, s[0:1]
  s_barrier_signal -1
  s_barrier_wait -1
  s_sub_u32 s2, s2, 1
  s_cmp_lg_u32 s2, 0
  s_cbranch_scc1 round
  s_endpgm`;
