import { describe, expect, test } from 'vitest';
import { openLlvmMc } from '../../../../scripts/opcode-tables/llvm-mc';
import { assembleText, instructionOf, machineOf } from '../../../../test-support/instructions';
import { seededRandom } from '../../../../test-support/random';
import { describeWithLlvm } from '../../../../test-support/tools';
import { printInstruction } from '../../../isa/print';

/** For each target, lines as people write them, and after `=>` as they are printed. */
const SPELLINGS: Record<string, string> = {
  gfx900: `
    V_ADD_F32 v0 v1, s2,                                 => v_add_f32_e64 v0, v1, s2
    v_add_f32 v0, neg(abs(v1)), - | v2 |, clamp          => v_add_f32_e64 v0, -|v1|, -|v2| clamp
    v_add_f32 v0, neg(1.0), v1                           => v_add_f32_e32 v0, -1.0, v1
    v_add_f32 v0, 1.5, v1                                => v_add_f32_e32 v0, 0x3fc00000, v1
    v_add_f16 v0, 1.5, v1                                => v_add_f16_e32 v0, 0x3e00, v1
    v_add_u16 v0, -17, v1                                => v_add_u16_e32 v0, -0x11, v1
    v_cvt_f32_f64 v0, 1.5                                => v_cvt_f32_f64_e32 v0, 0x3ff80000
    v_mov_b32 v0, 0x3f800000                             => v_mov_b32_e32 v0, 1.0
    v_mov_b32 v0, lit(1)                                 => v_mov_b32_e32 v0, lit(0x1)
    v_cmp_lt_f32 v0, v1                                  => v_cmp_lt_f32_e32 vcc, v0, v1
    v_mul_lo_i32 v0, v1, v2                              => v_mul_lo_u32 v0, v1, v2
    v_nop_e64                                            => v_nop_e64
    v_mov_b32 v0, sext(v1)     => v_mov_b32_sdwa v0, sext(v1) dst_sel:DWORD dst_unused:UNUSED_PRESERVE src0_sel:DWORD
    v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0 => v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
    s_mov_b64 [s0,s1], [exec_lo,exec_hi]                 => s_mov_b64 s[0:1], exec
    s_waitcnt vmcnt(0) & lgkmcnt_sat(99)                 => s_waitcnt vmcnt(0)
    s_getreg_b32 s0, hwreg(1, 0, 32)                     => s_getreg_b32 s0, hwreg(HW_REG_MODE)
    s_sendmsg sendmsg(MSG_GS, 2)                         => s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 0)
    s_set_gpr_idx_on s0, 9                               => s_set_gpr_idx_on s0, gpr_idx(SRC0,DST)
    s_load_dword s0, s[0:1] glc                          => s_load_dword s0, s[0:1], 0x0 glc
    ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM, "ppppi") => ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,1)
    exp mrt0 v0, off, v1, off compr                      => exp mrt0 v0, v0, v1, v1 compr
    tbuffer_load_format_x v0, off, s[0:3], dfmt:1, nfmt:0, 0 => tbuffer_load_format_x v0, off, s[0:3], 0`,
  gfx942: `
    v_accvgpr_write acc[16], 0                           => v_accvgpr_write_b32 a16, 0
    v_mfma_f32_4x4x1f32 a[0:3], v0, v1, 0                => v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, 0
    global_store_dword v0, a16, s[0:1] sc1 nt sc0        => global_store_dword v0, a16, s[0:1] sc0 nt sc1`,
  gfx1100: `
    v_add_f16 v0, v1, v2                                 => v_add_f16_e32 v0.l, v1.l, v2.l
    v_add_f16 v200.h, v1.l, v2.l                         => v_add_f16_e64 v200.h, v1.l, v2.l op_sel:[0,0,1]
    v_pk_fmac_f16 v0, 1.0, v1                            => v_pk_fmac_f16 v0, 0x3c00, v1
    v_pk_fmac_f16 v0, 0x3c003c00, v1                     => v_pk_fmac_f16 v0, 0x3c003c00, v1
    s_andn2_b32 s0, s1, scc                              => s_and_not1_b32 s0, s1, src_scc
    image_load v0, v[1:2], s[0:7] dmask:1 dim:2D         => image_load v0, v[1:2], s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_2D`,
  gfx1201: `
    v_add_f16 v0, v1, v2                                 => v_add_f16_e32 v0, v1, v2
    s_setreg_b32 {id: 1, size: 2}, s0                    => s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 0, 2), s0
    s_waitcnt_depctr 0xff9e                              => s_wait_alu depctr_sa_sdst(0)
    global_inv scope:SCOPE_SE th:TH_LOAD_NT              => global_inv th:TH_LOAD_NT scope:SCOPE_SE`,
};

const CASES = Object.entries(SPELLINGS).flatMap(([target, lines]) =>
  lines
    .trim()
    .split('\n')
    .map((line) => line.split('=>').map((text) => text.trim()))
    .map(([written = '', printed]) => ({ target, written, printed })),
);

function errorOf(text: string) {
  const result = assembleText(text, 'gfx1201');
  return 'error' in result && `${text.slice(result.error.start, result.error.end)} | ${result.error.message}`;
}

test.for(CASES)('$target reads $written', ({ target, written, printed }) => {
  expect(printInstruction(instructionOf(written, target), machineOf(target))).toBe(printed);
});

describeWithLlvm('written forms', () => {
  test.for(Object.keys(SPELLINGS))('give the words that llvm-mc gives on %s', async (target) => {
    const llvm = openLlvmMc(target);
    const lines = CASES.filter((one) => one.target === target).map(({ written }) => written);
    const expected = await Promise.all(lines.map(async (line) => (await llvm.assemble(line)).words));
    expect(lines.map((line) => instructionOf(line, target).words)).toEqual(expected);
  });
});

test('gfx12 has halves too, and shows them only when a high one is in use', () => {
  const printed = (text: string) => printInstruction(instructionOf(text, 'gfx1201'), machineOf('gfx1201'));
  expect(printed('v_add_f16 v0.l, v[1].h, v2.l')).toBe('v_add_f16_e32 v0.l, v1.h, v2.l');
  expect(printed('v_add_f16 v0.l, v1.l, v2.l')).toBe('v_add_f16_e32 v0, v1, v2');
});

describe('a value that is not known yet', () => {
  test('is a fixup of a branch, even if it is named like a modifier', () => {
    expect(assembleText('s_branch done', 'gfx1201')).toMatchObject({
      fixups: [{ kind: 'branch', wordIndex: 0, reference: 'done', start: 9, end: 13 }],
    });
  });

  test('takes the literal word', () => {
    expect(assembleText('v_add_f32_e64 v0, v1, table@rel32@lo', 'gfx1201')).toMatchObject({
      fixups: [{ kind: 'literal', wordIndex: 2, reference: 'table@rel32@lo' }],
    });
  });

  test('is refused in a modifier', () => {
    expect(errorOf('ds_load_b32 v0, v1 offset:later')).toBe(
      'later | offset must be an integer, but later has no known value at this line',
    );
  });
});

describe('broken text', () => {
  test('gets an error at its place', () => {
    expect(errorOf('v_mov_b32 v[3:1], 0')).toBe('v[3:1] | a range counts upwards: write v[1:3]');
    expect(errorOf('s_mov_b32 s106, 0')).toBe('s106 | s106 is out of range: gfx1201 has s0 to s105');
    expect(errorOf('v_add_f32 v0, |v1, v2')).toBe(", | expected '|', not ','");
    expect(errorOf('s_sendmsg sendmsg(MSG_DEALOC_VGPRS)')).toMatch(/did you mean MSG_DEALLOC_VGPRS\?$/);
    expect(errorOf('s_waitcnt vmcnt(0) lgkm(0)')).toBe('lgkm(0) | lgkm is no counter: use vmcnt, expcnt or lgkmcnt');
  });

  test('never throws, and points inside the line', () => {
    const random = seededRandom(1);
    const pieces = [...'[]():,|-&{}" .0'.split(''), '::', ''];
    for (const { target, written } of CASES) {
      for (let round = 0; round < 200; round++) {
        const at = random(written.length);
        const text = written.slice(0, at) + pieces[random(pieces.length)] + written.slice(at + random(4));
        const result = assembleText(text, target);
        if ('error' in result && !(result.error.start >= 0 && result.error.start <= text.length)) expect.fail(text);
      }
    }
  });
});
