import fc from 'fast-check';
import { expect, test } from 'vitest';
import { kernel, programOf } from '../../../test-support/source-model';
import { describeWithLlvm, llvm } from '../../../test-support/tools';
import type { Target } from '../../isa/target';
import { MAIN_TARGETS, targetNamed } from '../../isa/targets';
import { describeOccupancy } from './describe';
import { resourcesOf } from './resources';

function occupancy(target: string, code: string, fields = '') {
  const program = programOf(kernel(code, fields), { target });
  return describeOccupancy(resourcesOf(program, program.routines[0]));
}

test('occupancy names its limit and the way to the next step', () => {
  expect(occupancy('gfx900', 's_endpgm')).toBe('10 of 10 waves per SIMD');
  expect(occupancy('gfx900', 'v_mov_b32 v53, 0')).toBe(
    '4 of 10 waves per SIMD, limited by VGPRs: free 6 VGPRs for 5 waves',
  );
  expect(occupancy('gfx900', 'v_mov_b32 v27, s77')).toBe(
    '9 of 10 waves per SIMD, limited by VGPRs and SGPRs: free 4 VGPRs and 4 SGPRs for 10 waves',
  );
  expect(occupancy('gfx900', 's_endpgm', '.amdhsa_group_segment_fixed_size 40000')).toBe(
    '4 of 10 waves per SIMD, limited by LDS (in workgroups of up to 1024): free 7232 LDS bytes for 8 waves',
  );
});

/** Kernels that name chosen registers, so that clang has to count them. */
function sourceFor(target: Target, seed: number) {
  const shapes = fc.record({
    vgpr: fc.oneof(fc.nat(40), fc.nat(120)),
    agpr: fc.option(fc.nat(120), { freq: 2 }),
    sgpr: fc.integer({ min: 60, max: 101 }),
    usesVcc: fc.boolean(),
    lds: fc.oneof(fc.nat(16), fc.nat(4000), fc.nat(16_000)),
    size: fc.constantFrom(32, 64, 96, 128, 192, 256, 320, 512, 704, 1024),
    isRequired: fc.boolean(),
    calls: fc.boolean(),
  });
  const kernels = fc.sample(shapes, { seed, numRuns: 24 }).map((shape, number) => {
    const { vgpr, agpr, sgpr, size } = shape;
    const uses = [
      { code: `v_mov_b32 v${vgpr}, s${sgpr}`, registers: [`v${vgpr}`, `s${sgpr}`] },
      shape.usesVcc && { code: 's_mov_b32 vcc_lo, 0', registers: ['vcc'] },
      agpr !== null &&
        target.features.has('agprs') && { code: `v_accvgpr_write_b32 a${agpr}, 0`, registers: [`a${agpr}`] },
    ].filter((use) => use !== false);
    const statements = uses.map(({ code, registers }) => `__asm volatile("${code}" ::: "${registers.join('", "')}");`);
    const sizes = shape.isRequired ? `reqd_work_group_size(${size}, 1, 1)` : `amdgpu_flat_work_group_size(1, ${size})`;
    return `__attribute__((${sizes})) kernel void k${number}(global int *out) {
      volatile local int shared[${shape.lds + 1}];
      ${statements.join('')}
      *out = ${shape.calls ? 'helper(shared[*out])' : 'shared[*out]'};
    }`;
  });
  const helper = `__attribute__((noinline)) static int helper(int x) {
    __asm volatile("v_mov_b32 v50, 0" ::: "v50");
    return x * x;
  }`;
  return [helper, ...kernels].join('\n');
}

describeWithLlvm("resources agree with clang's comments", () => {
  const cases = [
    ...MAIN_TARGETS.map(({ name }) => [name, '']),
    ['gfx906:xnack-', ''],
    ['gfx1010', '-mwavefrontsize64'],
    ['gfx1030', '-mcumode'],
    ['gfx1102', '-mwavefrontsize64'],
    ['gfx1201', '-mwavefrontsize64'],
  ];
  test.each(cases)('%s %s', (name, flag) => {
    const flags = [
      '--target=amdgcn-amd-amdhsa',
      `-mcpu=${name}`,
      '-nogpulib',
      '-w',
      '-O1',
      '-S',
      ...(flag ? [flag] : []),
    ];
    const text = llvm(
      'clang',
      [...flags, '-cl-no-stdinc', '-x', 'cl', '-', '-o', '-'],
      sourceFor(targetNamed(name.split(':')[0]), name.length + flag.length),
    );
    const comments = text.split('; Kernel info:').slice(1);
    const expected = comments.map((comment) => {
      const figure = (word: string) =>
        Number(new RegExp(`; ${word}:? (?:= )?(\\d+)`).exec(comment.split('COMPUTE_PGM')[0])?.[1] ?? 0);
      return ['NumVgprs', 'NumAgprs', 'TotalNumSgprs', 'LDSByteSize', 'ScratchSize', 'Occupancy'].map(figure);
    });

    const program = programOf(text, { target: name });
    const measured = program.routines
      .filter(({ source }) => source.kind === 'kernel')
      .map((routine) => resourcesOf(program, routine))
      .map((each) => [each.vgprs, each.agprs, each.sgprs, each.ldsBytes, each.scratchBytes, each.occupancy.waves]);
    expect(expected).toHaveLength(24);
    expect(measured).toEqual(expected);
  });
});
