import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { draftLaunch } from '../../core/launch/draft';
import { loadProgram } from '../../core/launch/program';
import { parseLaunch } from '../../core/launch/schema';
import { runProgram, runSource } from '../../test-support/run-assembly';
import { describeWithLlvm, scratchFolder } from '../../test-support/tools';
import { fixture } from './builds';

/** The kernel stores 100 times its workgroup's y, plus the wave size, plus 1000. */
function check(settings: object, waveSize: number) {
  const launch = { kernel: 'ids', grid: [1, 2], buffers: { out: new Uint32Array(2) }, args: ['&out', { u32: 1000 }] };
  const { buffers } = runProgram(fixture('ids.ll'), { ...launch, ...settings });
  expect([...buffers.out]).toEqual([1000 + waveSize, 1100 + waveSize]);
}

describeWithLlvm('LLVM IR', () => {
  test('runs as its first RUN line says', () => check({ fallbackTarget: 'gfx900' }, 32));

  test("runs as the RUN line for the launch's target says", () => {
    check({ target: 'gfx1201' }, 64);
    check({ target: 'gfx942' }, 64);
    check({ target: 'gfx1100' }, 32);
  });

  test('lets the launch choose otherwise', () => {
    check({ target: 'gfx906' }, 64);
    check({ waveSize: 64 }, 64);
    check({ compilerFlags: ['-mtriple=amdgcn-amd-amdpal', '-mcpu=gfx900'] }, 64);
  });

  test.skipIf(process.platform === 'win32')('needs no llc', () => {
    const clang = join(scratchFolder(), 'clang');
    writeFileSync(clang, '#!/bin/sh\nexec clang-22 "$@"\n');
    chmodSync(clang, 0o755);
    check({ clang }, 32);
    check({ clang, target: 'gfx1201' }, 64);
    check({ clang, target: 'gfx942' }, 64);
  });

  test('drafts a launch from the parameters', () => {
    const launch = parseLaunch({ program: fixture('ids.ll'), kernel: 'ids' });
    expect(draftLaunch(launch, loadProgram(launch)).args).toEqual(['&out', { i32: 256 }]);
  });

  test('names the place of an error', () => {
    expect(() => runSource('\ndefine nothing', { program: 'bad.ll' })).toThrow(/^\S*bad\.ll:2:8: error: expected type/);
  });

  test('refuses a target that its attributes contradict', () => {
    const run = () => runSource('attributes #0 = { "target-cpu"="gfx90a" }', { program: 'a.ll', target: 'gfx942' });
    expect(run).toThrow('the file is for gfx90a, but the target given is gfx942');
  });
});
