import { expect, test } from 'vitest';
import { check, programOf } from '../../test-support/debug-transcript';
import { describeWithLlvm, llvm } from '../../test-support/tools';

/** The operations of AMD's compiler, which isn't to be had, by their names in llvm-dwarfdump. */
const OPERATIONS = {
  regx: '.byte 0x90; .uleb128',
  constu: '.byte 0x10; .uleb128',
  deref_size: '.byte 0x94,',
  piece: '.byte 0x93,',
  mul: '.byte 0x1e',
  shr: '.byte 0x25',
  plus: '.byte 0x22',
  stack_value: '.byte 0x9f',
  skip: '.byte 0x2f; .short',
  LLVM_form_aspace_address: '.byte 0xe9, 2',
  LLVM_push_lane: '.byte 0xe9, 3',
  LLVM_offset: '.byte 0xe9, 4',
  LLVM_offset_uconst: '.byte 0xe9, 5,',
  LLVM_undefined: '.byte 0xe9, 8',
  LLVM_aspace_bregx: '.byte 0xe9, 9; .uleb128',
  LLVM_piece_end: '.byte 0xe9, 10',
  LLVM_extend: '.byte 0xe9, 11,',
  LLVM_select_bit_piece: '.byte 0xe9, 12,',
};

const [EXEC, S4, S33, V1, V2] = [17, 36, 65, 2561, 2562];
const OWN_LANE = 'LLVM_push_lane; constu 4; mul; LLVM_offset';
const IN_LANE = 'constu 5; LLVM_form_aspace_address';
const SELECT = 'LLVM_select_bit_piece 32, 64';

const LOCATIONS = {
  inVector: `regx ${V1}; ${OWN_LANE}`,
  inLaneThree: `regx ${V1}; LLVM_offset_uconst 12`,
  onStack: `regx ${S33}; deref_size 4; constu 6; shr; constu 8; plus; stack_value; deref_size 4; ${IN_LANE}`,
  spilled: `constu 6; LLVM_aspace_bregx ${S33}, 0; constu 512; LLVM_offset; ${OWN_LANE}`,
  inLds: 'constu 20; constu 3; LLVM_form_aspace_address',
  halves: `regx ${S4}; piece 2; regx ${V1}; ${OWN_LANE}; piece 2; LLVM_piece_end`,
  chosen: `regx ${S4}; LLVM_extend 32, 64; regx ${V2}; regx ${EXEC}; deref_size 8; ${SELECT}; ${OWN_LANE}`,
  gone: 'LLVM_undefined',
  endless: 'skip -3',
};

const CODE = `
  s_add_u32 s0, s0, s5
  s_mov_b32 s33, 256
  s_mov_b32 s4, 9
  v_add_u32 v1, 100, v0
  v_add_u32 v2, 200, v0
  buffer_store_dword v2, off, s[0:3], s33 offset:8
  v_lshlrev_b32 v3, 2, v0
  ds_write_b32 v3, v1
  s_mov_b64 exec, 0xff
  .loc 1 2 prologue_end
  s_endpgm`;

function assemblyWith(source: string) {
  const variables = Object.entries(LOCATIONS).flatMap(([name, expression]) => [
    `.byte 3; .asciz "${name}"; .long .Lint - .Lunit; .byte .L${name}_end - .L${name}; .L${name}:`,
    ...expression.split('; ').map((operation) => operation.replace(/^\w+/, (word) => OPERATIONS[word])),
    `.L${name}_end:`,
  ]);
  const abbreviations = [
    '1, 0x11, 1, 0x10, 0x17',
    '2, 0x2e, 1, 0x03, 0x08, 0x11, 0x01, 0x12, 0x06',
    '3, 0x34, 0, 0x03, 0x08, 0x49, 0x13, 0x02, 0x18',
    '4, 0x24, 0, 0x03, 0x08, 0x3e, 0x0b, 0x0b, 0x0b',
  ];
  return `.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
    .file 1 "${source.replaceAll('\\', '/')}"; .text; .globl main; .p2align 8; .type main,@function; main:; .loc 1 1
    ${CODE}
    .Lend:; .rodata; .p2align 6; .amdhsa_kernel main; .amdhsa_next_free_vgpr 4; .amdhsa_next_free_sgpr 40
    .amdhsa_user_sgpr_private_segment_buffer 1; .amdhsa_system_sgpr_private_segment_wavefront_offset 1
    .amdhsa_private_segment_fixed_size 32; .amdhsa_group_segment_fixed_size 256; .end_amdhsa_kernel
    .section .debug_abbrev,"",@progbits; ${abbreviations.map((row) => `.byte ${row}, 0, 0`).join('; ')}; .byte 0
    .section .debug_info,"",@progbits; .Lunit:; .long .Lunit_end - .Lunit - 4; .short 4; .long 0; .byte 8
    .byte 1; .long 0; .Lint:; .byte 4; .asciz "int"; .byte 5, 4; .byte 2; .asciz "main"; .quad main; .long .Lend - main
    ${variables.join('\n')}
    .byte 0, 0; .Lunit_end:`.replaceAll('; ', '\n');
}

describeWithLlvm("AMD's extensions to DWARF", () => {
  test('find a variable in any lane and any memory', async () => {
    const source = programOf('void main() {\n  finish();\n}\n', 'main.c');
    const program = source.replace(/c$/, 'o');
    const flags = ['-triple=amdgcn-amd-amdhsa', '-mcpu=gfx900', '-filetype=obj', '-o', program];
    llvm('llvm-mc', flags, assemblyWith(source));
    const dumped = llvm('llvm-dwarfdump', [program]).replaceAll('DW_OP_LLVM_user ', '');
    expect(dumped.match(/(?<=DW_OP_)\w+/g)).toEqual(
      Object.values(LOCATIONS)
        .join('; ')
        .match(/[a-z_]{3,}/gi),
    );

    await check(
      { program, block: [64], args: [] },
      `
      > break finish
      > start
      breakpoint in (0,0,0)/0 lane 0: finish()
      > lane 7
      focus in (0,0,0)/0 lane 7: finish()
      > info locals
      inVector = 107
      inLaneThree = 103
      onStack = 207
      spilled = 207
      inLds = 105
      halves = ${107 * 65536 + 9}
      chosen = 207
      gone = <optimized out>
      endless = <optimized out>
      > onStack@8
      208
      > inVector@8
      <optimized out while the lane is inactive>`,
      [source],
    );
  });
});
