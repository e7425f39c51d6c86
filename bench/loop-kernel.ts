/** Beyond all that is loaded, so that the sanitizer finds no race. */
const RESULTS_OFFSET = 1 << 20;

/** The lines of a gfx1201 loop over straight code with loads and stores. s2 gives the number of turns. */
export function loopKernel(instructions: number): string[] {
  return [
    // Each of 2,048 workgroups has words of its own.
    's_and_b32 s3, ttmp9, 0x7ff',
    'v_lshl_add_u32 v1, s3, 6, v0',
    'v_lshlrev_b32 v1, 2, v1',
    '.Lloop:',
    ...Array.from({ length: instructions }, (_, index) => instructionAt(index)),
    's_sub_co_u32 s2, s2, 1',
    's_cmp_lg_u32 s2, 0',
    's_cbranch_scc1 .Lloop',
    's_endpgm',
  ];
}

export function loopLaunch(program: string, grid: number, turns: number): object {
  const buffers = { data: { type: 'f32', count: 1 << 20, fill: 'iota' } };
  return {
    program,
    target: 'gfx1201',
    grid: [grid],
    block: [64],
    buffers,
    registers: { 's[0:1]': '&data', s2: turns },
  };
}

function instructionAt(index: number): string {
  const register = (distance: number): string => `v${2 + ((index + distance) % 120)}`;
  const instructions = [
    `global_load_b32 ${register(0)}, v1, s[0:1] offset:${index * 4}`,
    's_wait_loadcnt 0',
    `v_fma_f32 ${register(0)}, ${register(7)}, ${register(19)}, ${register(118)}`,
    `v_add_nc_u32 ${register(0)}, ${index}, ${register(3)}`,
    `s_add_co_u32 s4, s4, ${index}`,
    `v_cmp_lt_f32 vcc_lo, ${register(1)}, ${register(2)}`,
    `v_cndmask_b32 ${register(0)}, ${register(5)}, ${register(9)}, vcc_lo`,
    `v_mul_f32 ${register(0)}, ${register(11)}, ${register(13)}`,
    `v_xor_b32 ${register(0)}, s4, ${register(17)}`,
    `global_store_b32 v1, ${register(119)}, s[0:1] offset:${RESULTS_OFFSET}`,
  ];
  return instructions[index % instructions.length] ?? '';
}
