import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compileKernel } from '../../../test-support/compile-kernel';
import { runProgram } from '../../../test-support/run-assembly';
import { describeWithLlvm } from '../../../test-support/tools';

const SOURCE = readFileSync('test-fixtures/sanitizer/races.c', 'utf8');

/** By kernel, the numbers of the lines that are marked. */
const MARKED = new Map<string, number[]>();
for (const [index, line] of SOURCE.split('\n').entries()) {
  const name = /^PAIR\((\w+)\)/.exec(line)?.[1];
  if (name) MARKED.set(name, []);
  if (line.endsWith('// race')) [...MARKED.values()].at(-1).push(index + 1);
}

const BUILDS = ['gfx90a', 'gfx942', 'gfx1030 -mcumode', 'gfx1100 -mwavefrontsize64', 'gfx1201'];

describeWithLlvm('racy kernels are named by their lines, and correct ones pass', () => {
  test.each(BUILDS)('for %s', (build) => {
    const [target, ...flags] = build.split(' ');
    const program = compileKernel(SOURCE, target, ['-O2', '-g', ...flags]);
    function findings(kernel: string) {
      const buffers = { flags: new Uint32Array(4), data: new Uint32Array(4096), out: new Uint32Array(1024) };
      const args = ['&flags', '&data', '&out'];
      return runProgram(program, { sanitize: true, kernel, grid: [4], block: [192], buffers, args }).findings;
    }

    for (const [name, marked] of MARKED) {
      expect.soft(findings(`${name}_correct`).join(), name).toBe('');
      const found = findings(`${name}_racy`).join();
      const lines = [...found.matchAll(/kernel\.c:(\d+)/g)].map(([, line]) => Number(line));
      expect.soft(new Set(lines), `${name}: ${found}`).toEqual(new Set(marked));
    }
    expect.soft(findings('flag_without_release_racy').join()).toContain('the earlier workgroup has no release fence');
    expect.soft(findings('flag_without_acquire_racy').join()).toContain('this workgroup has no acquire fence');
  });
});
