import { expect, test } from 'vitest';
import { assembleSource, kernelWith } from '../../test-support/assembler';
import { printInstruction } from '../isa/print';
import { assemble } from './assemble';
import type { SourceOptions } from './assembly';

function listing(text: string) {
  const { instructions, machine } = assembleSource(text);
  return instructions.map(({ instruction, address, site, branchTarget }) => {
    const printed = instruction === undefined ? '?' : printInstruction(instruction, machine);
    const arrow = branchTarget === undefined ? '' : ` -> ${branchTarget}`;
    return `${address.toString(16)} line ${site.line + 1}: ${printed}${arrow}`;
  });
}

test('a bad line keeps its place, and a branch can lead to it', () => {
  expect(listing('s_branch bad\ns_nop 1\nbad: v_mov_b32 v0\ns_endpgm')).toEqual([
    '1000 line 1: s_branch 1 -> 2',
    '1004 line 2: s_nop 1',
    '1008 line 3: ?',
    '1008 line 4: s_endpgm',
  ]);
});

test('a branch leads over padding, which is no instruction', () => {
  expect(
    listing('s_branch next\nnext:\n.p2align 4\ns_endpgm\n.p2alignl 5, 0xbf800000\n.fill 4, 4, 0xbf800000'),
  ).toEqual(['1000 line 1: s_branch 0 -> 1', '1010 line 4: s_endpgm']);
});

test('words among code are instructions, however the lines divide them', () => {
  const text =
    '.long 0xbe8000ff\n.long 0xbf800001\n.long 0xbf800002, 0xbf82fffc\n.long 0xffffffff\n.fill 1, 4, 0xbf800003';
  expect(listing(text)).toEqual([
    '1000 line 1: s_mov_b32 s0, 0xbf800001',
    '1008 line 3: s_nop 2',
    '100c line 3: s_branch 65532 -> 0',
    '1010 line 4: ?',
    '1014 line 5: s_nop 3',
  ]);
});

test('an instruction knows the calls that led to it', () => {
  const [placed] = assembleSource(
    '.macro inner r\n  v_mov_b32 \\r, 0\n.endm\n.macro outer\n inner v1\n.endm\nouter',
  ).instructions;
  expect(placed?.range).toEqual({ file: 'k.s', line: 1, column: 2, endColumn: 17 });
  expect(placed?.call).toMatchObject({
    name: 'inner',
    range: { line: 4 },
    caller: { name: 'outer', range: { line: 6 } },
  });
  expect(placed?.site.line).toBe(6);
});

test('a literal shows the distance that will really be added', () => {
  const text = 's_getpc_b64 s[0:1]\ns_add_u32 s0, s0, table@rel32@lo+4\n.rodata\ntable: .long 1';
  expect(listing(text)[1]).toBe('1004 line 2: s_add_u32 s0, s0, 0xffc');
  expect(assembleSource(text).instructions[1]?.reference).toBe('table');
});

test('a variable has the value that it had at each instruction', () => {
  const { symbols } = assembleSource('i = 5\n.rept 3\ns_nop i\ni = i + 1\n.endr\nhere:');
  expect([0, 1, 2].map((index) => symbols.get('i')?.valueAt(index))).toEqual([5n, 6n, 7n]);
  expect(symbols.get('i')).toMatchObject({ kind: 'variable', value: 8n, range: { line: 0 } });
  expect(symbols.get('here')).toMatchObject({ kind: 'label', value: 0x100cn });
});

test('code is divided among bare code, functions and kernels', () => {
  const { functions } = assembleSource(`s_nop 0
.type helper,@function
helper: s_setpc_b64 s[30:31]
_Z4axpyPf: s_nop 0
.globl inside
inside: s_endpgm
.rodata
.amdhsa_kernel _Z4axpyPf
  .amdhsa_next_free_vgpr 2 + 3
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel`);
  expect(functions.map(({ name, kind, first, end, size }) => [name, kind, first, end, size])).toEqual([
    ['', 'bare', 0, 1, 4],
    ['helper', 'function', 1, 2, 4],
    ['_Z4axpyPf', 'kernel', 2, 4, 8],
  ]);
  expect(functions[2]?.kernel).toMatchObject({ plainName: 'axpy', entry: 0x1008, descriptor: { vgprs: 8 } });
  expect(functions[2]?.kernel?.fields.get('next_free_vgpr')).toMatchObject({
    value: 5,
    range: { line: 8, column: 25, endColumn: 30 },
  });
});

test('only branches that are never taken are inactive', () => {
  const text = '.irp n, 0, 1\n.if \\n\ns_nop 1\n.elseif 0\ns_nop 2\ns_nop 3\n.else\ns_nop 4\n.endif\n.endr';
  expect(assembleSource(text).inactiveLines).toEqual([{ file: 'k.s', firstLine: 4, lastLine: 5 }]);
});

test('includes are sought beside the file that names them, then in the include paths', () => {
  const files: Record<string, string> = { 'lib/a.inc': '.include "b.inc"', 'lib/b.inc': '\ns_nop N', 'b.inc': 'wrong' };
  const assembly = assembleSource('.include "a.inc"', {
    includePaths: ['lib'],
    defines: { N: '2 + 1' },
    readFile: (path) => files[path.replaceAll('\\', '/')],
  });
  expect(assembly.diagnostics).toEqual([]);
  expect(assembly.includes).toHaveLength(2);
  expect(assembly.instructions).toMatchObject([{ range: { line: 1 }, instruction: { words: [0xbf800003] } }]);
});

test('instructions keep the place that .loc gives them', () => {
  const text = '.file 0 "/src" "main.c"\n.file 1 "util.h"\n.loc 0 3 1\ns_nop 0\n.loc 1 9 2 is_stmt 0\ns_nop 0';
  expect(assembleSource(text).instructions.map((placed) => placed.origin)).toMatchObject([
    { file: '/src/main.c', line: 3, column: 1, isStatement: true },
    { file: '/src/util.h', line: 9, column: 2, isStatement: false },
  ]);
});

test("llvm-objdump's listing is source too", () => {
  const { diagnostics, functions } = assembleSource(`
k.co:\tfile format elf64-amdgpu

Disassembly of section .text:

0000000000001000 <first>:
\ts_nop 0     // 000000001000: BF800000
0000000000001004 <loop>:
\ts_branch loop   // 000000001004: BF82FFFF <loop>
\t\t...
0000000000001100 <second>:
\ts_endpgm`);
  expect(diagnostics).toEqual([]);
  expect(functions.map(({ name, end }) => [name, end])).toEqual([
    ['first', 2],
    ['second', 3],
  ]);
});

function machineOf(text: string, options: SourceOptions = {}) {
  const { machine, targetOrigin, diagnostics } = assemble({ path: 'k.s', text }, options);
  return [
    `${machine.target.name} wave${machine.waveSize} from ${targetOrigin}`,
    ...diagnostics.map(({ message }) => message),
  ].join('; ');
}

const STATED = '.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"\n';
const RUN_LINE = '; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -mattr=+wavefrontsize64 < %s\n';
const descriptor = (field: string) => `${kernelWith(`.amdhsa_${field}`)}\n.text\n`;

test('the target comes from the file, the option, a RUN line, the setting, and last the instructions', () => {
  const setting = { fallbackTarget: 'gfx908' };
  expect(machineOf(STATED, setting)).toBe('gfx1030 wave32 from file');
  expect(machineOf('s_nop 0\n.amd_amdgpu_isa "amdgcn----gfx906"', setting)).toBe('gfx906 wave64 from file');
  expect(machineOf('.hsa_code_object_isa 9, 0, 10, "AMD", "AMDGPU"', setting)).toBe('gfx90a wave64 from file');
  expect(machineOf(RUN_LINE, { ...setting, target: 'gfx900' })).toBe('gfx900 wave64 from option');
  expect(machineOf(RUN_LINE, setting)).toBe('gfx1100 wave64 from run-line');
  expect(machineOf('s_nop 0', setting)).toBe('gfx908 wave64 from setting');
  expect(machineOf('s_wait_kmcnt 0')).toBe('gfx1201 wave32 from instructions');
  expect(machineOf('s_nop 0')).toBe('gfx942 wave64 from default');
});

test('operands and descriptor fields tell targets apart where mnemonics do not', () => {
  expect(machineOf('global_load_dword v0, v[2:3], off glc')).toBe('gfx90a wave64 from instructions');
  expect(machineOf(`${'v_lshlrev_b64 v[2:3], 1, v[4:5]\n'.repeat(9)}v_lshlrev_b64 v[1:2], 1, v[4:5]`)).toBe(
    'gfx908 wave64 from instructions',
  );
  expect(machineOf('global_load_dword v0, v[2:3], off dlc')).toBe('gfx1030 wave32 from instructions');
  expect(machineOf(`${descriptor('ieee_mode 0')}v_mac_f32 v0, v1, v2`)).toBe('gfx908 wave64 from instructions');
});

test('lines that are never reached say nothing about the target', () => {
  const unused = '.macro unused\ns_wait_kmcnt 0\ns_wait_loadcnt 0\n.endm\n';
  expect(machineOf(`${unused}v_mac_f32 v0, v1, v2`)).toBe('gfx90a wave64 from instructions');
});

test('a file that refuses all targets but its own gets its own', () => {
  const guard = '.if .amdgcn.gfx_generation_number != 12\n.error "wrong GPU"\n.end\n.endif\n';
  const readFile = () => `${guard}s_nop 0\n.if 0\ns_wait_kmcnt 0\n.endif`;
  expect(machineOf('.include "body.inc"', { readFile })).toBe('gfx1201 wave32 from instructions');
});

test('an option that contradicts the file is one error that names both', () => {
  expect(machineOf(`${STATED}s_clause 1`, { target: 'gfx900' })).toBe(
    'gfx1030 wave32 from file; the file is for gfx1030, but the target given is gfx900',
  );
});

test('a descriptor decides the wave size, also for the lines above it', () => {
  const compare = 'v_cmp_eq_u32 vcc, v0, v1\n';
  expect(machineOf(`${STATED}${compare}w = 0\n${descriptor('wavefront_size32 w')}`)).toBe('gfx1030 wave64 from file');
  expect(machineOf(`${STATED}${compare}`, { fallbackWaveSize: 64 })).toBe('gfx1030 wave64 from file');
  expect(machineOf(STATED + descriptor('wavefront_size32 1'), { fallbackWaveSize: 64 })).toBe(
    'gfx1030 wave32 from file',
  );
  expect(machineOf(`${STATED}v_cmp_eq_u32 vcc_lo, v0, v1\n${descriptor('wavefront_size32 0')}`)).toBe(
    "gfx1030 wave64 from file; this is wave32 code, but the kernel's descriptor asks for wave64",
  );
});

test('under .altmacro, a file that fails with bare parameters is read as older versions of LLVM read it', () => {
  const text = '.altmacro\n.macro wait vmcnt\ns_waitcnt vmcnt(\\vmcnt)\n.endm\nwait %1+2';
  expect(listing(text)).toEqual(['1000 line 5: s_waitcnt vmcnt(3)']);
});

test('a version 2 file may give a register pair as the offset from a scalar base', () => {
  const load = 'global_load_dword v0, v[2:3], s[0:1]';
  expect(listing(`.hsa_code_object_version 2, 0\n${load}`)).toEqual(['1000 line 2: global_load_dword v0, v2, s[0:1]']);
  expect(listing(load)).toEqual(['1000 line 1: ?']);
});

test("another processor's assembly has no code and no diagnostics", () => {
  expect(assembleSource('main:\n  pushq %rbp\n  retq')).toMatchObject({
    dialect: 'foreign',
    diagnostics: [],
    instructions: [],
  });
});

test('a version 2 header suggests a target without a unified register file', () => {
  const text = '.amdgpu_hsa_kernel k\nk:\n.amd_kernel_code_t\n.end_amd_kernel_code_t\ns_endpgm';
  expect(assemble({ path: 'k.s', text }).machine.target.name).toBe('gfx908');
});
