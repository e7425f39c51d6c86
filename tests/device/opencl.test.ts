import { expect, test } from 'vitest';
import { runProgram, runSource } from '../../test-support/run-assembly';
import { describeWithLlvm } from '../../test-support/tools';
import { BUILDS, fixture } from './builds';

describeWithLlvm('OpenCL C', () => {
  const olderVersion = { target: 'gfx1030', compilerFlags: ['-cl-std=CL1.2'] };

  test.each([...BUILDS, olderVersion])('has its built-in functions on $target with $compilerFlags', (build) => {
    const { printed, buffers } = runProgram(fixture('library.cl'), {
      ...build,
      grid: [2, 2],
      block: [16, 4],
      buffers: { counters: new Int32Array(4), data: Float32Array.from({ length: 64 }, (_, index) => index) },
      args: ['&counters', '&data', { lds: 256 }, { i32: 1 }],
      mode: 'fast',
    });
    expect(printed).toBe('23 checks 1.0,-1.0 1,2,ff\n');
    expect([...buffers.counters]).toEqual([256, 63, 7, 512]);
  });

  test('names a function that it lacks', () => {
    const source = 'kernel void k(global int *x) { *x = work_group_reduce_add(*x); }';
    expect(() => runSource(source, { program: 'test.cl' })).toThrow('undefined symbol: work_group_reduce_add');
  });
});
