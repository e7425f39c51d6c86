/** The wait analysis against two second opinions: clang's waits, and the sanitizer. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type Rewrite, rewriteWaits } from '../core/analysis/waits/rewrite';
import { MAIN_TARGETS } from '../core/isa/targets';
import { savedFile } from '../test-support/assembler';
import { CLI } from '../test-support/command-line';
import { compileKernel } from '../test-support/compile-kernel';
import { runSource } from '../test-support/run-assembly';
import { cursorIn } from '../test-support/source-model';
import { describeWithLlvm } from '../test-support/tools';
import { randomKernel } from './differential/random-kernel';

const C_FLAGS = [`-I${import.meta.dirname}/differential`, '-w', '-fno-strict-aliasing', '-fno-math-errno', '-S'];
const WAIT = /^\s*s_wait(cnt(_vscnt)?|_\w+cnt)\s.*\n/gm;

describeWithLlvm('random kernels', () => {
  for (const [position, { name: target }] of MAIN_TARGETS.entries()) {
    const seed = Number(process.env.LANEWISE_SEED ?? 1) + position;
    test(`LANEWISE_SEED=${seed - position} on ${target}`, () => {
      const { source, grid, block, input, columns } = randomKernel(seed);
      const compiled = readFileSync(compileKernel(source, target, [...C_FLAGS, `-O${1 + (seed % 3)}`]), 'utf8');
      const rewrite = (action: Rewrite, text: string) => {
        const { model, file } = cursorIn(text, { target });
        return rewriteWaits(action, model, file).text;
      };
      const inFlight = (text: string) => {
        const items = [...grid, ...block].reduce((product, size) => product * size);
        const buffers = { input: Uint8Array.from(input), output: new BigUint64Array((items + 64) * columns.length) };
        const args = ['&input', '&output', { u32: 1 }];
        const { findings } = runSource(text, { grid, block, buffers, args, sanitize: true });
        return findings.filter((finding) => finding.includes('in flight'));
      };
      const stripped = compiled.replaceAll(WAIT, '');

      expect(rewrite('insert', compiled) === compiled, 'clang misses no wait').toBe(true);
      expect(inFlight(rewrite('trim', compiled))).toEqual([]);
      expect(inFlight(rewrite('insert', stripped))).toEqual([]);
      if (position === 0) expect(inFlight(stripped)).not.toEqual([]);
    });
  }
});

describe('the command line', () => {
  const lanewise = (...args: string[]) => spawnSync(process.execPath, [CLI, ...args, '--target', 'gfx900']);
  const program = (wait: string, head: string) =>
    Buffer.from(`${head}\r\n  ds_read_b32 v1, v0\r\n${wait}  v_mov_b32 v2, v1\r\n  s_endpgm`, 'latin1');

  test.each([
    ['a byte-order mark', '\xef\xbb\xbf; caf\xc3\xa9'],
    ['a comment that is not UTF-8', '; caf\xe9'],
  ])('waits insert keeps %s', (_, head) => {
    const { stdout, status } = lanewise('waits', 'insert', savedFile('k.s', program('', head)));
    expect([status, stdout]).toEqual([0, program('  s_waitcnt lgkmcnt(0)\r\n', head)]);
  });

  test('run warns of a missing wait, and goes on', () => {
    const { stderr, status } = lanewise('run', savedFile('k.s', program('', '')));
    expect(stderr.toString()).toMatch(
      /^\S*k\.s:3:3: warning: v1 is read while ds_read_b32 on line 2 .*\[wait\/missing\]/,
    );
    expect(status).toBe(0);
  });
});
