import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { Opcode } from '../core/isa/opcode';
import { opcodesOf } from '../core/isa/opcodes';
import { Scalar } from '../core/isa/registers';
import { sampleInstruction } from '../core/isa/sample';
import { accessesOf } from '../core/isa/semantics/accesses';
import { isDefined } from '../core/isa/semantics/definitions';
import { pseudoCodeOf } from '../core/isa/semantics/pseudo-code';
import { defaultMachine, type Target } from '../core/isa/target';
import { MAIN_TARGETS, TARGETS } from '../core/isa/targets';
import { KernelFault } from '../core/simulator/reports';
import { prepareSource, runAssembly } from '../test-support/run-assembly';

/** All that may lack a definition. */
const LEFT_OUT = {
  'Images and ray tracing': /^image_|^ds_bvh_/,
  Interpolation: /^v_interp_|^l?ds_param_load$/,
  'GDS and GWS': /^ds_(gws_|ordered_count|(add|sub)_gs_reg_rtn)/,
};

const mnemonicsOf = (target: Target) => [...new Set(opcodesOf(target).map(({ mnemonic }) => mnemonic))];
const isLeftOut = (mnemonic: string) => Object.values(LEFT_OUT).some((pattern) => pattern.test(mnemonic));

it('every instruction of every target has a definition, apart from those that are left out', () => {
  const missing = TARGETS.flatMap(mnemonicsOf).filter((mnemonic) => !isDefined(mnemonic) && !isLeftOut(mnemonic));
  expect([...new Set(missing)]).toEqual([]);
});

it.each([
  ['gfx1030', 'image_load v0, v1, s[0:7] dmask:1 dim:SQ_RSRC_IMG_1D', 'image_load is not simulated'],
  ['gfx900', 'v_interp_p1_f32 v0, v1, attr0.x', 'v_interp_p1_f32 is not simulated'],
  ['gfx900', 'ds_add_u32 v0, v1 gds', 'ds_add_u32 on GDS is not simulated'],
])('on %s, %s stops the run by name', (target, text, message) => {
  expect(() => runAssembly(text, { target })).toThrow(message);
});

it('the manual has the right counts', () => {
  const rows = MAIN_TARGETS.map((target) => {
    const mnemonics = mnemonicsOf(target);
    const missing = mnemonics.filter((mnemonic) => !isDefined(mnemonic));
    const byKind = Object.values(LEFT_OUT).map((pattern) => missing.filter((name) => pattern.test(name)).length);
    return `| ${[target.name, mnemonics.length, mnemonics.length - missing.length, ...byKind].join(' | ')} |`;
  });
  const manual = readFileSync('docs/simulator.md', 'utf8').split(/\r?\n/);
  expect(manual.filter((line) => /^\| gfx\w+ \| \d/.test(line))).toEqual(rows);
});

describe('a sample of every encoding is described, translated and run', () => {
  // Each is tried on the first target of its generation that has it.
  const seen = new Set<string>();
  const isNew = (target: Target, { mnemonic, format, extension }: Opcode) => {
    const key = [target.generation, mnemonic, format, extension].join();
    return isDefined(mnemonic) && !seen.has(key) && Boolean(seen.add(key));
  };

  it.each(MAIN_TARGETS)('$name', { timeout: 60_000 }, (target) => {
    const machine = defaultMachine(target);
    const opcodes = opcodesOf(target).filter((opcode) => isNew(target, opcode));
    const samples = opcodes.map((opcode) => sampleInstruction(opcode, machine));
    const text = samples.map(({ words }) => `.long ${words.join()}`).join('\n');
    const { dispatch, imageStart, entryPoint } = prepareSource(`s_nop 0\n${text}\ns_endpgm`, { target: target.name });
    const wave = dispatch.startWorkgroup(0).waves[0]!;
    const scalars = wave.scalars.slice();
    expect(scalars[Scalar.execLo]).not.toBe(0);

    const errors: string[] = [];
    let pc = imageStart + Number(entryPoint.entry) + 4;
    for (const sample of samples) {
      Object.assign(wave, { pc, state: 'ready' });
      wave.scalars.set(scalars);
      pc += 4 * sample.words.length;
      try {
        accessesOf(sample, machine);
        expect(pseudoCodeOf(sample, machine) ?? '').not.toMatch(/undefined|\[object/);
        dispatch.runWave(wave, 1);
      } catch (error) {
        // The samples' addresses point nowhere, so faults are in order.
        const isExpected = error instanceof KernelFault && !/not simulated|not an instruction/.test(error.message);
        if (!isExpected) errors.push(`${sample.mnemonic}: ${String(error)}`);
      }
    }
    expect(errors).toEqual([]);
  });
});
