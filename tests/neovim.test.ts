/** Drives the built server from Neovim, with the set-up that docs/editing.md gives. */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { describeUnless, isInstalled, scratchFolder } from '../test-support/tools';

const NEOVIM = process.env.NEOVIM_PREFIX ? join(process.env.NEOVIM_PREFIX, 'bin/nvim') : 'nvim';
const HAZARD = '  v_readfirstlane_b32 s4, v0\n  v_readlane_b32 s5, v1, s4\n  s_mov_b32 m0, s5\n  s_endpgm\n';

function whatNeovimLacks() {
  const missing = 'it needs Neovim 0.11 or later in $NEOVIM_PREFIX or on PATH (see .ci/run)';
  if (!isInstalled(NEOVIM)) return missing;
  return /^NVIM v0\.(\d|10)\./.test(execFileSync(NEOVIM, ['--version'], { encoding: 'utf8' })) ? missing : undefined;
}

/** What test-fixtures/neovim.lua saw while it edited the file. */
function editInNeovim(name: string, text: string) {
  const folder = scratchFolder();
  const [, setUp = ''] = /```lua\n(.*?)```/s.exec(readFileSync('docs/editing.md', 'utf8')) ?? [];
  writeFileSync(
    join(folder, 'init.lua'),
    setUp.replace('/path/to/lanewise', () => resolve('.').replaceAll('\\', '/')),
  );
  writeFileSync(join(folder, name), text);
  const home = Object.fromEntries(['CONFIG', 'DATA', 'STATE', 'CACHE'].map((kind) => [`XDG_${kind}_HOME`, folder]));
  const args = ['--headless', '-n', '-i', 'NONE', '-u', 'init.lua', '-l', resolve('test-fixtures/neovim.lua'), name];
  return JSON.parse(execFileSync(NEOVIM, args, { cwd: folder, env: { ...process.env, ...home }, encoding: 'utf8' }));
}

describeUnless(whatNeovimLacks(), 'Neovim', () => {
  test.each([
    ['k.s', `k:\n${HAZARD}`],
    ['k.sp3', `shader main\n${HAZARD}end\n`],
  ])('shows a hazard, a hover and hints in %s, and applies the quick fix', (name, text) => {
    expect(editInNeovim(name, text)).toEqual({
      diagnostics: [{ line: 3, code: 'hazard/lane-access' }],
      hover: expect.stringMatching(/VOP3[^]*gfx942|gfx942[^]*VOP3/),
      hints: expect.arrayContaining([expect.stringMatching(/\dv/)]),
      fixed: text.replace('  v_readlane', '  s_nop 3\n  v_readlane'),
    });
  });
});
