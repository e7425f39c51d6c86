import { expect, test } from 'vitest';
import { mnemonicsOf } from '../opcodes';
import { TARGETS } from '../targets';
import { summaryOf } from './summary';

test('every mnemonic of every target has a whole sentence', () => {
  const mnemonics = [...new Set(TARGETS.flatMap(mnemonicsOf))];
  const isSentence = (text = '') => /^[A-Z].*\.$/.test(text) && !/undefined|NaN-bit|<[tu]>|\$\d| {2}/.test(text);
  expect(mnemonics.length).toBeGreaterThan(2000);
  expect(mnemonics.filter((mnemonic) => !isSentence(summaryOf(mnemonic)))).toEqual([]);
});

test.each([
  ['v_lshrrev_b64', 'Shifts the second source, a 64-bit value, right by the first, filling with zeros.'],
  ['v_dual_add_nc_u32', 'Adds two unsigned 32-bit integers, as one half of a dual-issue pair.'],
  ['v_cmpx_nlt_f16', 'Compares two 16-bit floats and writes EXEC: a >= b, or either is NaN.'],
  ['s_cmp_lg_u32', 'Compares two unsigned 32-bit integers and puts the result in SCC: a != b.'],
  ['s_andn2_b64', 'Computes a & ~b on two 64-bit values; SCC says whether the result is non-zero.'],
  ['s_mov_b64', 'Copies a 64-bit value.'],
  ['v_cvt_u32_f64', 'Converts a 64-bit float to an unsigned 32-bit integer, rounding toward zero and saturating.'],
  ['global_load_sbyte_d16_hi', 'Loads a sign-extended byte from global memory into the high half of a VGPR.'],
  ['buffer_atomic_smin_x2', 'Atomically lowers a signed 64-bit integer in a buffer to the data, if that is smaller.'],
  ['image_sample_c_lz', 'Samples an image through a sampler, with a depth comparison and level of detail zero.'],
])('%s', (mnemonic, summary) => {
  expect(summaryOf(mnemonic)).toBe(summary);
});

test('the old and the new name of an instruction share a summary', () => {
  expect(summaryOf('v_mfma_f32_32x32x8f16')).toBe(summaryOf('v_mfma_f32_32x32x8_f16'));
  expect(summaryOf('ds_read2st64_b32')).toBe(summaryOf('ds_load_2addr_stride64_b32'));
  expect(summaryOf('s_load_dwordx4')).toBe(summaryOf('s_load_b128'));
});

test('a name that is no instruction has none', () => {
  expect(['v_blend_f32', 'v_constructor_b32', 'pushq'].map(summaryOf)).toEqual([undefined, undefined, undefined]);
});
