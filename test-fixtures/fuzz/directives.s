; As many kinds of statement as fit on a page, for the fuzzer to start from.
.amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack-"
.include "macros.inc"
.set base, 4
.equ mask, (1 << base) - 1 | ~0 & 7 % 3
size = .Lend - start
.macro copy to:req, from=0, rest:vararg
  .ifb \rest
    v_mov_b32 v[\to], \from
    .exitm
  .endif
.Lcopy\@\():
  copy \to + 1, \rest
.endm
.text
.globl start
.p2align 8
.type start,@function
start:
  copy base, 1.0, -2, 0x1234
  .irp register, 1, 2
    v_add_f32_dpp v\register, -v0, |v1| row_shr:1 row_mask:0xf bound_ctrl:0
  .endr
  .irpc digit, 34
    v_add_u16_sdwa v\digit, v1, sext(v2) dst_sel:WORD_1 src0_sel:BYTE_0
  .endr
  .rept base / 2
    .if mask > 3 && !0
      s_waitcnt vmcnt(0) & lgkmcnt(1)
    .elseif base == 2
      .error "never"
    .else
      s_nop 0
    .endif
  .endr
  .ifdef base
  .ifc a, a
1: s_getreg_b32 s0, hwreg(HW_REG_MODE, 0, 4)
  .endif
  .endif
  s_getpc_b64 s[0:1]
  s_add_u32 s0, s0, table@rel32@lo+4
  buffer_load_dword v1, v0, s[4:7], 0 offen offset:16 glc
  ds_swizzle_b32 v1, v0 offset:swizzle(SWAP, 2)
  v_pk_fma_f16 v1, v2, v3, 0.5 op_sel:[1,0,0] neg_lo:[0,1,0] clamp
  v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3] cbsz:1
  s_sendmsg sendmsg(MSG_INTERRUPT) /* a comment */
  s_cbranch_scc1 1b
  s_endpgm
.Lend:
.size start, size
.purgem copy
.section .rodata,"a",@progbits
.balign 16, 0
table:
  .byte 1, 'a', -1
  .short 0b101, 017
  .long size, max(base, 3)
  .quad start
  .float 1.5
  .double 1e10
  .asciz "text\n\x41"
  .fill 2, 4, 0xff
  .zero 3
  .uleb128 300
.pushsection .data
  .org 8
.popsection
.comm counter, 4, 4
