import { expect, test } from 'vitest';
import { runCommand } from '../../test-support/command-line';
import { programOf } from '../../test-support/debug-transcript';
import { runProgram, runSource } from '../../test-support/run-assembly';
import { describeWithLlvm } from '../../test-support/tools';
import { BUILDS, fixture } from './builds';

describeWithLlvm('OpenCL C', () => {
  const olderVersions = { target: 'gfx1030', compilerFlags: ['-cl-std=CL1.2', '-mcode-object-version=4'] };

  test.each([...BUILDS, olderVersions])('has its built-in functions on $target with $compilerFlags', (build) => {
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

  test('prints each line once, on several threads', () => {
    const program = programOf(
      `kernel void count(int rounds) {
        float x = 1;
        while (rounds--) x = cos(x);
        printf("%d %.3f\\n", (int)get_group_id(0), x);
      }`,
      'count.cl',
    );
    const launch = ['--grid', '100', '--block', '1', '--args', '[{"i32": 50000}]', '--threads', '2'];
    const { stdout, status } = runCommand(['run', program, ...launch]);
    const expected = Array.from({ length: 100 }, (_, group) => `${group} 0.739`);
    expect([status, stdout.match(/^\d.*/gm)?.sort()]).toEqual([0, expected.sort()]);
  });

  test('names a function that it lacks', () => {
    const source = 'kernel void k(global int *x) { *x = work_group_reduce_add(*x); }';
    expect(() => runSource(source, { program: 'test.cl' })).toThrow('undefined symbol: work_group_reduce_add');
  });
});
