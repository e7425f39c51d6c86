import { describe, expect, test } from 'vitest';
import { assembleText, machineOf } from '../../test-support/instructions';
import { encode } from './encode';
import { targetsWithMnemonic } from './opcodes';
import { printInstruction } from './print';
import { namedRegister } from './register-names';
import type { WrittenModifier } from './statement';

/** The text that an error points at, and its message. */
function refusal(target: string, text: string) {
  const result = assembleText(text, target);
  return 'error' in result
    ? `${text.slice(result.error.start, result.error.end)} | ${result.error.message}`
    : 'accepted';
}

function check(target: string, text: string, expected: string) {
  expect(refusal(target, text)).toBe(expected);
}

describe('an error states the rule for', () => {
  test('widths', () => {
    check('gfx1201', 'v_lshrrev_b64 v1, 2, v[4:5]', 'v1 | v_lshrrev_b64 writes 64 bits: use v[1:2]');
    check('gfx1201', 'v_cmp_eq_u32 vcc, v0, v1', 'vcc | a lane mask has 32 bits in wave32: use vcc_lo');
    check(
      'gfx900',
      'global_load_dword v0, v[2:3], s[0:1]',
      'v[2:3] | the address of global_load_dword has 32 bits (beside a scalar base it is an offset): use v2',
    );
    check(
      'gfx1201',
      'image_load v0, [v1, v2], s[0:7] dmask:1 dim:3D',
      '[v1, v2] | with this dim and a16 it takes 3 address registers, listed as in [v0, v1, v2]',
    );
  });

  test('alignment', () => {
    check(
      'gfx900',
      's_load_dwordx4 s[2:5], s[0:1], 0',
      's[2:5] | 4 SGPRs must start at a multiple of 4, as s[0:3] does',
    );
    check(
      'gfx90a',
      'ds_read_b64 v[1:2], v0',
      'v[1:2] | on gfx90a, vector tuples must start at an even register, as v[0:1] does',
    );
    check('gfx908', 'ds_read_b64 v[1:2], v0', 'accepted');
  });

  test('the constant bus', () => {
    check(
      'gfx900',
      'v_add_f32 v0, s1, s2',
      's2 | v_add_f32 can read 1 scalar value (SGPR or literal) on gfx900, ' +
        'but this reads s1 and s2: move one to a VGPR',
    );
    check('gfx1030', 'v_add_f32 v0, s1, s2', 'accepted');
    check('gfx900', 'v_fma_f32 v0, s1, s1, 1.0', 'accepted');
    expect(refusal('gfx900', 'v_div_fmas_f32 v0, s1, v2, v3')).toContain('reads vcc (implicitly) and s1');
  });

  test('literals', () => {
    check(
      'gfx1201',
      's_add_co_u32 s0, 100, 200',
      '200 | an instruction has room for one literal and 0x64 is one already: put this one in a register',
    );
    expect(refusal('gfx942', 'v_mul_lo_u32 v0, v1, 100')).toMatch(/^100 .*VOP3 takes no literal on gfx942/);
    check('gfx900', 'v_add_f16 v0, 70000.0, v1', '70000.0 | 70000 is outside the range of f16');
  });

  test('VOPD pairs', () => {
    expect(refusal('gfx1100', 'v_dual_add_f32 v0, v1, v2 :: v_dual_mov_b32 v3, v5')).toMatch(
      /^v5 .*v1 and v5 are both in bank 1/,
    );
    expect(refusal('gfx1100', 'v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v2, v4')).toMatch(/^v2 .*one even and one odd/);
    expect(refusal('gfx1100', 'v_dual_and_b32 v0, v1, v2 :: v_dual_mov_b32 v3, v4')).toMatch(/only be the second half/);
  });

  test('offsets, also where LLVM would cut one short', () => {
    check(
      'gfx1030',
      'global_load_dword v0, v[0:1], off offset:2048',
      'offset:2048 | the offset of global_load_dword must be a number from -2048 to 2047, not 2048',
    );
    expect(refusal('gfx900', 'buffer_load_dword v0, off, s[0:3], 0 offset:4096')).toMatch(/from 0 to 4095, not 4096/);
  });

  test('kinds of operand', () => {
    check(
      'gfx1201',
      'v_add_f32_e32 v0, v1, s2',
      's2 | src1 of v_add_f32_e32 must be a VGPR, not an SGPR; without _e32 it would assemble',
    );
    expect(refusal('gfx942', 'global_atomic_add v0, v[2:3], a1, off sc0')).toMatch(/all VGPRs or all AGPRs/);
    expect(refusal('gfx942', 'global_atomic_add v0, v[2:3], v1, off')).toMatch(/a destination exactly when it has sc0/);
    expect(refusal('gfx1100', 'v_add_f16 v0.l, v1, v2.l')).toMatch(/^v1 .*use v1.l or v1.h/);
  });

  test('the index of a sparse matrix, which has more keys in wave64', () => {
    const wave64 = { ...machineOf('gfx1201'), waveSize: 64 } as const;
    expect(
      assembleText('v_swmmac_f32_16x16x32_f16 v[0:3], v[4:5], v[8:11], v20 index_key:3', wave64),
    ).not.toHaveProperty('error');
    check(
      'gfx1201',
      'v_swmmac_f32_16x16x32_f16 v[0:7], v[8:11], v[12:19], v20 index_key:3',
      'index_key:3 | in wave32, index_key must be a number from 0 to 1, not 3',
    );
  });

  test('modifiers', () => {
    check(
      'gfx1201',
      'global_load_b32 v0, v[0:1], off glc',
      'glc | global_load_b32 has no modifier glc: it takes offset, th and scope',
    );
    check('gfx900', 'ds_read_b32 v0, v1 ofset:4', 'ofset:4 | ds_read_b32 has no modifier ofset; did you mean offset?');
    check('gfx900', 'v_add_f32 v0, v1, v2 mul:2 clamp', 'clamp | clamp must come before mul');
    expect(refusal('gfx1030', 'v_mov_b32 v0, v1 row_bcast:15')).toMatch(/gfx1030 has no row_bcast: .* row_share/);
  });
});

describe('a mnemonic that the target lacks', () => {
  test('gets a suggestion if it is misspelled', () => {
    check(
      'gfx1201',
      'v_ad_f32_e32 v0, v1, v2',
      'v_ad_f32_e32 | unknown instruction v_ad_f32_e32; did you mean v_add_f32_e32?',
    );
  });

  test('says where it exists and what it is called here', () => {
    check(
      'gfx942',
      's_load_b64 s[0:1], s[2:3], 0',
      's_load_b64 | gfx942 has no s_load_b64 (it exists on gfx1100, gfx1150 and gfx1201): ' +
        'here it is called s_load_dwordx2',
    );
    expect(refusal('gfx1201', 'v_addc_co_u32 v0, vcc, v1, v2, vcc')).toMatch(/here it is called v_add_co_ci_u32$/);
    expect(refusal('gfx1201', 'v_mac_f32 v0, v1, v2')).toMatch(/use v_fmac_f32$/);
  });

  test('can be looked up, with suffixes and aliases', () => {
    expect(targetsWithMnemonic('v_mfma_f32_32x32x8f16').map(({ name }) => name)).toEqual([
      'gfx908',
      'gfx90a',
      'gfx942',
      'gfx950',
    ]);
    expect(targetsWithMnemonic('v_max_num_f32_e32').map(({ name }) => name)).toEqual(['gfx1201']);
  });
});

describe('with widened registers', () => {
  function widened(target: string, mnemonic: string, registers: string, ...modifiers: [string, number][]) {
    const machine = machineOf(target);
    const span = { start: 0, end: 0 };
    const operands = registers.split(' ').flatMap((name) => {
      const value = namedRegister(name, machine.target);
      return value ? [{ ...span, value }] : [];
    });
    const written = modifiers.map(([name, value]): WrittenModifier => ({ ...span, name, value }));
    const result = encode({ mnemonic, mnemonicSpan: span, operands, modifiers: written }, machine, {
      widenRegisters: true,
    });
    return 'error' in result ? result.error.message : printInstruction(result.instruction, machine);
  }

  test('a single register starts a tuple, and modifiers come in any order', () => {
    expect(widened('gfx900', 'buffer_load_dwordx2', 'v2 v0 s8 s1', ['slc', 1], ['glc', 0], ['offen', 1])).toBe(
      'buffer_load_dwordx2 v[2:3], v0, s[8:11], s1 offen slc',
    );
  });

  test('vcc shrinks in wave32, and alignment still counts', () => {
    expect(widened('gfx1030', 'v_cmp_eq_u32', 'vcc v0 v1')).toBe('v_cmp_eq_u32_e32 vcc_lo, v0, v1');
    expect(widened('gfx900', 's_mov_b64', 's1 s2')).toMatch(/must start at an even register/);
  });
});
