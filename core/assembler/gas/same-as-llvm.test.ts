import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  assembleSource,
  compiledProgram,
  kernelWith,
  objectFromLlvm,
  sectionOf,
} from '../../../test-support/assembler';
import { describeWithLlvm } from '../../../test-support/tools';
import { MAIN_TARGETS } from '../../isa/targets';
import { readCodeObject } from '../../object/read';
import { descriptorFieldNames } from '../builder/descriptor';

function check(text: string, target = 'gfx900', section = '.text') {
  const assembly = assembleSource(text, { target });
  expect(assembly.diagnostics).toEqual([]);
  const expected = sectionOf(objectFromLlvm(text, target), section);
  expect(expected).not.toBe('');
  expect(sectionOf(assembly.elf(), section)).toBe(expected);
}

/** Lines are separated by ` | `. */
const lines = (text: string) => `${text.replaceAll(' | ', '\n')}\n`;

describeWithLlvm('the same bytes as llvm-mc', () => {
  test.each([
    String.raw`.long 010, 0b11, 0XfF, 1ULL, 'a', '\n', ';', -8>>33, 1<<64, 5!1, [1+2]*3`,
    '.quad 1.5, 0xffffffffffffffff, max(3, -4, 7), or(1, 8), alignto(13, 8), totalnumvgprs(4, 5)',
    '.long extrasgprs(1, 0, 0), extrasgprs(0, 0, 1), extrasgprs(0, 1, 0), occupancy(10, 4, 256, 8, 10, 90, 30)',
    '.byte 255, -128 | .short -1 | .2byte 7 | .octa 0x0123456789abcdef0011223344556677 | ' +
      '.float 0.1, -inf, 3 | .double 0x1.8p3',
    String.raw`.ascii "a;b//c" "\x41\101\t\"", "é" | .asciz "x", "" | .string "/*"`,
    '.uleb128 0, 127, 128, 624485 | .sleb128 -1, 63, 64, -64, -65, -123456',
    '.zero 3 | .skip 2, 7 | .space 1 | .fill 2, 2, 0x1234 | .fill 3 | .fill 1, 8, 5 | .org 40, 9 | . = . + 2',
    'a: .uleb128 b-a | .fill 200, 1, 1 | b: .fill d-c, 1, 7 | c: .long 1 | d:',
    's_nop 1 | .p2align 4 | s_nop 2 | .p2align 4, 0 | s_nop 3 | .align 16 | s_nop 4 | .balign 16, 0xff | s_nop 5',
    's_nop 1 | .p2align 6,,8 | s_nop 2 | .p2alignl 5, 0xbf9f0000 | s_nop 3 | .balignw 8, 0x1234',
    '.byte 1 | s_nop 2 | .short 3 | s_nop 4',
    '.set a, b+1 | .set b, 1 | .long a | .set b, 2 | .long a, b | c = b | b = 3 | .long c | .equiv d, 4 | .long d',
    'a = start + 1 | .rept 600 | a = a + 4 | .endr | start = 2 | .long a',
    '.long later | later = 5 | later = 6 | .long later',
    'a: s_nop 0 | b: s_mov_b32 s0, b-a | s_mov_b32 s1, (c-a)/4 | s_mov_b32 s2, a | s_mov_b32 s3, b+4 | c: .long .-a',
    '1: s_branch 1f | 1: s_cbranch_scc0 1b | s_branch 2f | s_branch -1 | ' +
      '2: s_call_b64 s[0:1], 1b | "a b": s_branch "a b"',
    'v = 3 | s_mov_b32 s0, v | v_mov_b32 v[v+1], -1.0 | v_add_f32 v0, |v[2*v]|, -v1 | ' +
      's_mov_b32 s0, -v | s_mov_b32 s1, .5',
    '# comment | s_nop 1 // c | /* a | b */ s_nop /* x |  */ 2 | s_nop 3 ; s_nop 4 | a: b: s_nop 5 | .LONG 6',
    'v_mov_b32 v[7], s[3] | s_mov_b64 s[10:11], vcc | .long .amdgcn.next_free_vgpr, .amdgcn.next_free_sgpr',
    'v_mov_b32 v9, 0 | .set .amdgcn.next_free_vgpr, 0 | v_mov_b32 v2, 0 | .long .amdgcn.next_free_vgpr',
    '.long 1 | .data | .long 2 | .previous | .long 3 | .pushsection .rodata | .long 4 | ' +
      '.popsection | .long 5 | .end | junk',
    '.if 0 | junk ( | .if 1 | .long 1 | .else | .long 2 | .endif | .elseif 2 > 1 | .long 3 | .else | .long 4 | .endif',
    '.ifdef x | .long 1 | .endif | x: | .ifdef x | .long 2 | .endif | .ifnotdef y | .long 3 | .endif',
    '.ifb | .long 1 | .endif | .ifnb a | .long 2 | .endif | .ifc a b , a b | .long 3 | ' +
      '.endif | .ifnes "a", "b" | .long 4 | .endif',
    '.ifeq 0 | .long 1 | .endif | .ifge 0 | .long 2 | .endif | .ifgt 0 | .long 3 | ' +
      '.endif | .iflt -1 | .long 4 | .endif',
    String.raw`.rept 2 | .rept 2 | .long 7 | .endr | .long 8 | .endr | .rept 0 | junk | .endr | ` +
      String.raw`.rept 3 | .long \+ | .endr`,
    String.raw`.irp r, 1, 2 3 | v_mov_b32 v\r, \r | .endr | .irpc c, 456 | .long \c\()0 | .endr`,
    String.raw`.irp x, | .long 5 | .endr | .long 6`,
    String.raw`i = 0 | .rept 3 | v_mov_b32 v[i], i | i = i + 1 | .endr`,
    String.raw`.macro m a:req, b=2, c:vararg | .long \a, \b \c | .endm | m 1 | m 1,,, 4, 5 | m b=7, a=8`,
    String.raw`.macro m | l\@: .long \@, \+ | .endm | .macro n | m | .endm | m | n | m`,
    String.raw`.macro m n | .if \n == 0 | .exitm | .endif | .long \n | m \n-1 | .endm | m 3`,
    String.raw`.macro outer name | .macro \name x | .long \x | .endm | .endm | outer inner | ` +
      String.raw`inner 4 | .purgem inner | outer inner`,
    String.raw`.macro s_nop n | .long \n | .endm | s_nop 9 | .macro .byte n | .long \n | .endm | .byte 1`,
    String.raw`.altmacro | .macro m a, b | .long a, \b | .endm | k = 6 | m %k*2, <1 + 2> | ` +
      String.raw`.noaltmacro | a = 1 | m 3, 4`,
    String.raw`.altmacro | .macro m n | .long 1&n, n&1 | .endm | m %2+3`,
  ])('%s', (text) => check(lines(text)));

  test.each([
    '1 + 2 3',
    '1 -2, (a b) c',
    'a+ b c',
    '"x y", z',
    ',,3',
    'v[1:2] w',
    'a .b',
    '1 ~2',
    'c=4, a=1',
    'a ,b',
    'x % y',
    'o:1 glc',
    'a . b',
  ])('the arguments %s', (list) => check(lines(String.raw`.macro m a b c=9 | .ascii "\a/\b/\c" | .endm | m ${list}`)));

  test('random expressions', () => {
    const operators = '+ - * << >> & | ^ ! && || == != <> < <= > >='.split(' ');
    const { expression } = fc.letrec<{ expression: string }>((tie) => ({
      expression: fc.oneof(
        { maxDepth: 4 },
        fc.oneof(fc.nat(70), fc.bigInt(0n, 2n ** 64n - 1n)).map(String),
        fc.tuple(tie('expression'), fc.constantFrom(...operators), tie('expression')).map((parts) => parts.join(' ')),
        fc.tuple(tie('expression'), fc.constantFrom(' / 7', ' % 5')).map((parts) => parts.join('')),
        fc.tuple(fc.constantFrom('', '-', '~', '!'), tie('expression')).map(([sign, inner]) => `${sign}(${inner})`),
      ),
    }));
    check(
      fc
        .sample(expression, { seed: 1, numRuns: 500 })
        .map((text) => `.quad ${text}\n`)
        .join(''),
    );
  });

  test.each(['gfx90a', 'gfx1030', 'gfx1201', 'gfx9-4-generic', 'gfx11-generic'])('the version of %s', (target) =>
    check(
      '.long .amdgcn.gfx_generation_number, .amdgcn.gfx_generation_minor, .amdgcn.gfx_generation_stepping\n',
      target,
    ),
  );

  test.each(MAIN_TARGETS)('random descriptors for $name', (target) => {
    const fixed = /next_free|accum|xnack|user_sgpr_count|shared_vgpr|preload/;
    const flags = [...descriptorFieldNames(target)].filter((name) => !fixed.test(name));
    const descriptor = fc.tuple(fc.subarray(flags), fc.subarray(flags), fc.nat(256), fc.nat(102));
    const kernels = fc.sample(descriptor, { seed: 2, numRuns: 30 }).map(([stated, ones, vgprs, sgprs], index) => {
      const fields = stated.map((name) => `${name} ${Number(ones.includes(name))}`);
      fields.push(`next_free_vgpr ${vgprs}`, `next_free_sgpr ${sgprs}`);
      if (target.features.has('unifiedVectorFile')) fields.push(`accum_offset ${Math.max(4, (vgprs >> 3) * 4)}`);
      const body = fields.map((field) => `.amdhsa_${field}\n`).join('');
      return `.text\nk${index}: s_endpgm\n.rodata\n.amdhsa_kernel k${index}\n${body}.end_amdhsa_kernel\n`;
    });
    const ours = assembleSource(kernels.join(''), { target: target.name });
    expect(ours.diagnostics).toEqual([]);
    const linked = readCodeObject(objectFromLlvm(kernels.join(''), target.name));
    expect(ours.codeObject().segments).toEqual(linked.segments);
  });

  test.each([
    ['gfx900', '-O0'],
    ['gfx90a', '-O2 -g'],
    ['gfx942', '-O1 -ffunction-sections -fdata-sections'],
    ['gfx1030', '-O3 -mwavefrontsize64'],
    ['gfx1201', '-O0 -g'],
  ])("clang's output for %s with %s", (target, flags) => {
    const text = compiledProgram(target, ...flags.split(' '));
    const assembly = assembleSource(text);
    expect(assembly.diagnostics).toEqual([]);
    const object = objectFromLlvm(
      text,
      target,
      'amdgcn-amd-amdhsa',
      ...(flags.includes('64') ? ['-mattr=+wavefrontsize64'] : []),
    );
    const [ours, theirs] = [assembly.codeObject(), readCodeObject(object)];
    expect({ ...ours, otherSections: 0, symbols: 0 }).toEqual({ ...theirs, otherSections: 0, symbols: 0 });
    expect(new Set(ours.symbols)).toEqual(new Set(theirs.symbols));
    for (const name of ['.debug_info', '.debug_loclists', '.debug_addr']) {
      expect(ours.otherSections.get(name)).toEqual(theirs.otherSections.get(name));
    }
    expect(sectionOf(assembly.elf(), '.note')).toBe(sectionOf(object, '.note'));
    expect(assembly.elf().subarray(48, 52)).toEqual(new Uint8Array(object.subarray(48, 52)));
  });

  test('preloaded arguments count among the SGPRs', () => {
    const text = kernelWith('.amdhsa_accum_offset 4\n.amdhsa_user_sgpr_kernarg_preload_length 14');
    const { segments } = assembleSource(text, { target: 'gfx942' }).codeObject();
    expect(segments).toEqual(readCodeObject(objectFromLlvm(text, 'gfx942')).segments);
  });

  test('a version 2 header', () => {
    const fields =
      'user_sgpr_count = 6 | float_mode = 192 | is_ptr64 = 1 | ' +
      'kernarg_segment_byte_size = n | compute_pgm_rsrc1_vgprs = 3';
    const text = lines(
      `n = 24 | .amdgpu_hsa_kernel k | k: | .amd_kernel_code_t | ${fields} | ` +
        `workitem_vgpr_count = 16 | .end_amd_kernel_code_t | s_endpgm`,
    );
    const assembly = assembleSource(text);
    expect(sectionOf(assembly.elf(), '.text')).toBe(sectionOf(objectFromLlvm(text, 'gfx900', 'amdgcn'), '.text'));
    expect(assembly.codeObject().kernels).toMatchObject([
      { name: 'k', entry: 0x1100, descriptor: { userSgprCount: 6, floatMode: 192, kernargSize: 24, vgprs: 16 } },
    ]);
  });
});
