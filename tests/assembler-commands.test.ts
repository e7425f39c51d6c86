import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCommand } from '../test-support/command-line';
import { scratchFolder } from '../test-support/tools';

function folderWith(files: Record<string, string>) {
  const cwd = scratchFolder(files);
  return {
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
    lanewise: (line: string) => runCommand(line.split(' '), { cwd }),
  };
}

test('asm takes the source options, and disasm prints what it wrote', () => {
  const { lanewise } = folderWith({ 'k.s': '.include "sum.inc"', 'sum.inc': 'v_cmp_eq_u32 vcc, A + B, v0' });
  const written = lanewise('asm k.s -o k.hsaco --target gfx1030 --wave-size 64 -DA=6 -D B');
  expect(written).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(lanewise('disasm k.hsaco --wave-size 64').stdout).toMatch(
    /v_cmp_eq_u32_e32 vcc, 7, v0 +\/\/ 0+1000: 7D840087/,
  );
});

test('a failed asm names the place, and leaves the earlier output alone', () => {
  const { lanewise, read } = folderWith({ 'k.s': 's_nop 0\n.byte 999', out: 'earlier' });
  expect(lanewise('asm k.s -o out')).toMatchObject({
    status: 1,
    stderr: "k.s:2:7: error: 999 doesn't fit in 8 bits [syntax/range]\nlanewise: 1 error\n",
  });
  expect(read('out')).toBe('earlier');
});

test.each([
  ['asm x86.s -o out', 1, 'not AMDGPU code'],
  ['asm k.s -o ./k.s', 2, 'would replace the source'],
  ['asm k.s -o out --target gfx1', 2, "unsupported target 'gfx1'"],
  ['asm absent.s -o out', 2, 'cannot read absent.s'],
  ['disasm k.s', 1, 'k.s: this is not a code object'],
])('%s is refused', (line, status, message) => {
  const { lanewise } = folderWith({ 'k.s': 's_endpgm', 'x86.s': 'pushq %rbp' });
  expect(lanewise(line)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});
