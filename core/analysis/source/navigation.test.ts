import { describe, expect, test } from 'vitest';
import { cursorIn, kernel, type Setup, showRanges } from '../../../test-support/source-model';
import { classifyLines } from './classify';
import { definitionAt } from './definition';
import { highlightsAt } from './highlights';
import { foldsOf, type OutlineEntry, outlineOf } from './outline';
import { placesToRename } from './rename';

const SP3: Setup = { path: 'main.sp3', target: 'gfx942' };

describe('definitions', () => {
  function check(marked: string, expected: string, setup?: Setup) {
    const cursor = cursorIn(marked, setup);
    const range = definitionAt(cursor);
    expect(showRanges(cursor, range ? [range] : [])).toEqual([expected]);
  }

  test('of labels, symbols and macros', () => {
    check('s_branch do$0ne\ndone: s_endpgm', '«done»: s_endpgm');
    check('.set size, 4\ns_nop si$0ze', '.set «size», 4');
    check('pause = 1\n.macro pause\ns_nop 0\n.endm\npau$0se', '.macro «pause»');
  });

  test('of a parameter, from the body and from a call', () => {
    check('.macro m a, count=2\ns_nop \\cou$0nt\n.endm', '.macro m a, «count»=2');
    check('.macro m a, count=2\ns_nop \\count\n.endm\nm 1, cou$0nt=3', '.macro m a, «count»=2');
  });

  test('of a preprocessor macro', () => {
    check('#define SIZE 4\ns_nop SI$0ZE', '#define «SIZE» 4', { path: 'main.S' });
  });

  test('of a numeric label', () => {
    check('s_branch 1$0f\ns_nop 0\n1: s_endpgm', '1: «s_endpgm»');
  });

  test('in an included file', () => {
    const files = { 'sizes.inc': 'size = 4' };
    check('.include "sizes.inc"\ns_nop si$0ze', '«size» = 4', { files });
    check('.include "siz$0es.inc"', '«»size = 4', { files });
  });
});

describe('renaming', () => {
  function places(marked: string, setup?: Setup, newName = 'fresh') {
    const cursor = cursorIn(marked, setup);
    return showRanges(cursor, placesToRename(cursor, newName));
  }

  test('leaves comments, strings, modifiers and longer names alone', () => {
    const text =
      'off$0set = 4 ; offset\noffset2 = offset /* offset */\nds_load_b32 v0, v0 offset:offset\n.ident "offset"';
    expect(places(text)).toEqual([
      '«offset» = 4 ; offset',
      'offset2 = «offset» /* offset */',
      'ds_load_b32 v0, v0 offset:«offset»',
    ]);
  });

  test('a parameter keeps to its macro', () => {
    expect(places('n = 1\n.macro a n\ns_nop \\$0n + n\n.endm\n.macro b n\ns_nop \\n\n.endm')).toEqual([
      '.macro a «n»',
      's_nop \\«n» + n',
    ]);
  });

  test('a parameter reaches a qualified declaration, and metadata in the body', () => {
    const text = '.macro m size:req\n.amdgpu_metadata\n.max_flat_workgroup_size: \\si$0ze\n.end_amdgpu_metadata\n.endm';
    expect(places(text)).toEqual(['.macro m «size»:req', '.max_flat_workgroup_size: \\«size»']);
  });

  test('a symbol that a macro defines', () => {
    expect(places('.macro allocate name\n\\name = 4\n.endm\nallocate sum\nv_mov_b32 v[s$0um], 0')).toEqual([
      'allocate «sum»',
      'v_mov_b32 v[«sum»], 0',
    ]);
  });

  test('a kernel reaches its descriptor and metadata, but a symbol does not reach metadata', () => {
    const metadata =
      '.amdgpu_metadata\n  - .name: k\n    .symbol: k.kd\n    .args:\n      - .name: x\n.end_amdgpu_metadata';
    expect(places(`$0${kernel('s_endpgm')}${metadata}`)).toEqual([
      '«k»:',
      '.amdhsa_kernel «k»',
      '- .name: «k»',
      '.symbol: «k».kd',
    ]);
    expect(places(`$0x = 1\n${kernel('s_endpgm')}${metadata}`)).toEqual(['«x» = 1']);
  });

  test('an SP3 variable keeps to its block', () => {
    const text = `var n = 1
      function f(n)
        s_nop n
      end
      shader main
        for var i = 0; i < 2; i++
          var n = i
          s_nop n
        end
        f($0n)
      end`;
    expect(places(text, SP3)).toEqual(['var «n» = 1', 'f(«n»)']);
    expect(places(text.replace('$0', '').replace('= i', '= $0i'), SP3)).toHaveLength(4);
  });

  test('is refused, with the reason, where it would break the code', () => {
    expect(() => places('$0a1x = 1\nb = 2', {}, 'b')).toThrow('already in use');
    expect(() => places('$0x = 1', {}, 'v3')).toThrow('is a register');
    expect(() => places('$0x = 1', {}, '3 x')).toThrow('not a valid name');
    expect(() => places('.macro m n\nsize_\\n = 1\n.endm\nm 4\ns_nop size$0_4')).toThrow('change the code');
    expect(() => places('size$0_4 = 1\n.macro m n\nv_mov_b32 v[size_\\n], 0\n.endm\nm 4')).toThrow('change the code');
  });
});

describe('highlights', () => {
  function highlights(marked: string, setup?: Setup) {
    const cursor = cursorIn(marked, setup);
    return highlightsAt(cursor).map(
      ({ range, isWrite }) => `${isWrite ? 'write' : 'read'} ${showRanges(cursor, [range])[0]}`,
    );
  }

  test('cover every register that overlaps, however it is written', () => {
    const text =
      'base = 2\nds_load_b128 v[0:3], v9\nv_add_f32 v4, -|v$03|, v[base + 1]\nv_mov_b32 v2, s3\nv_cmp_eq_u32 v1, v3';
    expect(highlights(text)).toEqual([
      'write ds_load_b128 «v[0:3]», v9',
      'read v_add_f32 v4, -|«v3»|, v[base + 1]',
      'read v_add_f32 v4, -|v3|, «v[base + 1]»',
      'read v_cmp_eq_u32 v1, «v3»',
    ]);
  });

  test('follow SP3 registers through variables and widening', () => {
    const text = 'shader main\nvar descriptor = s8\ns_load_dwordx4 descriptor, s0, 0\ns_mov_b32 s0, s$010\nend';
    expect(highlights(text, SP3)).toEqual(['write s_load_dwordx4 «descriptor», s0, 0', 'read s_mov_b32 s0, «s10»']);
  });

  test('follow a symbol inside brackets', () => {
    expect(highlights('base = 2\nv_mov_b32 v[ba$0se], v2')).toEqual([
      'write «base» = 2',
      'read v_mov_b32 v[«base»], v2',
    ]);
  });
});

describe('structure', () => {
  const { model, file } = cursorIn(`; Two lines
; of comment.
size = 4
.macro pause n
.if \\n
s_nop 0
.else
s_nop 1
.endif
.endm
.type _ZN2ns4axpyEPf,@function
_ZN2ns4axpyEPf:
pause size
again:
s_nop 0
s_cbranch_scc0 again
.Ltmp0:
s_endpgm`);

  test('the outline nests labels in their function, which is demangled', () => {
    const describeEntry = ({ kind, name, firstLine, lastLine, children }: OutlineEntry): string =>
      [`${kind} ${name} ${firstLine}-${lastLine}`, ...children.map(describeEntry)].join(' > ');
    expect(outlineOf(model, file).map(describeEntry)).toEqual([
      'variable size 2-2',
      'macro pause 3-9',
      'function ns::axpy 11-17 > label again 13-17',
    ]);
  });

  test('comments, macros, branches, functions and labels fold', () => {
    expect(
      foldsOf(model, file)
        .map(({ firstLine, lastLine }) => `${firstLine}-${lastLine}`)
        .join(' '),
    ).toBe('0-1 3-8 4-5 6-7 11-17 13-17');
  });

  test('names are told apart, and a branch that is never taken is inactive', () => {
    const classes = classifyLines(model, file, 3, 15).map((each) => `${each.range.line} ${each.class}`);
    expect(classes.join(', ')).toBe(
      '3 macro, 3 parameter, 4 parameter, 7 inactive, ' +
        '10 function, 11 function, 12 macro, 12 variable, 13 label, 15 label',
    );
  });
});
