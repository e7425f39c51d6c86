import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { printInstruction } from '../../isa/print';
import { assemble } from '../assemble';
import type { SourceOptions } from '../assembly';
import { AssemblyCache } from '../cache';

const assembled = (text: string, options: SourceOptions = { target: 'gfx908' }, cache?: AssemblyCache) =>
  assemble({ path: 'k.sp3', text }, options, cache);

const shader = (body: string) => `shader main\n${body}\nend`;

function listing(text: string, options?: SourceOptions) {
  const { instructions, machine, diagnostics } = assembled(text, options);
  expect(diagnostics).toEqual([]);
  return instructions.map(({ instruction }) => instruction && printInstruction(instruction, machine));
}

const wordsOf = (text: string, target: string) =>
  assembled(text, { target }).instructions.flatMap(({ instruction }) => instruction?.words ?? []);

const messagesOf = (text: string, options?: SourceOptions) =>
  assembled(text, options).diagnostics.map(({ range, message }) => `${range.line + 1}: ${message}`);

describe('the language', () => {
  /** `expected` are the operands of the `s_nop`s that the code makes. */
  const check = (text: string, expected: number[], options?: SourceOptions) =>
    expect(listing(text, options)).toEqual(expected.map((count) => `s_nop ${count}`));

  test.each([
    ['1 | 2 + 3', '5'],
    ['-7 / 2, -7 % 2, -8 >> 1', '-3 -1 -4'],
    ['2 < 3, !5, ~0, 1 ? 2 : 3', '1 0 -1 2'],
    ['0 && 1 / 0, 1 || 1 / 0', '0 1'],
    ['0xffffffffffffffff, 1 << 64, 1 / 4.0', '-1 0 0.25'],
    ['"at", s4[2], v[2, 3], [ttmp2, ttmp3], vcc[1], -acc[1:2]', 'at s6 v[2:3] ttmp[2:3] vcc_hi -a[1:2]'],
    ['[5, 6, 7][1], SQ_WAVE_IB_STS_RCNT_SIZE', '6 5'],
  ])('print %s', (expression, text) => expect(messagesOf(`print ${expression}`)).toEqual([`1: ${text}`]));

  test('loops and conditions unroll', () => {
    check('for var i = 0; i < 3; ++ i\nif i == 0\ns_nop 7\nelsif (i & 1)\ns_nop 8\nelse\ns_nop i\nend\nend', [7, 8, 2]);
    check('var n = 1\nwhile n < 5\ns_nop n\nn *= 2\nend\nrepeat\nn--\ns_nop n\nuntil n < 7', [1, 2, 4, 7, 6]);
  });

  test('blocks have their own variables, and functions see globals but not their callers', () => {
    const bump = 'function bump(s)\ntotal += s\ns_nop n\nend';
    check(
      `${shader('var n = 2\nif 1\nvar n = 3\nbump(n)\nend\ns_nop n + total')}\n${bump}\nvar n = 1\nvar total = 10`,
      [1, 15],
    );
  });

  test('a function may return from a loop, call itself, and lie inside another', () => {
    check('function first(n)\nfor ;; n++\nif n % 4 == 0\nreturn n\nend\nend\nend\ns_nop first(5)', [8]);
    check('function sum(n)\nreturn n ? n + sum(n - 1) : 0\nend\ns_nop sum(4)', [10]);
    check('function outer(n)\nfunction inner\ns_nop n\nend\ninner()\nend\nouter(3)', [3]);
  });

  test('text may be saved in many ways', () => {
    check(
      '\ufeff; listing\r\nshader main\r\n\u00a0S_NOP (1) + \\\r\n 2; done\r\n/* a\r\nb */ s_nop (4) // c\r\nend',
      [3, 4],
    );
  });

  test('defines are globals, or macros in a file that uses the preprocessor', () => {
    const options = { target: 'gfx908', defines: { N: '1 + 2', PATH: '/a b', LATER: 1 } };
    check('var LATER = 4\ns_nop N * 2\ns_nop LATER', [6, 4], options);
    check('#define PAUSE(n) s_nop n\n#if LATER\nPAUSE(N * 2)\n#endif', [5], options);
  });

  test('labels belong to one call, unless they are declared', () => {
    const spin = 'function spin\nagain:\ns_cbranch_scc0 again\ns_branch out\nend';
    const hops = 'label hop[3]\nfor var k = 0; k < 2; k++\nhop[k]: s_branch hop[k + 1]\nend\nhop[2]:';
    const { instructions } = assembled(`label out\n${spin}\n${shader(`spin()\nspin()\n${hops}\nout:\ns_endpgm`)}`);
    expect(instructions.map(({ branchTarget }) => branchTarget)).toEqual([0, 6, 2, 6, 5, 6, undefined]);
  });
});

describe('instructions', () => {
  test.each([
    ['gfx908', 's_load_dwordx4 s8, s0, 0', 's_load_dwordx4 s[8:11], s[0:1], 0'],
    [
      'gfx908',
      'buffer_load_dwordx2 v2, v0, s8, 0 glc:0 offset: 1 + 3 offen:1',
      'buffer_load_dwordx2 v[2:3], v0, s[8:11], 0 offen offset:4',
    ],
    ['gfx908', 'buffer_load_dword v0, v0, s8, 0 lds:1', 'buffer_load_dword off, s[8:11], 0 lds'],
    ['gfx908', 'v_add_co_u32 v1, vcc[0:1], v1, s13', 'v_add_co_u32_e64 v1, vcc, v1, s13'],
    ['gfx908', 'v_mov_b32 v1, v2 quad_perm:[1, 1 + 1, 3, 0]', 'v_mov_b32_dpp v1, v2 quad_perm:[1,2,3,0]'],
    ['gfx908', 'v_fma_f32 v0, -abs(v1), -|v2|, -0.5', 'v_fma_f32 v0, -|v1|, -|v2|, -0.5'],
    ['gfx908', 'v_accvgpr_write acc[3], 0', 'v_accvgpr_write_b32 a3, 0'],
    ['gfx908', 'ds_ordered_count v1, v0 gds:1 offset0:4 offset1:1', 'ds_ordered_count v1, v0 offset:260 gds'],
    ['gfx908', 'ds_gws_sema_v gds', 'ds_gws_sema_v gds'],
    ['gfx908', 's_waitcnt vmcnt(2 * 9) & lgkmcnt(1)', 's_waitcnt vmcnt(18) lgkmcnt(1)'],
    ['gfx908', 's_getreg_b32 s0, hwreg(HW_REG_SQ_SHADER_TMA_HI, 1, 2)', 's_getreg_b32 s0, hwreg(19, 1, 2)'],
    ['gfx908', 's_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)', 's_sendmsg 0x122'],
    [
      'gfx908',
      'tbuffer_store_format_x v0, v0, s4, 0 format:BUF_NUM_FORMAT_FLOAT format: BUF_DATA_FORMAT_32',
      'tbuffer_store_format_x v0, off, s[4:7], 0 format:116',
    ],
    ['gfx942', 'global_atomic_add v0, v1, v2, s0 inst_offset:8', 'global_atomic_add v1, v2, s[0:1] offset:8'],
    ['gfx942', 'global_atomic_add v3, v4, v2 sc0', 'global_atomic_add v3, v[4:5], v2, off sc0'],
    ['gfx942', 'v_mfma_f32_32x32x8_f16 acc0, v0, v2, 0', 'v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], 0'],
    ['gfx1100', 'v_cmp_eq_u32 vcc, lit(1), v1', 'v_cmp_eq_u32 vcc_lo, lit(1), v1'],
    ['gfx1100', 's_version { version: UC_VERSION_GFX11, w64: 1 }', 's_version 0x2006'],
    ['gfx1100', 's_delay_alu instid0(VALU_DEP_1) | instskip(NEXT)', 's_delay_alu 0x11'],
    [
      'gfx1100',
      's_waitcnt_depctr depctr_vm_vsrc(0) & depctr_va_vdst(1)',
      's_waitcnt_depctr depctr_vm_vsrc(0) depctr_va_vdst(1)',
    ],
    ['gfx1100', 'v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v2', 'v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v2'],
    ['gfx1100', 'v_add_f16 v0.h, v1.l, v2.h', 'v_add_f16 v0.h, v1.l, v2.h'],
    ['gfx1201', 'global_store_dword v0, v1, s2 scope:SCOPE_SYS', 'global_store_b32 v0, v1, s[2:3] scope:SCOPE_SYS'],
  ])('on %s, %s', (target, sp3, inLlvmSyntax) => {
    const expected = assemble({ path: 'k.s', text: inLlvmSyntax }, { target }).instructions[0]?.instruction?.words;
    expect(messagesOf(`wave_size(${target.length > 6 ? 32 : 64})\n${sp3}`, { target })).toEqual([]);
    expect(wordsOf(`wave_size(${target.length > 6 ? 32 : 64})\n${sp3}`, target)).toEqual(expected);
  });

  test("gfx9's unused scalar fields are all ones", () => {
    expect(wordsOf('flat_load_dword v4, v0', 'gfx906')).toEqual([0xdc500000, 0x047f0000]);
    expect(wordsOf('s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 1), 1', 'gfx906')).toEqual([0xba7f0001, 1]);
  });

  test('a scalar offset that is too large is cut, with a warning', () => {
    expect(wordsOf('s_load_dword s0, s2, 0x100010', 'gfx906')[1]).toBe(0x10);
    expect(messagesOf('s_load_dword s0, s2, 0x100010')).toEqual([expect.stringContaining('is cut to 0x10')]);
  });

  test('from gfx10 on, a shader gets s_version after its first branches, and s_code_end', () => {
    const words = wordsOf(shader('wave_size(32)\ns_branch on\non:\ns_endpgm'), 'gfx1030');
    expect(words).toEqual([0xbf820000, 0xb0804004, 0xbf810000, ...Array(5).fill(0xbf9f0000)]);
    expect(wordsOf(shader('s_endpgm'), 'gfx1201')[0]).toBe(0xb0802009);
    expect(wordsOf(shader('s_version 1\ns_endpgm'), 'gfx1201')).toHaveLength(7);
  });
});

describe('shaders', () => {
  test('properties make the descriptor', () => {
    const text = shader(
      'user_sgpr_count(1 + 2)\ntgid_z_en(1)\ntgid_x_en(1)\ntidig_comp_cnt(1)\nv_mov_b32 v9, s_tgid_z',
    );
    expect(listing(text)).toEqual(['v_mov_b32_e32 v9, s4']);
    expect(assembled(text).codeObject().kernels[0]?.descriptor).toMatchObject({
      userSgprCount: 3,
      workgroupIds: [true, false, true],
      workItemIds: 2,
      vgprs: 12,
    });
    const unified = assembled(shader('asic(MI200)\nvgpr_count(30)\nv_accvgpr_write acc7, 0'), {});
    expect(unified.codeObject().kernels[0]?.descriptor).toMatchObject({ accumOffset: 32, vgprs: 40 });
    expect(listing(shader('tgid_x_en(1)\ns_mov_b32 s0, s_tgid_x'), { target: 'gfx1201' })[1]).toBe(
      's_mov_b32 s0, ttmp9',
    );
  });

  test('each is a kernel, and starts from fresh globals', () => {
    const text = 'var n = 1\nshader one\nn++\nhere: s_nop n\nend\nshader two\nhere: s_nop n\nend';
    expect(listing(text)).toEqual(['s_nop 2', 's_nop 1']);
    expect(assembled(text).functions.map(({ name, kind }) => `${kind} ${name}`)).toEqual(['kernel one', 'kernel two']);
  });

  test.each([
    ['asic(GFX10.1)', {}, 'gfx1010 instructions'],
    ['asic(MI300)', { fallbackTarget: 'gfx1100' }, 'gfx942 instructions'],
    ['asic(ALDEBARAN)', {}, 'gfx90a file'],
    ['asic(GFX10)', { target: 'gfx1031' }, 'gfx1031 option'],
    ['asic(DEFAULT)', { fallbackTarget: 'gfx900' }, 'gfx900 setting'],
    ['if 0\nasic(GFX9)\nelse\nasic(GFX12)\nend', {}, 'gfx1201 file'],
    ['s_endpgm', {}, 'gfx942 default'],
    ['wave_size(16 * 2)', {}, 'gfx1100 instructions'],
    ['v_accvgpr_write acc0, 0\nflat_load_dwordx2 v1, v3', {}, 'gfx908 instructions'],
  ])('the target of %j with %j', (body, options, expected) => {
    const { machine, targetOrigin, diagnostics } = assembled(shader(body), options);
    expect([`${machine.target.name} ${targetOrigin}`, diagnostics]).toEqual([expected, []]);
  });
});

describe('errors', () => {
  test.each([
    ['s_nop (1', "2: expected ',' or ')', but the line ends"],
    ['s_mov_b32 s0 s1', '2: operands need commas between them, and s1 is no modifier'],
    ['var count = 1 +\ns_nop count\ncount++', '2: expected a value, but the line ends'],
    ['var count = 1\ns_nop cuont', '3: cuont is not defined; did you mean count?'],
    ['total = 1\ns_nop total', '2: total is not defined: declare it with var'],
    ['var later\ns_nop later', '3: later has no value yet'],
    ['var n = 1 / 0\nif n\ns_nop n\nend', '2: division by zero'],
    ['var n = 0\nwhile n < 3\nn += *\nend', '4: expected a value, not *'],
    ['if s0\nend', '2: a condition is decided while assembling, so it must be a number, not a register'],
    ['s_mov_b32 s0 + 1, 0', '2: + takes numbers (r[k] is the register k places after r), not a register'],
    ['for var i = 250; i < 300; i++\nv_mov_b32 v[i], 0\nend', '3: v256 is out of range: gfx908 has v0 to v255'],
    ['s_mov_b32 s0, vcc[2]', '2: vcc has no register number 2'],
    ['s_mov_b64 [s0, s2], 0', '2: a list must hold consecutive registers of one kind'],
    ['for (var i = 0; i < 2; i++)\ns_nop i\nend', expect.stringContaining('2: expected a header without brackets')],
    ['if 1\nelse if 0\nend', '3: SP3 writes elsif, not else if'],
    ['if 1\nendif', '3: SP3 writes end, not endif'],
    ['  if 1\n    s_nop 0\n  s_nop 1', '2: this if has no end'],
    ['  end\n  s_nop 0', '4: this end closes nothing'],
    ['  repeat\n  end', '3: repeat is closed by until, not end'],
    ['for var i = 0; i < 2; i++\nagain:\nend', expect.stringContaining('3: this line marks again a second time')],
    ['label hop[2]\ns_branch hop[2]', '3: the index must be from 0 to 1, not 2'],
    ['label hop[2]\ns_branch hop[1]', expect.stringContaining('3: the label hop[1] is not defined')],
    ['here:\ns_mov_b32 s0, here', '3: a label can only be the target of a branch'],
    ['s_mov_b32 s0, s_tgid_y', '2: s_tgid_y exists only after tgid_y_en(1)'],
    ['tgid_x_en(2)\ns_mov_b32 s0, s_tgid_x', '2: tgid_x_en must be from 0 to 1, not 2'],
    ['user_sgpr_cnt(2)', '2: no function or property is named user_sgpr_cnt; did you mean user_sgpr_count?'],
    ['var t = tba_lo\nasic(VI)\ns_mov_b32 s0, tma_lo', '3: VI is not supported: the oldest family is GFX9'],
    ['s_nop CHIP', '2: CHIP is not defined: declare it with var, or give it with -D or lanewise.defines'],
    ['asic(GFX11)', '2: the file is for GFX11, but the target given is gfx908'],
    ['wave_size(32)', '2: waves on gfx908 have 64 lanes'],
    ['.p2align 8', expect.stringContaining("directives belong to LLVM's syntax")],
    ['#defien A 1', '2: #defien is no preprocessor directive; did you mean #define?'],
  ])('%j has one diagnostic', (body, message) => expect(messagesOf(shader(body))).toEqual([message]));

  test.each([
    ['function f(a)\nend', 'f()', '2: f takes 1 argument, not 0'],
    ['function f\nend', 'f', '2: a call needs brackets: f(…)'],
    ['function f\nend', 's_nop f()', '2: f returns no value'],
    ['function f(a b)\nend', 's_nop f(1)', "4: expected ',' or ')', not b"],
    ['function f\nreturn 1 +\nend', 's_nop f()', '5: expected a value, but the line ends'],
    ['function f\ns_nop 0\nfunction g\nend', 'f()\ng()', '5: this function has no end'],
    ['function f\nend\nfunction f\nend', '', '6: f is already defined'],
    ['function f\ns_branch out\nend', 'out: f()', expect.stringContaining('2: the label out belongs to main')],
    ['s_nop 0', '', '4: an instruction belongs in a shader, or in a function that one calls'],
  ])('%j after %j has one diagnostic', (rest, body, message) => {
    expect(messagesOf(`${shader(body)}\n${rest}`)).toEqual([message]);
  });

  test('an error in a function stands at the call, and the rest is still assembled', () => {
    const { diagnostics, instructions } = assembled(
      `function reg(k)\n  return v[k]\nend\n${shader('v_mov_b32 reg(256), 0\ns_endpgm')}`,
    );
    expect(diagnostics).toMatchObject([
      {
        range: { line: 4, column: 10, endColumn: 18 },
        related: [{ range: { line: 1, column: 9 }, message: 'in reg' }],
      },
    ]);
    expect(instructions.map(({ instruction }) => instruction?.mnemonic)).toEqual([undefined, 's_endpgm']);
  });

  test('places are those of the written text, after macros and continuations', () => {
    const placeIn = (line: string) =>
      assembled(`#define ZERO (1 - 1)\n#define BAD v999\n${line}`).diagnostics[0]?.range;
    expect(placeIn('s_nop ZERO + oops')).toMatchObject({ line: 2, column: 13, endColumn: 17 });
    expect(placeIn('v_mov_b32 BAD, ZERO')).toMatchObject({ line: 2, column: 10, endColumn: 13 });
    expect(placeIn('s_nop ZERO + \\\n  oops')).toMatchObject({ line: 3, column: 2, endColumn: 6 });
  });

  test.each([
    ['while 1\nfor var i = 0; i < 2; i++\nend\nend', /^1: the number of steps .* rounds of this loop$/],
    ['function f\nf()\nend\nf()', /^4: the depth of recursion in f passes/],
    [`function f\nreturn ${'- '.repeat(400)}f()\nend\nf()`, /^4: the nesting of calls/],
    [`s_nop ${'('.repeat(100_000)}`, /^1: the nesting of this expression/],
    [`s_nop 0${' + 0'.repeat(100_000)}`, /^1: the nesting of calls, blocks and operators/],
    ['if 1\n'.repeat(50_000), /^201: the nesting of blocks/],
  ])('limit %#', (text, message) => expect(messagesOf(text)).toEqual([expect.stringMatching(message)]));
});

test('any text gives a result, and the same with a used cache', () => {
  const choices = `shader main|function f(a)|end|if a|else|elsif 1|for var a = 0; a < 2; a++|repeat|until 1|var a = v1
    var a|a++|label a|label h[2]|h[a]:|a:|s_branch a|s_branch h[1]|f(2)|f(a)|return a|v_mov_b32 a, -a|s_nop f(1)
    print a|asic(GFX11)|wave_size(32)|tgid_x_en(a)|#define a 1|#if a|#endif|/*|*/|s_nop \\|a = [a, a]
    v_mov_b32 v0, a[1]|var v0 = v7|v_mov_b32 v0, 0`;
  const lines = fc.constantFrom(...choices.split(/[|\n]/));
  const cache = new AssemblyCache();
  const outline = (text: string, shared?: AssemblyCache) => {
    const { diagnostics, instructions, symbols, visibleSymbols } = assembled(text, {}, shared);
    const code = instructions.map(({ instruction }, index) => [instruction?.words, visibleSymbols?.all(index).length]);
    return [diagnostics, code, [...symbols.keys()]];
  };
  const property = fc.property(fc.array(lines, { maxLength: 14, size: 'max' }), (chosen) => {
    expect(outline(chosen.join('\n'), cache)).toEqual(outline(chosen.join('\n')));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
