import { describe, expect, test } from 'vitest';
import { instructionOf, machineOf } from '../../test-support/instructions';
import { seededRandom } from '../../test-support/random';
import { randomEncoding } from '../../test-support/random-instructions';
import { branchDistance } from './branch';
import { decode } from './decode';
import { encodingFields } from './encoding-fields';
import { opcodesOf } from './opcodes';
import { printInstruction } from './print';
import { FIRST_AGPR, Scalar } from './registers';
import { sampleInstruction } from './sample';
import { defaultMachine } from './target';
import { MAIN_TARGETS, TARGETS } from './targets';

function operandsOf(text: string, target: string) {
  return Object.fromEntries(instructionOf(text, target).operands.map(({ role, value }) => [role, value]));
}

function fieldsOf(text: string, target: string) {
  const fields = encodingFields(instructionOf(text, target), machineOf(target));
  return fields.map(({ name, low, width, value }) => `${name} ${low + width - 1}:${low}=${value}`).join(', ');
}

describe('a decoded instruction', () => {
  test('numbers registers alike on every generation', () => {
    const m0 = { kind: 'scalar', index: Scalar.m0, count: 1 };
    expect(operandsOf('s_mov_b32 m0, 0', 'gfx900').sdst).toEqual(m0);
    expect(operandsOf('s_mov_b32 m0, 0', 'gfx1201').sdst).toEqual(m0);
    expect(operandsOf('ds_read_b64 a[2:3], v0', 'gfx942').vdst).toEqual({
      kind: 'vector',
      index: FIRST_AGPR + 2,
      count: 2,
    });
  });

  test('lists sources in written order, with constants and carries', () => {
    expect(operandsOf('v_fmamk_f32 v0, -4.0, 0x1234, v2', 'gfx1100')).toMatchObject({
      src0: { kind: 'inlineFloat', value: -4 },
      src1: { kind: 'literal', value: 0x1234 },
      src2: { kind: 'vector', index: 2 },
    });
    const vcc = { kind: 'scalar', index: Scalar.vccLo, count: 2 };
    expect(operandsOf('v_addc_co_u32 v0, vcc, v1, v2, vcc', 'gfx900')).toMatchObject({ sdst: vcc, src2: vcc });
  });

  test('has a signed offset, and a scalar offset only where a register is written', () => {
    expect(instructionOf('global_load_b32 v0, v0, s[0:1] offset:-8', 'gfx1201').modifiers).toEqual({ offset: -8 });
    for (const target of ['gfx900', 'gfx1030', 'gfx1201']) {
      expect(instructionOf('s_load_dword s0, s[0:1], -4', target).modifiers).toEqual({ offset: -4 });
      expect(operandsOf('s_load_dword s0, s[0:1], -4', target)).not.toHaveProperty('soffset');
      expect(instructionOf('s_load_dword s0, s[0:1], s7', target).modifiers).toEqual({});
      expect(operandsOf('s_load_dword s0, s[0:1], s7', target).soffset).toMatchObject({ index: 7 });
    }
  });

  test('names the half of a 16-bit operand in either encoding', () => {
    const high = { kind: 'vector', index: 1, count: 1, half: 'high' };
    expect(operandsOf('v_add_f16_e32 v0.l, v1.h, v2.l', 'gfx1201').src0).toEqual(high);
    expect(operandsOf('v_mad_u16 v0, v1, v2, v3 op_sel:[1,0,0,0]', 'gfx1201').src0).toEqual(high);
  });

  test('knows how far it branches', () => {
    expect(branchDistance(instructionOf('s_cbranch_scc1 -3', 'gfx900'))).toBe(-8);
    expect(branchDistance(instructionOf('s_call_b64 s[0:1], 2', 'gfx1201'))).toBe(12);
    expect(branchDistance(instructionOf('s_nop 2', 'gfx900'))).toBeUndefined();
  });
});

describe('decoding', () => {
  test('ignores unused fields that other assemblers fill', () => {
    const machine = machineOf('gfx900');
    const flatWithScalarBaseOnes = decode(machine, [0xdc50_0000, 0x007f_0002], 0);
    expect(flatWithScalarBaseOnes && printInstruction(flatWithScalarBaseOnes, machine)).toBe(
      'flat_load_dword v0, v[2:3]',
    );
  });

  test('gives nothing for an instruction that is cut short', () => {
    const { words } = instructionOf('v_add_f32_e64 v0, 0x1234, v1', 'gfx1201');
    expect(decode(machineOf('gfx1201'), words.slice(0, -1), 0)).toBeUndefined();
  });

  test.for(MAIN_TARGETS)('random words on $name gives what can be printed and drawn', (target) => {
    const machine = defaultMachine(target);
    const random = seededRandom(target.elfMachine);
    const words = Uint32Array.from({ length: 2000 }, () => random(2 ** 32));
    const decoded = [
      ...Array.from(words, (_, index) => decode(machine, words, index)),
      ...opcodesOf(target).map((opcode) => randomEncoding(random, opcode, machine)),
    ].filter((instruction) => instruction !== undefined);

    expect(decoded.length).toBeGreaterThan(2000);
    expect(decoded.map((one) => printInstruction(one, machine)).filter((text) => /undefined|NaN/.test(text))).toEqual(
      [],
    );
    expect(decoded.filter((one) => encodingFields(one, machine).length === 0)).toEqual([]);
  });
});

describe('the sample of every opcode', () => {
  const instructionSets = TARGETS.filter(({ name, instructionSet }) => name === instructionSet);

  test.for(instructionSets)('on $name assembles from its own text to the same words', (target) => {
    const machine = defaultMachine(target);
    const changed = opcodesOf(target).flatMap((opcode) => {
      const { words, mnemonic } = sampleInstruction(opcode, machine);
      const whole = decode(machine, words, 0);
      const text = whole ? printInstruction(whole, machine) : mnemonic;
      return mnemonic === opcode.mnemonic && instructionOf(text, machine).words.join() === words.join() ? [] : [text];
    });
    expect(changed).toEqual([]);
  });
});

describe('the bit fields of an instruction', () => {
  test('end with its literal', () => {
    expect(fieldsOf('v_add_f32 v1, 0x1234, v2', 'gfx1201')).toBe(
      'src0 8:0=255, vsrc1 16:9=2, vdst 24:17=1, op 30:25=3, encoding 31:31=0, literal 63:32=4660',
    );
  });

  test('are those that its opcode uses, where fields overlap', () => {
    expect(fieldsOf('v_add_co_u32 v1, s2, v3, v4', 'gfx1201')).toContain('sdst 14:8=2');
    expect(fieldsOf('v_fma_f32 v1, |v2|, v3, v4', 'gfx1201')).toContain('src0.abs 8:8=1');
  });

  test('cover both halves of a VOPD pair', () => {
    const fields = fieldsOf('v_dual_mov_b32 v0, v1 :: v_dual_add_nc_u32 v5, v2, v3', 'gfx1100');
    expect(fields).toContain('op_y 21:17=16, op_x 25:22=8');
    expect(fields).toContain('vdst_y 55:49=2, vdst_x 63:56=0');
  });
});
