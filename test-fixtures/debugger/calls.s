; Bare code with nested macros from another file, and a function that calls another.
  .amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
  .include "macros.inc"

main:
  v_mov_b32 v1, 1
  quadruple v1
  s_call_b64 s[30:31], outer
  v_mov_b32 v2, v1
  s_endpgm

  .type outer,@function
outer:
  s_getpc_b64 s[20:21]
.Lbase:
  s_add_co_u32 s20, s20, inner - .Lbase
  s_add_co_ci_u32 s21, s21, 0
  s_swappc_b64 s[32:33], s[20:21]
  s_setpc_b64 s[30:31]

  .type inner,@function
inner:
  double v1
  s_setpc_b64 s[32:33]
