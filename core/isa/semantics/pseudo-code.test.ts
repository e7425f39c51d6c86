import { expect, test } from 'vitest';
import { instructionOf } from '../../../test-support/instructions';
import { defaultMachine } from '../target';
import { targetNamed } from '../targets';
import { pseudoCodeOf } from './pseudo-code';

function check(text: string, ...lines: string[]) {
  const code = pseudoCodeOf(instructionOf(text, 'gfx1201'), defaultMachine(targetNamed('gfx1201')));
  expect(code?.split('\n') ?? [], text).toEqual(lines);
}

test('shows the modifiers that the instruction has', () => {
  check('v_fma_f32 v0, -v1, |v2|, 1.0 clamp mul:2', 'vdst.f32 = clamp(fma(-src0.f32, abs(src1.f32), src2.f32) * 2)');
  check('v_add_nc_u32 v0, v1, v2 row_shr:1', 'vdst.u32 = dpp(src0).u32 + src1.u32');
  check(
    'v_pk_add_f16 v0, v1, v2 op_sel:[1,0] neg_hi:[0,1]',
    'vdst.lo.f16 = src0.hi.f16 + src1.lo.f16',
    'vdst.hi.f16 = src0.hi.f16 + -src1.hi.f16',
  );
});

test('has parentheses where the order is not plain', () => {
  check('v_add_lshl_u32 v0, v1, v2, v3', 'vdst.u32 = (src0.u32 + src1.u32) << src2.u32');
  check('v_bfi_b32 v0, v1, v2, v3', 'vdst.b32 = (src0.b32 & src1.b32) | (~src0.b32 & src2.b32)');
  check('v_mad_u32_u24 v0, v1, v2, v3', 'vdst.u32 = src0.u24 * src1.u24 + src2.u32');
});

test('calls a result by its register once it is assigned', () => {
  check('s_and_saveexec_b32 s0, s1', 'sdst.b32 = EXEC', 'EXEC = src0.b32 & EXEC', 'SCC = EXEC != 0');
});

test('names intricate helpers', () => {
  check('v_div_fixup_f32 v0, v1, v2, v3', 'vdst.f32 = fixQuotient(src0.f32, src1.f32, src2.f32)');
});

test('spells out addresses', () => {
  check(
    'global_load_b64 v[0:1], v2, s[0:1] offset:16',
    'address = vaddr.u32 + (saddr.u64 + 16)',
    'vdst = global[address].b64',
  );
  check(
    'ds_max_rtn_i32 v0, v1, v2',
    'address = vaddr.u32',
    'old = lds[address].i32',
    'lds[address].i32 = max(old, data0)',
    'vdst = old',
  );
});

test('has nothing to say about a wait', () => check('s_wait_loadcnt 0'));
