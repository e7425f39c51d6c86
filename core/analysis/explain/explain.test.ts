import { describe, expect, test } from 'vitest';
import { cursorIn, kernel, type Setup } from '../../../test-support/source-model';
import { opcodesOf } from '../../isa/opcodes';
import { sampleInstruction } from '../../isa/sample';
import { defaultMachine } from '../../isa/target';
import { MAIN_TARGETS, targetNamed } from '../../isa/targets';
import { descriptorFieldsOf } from '../../object/descriptor-fields';
import { modifierWords } from '../assist/operand-words';
import { explainAt } from './explain';
import { toPlainText } from './explanation';
import { describeKeyword } from './glossary/keywords';
import { describeModifier } from './glossary/modifiers';
import { explainInstruction } from './instruction';

function hover(marked: string, setup?: Setup) {
  return toPlainText(explainAt(cursorIn(marked, setup))?.explanation ?? []);
}

const METADATA = `.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: k
    .symbol: k.kd
    .kernarg_segment_size: 12
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .sgpr_count: 16
    .vgpr_count: 8
    .max_flat_workgroup_size: 256
    .args:
      - { .name: pixels, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .offset: 8, .size: 4, .value_kind: by_value }
...
.end_amdgpu_metadata`;

describe('an instruction', () => {
  test('shows its meaning, operands and bits', () => {
    expect(hover('v_lsh$0rrev_b64 v[1:2], 5, v[3:4]')).toMatchInlineSnapshot(`
      "v_lshrrev_b64 · VOP3 · d73d0001 00020685 · gfx1201

      Shifts the second source, a 64-bit value, right by the first, filling with zeros.

        vdst.b64 = src1.b64 >> src0.u32

      Writes v[1:2] (vdst, b64). Reads v[3:4] (src1, b64), exec_lo. Takes 5 (src0, inline b32).

                  encoding op=829     clamp op_sel abs vdst=1
        d73d0001  110101   1100111101 0     0000   000 00000001
                  neg omod src2=0    src1=259  src0=133
        00020685  000 00   000000000 100000011 010000101"
    `);
  });

  test('of a VOPD pair shows both halves', () => {
    const text = hover('v_dual_mov_b32 v0, v1 :: v_dual_add$0_f32 v3, v2, v4');
    expect(text).toContain('v_dual_mov_b32 :: v_dual_add_f32 · VOPD');
    expect(text).toMatch(/Writes v0 \(vdst, b32\)[^]*Writes v3 \(vdst, f32\)/);
  });

  test('with an error still has its summary', () => {
    expect(hover('v_add$0_f32_e32 v0')).toBe('v_add_f32\n\nAdds two 32-bit floats.');
  });

  test.each(['gfx900', 'gfx950', 'gfx1030', 'gfx1201'])('of any opcode of %s has a diagram of all its bits', (name) => {
    const machine = defaultMachine(targetNamed(name));
    const wrong = opcodesOf(machine.target).filter((opcode, index) => {
      if (index % 3 !== 0) return false;
      const instruction = sampleInstruction(opcode, machine);
      const rows = toPlainText(explainInstruction(instruction, machine)).matchAll(/^ {2}[\da-f]{8} {2}([01 ]+)$/gm);
      return (
        [...rows].map(([, bits]) => Number.parseInt(bits.replaceAll(' ', ''), 2)).join() !== instruction.words.join()
      );
    });
    expect(wrong.map(({ mnemonic }) => mnemonic)).toEqual([]);
  });

  test('that branches says where to', () => {
    expect(hover('again: s_nop 0\ns_nop 0\ns_bra$0nch again')).toContain('The target is on line 1, 8 bytes back.');
  });

  test('s_delay_alu names the lines that it links', () => {
    const text = hover(`v_rcp_f32 v3, v0
      v_mov_b32 v1, 0
      v_mov_b32 v2, 0
      s_delay$0_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(TRANS32_DEP_1)
      v_mov_b32 v4, v1
      v_mov_b32 v5, v3`);
    expect(text).toContain('The instruction on line 5 waits for the vector ALU result from 2 back, on line 2.');
    expect(text).toContain('The instruction on line 6 waits for the transcendental result from 1 back, on line 1.');
  });

  test('that loads arguments names them, also through a copy of the pointer', () => {
    const load = (base: string) =>
      hover(kernel(`s_mov_b64 s[2:3], ${base}\ns_load$0_b96 s[4:6], s[2:3], 0`) + METADATA);
    expect(load('s[0:1]')).toContain(
      '- s[4:5] gets argument pixels (global_buffer, 8 bytes at offset 0)\n' +
        '- s6 gets argument 1 (by_value, 4 bytes at offset 8)',
    );
    expect(load('s[8:9]')).not.toContain('argument');
  });
});

describe('a line that expands', () => {
  test('lists what a macro call gives, under the comment of the macro', () => {
    expect(
      hover('; Clears two.\n.macro clear n\nv_mov_b32 v[\\n], 0\nv_mov_b32 v[\\n+1], 0\n.endm\ncl$0ear 4'),
    ).toMatchInlineSnapshot(`
      "clear · macro

        ; Clears two.
        .macro clear n

      Defined on line 2.

      This line gives 2 instructions, 8 bytes:

        v_mov_b32_e32 v4, 0  // 7e080280
        v_mov_b32_e32 v5, 0  // 7e0a0280"
    `);
  });

  test('lists each round of a repetition, and cuts a long list short', () => {
    const text = hover('i = 0\n.rept 50\ns_n$0op i\ni = i + 1\n.endr');
    expect(text).toContain('This line gives 50 instructions, 200 bytes');
    expect(text).toMatch(/s_nop 39 +\/\/ bf800027\n +\/\/ and 10 more/);
  });
});

describe('a register', () => {
  test('has its entry meaning', () => {
    expect(hover(kernel('s_load_b32 s4, s$0[0:1], 0'))).toContain('the entry, where s[0:1] is the kernarg pointer');
    expect(hover(kernel('s_mov_b32 s4, ttmp$09'))).toContain('ttmp9 is the workgroup id in x');
    expect(hover(kernel('s_mov_b32 s4, s$02'), { target: 'gfx900' })).toContain('s2 is the workgroup id in x');
    expect(hover(kernel('v_mov_b32 v2, v$01'))).toContain("the kernel's descriptor puts nothing in it");
  });

  test('lists the writes that reach it, on every path', () => {
    const text = hover(`base = 1
      v_mov_b32 v1, 7
      v_mov_b32 v1, 0
    again:
      v_add_f32 v2, $0v[base], v0
      v_mov_b32 v1, v2
      s_cbranch_scc0 again
      ds_store_b32 v0, v1`);
    expect(text).toMatchInlineSnapshot(`
      "v1 · 32 bits in each lane

      The value read here comes from:

      - line 3: v_mov_b32_e32 v1, 0
      - line 6: v_mov_b32_e32 v1, v2

      Its writes and reads run from line 3 to line 8."
    `);
  });

  test('that is written lists its readers', () => {
    expect(hover('v_mov_b32 v$01, 0\nds_store_b64 v0, v[1:2]\nv_mov_b32 v1, v1\nv_mov_b32 v2, v1')).toContain(
      'is read on line 2, line 3.',
    );
  });

  test('with a name of its own is described', () => {
    expect(hover('s_mov_b32 s0, exec$0_lo')).toContain('The execution mask');
    expect(hover('s_add_u32 nu$0ll, s0, s1')).toContain('Reads as zero');
  });
});

test('a symbol shows the value that the line saw', () => {
  expect(hover('n = 16\ns_mov_b32 s0, $0n\nn = 2\ns_nop 0')).toContain('n · 16 (0x10)');
  expect(hover('n = 0\n.rept 3\ns_nop $0n\nn = n + 1\n.endr')).toContain('n · in turn 0, 1, 2');
});

test("a kernel's name shows its resources", () => {
  expect(hover(`$0${kernel('v_mov_b32 v4, v0\ns_endpgm')}`)).toMatch(/k · kernel · 8 bytes[^]*Uses 5 VGPRs, 4 SGPRs/);
});

test('a constant has its other readings', () => {
  expect(hover('s_mov_b32 s0, 0x3f$0c00000')).toMatch(/u32 +1069547520[^]*f32 +1\.5\n[^]*bf16, low first +0, 1\.5/);
  expect(hover('s_mov_b32 s0, -$02')).toMatch(/hex +0xfffffffe[^]*i32 +-2/);
  expect(hover('s_mov_b32 s0, 7-$02')).toMatch(/hex +0x2\n/);
  expect(hover('s_mov_b32 s0, 0$010')).toMatch(/u32 +8\n/);
  expect(hover('v_mov_b32 v0, 0.$05')).toMatch(/f16 bits +0x3800\nf32 bits +0x3f000000\nf64 bits +0x3fe0000000000000/);
});

test('directives and modifiers are described, and comments are not', () => {
  expect(hover('.p2al$0ign 8')).toContain('Pads to a multiple of 2^n bytes');
  expect(hover('ds_load_b32 v0, v0 off$0set:16')).toContain('added to the address');
  expect(hover('s_nop 0 ; s_n$0op')).toBe('');
  expect(hover('/* a\n s_n$0op 0 */')).toBe('');
});

test.each(MAIN_TARGETS)('every modifier and descriptor field of $name is described', (target) => {
  const modifiers = new Set(opcodesOf(target).flatMap(modifierWords));
  expect([...modifiers].filter((word) => !describeModifier(word.replace(':', '')))).toEqual([]);
  expect([...descriptorFieldsOf(target).keys()].filter((name) => !describeKeyword(`.amdhsa_${name}`, 'gas'))).toEqual(
    [],
  );
});
