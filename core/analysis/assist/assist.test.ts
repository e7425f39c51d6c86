import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cursorIn, kernel, type Setup } from '../../../test-support/source-model';
import { explainAt } from '../explain/explain';
import { pressureByLine } from '../resources/line-pressure';
import { classifyLines } from '../source/classify';
import { definitionAt } from '../source/definition';
import { highlightsAt } from '../source/highlights';
import { foldsOf } from '../source/outline';
import { completionsAt } from './completion';
import { signaturesAt } from './signatures';

const GFX942 = { target: 'gfx942' };
const SP3 = { path: 'main.sp3', target: 'gfx942' };

describe('completion', () => {
  /** Words with a `!` must not be offered. */
  function check(marked: string, words: string, setup?: Setup) {
    const offered = new Set(completionsAt(cursorIn(marked, setup))?.items.map(({ text }) => text));
    const marks = words
      .split(' ')
      .map((word) => word.replace('!', ''))
      .map((word) => (offered.has(word) ? word : `!${word}`));
    expect(marks.join(' ')).toBe(words);
  }

  test("offers the target's own mnemonics, macros and directives", () => {
    check('.macro pause\n.endm\nloop: v_a$0', 'v_add_nc_u32 !v_accvgpr_mov_b32 pause .rept !loop');
    check('v_a$0', 'v_accvgpr_mov_b32 !v_add_nc_u32', GFX942);
    check('v_dual_mov_b32 v0, v1 :: v_d$0', 'v_dual_add_f32');
  });

  test('gives each mnemonic its summary, and replaces the word so far', () => {
    const { range, items } = completionsAt(cursorIn('  s_end$0')) ?? {};
    expect(range).toMatchObject({ column: 2, endColumn: 7 });
    expect(items?.find(({ text }) => text === 's_endpgm')?.description).toBe('Ends the wave.');
  });

  test('offers labels to a branch, and symbols and named registers to others', () => {
    check('size = 1\nloop: s_branch $0', 'loop !size !vcc');
    check('size = 1\ns_mov_b32 s0, $0', 'size exec_lo m0 !flat_scratch !glc');
    check('size = 1\ns_mov_b32 s[$0', 'size !m0');
  });

  test('offers the nearest of very many names, and those that match further away', () => {
    const labels = Array.from({ length: 2000 }, (_, number) => `step_${number}:`).join('\n');
    check(`${labels}\ns_branch $0`, 'step_1999 !step_7');
    check(`${labels}\ns_branch p_7$0`, 'step_7 !step_1999');
    expect(completionsAt(cursorIn(`${labels}\ns_branch $0`))?.isPartial).toBe(true);
  });

  test("offers an instruction's own modifiers and their values", () => {
    check('global_load_b32 v0, v[0:1], off $0', 'offset: th: scope: !glc !clamp');
    check('global_load_dword v0, v[0:1], off $0', 'offset: sc0 nt !th:', GFX942);
    check('global_store_b32 v[0:1], v0, off th:$0', 'TH_STORE_NT !TH_LOAD_NT');
    check('v_mov_b32 v0, v1 $0', 'row_shr: row_mirror dst_sel:', GFX942);
    check('v_mov_b32_sdwa v0, v1 dst_sel:$0', 'WORD_1 DWORD', GFX942);
  });

  test('knows the operands that are written as calls', () => {
    check('s_waitcnt $0', 'vmcnt lgkmcnt expcnt', GFX942);
    check('s_getreg_b32 s0, hwreg($0', 'HW_REG_MODE', GFX942);
    check('s_sendmsg sendmsg(MSG$0', 'MSG_DEALLOC_VGPRS');
    check('s_delay_alu instskip($0', 'SKIP_2 !VALU_DEP_1');
    check('export $0', 'mrt0 pos1');
  });

  test("offers a descriptor's fields inside it, and parameters after a backslash", () => {
    check(kernel('s_endpgm', '.amdhsa_$0'), '.amdhsa_wavefront_size32 !.amdhsa_accum_offset !s_nop');
    check('.macro m count:req, step=4\ns_nop \\$0\n.endm', 'count step !req');
  });

  test('offers nothing in comments, strings and numbers', () => {
    for (const text of ['s_nop 0 ; v_$0', '/* v_$0 */', '.ident "v_$0"', 's_nop 0x$0']) {
      expect(completionsAt(cursorIn(text))).toBeUndefined();
    }
  });

  test('in SP3 offers keywords, functions and the variables in scope', () => {
    const text = 'function f(inner)\nend\nshader main\nvar outer = 1\n$0\nend';
    check(text, 'f outer !inner for s_nop !.rept', SP3);
  });
});

describe('signature help', () => {
  function check(marked: string, expected: string | undefined, setup?: Setup) {
    const help = signaturesAt(cursorIn(marked, setup));
    const signature = help?.signatures[help.current];
    const labels = signature?.parameters.map(({ label }, position) =>
      position === help?.parameter ? `«${label}»` : label,
    );
    expect(signature && `${signature.name} ${labels?.join(', ')}`).toBe(expected);
  }

  test('marks the operand, in the encoding that the line has', () => {
    check('v_add_f32 v0, $0', 'v_add_f32_e32 vdst:f32, «src0:f32», src1:f32');
    check('v_add_f32 v0, v1, $0s2', 'v_add_f32_e64 vdst:f32, src0:f32, «src1:f32»');
    check('v_add$0', undefined);
    check('v_add_f32 v0, v1, v2 ; a, $0', undefined);
  });

  test("counts a macro's arguments by commas and blanks", () => {
    const macro = '.macro m a b c=1\n.endm\n';
    check(`${macro}m 1, $0`, 'm a, «b», c=1');
    check(`${macro}m 1 + 2 v[0 : 1] $0`, 'm a, b, «c=1»');
  });

  test('finds the innermost SP3 call', () => {
    check(
      'function reg(base, k)\nreturn v[base + k]\nend\nshader main\nv_mov_b32 reg(8, $01), 0\nend',
      'reg base, «k»',
      SP3,
    );
  });
});

test('no feature throws on broken text, wherever the cursor is', () => {
  const pieces = `v_add_f32 s_branch s_load_b32 .macro .endm .if .rept 2 m \\m v0 v[ s[0:1] ]
      ( ) , : :: = " /* ; 1f 0x - | # var end`.split(/\s+/);
  const words = fc.array(fc.constantFrom(...pieces, ' ', ' ', ' ', '\n', '\n'), { maxLength: 25, size: 'max' });
  const property = fc.property(words, words, fc.constantFrom({}, SP3), (before, after, setup) => {
    const cursor = cursorIn(`${before.join(' ')}$0${after.join(' ')}`, setup);
    const { model, file } = cursor;
    for (const feature of [explainAt, completionsAt, signaturesAt, definitionAt, highlightsAt]) feature(cursor);
    classifyLines(model, file, 0, file.lines.length);
    pressureByLine(model, file.path, 0, file.lines.length);
    expect(foldsOf(model, file).filter(({ lastLine }) => lastLine >= file.lines.length)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});
