import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assembleSource, compiledProgram, linkedByLld, objectFromLlvm, sectionOf } from '../../test-support/assembler';
import { describeWithLlvm } from '../../test-support/tools';
import { MAIN_TARGETS } from '../isa/targets';
import type { CodeObject } from '../object/code-object';
import { readCodeObject } from '../object/read';
import { disassemble } from './disassemble';

function check(object: CodeObject) {
  const text = disassemble(object);
  const again = assembleSource(text);
  expect(again.diagnostics).toEqual([]);
  const { machine, segments, kernels, metadata, relocations, symbols } = again.codeObject();
  expect({ machine, segments, kernels, metadata, relocations, symbols: new Set(symbols) }).toMatchObject({
    machine: object.machine,
    segments: object.segments,
    kernels: object.kernels,
    metadata: object.metadata,
    relocations: object.relocations,
    symbols: new Set(object.symbols),
  });
  return text;
}

const checkSource = (text: string, options = {}) => check(assembleSource(text, options).codeObject());

test('branches get labels, and each line its address and words', () => {
  expect(checkSource('1: s_mov_b32 s0, 100\ns_cbranch_scc0 1b').replace(/[ \t]+/g, ' ')).toContain(
    '.L1000:\n s_mov_b32 s0, 0x64 // 000000001000: BE8000FF 00000064\n' +
      ' s_cbranch_scc0 .L1000 // 000000001008: BF84FFFD\n',
  );
});

test('odd names, half pointers, version 2 headers and wave64 come back', () => {
  checkSource('"a b": s_mov_b32 s0, "a b"@abs32@lo\nv1: s_branch "v1"\n.byte 1\n.data\n.quad "a b" + 8, other + 4');
  checkSource('.amdgpu_hsa_kernel k\nk:\n.amd_kernel_code_t\nuser_sgpr_count = 2\n.end_amd_kernel_code_t\ns_endpgm');
  checkSource('v_cmp_eq_u32 vcc, v0, v1', { target: 'gfx1030', waveSize: 64 });
});

test.each(MAIN_TARGETS)('random words come back on $name', ({ name }) => {
  const words = fc.sample(fc.noBias(fc.integer({ min: 0, max: 0xffff_ffff })), { seed: 5, numRuns: 1500 });
  checkSource(`.long ${words.join()}`, { target: name });
});

describeWithLlvm("LLVM's code objects", () => {
  test.each(['gfx906', 'gfx942', 'gfx1100', 'gfx1201'])('a relocatable object for %s comes back whole', (target) => {
    expect(check(readCodeObject(objectFromLlvm(compiledProgram(target, '-O2'), target)))).toMatch(
      /, step@rel32@lo\+\d/,
    );
  });

  test('a linked object keeps its code, and says that its distances are fixed', () => {
    const linked = linkedByLld(objectFromLlvm(compiledProgram('gfx90a', '-O2'), 'gfx90a'));
    const again = assembleSource(disassemble(readCodeObject(linked)));
    expect(sectionOf(again.elf(), '.text')).toBe(sectionOf(linked, '.text'));
    expect(again.diagnostics).toMatchObject([
      { severity: 'information', message: expect.stringContaining('fixed distances') },
    ]);
  });
});
