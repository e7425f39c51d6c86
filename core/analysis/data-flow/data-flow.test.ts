import { describe, expect, test } from 'vitest';
import { findingsIn } from '../../../test-support/findings';
import { kernelSource } from '../../../test-support/kernel-source';

const USE = 'ds_write_b32 v0, v1';

/** The lines of the body, which `|` parts, that draw a code of this kind. */
function check(kind: string, body: string, fields = {}) {
  return findingsIn(kernelSource(body.replaceAll('|', '\n'), 'gfx900', fields), kind).map(({ range }) => range.line);
}

describe('unwritten registers', () => {
  const unwritten = (body: string, fields = {}) => check('uninitialized', body, fields);

  test('depend on the entry state', () => {
    const body = `v_add_u32 v1, s1, v0|${USE}`;
    expect(unwritten(body)).toEqual([1]);
    expect(unwritten(body, { system_sgpr_workgroup_id_y: 1 })).toEqual([]);
  });

  test('are reported once', () => expect(unwritten(`${USE}|${USE}`)).toEqual([1]));

  test('include half an address, VCC and SCC', () => {
    expect(unwritten('global_store_dword v[0:1], v0, off')).toEqual([1]);
    expect(unwritten(`v_cndmask_b32 v1, 0, v0, vcc|${USE}`)).toEqual([1]);
    expect(unwritten('s_cbranch_scc1 end|end:')).toEqual([1]);
  });

  test('include an accumulator that only its loop writes', () => {
    expect(unwritten(`s_nop 0|loop: v_mac_f32 v1, v0, v0|s_cbranch_execz loop|${USE}`)).toEqual([2]);
  });

  test('are only information in the first round of a pipelined loop', () => {
    const text = kernelSource(`s_nop 0\nloop: ${USE}\nv_mov_b32 v1, 0\ns_cbranch_execz loop`, 'gfx900');
    expect(findingsIn(text, 'uninitialized')).toMatchObject([{ severity: 'information' }]);
  });

  test('are followed through a copy', () => {
    expect(unwritten(`v_mov_b32 v1, s9|${USE}`)).toEqual([1]);
    expect(unwritten('v_mov_b32 v1, s9')).toEqual([]);
  });

  test.each([
    ['one path writes it', `s_cbranch_execz join|v_mov_b32 v1, 0|join: ${USE}`],
    ['an earlier round may write it', `loop: s_cbranch_execz skip|${USE}|skip: v_mov_b32 v1, 0|s_branch loop`],
    ['a callee may write it', `s_getpc_b64 s[4:5]|s_swappc_b64 s[30:31], s[4:5]|${USE}`],
    ['it is the top of an addend', `v_mad_u64_u32 v[1:2], vcc, v0, 3, v[0:1]|${USE}`],
    ['it cancels out', `v_xor_b32 v1, v1, v1|${USE}`],
    ['a conditional move may replace it', 's_cmp_eq_u32 s0, 0|s_cmovk_i32 s4, 1|s_cmp_eq_u32 s4, 1'],
    ['a mask is merged into it', 's_andn2_b64 s[4:5], s[4:5], exec|s_mov_b64 exec, s[4:5]'],
    ['nothing reads the result', 's_add_u32 s4, s0, s7'],
  ])('are not reported if %s', (_, body) => expect(unwritten(body)).toEqual([]));

  test('are information in an SP3 shader that states its user SGPRs', () => {
    const text = 'shader main\nuser_sgpr_count(2)\ns_mov_b32 m0, s1\ns_mov_b32 m0, s2\ns_endpgm\nend';
    expect(findingsIn(text, 'uninitialized', { target: 'gfx900' })).toMatchObject([
      { severity: 'information', range: { line: 3 } },
    ]);
  });

  test("aren't sought in bare code", () => expect(findingsIn(USE, 'uninitialized', { target: 'gfx900' })).toEqual([]));
});

describe('dead writes', () => {
  const dead = (body: string) => check('style/dead-write', body);

  test('are never read', () => expect(dead(`s_mov_b32 s4, 1|v_mov_b32 v1, 0|v_mov_b32 v2, 0|${USE}`)).toEqual([1, 3]));

  test.each([
    ['other lanes keep it', `v_mov_b32 v1, 0|s_mov_b64 exec, 1|v_mov_b32 v1, 1|s_mov_b64 exec, -1|${USE}`],
    ['the next round reads it', `loop: ${USE}|v_mov_b32 v1, 0|s_cbranch_execz loop`],
    ['its carry is read', `v_add_co_u32 v2, vcc, 1, v0|v_addc_co_u32 v1, vcc, 0, v0, vcc|${USE}`],
    ['a caller may read it', 'v_mov_b32 v1, 0|s_setpc_b64 s[30:31]'],
    ['another round of a repetition needs it', `.rept 2|${USE}|v_add_u32 v1, 4, v1|.endr`],
    ['it is a load', 'ds_read_b32 v1, v0'],
  ])('are not reported if %s', (_, body) => expect(dead(body)).toEqual([]));
});

test('a carry is lost only if it was meant for the upper half', () => {
  const sum = (high: string) => `s_add_u32 s4, s4, 1|s_lshl_b32 s8, s8, 2|s_addc_u32 ${high}, ${high}, 0`;
  expect(check('style/scc', sum('s5'))).toEqual([1]);
  expect(check('style/scc', sum('s9'))).toEqual([]);
});

describe('unreachable code', () => {
  const unreachable = (body: string) => check('style/unreachable', body);

  test('is reported where it starts', () => {
    expect(unreachable(`s_branch end|${USE}|s_cbranch_execz end|${USE}|end:`)).toEqual([2]);
  });

  test('is not padding, nor what a computed jump may reach', () => {
    expect(unreachable('s_endpgm|s_nop 0')).toEqual([]);
    expect(unreachable(`s_setpc_b64 s[0:1]|${USE}`)).toEqual([]);
  });
});
