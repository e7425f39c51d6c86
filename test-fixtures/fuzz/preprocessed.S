// As many uses of the C preprocessor as fit on a page, for the fuzzer to start from.
#pragma once
#define WIDTH 4
#define JOIN(a, b) a##b
#define TEXT(x) #x
#define REGISTER(n) JOIN(v, n)
#define MOVE(to, ...) \
  v_mov_b32 REGISTER(to), __VA_ARGS__
#define SELF SELF
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
#include "macros.inc"
#if defined(WIDTH) && (WIDTH * 2 > 7 ? 1 : 0) || !defined OTHER
  MOVE(1, WIDTH + 'a')
#elif WIDTH / 2 % 3 << 1 == 0x10u
#error too narrow
#else
#warning odd
#endif
#ifndef OTHER
  s_mov_b32 s0, __LINE__ /* over
  two lines */
#endif
#undef WIDTH
#ifdef WIDTH
#endif
SELF:
  v_dual_mov_b32 v0, v1 :: v_dual_add_f32 v3, v2, v4
  s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT)
  s_endpgm
.rodata
.ascii TEXT(a "b" c)
