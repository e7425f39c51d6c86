import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runProgram, runSource } from '../../test-support/run-assembly';
import { describeWithLlvm } from '../../test-support/tools';
import { BUILDS, FEW_BUILDS, fixture, hostProgram } from './builds';

/** The bounds that docs/hip.md gives for doubles, in ULP, where they are not 2. For floats all are 1. */
const DOUBLE_BOUNDS = {
  erf: 4,
  erfc: 8,
  erfinv: 8,
  erfcinv: 8,
  normcdf: 8,
  tgamma: 16,
  lgamma: 8,
  j0: 8,
  jn: 8,
  y0: 8,
  yn: 8,
  i1: 8,
};

describeWithLlvm("HIP's device library", () => {
  const library = fixture('library.hip');

  test.each(BUILDS)('has intrinsics, atomics, shuffles and a heap on $target at $compilerFlags', (build) => {
    const { printed } = runProgram(library, {
      ...build,
      kernel: 'library',
      grid: [2, 1, 2],
      block: [32, 2, 2],
      sharedMemory: 512,
      buffers: { counters: new Uint8Array(256) },
      args: ['&counters', { i32: 1 }],
      mode: 'fast',
    });
    expect(printed).toBe('45 checks\n'.repeat(4));
  });

  test.each(BUILDS)('stops on the lane that fails an assertion or aborts, on $target at $compilerFlags', (build) => {
    const run = (limit: number) => () =>
      runProgram(library, { ...build, kernel: 'failing', block: [16], args: [{ i32: limit }] });
    const line =
      readFileSync(library, 'utf8')
        .split('\n')
        .findIndex((text) => text.includes('assert(')) + 1;
    expect(run(9)).toThrow('lane 9 of wave (0,0,0)/0 fails the assertion `threadIdx.x != limit` in void failing(int)');
    expect(run(9)).toThrow(`library.hip:${line})`);
    expect(run(99)).toThrow('lane 3 of wave (0,0,0)/0 calls abort()');
  });

  test.each([
    ['with an older code object version', '-mcode-object-version=4'],
    ['without the C++ library', '-nostdinc++'],
  ])('runs a kernel %s', (_, flag) => {
    const source = '__global__ void k() { if (blockIdx.x + blockIdx.z == 0) printf("%d %d", gridDim.x, gridDim.z); }';
    const launch = {
      program: 'k.hip',
      target: 'gfx1030',
      compilerFlags: [flag],
      grid: [3, 1, 5],
      block: [1],
      args: [],
    };
    expect(runSource(source, launch).printed).toBe('3 5');
  });

  test("prints what the host's C library does", () => {
    const expected = hostProgram('both_sides.hip')();
    for (const build of FEW_BUILDS) {
      const { printed } = runProgram(fixture('both_sides.hip'), { ...build, block: [1], args: [], mode: 'fast' });
      expect(printed, JSON.stringify(build)).toBe(expected);
    }
  });

  test("has maths within its bounds of the host's libm", () => {
    const functionCount = 54;
    const measure = hostProgram('maths.hip');
    const buffers = { samples: new Float64Array(functionCount * 2 * 1024 * 3) };
    for (const build of FEW_BUILDS) {
      const launch = {
        ...build,
        grid: [16, functionCount],
        block: [64],
        buffers,
        args: ['&samples'],
        mode: 'fast' as const,
      };
      const rows = measure(runProgram(fixture('maths.hip'), launch).buffers.samples)
        .trim()
        .split('\n');
      const outside = rows.filter((row) => {
        const [name, float, double] = row.split(' ');
        return !(Number(float) <= 1 && Number(double) <= (DOUBLE_BOUNDS[name as 'erf'] ?? 2));
      });
      expect(rows).toHaveLength(functionCount);
      expect(outside, JSON.stringify(build)).toEqual([]);
    }
  });
});
