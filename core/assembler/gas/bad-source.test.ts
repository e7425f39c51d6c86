import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assembleSource, kernelWith, messagesOf } from '../../../test-support/assembler';
import { assemble } from '../assemble';
import { AssemblyCache } from '../cache';
import { syntaxErrors } from '../diagnostics';
import { DIRECTIVES } from './directives/table';

test.each([
  ['s_mov_b32 s0, 1 / 0', '1: division by zero'],
  ['.long 1 / x\nx = 0', '1: division by zero'],
  ['.long 09', '1: 09 is not a number: a leading 0 makes it octal'],
  ['.byte 256', "1: 256 doesn't fit in 8 bits"],
  ['.byte x\nx = -129', "1: -129 doesn't fit in 8 bits"],
  ['.long (1 + 2', "1: expected ')' at the end of the line"],
  ['\x1b[31ms_nop 0', "1: expected an instruction, a directive or a label, but found '<U+001B>'"],
  ['s_movk_i32 s0, \u20131', "1: expected a number or a symbol, but found '\u2013', a typographic dash; write -"],
  ['.ascii \u201ca\u201d', /a typographic quote; write "$/],
  ['\u200ev_mov_b32 V1, 0\u200e', '1: registers are written in lower case: v1, not V1'],
  ['.long 1 2', "1: expected the end of the line, but found '2'"],
  ['.ascii "open', '1: the string has no closing quote'],
  ['.lonng 1', '1: .lonng is no directive or macro; did you mean .long?'],
  ['.align 3', '1: the alignment must be a power of two, not 3'],
  ['a:\na:', '2: a is already defined'],
  ['loop: s_branch lop', '1: the label lop is not defined; did you mean loop?'],
  ['s_branch 1b', '1: no label 1: comes before 1b'],
  ['s_mov_b32 s0, absent', '1: the symbol absent is not defined'],
  ['a: .long a * 2', '1: an address can only have a number added, or another address subtracted'],
  ['a = b\nb = a\n.long a', '3: a is defined in terms of itself'],
  ['a: .fill b - a + 1\nb:', '1: this size depends on itself'],
  ['.rodata\ns_nop 0\ns_endpgm', "2: instructions in .rodata can't run, since it is not executable; is .text missing?"],
  ['.bss\n.long 1', '2: the section .bss can hold only zeros'],
  ['.if later\n.endif\nlater = 1', '1: the symbol later is not defined at this point'],
  ['.if 1\ns_nop 0', '1: this .if has no .endif'],
  ['.endif', '1: this .endif has no .if'],
  ['.macro m\ns_nop 0', '1: this .macro has no .endm'],
  ['.macro m a:req\n.endm\nm', '3: m needs a value for its parameter a'],
  ['.macro m a\n.endm\nm 1 2', '3: m takes 1 argument'],
  ['s_nop 0 /* open\ns_nop 1', '1: this /* has no */'],
  ['.error "too few waves"', '1: too few waves'],
  ['.amdgcn_target "amdgcn-amd-amdhsa--gfx90"\nnonsense', /^1: unsupported target 'gfx90'/],
  ['s_branch far\n.zero 0x20000\nfar:', /^1: the target is 32768 words away/],
  [kernelWith('.amdhsa_accum_offset 4'), '6: gfx900 has no .amdhsa_accum_offset; it is for gfx90a, gfx942, gfx950'],
  [kernelWith('.amdhsa_ieee_mode 2'), '6: .amdhsa_ieee_mode must be from 0 to 1, not 2'],
  [kernelWith('.amdhsa_next_free_vgpr 9'), '6: the descriptor already has .amdhsa_next_free_vgpr'],
  [
    kernelWith('.amdhsa_user_sgpr_count 1\n.amdhsa_user_sgpr_queue_ptr 1'),
    /^6: .amdhsa_user_sgpr_count must be at least 2/,
  ],
  [kernelWith('').replace('.amdhsa_next_free_sgpr 8', ''), '3: a descriptor for gfx900 needs .amdhsa_next_free_sgpr'],
  [kernelWith('').replace('k: ', ''), '3: the kernel k has no label in a code section'],
  // What follows from a bad line is not reported again.
  ['.set base, 4 +\nv_mov_b32 v[base], 0\n.if base\n.endif', '1: expected a number or a symbol at the end of the line'],
  ['.rept 100\n.long x y\n.endr', "2: expected the end of the line, but found 'y'"],
  [
    '.include "absent.inc"\nits_macro 1\n.if its_symbol\n.endif\nv_mov_b32 v[its_register], 0',
    /^1: cannot find absent.inc/,
  ],
  // Limits.
  [
    '.macro again\nagain\nagain\n.endm\nagain\ns_branch end\nend:',
    '5: the nesting of the macro again passes the limit of 200',
  ],
  ['.rept 1 << 40\n.endr', '1: with this .rept, the number of expanded lines passes the limit of 5,000,000'],
  ['.fill 1 << 40, 4, 0', '1: the size of this .fill in bytes passes the limit of 268,435,456'],
  [`.long ${'('.repeat(5000)}`, '1: the expression nests deeper than the limit of 500'],
  [`.long x${'+1'.repeat(5000)}\nx = 1`, '1: the expression nests deeper than the limit of 500'],
  ['a = u\n.rept 40\na = a - a + a\n.endr\n.long a', '3: the work for one expression passes the limit of 1,000,000'],
])('%# costs one diagnostic', (text, expected) => {
  expect(messagesOf(text)).toEqual([typeof expected === 'string' ? expected : expect.stringMatching(expected)]);
});

test('an error inside a macro stands at the call, and leads to the line in the body', () => {
  const { diagnostics } = assembleSource('.macro put n\n  .byte \\n\n.endm\nput 1\nput 999');
  expect(diagnostics).toMatchObject([
    { range: { line: 4 }, related: [{ range: { line: 1, column: 2 }, message: 'in put' }] },
  ]);
});

test('the way a file was saved or pasted changes no byte', () => {
  const text = `${kernelWith('')}\n.text\nv_add_f32 v0, v1, v2\n`;
  const variants = [
    text.replaceAll('\n', '\r\n'),
    text.replaceAll('\n', '\r'),
    `\ufeff${text.trimEnd()}`,
    text.replaceAll(' ', '\u00a0'),
    text.replaceAll('\n', ' ; größe\n\n\t'),
    text.replace('v_add_f32', 'V_ADD_F32').replace('.rodata', '.RODATA'),
  ];
  for (const variant of variants) expect(assembleSource(variant).elf()).toEqual(assembleSource(text).elf());
});

const WORDS = [
  ...'a b: 1f 1: . , , = + - / ( ) " \\a % 0 1 4 -1 0x7fffffffffffffff v0 v[a] s0 @rel32@lo /* */ ; < >'.split(' '),
  '"a"',
];
const STARTS = [...DIRECTIVES.keys(), ...'.if .else .endif .amdhsa_next_free_vgpr a a: s_branch s_mov_b32'.split(' ')];
const line = fc
  .tuple(fc.constantFrom(...STARTS), fc.array(fc.constantFrom(...WORDS), { maxLength: 4 }))
  .map(([start, words]) => [start, ...words].join(' '));

test('no jumble of statements throws', () => {
  const property = fc.property(fc.array(line, { maxLength: 8 }), (lines) => {
    const assembly = assembleSource(lines.join('\n'));
    expect(assembly.functions.reduce((count, { first, end }) => count + end - first, 0)).toBe(
      assembly.instructions.length,
    );
    if (syntaxErrors(assembly).length === 0) expect(assembly.codeObject().imageSize).toBeGreaterThan(0);
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
});

test('after any edits, a cache gives what a fresh start gives', () => {
  const pieces = [
    '\n',
    '\n',
    '\r\n',
    '/*',
    '*/',
    ';',
    '1',
    'n = 2\n',
    'n = 70\n',
    's_nop n\n',
    'n: ',
    's_mov_b32 s0, n\n',
    '.long 0xbe8000ff\n',
  ];
  const edit = fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom('', ...pieces));
  const summary = (text: string, cache?: AssemblyCache) => {
    const { diagnostics, instructions } = assemble({ path: 'k.s', text }, { target: 'gfx900' }, cache);
    return [diagnostics, instructions.map(({ instruction, range }) => [instruction?.words, range])];
  };
  const property = fc.property(fc.array(edit, { minLength: 10, maxLength: 20 }), (edits) => {
    const cache = new AssemblyCache();
    let text = 'n = 1\ns_mov_b32 s0, n\n/* a\nb */\nv_mov_b32 v[n], 0\n';
    for (const [place, removed, inserted] of edits) {
      const start = place % (text.length + 1);
      text = text.slice(0, start) + inserted + text.slice(start + removed);
      expect(summary(text, cache)).toEqual(summary(text));
    }
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});
