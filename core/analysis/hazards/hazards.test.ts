import { describe, expect, test } from 'vitest';
import { findingsIn, withFixOf } from '../../../test-support/findings';
import { kernelSource } from '../../../test-support/kernel-source';

const WRITE = 'v_mov_b32 v1, 1';
const SHIFT = 'v_mov_b32_dpp v2, v1 row_shr:1';
const MFMA = 'v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[0:15]';

/** Each hazard as `line: severity`. Lines are parted by `|`. */
function check(code: string, target = 'gfx942') {
  return findingsIn(code.replaceAll('|', '\n'), 'hazard', { target }).map(
    ({ range, severity }) => `${range.line + 1}: ${severity}`,
  );
}

function fixed(text: string, target = 'gfx942') {
  return withFixOf(findingsIn(text, 'hazard', { target })[0], text);
}

test('the message names both instructions and the count, and links to the first', () => {
  expect(findingsIn(`v_add_u32 v1, 1, v0\ns_nop 0\n${SHIFT}`, 'hazard', { target: 'gfx900' })).toMatchObject([
    {
      message:
        'v_mov_b32 reads v1 too soon after v_add_u32 writes it: ' +
        'hardware needs 2 wait states between them, and there is 1',
      related: [{ range: { line: 0 }, message: 'v_add_u32 writes v1' }],
    },
  ]);
});

describe('wait states', () => {
  test('come from any instruction', () => expect(check(`${WRITE}|s_mov_b32 s0, 0|v_nop|${SHIFT}`)).toEqual([]));

  test('of s_nop wrap at 16', () => expect(check(`${WRITE}|s_nop 16|${SHIFT}`)).toEqual(['3: warning']));

  test('are counted on the shortest path', () => {
    expect(check(`${WRITE}|s_cbranch_scc0 join|s_nop 7|join: ${SHIFT}`)).toEqual(['4: warning']);
    expect(check(`${WRITE}|s_branch end|${SHIFT}|end: s_endpgm`)).toEqual([]);
  });

  test('are counted around a loop', () => {
    expect(check(`loop: ${SHIFT}|s_nop 7|${WRITE}|s_cbranch_scc0 loop`)).toEqual(['1: warning']);
  });

  test("aren't counted over a call or a bad line", () => {
    expect(check(`${WRITE}|s_swappc_b64 s[30:31], s[4:5]|${SHIFT}`)).toEqual([]);
    expect(check(`${WRITE}|v_bad ; lanewise-ignore syntax|${SHIFT}`)).toEqual([]);
  });
});

describe('no hazard', () => {
  test.each([
    ['other registers', `v_mov_b32 v3, 1|${SHIFT}`],
    ['a buffer store with an SGPR offset', 'buffer_store_dwordx4 v[4:7], off, s[0:3], s4|v_mov_b32 v5, 0'],
    ['M0 as an ordinary operand', 's_mov_b32 m0, 0|v_mov_b32 v0, m0'],
    ['another hardware register', 's_setreg_b32 hwreg(HW_REG_MODE), s0|s_getreg_b32 s1, hwreg(HW_REG_STATUS)'],
    ['one transcendental after another', 'v_exp_f32 v1, v0|v_log_f32 v2, v1'],
    ['SDWA that selects only a source', 'v_cvt_pk_f32_fp8_sdwa v[2:3], v0 src0_sel:WORD_1|v_mov_b32 v4, v2'],
    ['a dot product that goes on accumulating', 'v_dot2c_f32_f16 v2, v0, v1|v_dot2c_f32_f16 v2, v0, v1'],
    ['an MFMA that goes on accumulating', `${MFMA}|${MFMA}`],
  ])('for %s', (_, code) => expect(check(code)).toEqual([]));

  test('on a target that resolves it', () => expect(check(`${WRITE}|${SHIFT}`, 'gfx1030')).toEqual([]));
});

describe('VCC under its number', () => {
  // With 16 SGPRs, it is s[14:15].
  const inKernel = (code: string, sgprs = 8) =>
    findingsIn(kernelSource(code.replaceAll('|', '\n'), 'gfx900', { next_free_sgpr: sgprs }), 'hazard').map(
      ({ code }) => code,
    );
  const COMPARE = 'v_cmp_eq_u32 vcc, 0, v0';

  test.each([`${COMPARE}|v_mov_b32 v1, s15`, 'v_readfirstlane_b32 s14, v0|v_mov_b32 v1, vcc_lo'])(
    'needs a wait state: %s',
    (code) => expect(inKernel(code)).toEqual(['hazard/vcc-alias']),
  );

  test.each([
    ['as a mask', `${COMPARE}|v_cndmask_b32 v1, 0, 1, s[14:15]`],
    ['for the other half', 'v_readfirstlane_b32 s14, v0|v_mov_b32 v1, vcc_hi'],
    ['under one name', 'v_readfirstlane_b32 s14, v0|v_mov_b32 v1, s14'],
  ])('needs none %s', (_, code) => expect(inKernel(code)).toEqual([]));

  test('is elsewhere with more SGPRs', () => expect(inKernel(`${COMPARE}|v_mov_b32 v1, s15`, 16)).toEqual([]));
});

test('a product of doubles hides a write from a store, on gfx90a alone', () => {
  const around = (between: string) => `${WRITE}|${between}|global_store_dword v[2:3], v1, off`;
  const product = 'v_mfma_f64_4x4x4f64 a[0:1], v[4:5], v[6:7], 0';
  expect(check(around(product), 'gfx90a')).toEqual(['3: information']);
  expect(check(around(`${product}|s_mov_b32 s0, 0`), 'gfx90a')).toEqual([]);
  expect(check(around('v_nop'), 'gfx90a')).toEqual([]);
  expect(check(around(product), 'gfx942')).toEqual([]);
});

describe('only information', () => {
  test('is listed ten times at most in a routine', () => {
    const carry = 'v_add_co_u32 v0, vcc, 1, v0\nv_addc_co_u32 v1, vcc, 0, v1, vcc\n';
    const found = findingsIn(carry.repeat(25), 'hazard', { target: 'gfx942' });
    expect(found).toHaveLength(10);
    expect(found[0].message).toContain('15 more precautions');
  });

  test('for a carry, which only LLVM pads for', () => {
    expect(check('v_add_co_u32 v0, vcc, 1, v0|v_addc_co_u32 v1, vcc, 0, v1, vcc')).toEqual(['2: information']);
  });

  test('once a scalar instruction has replaced EXEC', () => {
    expect(check('v_cmpx_eq_u32 vcc, 0, v0|s_nop 0|v_readfirstlane_b32 s0, v1')).toEqual(['3: warning']);
    expect(check('v_cmpx_eq_u32 vcc, 0, v0|s_mov_b64 exec, -1|v_readfirstlane_b32 s0, v1')).toEqual(['3: information']);
  });

  test('where an MFMA in between has to wait its turn', () => {
    const other = MFMA.replaceAll('a[0:15]', 'a[16:31]');
    expect(check(`${MFMA}|${other}|v_accvgpr_read_b32 v4, a0`)).toEqual(['3: warning']);
    expect(check(`${MFMA}|${other}|${other}|v_accvgpr_read_b32 v4, a0`)).toEqual(['4: information']);
  });
});

test('an MFMA needs time if its C is only part of the last result, and before its C is overwritten', () => {
  const small = 'v_mfma_f32_16x16x16_f16 a[4:7], v[0:1], v[2:3], a[4:7]';
  expect(fixed(`${MFMA}\n${small}`)).toBe(`${MFMA}\ns_nop 8\n${small}`);
  const copying = MFMA.replace('a[0:15]', 'a[16:31]');
  expect(fixed(`${copying}\nv_accvgpr_write_b32 a0, 0`)).toBe(`${copying}\ns_nop 6\nv_accvgpr_write_b32 a0, 0`);
});

describe("gfx12's SGPR guard", () => {
  const rewrite = 's_mov_b32 s0, 7|s_mov_b32 s2, s0';

  test('holds only after a vector read of the pair on the same path', () => {
    expect(check(rewrite, 'gfx1201')).toEqual([]);
    expect(check(`s_cbranch_scc0 else|v_mov_b32 v0, s1|s_endpgm|else: ${rewrite}`, 'gfx1201')).toEqual([]);
    expect(check(`loop: ${rewrite}|v_mov_b32 v0, s1|s_cbranch_scc0 loop`, 'gfx1201')).toEqual(['2: warning']);
  });

  test('needs the right counter', () => {
    const around = (wait: string) =>
      `v_cndmask_b32 v1, 0, v0, vcc_lo|v_cmp_eq_u32 vcc_lo, 0, v0|${wait}|v_cndmask_b32 v1, 0, v0, vcc_lo`;
    expect(check(around('s_wait_alu 0xfffe'), 'gfx1201')).toEqual(['4: warning']);
    expect(check(around('s_wait_alu 0xfffd'), 'gfx1201')).toEqual([]);
  });
});

describe('the fix', () => {
  test('takes two lines for more than 16 wait states', () => {
    const text = '  v_mfma_f32_32x32x2_f32 a[0:15], v0, v1, 0\r\n  v_accvgpr_read_b32 v2, a0';
    expect(fixed(text)).toContain('0\r\n  s_nop 15\r\n  s_nop 1\r\n  v_accvgpr');
  });

  test("goes before a macro's call if it can, and else into the body", () => {
    expect(fixed(`.macro m\n${SHIFT}\n.endm\n${WRITE}\nm`)).toBe(`.macro m\n${SHIFT}\n.endm\n${WRITE}\ns_nop 1\nm`);
    expect(fixed(`.macro m\n${WRITE}\n${SHIFT}\n.endm\nm`)).toBe(`.macro m\n${WRITE}\ns_nop 1\n${SHIFT}\n.endm\nm`);
  });

  test('is one for a line that is repeated', () => {
    expect(check(`.rept 5|${WRITE}|${SHIFT}|.endr`)).toEqual(['3: warning']);
  });

  test('works in SP3', () => {
    const text = 'shader main\n  v_readfirstlane_b32 s4, v0\n  v_readlane_b32 s5, v1, s4\nend';
    expect(check(fixed(text))).toEqual([]);
    expect(fixed(text)).toContain('  s_nop 3\n');
  });

  test("mends gfx12's wait in SP3", () => {
    const text = 'shader main\n  v_mov_b32 v0, s1\n  s_mov_b32 s0, 7\n  s_mov_b32 s2, s0\nend';
    expect(check(fixed(text, 'gfx1201'), 'gfx1201')).toEqual([]);
  });
});
