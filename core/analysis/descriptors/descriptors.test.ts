import { expect, test } from 'vitest';
import { findingsIn, withFixOf } from '../../../test-support/findings';
import { kernelSource } from '../../../test-support/kernel-source';

const KERNARG = { user_sgpr_kernarg_segment_ptr: 1, kernarg_size: 12 };

/** Each as `severity: the title of its fix`. */
function check(...source: Parameters<typeof kernelSource>) {
  return findingsIn(kernelSource(...source), 'descriptor').map(({ severity, fix }) => `${severity}: ${fix?.title}`);
}

test('a count that only rounding saves is information', () => {
  const fields = { next_free_vgpr: 5 };
  expect(check('v_mov_b32 v4, 0', 'gfx900', fields)).toEqual([]);
  expect(check('v_mov_b32 v7, 0', 'gfx900', fields)).toEqual(['information: Set .amdhsa_next_free_vgpr to 8']);
  expect(check('v_mov_b32 v8, 0', 'gfx900', fields)).toEqual(['warning: Set .amdhsa_next_free_vgpr to 9']);
});

test('AGPRs count from the offset in a unified file, and from 0 in one of their own', () => {
  expect(check('v_accvgpr_write_b32 a3, 0', 'gfx942')).toEqual(['warning: Set .amdhsa_next_free_vgpr to 20']);
  expect(check('v_accvgpr_write_b32 a3, 0', 'gfx908')).toEqual([]);
});

test('moving the offset also makes room for the AGPRs', () => {
  const text = kernelSource('v_accvgpr_write_b32 a7, v9', 'gfx90a', { accum_offset: 8 });
  const [found] = findingsIn(text, 'descriptor');
  expect(found.fix?.title).toBe('Set .amdhsa_accum_offset to 12 and .amdhsa_next_free_vgpr to 20');
  expect(findingsIn(withFixOf(found, text), 'descriptor')).toEqual([]);
});

test('SGPRs need no counting from gfx10 on', () => expect(check('s_mov_b32 s99, 0', 'gfx1030')).toEqual([]));

test("a callee's registers count", () => {
  const call = 's_getpc_b64 s[4:5]\ns_add_u32 s4, s4, f@rel32@lo+4\ns_swappc_b64 s[30:31], s[4:5]';
  const text = `${kernelSource(call, 'gfx900')}.text\n.type f, @function\nf: v_mov_b32 v40, 0\ns_setpc_b64 s[30:31]`;
  expect(findingsIn(text, 'descriptor')).toMatchObject([{ message: expect.stringMatching(/^v40 needs 41/) }]);
});

test("LDS can't pass the target's limit", () => {
  const fields = { group_segment_fixed_size: 100_000 };
  expect(check('', 'gfx942', fields)).toEqual(['warning: Set .amdhsa_group_segment_fixed_size to 65536']);
  expect(check('', 'gfx950', fields)).toEqual([]);
});

test('a kernarg load may end beyond the segment, and other pointers are not judged', () => {
  expect(check('s_load_dwordx4 s[4:7], s[0:1], 0', 'gfx900', KERNARG)).toEqual([]);
  expect(check('s_load_dwordx2 s[0:1], s[0:1], 0\ns_load_dword s4, s[0:1], 64', 'gfx900', KERNARG)).toEqual([]);
});

test('the metadata must agree with itself, the descriptor and the code', () => {
  const args = [{ '.offset': 8, '.size': 8, '.value_kind': 'by_value' }];
  expect(check('', 'gfx900', KERNARG, { '.args': args })).toEqual(['warning: Set .kernarg_segment_size to 16']);
  expect(check('', 'gfx1100', {}, { '.wavefront_size': 64 })).toEqual(['warning: Set .wavefront_size to 32']);
  expect(check('v_mov_b32 v9, 0', 'gfx900', {}, { '.vgpr_count': 4 })).toEqual(['information: Set .vgpr_count to 10']);
});

test('wave32 operands under a wave64 descriptor are mended in the descriptor', () => {
  const body = 'v_cmp_gt_u32 vcc_lo, 20, v0\ns_and_saveexec_b32 s2, vcc_lo';
  expect(check(body, 'gfx1030', { wavefront_size32: 0 })).toContain('warning: Set .amdhsa_wavefront_size32 to 1');
});

test('an SP3 shader is held to the counts that it states', () => {
  const shader = (count: number) => `shader main\nvgpr_count(${count})\nv_mov_b32 v9, 0\ns_endpgm\nend`;
  const [found] = findingsIn(shader(4), 'descriptor', { target: 'gfx900' });
  expect([found.fix?.title, withFixOf(found, shader(4))]).toEqual(['Set vgpr_count to 10', shader(10)]);
  const withAgprs = shader(4).replace('v_mov_b32', 'v_accvgpr_read_b32').replace(', 0', ', acc0');
  expect(findingsIn(withAgprs, 'descriptor/accum', { target: 'gfx90a' })).toMatchObject([{ fix: undefined }]);
});

test('a descriptor needs its alignment', () => {
  const text = kernelSource('s_nop 0').replace('.p2align 6', '.long 0');
  expect(findingsIn(text, 'descriptor')).toMatchObject([
    { code: 'descriptor/alignment', message: expect.stringMatching(/64 bytes, but this is 4 past/) },
  ]);
});

test('spare registers get a hint only if they cost a wave, and nothing unknown may use them', () => {
  expect(check('v_mov_b32 v34, 0', 'gfx906', { next_free_vgpr: 40 })).toEqual([
    'hint: Set .amdhsa_next_free_vgpr to 35',
  ]);
  expect(check('v_mov_b32 v4, 0', 'gfx906', { next_free_vgpr: 24 })).toEqual([]);
  expect(check('v_mov_b32 v34, 0\ns_swappc_b64 s[2:3], s[0:1]', 'gfx906', { next_free_vgpr: 40 })).toEqual([]);
});
