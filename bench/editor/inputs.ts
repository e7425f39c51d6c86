/** Long files of the kinds that people open. None draws a warning. */
import { execFileSync } from 'node:child_process';
import { assemble } from '../../core/assembler/assemble';
import { hex } from '../../core/support/wording';
import { BENCHMARKS } from '../kernels';
import { sourceOf } from '../simulator';

export interface Input {
  readonly language: 'amdgpu' | 'sp3';
  readonly lines: readonly string[];
  /** The lines at which to type and to hover. */
  readonly instruction: RegExp;
  /** Starts at a use of a label or a symbol. */
  readonly name: RegExp;
}

export const TARGET = 'gfx942';

export const INPUTS: Readonly<Record<string, () => Input>> = {
  compiled: () => compilerOutput(100_000),
  million: () => compilerOutput(1_000_000),
  kernel: longKernel,
  words: longKernelAsWords,
  macros: macroKernel,
  sp3: sp3Shader,
};

const STATE_TARGET = `.amdgcn_target "amdgcn-amd-amdhsa--${TARGET}"`;
const VECTOR_INSTRUCTION = /^\s*v_\w+ v[\d[]/;
const BRANCH_TARGET = /(?<=s_cbranch_\w+ )\S/;
/** The places that a tile's registers take in turn, so that lines differ as they do in generated code. */
const REGISTER_GROUPS = 29;

/** The simulator's benchmark kernels, over and over under new names. */
function compilerOutput(lineCount: number): Input {
  const flags = ['-O2', '-w', '-S', '--target=amdgcn-amd-amdhsa', `-mcpu=${TARGET}`, '-nogpulib', '-o', '-'];
  const bodies = BENCHMARKS.filter(({ name }) => name !== 'calls').map((benchmark) => {
    const output = execFileSync('clang-22', [...flags, sourceOf(benchmark)], { encoding: 'utf8' });
    return `${output.slice(output.indexOf('\t.text'), output.indexOf('.end_amdhsa_kernel'))}.end_amdhsa_kernel`;
  });
  const lines = [STATE_TARGET];
  for (let copy = 0; lines.length < lineCount; copy++) {
    const body = bodies[copy % bodies.length] ?? '';
    lines.push(...body.replaceAll(/\bbench\b|\.L\w+/g, `$&_${copy}`).split('\n'));
  }
  return { language: 'amdgpu', lines, instruction: VECTOR_INSTRUCTION, name: BRANCH_TARGET };
}

/** One step of an unrolled product. `register` spells the tile's registers from its first, and so many of them. */
function tile(register: (first: number, count?: number) => string, offset: string, skip: string): string[] {
  return [
    `global_load_dwordx4 ${register(0, 4)}, v0, s[2:3] offset:${offset}`,
    `ds_read_b64 ${register(4, 2)}, v0 offset:${offset}`,
    `s_add_u32 s4, s4, ${offset}`,
    's_waitcnt vmcnt(0) & lgkmcnt(0)',
    ...[0, 1, 2, 3].map((column) => `v_fmac_f32 v1, ${register(column)}, ${register(4 + (column % 2))}`),
    `v_mul_f32 ${register(6)}, v1, ${register(0)}`,
    's_cmp_lt_u32 s4, s5',
    `s_cbranch_scc1 ${skip}`,
    `v_max_f32 ${register(7)}, ${register(6)}, ${register(1)}`,
    `global_store_dword v0, ${register(7)}, s[2:3] offset:${offset}`,
    `${skip}:`,
  ].map((line) => `  ${line}`);
}

const PROLOGUE = [
  's_load_dwordx2 s[2:3], s[0:1], 0',
  's_mov_b32 s4, 0',
  's_movk_i32 s5, 999',
  'v_mov_b32 v1, 0',
  's_waitcnt lgkmcnt(0)',
];

function kernelAround(body: readonly string[]): string[] {
  const fields = [
    'next_free_vgpr 256',
    'next_free_sgpr 8',
    'accum_offset 256',
    'user_sgpr_kernarg_segment_ptr 1',
    'group_segment_fixed_size 4096',
  ];
  const descriptor = [
    '.rodata',
    '.amdhsa_kernel long',
    ...fields.map((field) => `.amdhsa_${field}`),
    '.end_amdhsa_kernel',
  ];
  return [STATE_TARGET, '.text', 'long:', ...body, ...descriptor];
}

function unrolledTiles(count: number): string[] {
  return Array.from({ length: count }, (_, step) => {
    const base = 8 + 8 * (step % REGISTER_GROUPS);
    const register = (first: number, width = 1): string =>
      width === 1 ? `v${base + first}` : `v[${base + first}:${base + first + width - 1}]`;
    return tile(register, String(16 * (step % 32)), `skip_${step}`);
  }).flat();
}

function longKernel(): Input {
  const lines = kernelAround([...PROLOGUE, ...unrolledTiles(7150), 's_endpgm']);
  return { language: 'amdgpu', lines, instruction: VECTOR_INSTRUCTION, name: BRANCH_TARGET };
}

/** Some libraries ship their kernels as `.long` lines. */
function longKernelAsWords(): Input {
  const text = kernelAround([...PROLOGUE, ...unrolledTiles(7700), 's_endpgm']).join('\n');
  const body = assemble({ path: 'long.s', text }).instructions.map(
    ({ instruction }) => `.long ${instruction?.words.map(hex).join(', ')}`,
  );
  return { language: 'amdgpu', lines: kernelAround(body), instruction: /^\.long/, name: /^long(?=:)/ };
}

function fromBase(first: number, count = 1): string {
  return count === 1 ? `v[base+${first}]` : `v[base+${first}:base+${first + count - 1}]`;
}

/** 4,000 calls of a macro that calls others, and works out its registers. */
function macroKernel(): Input {
  const macros = [
    '.macro require condition',
    '  .if !(\\condition)',
    '    .error "out of registers"',
    '  .endif',
    '.endm',
    '.macro allocate name, group',
    `  \\name = 8 + 8 * (\\group % ${REGISTER_GROUPS})`,
    '  require \\name+8<=256',
    '.endm',
    '.macro tile step',
    '  allocate base, \\step',
    '  distance = 16 * (\\step % 32)',
    ...tile(fromBase, 'distance', 'skip_\\@'),
    '.endm',
  ];
  const calls = Array.from({ length: 4000 }, (_, step) => `tile ${step}`);
  const lines = kernelAround([...macros, ...PROLOGUE, ...calls, 's_endpgm']);
  return { language: 'amdgpu', lines, instruction: VECTOR_INSTRUCTION, name: /base(?=\+)/ };
}

/** 250 functions, each called in a loop: 52,000 instructions. */
function sp3Shader(): Input {
  const names = Array.from({ length: 250 }, (_, number) => `tile_${number}`);
  const functions = names.flatMap((name, number) => [
    `function ${name}(step)`,
    `  var base = 8 + 8 * ((step + ${number}) % ${REGISTER_GROUPS})`,
    ...tile(fromBase, '16 * step', 'skip'),
    'end',
  ]);
  const loops = names.flatMap((name) => ['for var step = 0; step < 16; step++', `  ${name}(step)`, 'end']);
  const lines = [...functions, 'shader main', 'asic(MI300)', 'type(CS)', ...PROLOGUE, ...loops, 's_endpgm', 'end'];
  return { language: 'sp3', lines, instruction: VECTOR_INSTRUCTION, name: /tile_\d+(?=\()/ };
}
