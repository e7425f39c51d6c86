/** Editing and debugging in a real VS Code. Each test goes on from where the last one ended. */
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../../test-support/tools';
import { type Editor, eventually, lineIn } from './editor';
import { describeSitting } from './sitting';

const REDUCE = readFileSync('examples/reduce.s', 'utf8');
const BUGS = readFileSync('examples/bugs.s', 'utf8');

const PREFIX_SUM = readFileSync('examples/prefix-sum.hip', 'utf8');

const SOURCES = {
  'prefix-sum.hip': PREFIX_SUM,
  'broken.cpp': '#include <hip/hip_runtime.h>\nint main() { return absent; }\n',
  'typo.lanewise.json': '{ "program": "bare.s", "grid": [1 }',
  'x86.s': '.text\nmain:\n  pushq %rbp\n  movl $0, %eax\n  ret\n',
  'bare.s': 'v_mov_b32 v1, v0\nv_add_nc_u32 v1, 1, v1\ns_endpgm\n',
  'pole.s': [
    '.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"',
    '.set distance, 1',
    'v_cvt_f32_u32 v[distance], v0',
    'v_cmpx_gt_u32 8, v0',
    'v_subrev_f32 v[distance], 5.0, v[distance]',
    'v_rcp_f32 v2, v[distance]',
    's_endpgm\n',
  ].join('\n'),
  'shader.asm': 'shader main\n  type(CS)\n  s_endpgm\nend\n',
};

const lineOf = (text, source = REDUCE) => lineIn(source, text);

function makeWorkspace(folder) {
  mkdirSync(folder);
  for (const [name, text] of Object.entries(SOURCES)) writeFileSync(join(folder, name), text);
  writeFileSync(join(folder, 'reduce.s'), REDUCE.replace(/ *\/\/ Break here/, ''));
  for (const name of ['saxpy.s', 'saxpy.lanewise.json']) copyFileSync(join('examples', name), join(folder, name));
  execFileSync(process.execPath, ['dist/cli.js', 'asm', 'examples/collatz.s', '-o', join(folder, 'collatz.hsaco')]);
}

describeSitting('the packed extension in VS Code', makeWorkspace, (sitting) => {
  let folder: string;
  let editor: Editor;
  beforeAll(() => {
    ({ editor, folder } = sitting);
  });

  const launchJson = () => join(folder, '.vscode/launch.json');
  const debugConsole = (text) => editor.page.locator('.repl .monaco-list-row', { hasText: text }).first();

  test('AMDGPU code in a .s file gets its language, hints and lenses, also in Restricted Mode', async () => {
    await editor.open('reduce.s');
    await editor.status('Restricted Mode').waitFor();
    await editor.status('AMDGPU Assembly').waitFor();
    await editor.status('gfx1201 wave32').waitFor();
    await editor.goToLine(lineOf('ds_load_b32'));
    await editor.code
      .getByText(/\d+v\s\d+s/)
      .first()
      .waitFor();
    await editor.code.locator('.codelens-decoration', { hasText: 'Occupancy' }).waitFor();
  });

  test('the lens leads to the peak', async () => {
    await editor.goToLine(lineOf('reduce:'));
    await editor.code.locator('.codelens-decoration a', { hasText: 'Peak' }).click();
    await editor.status(`Ln ${lineOf('reduce:')},`).waitFor({ state: 'detached' });
  });

  test('a hover shows the encoding', async () => {
    await editor.goToLine(lineOf('v_add_f32'));
    const hover = await editor.hover('v_add_f32', 'v_add_f32', 'VOP2');
    // llvm-mc encodes v_add_f32 v2, v2, v3 as 0x06040702.
    expect(await hover.textContent()).toContain('06040702');
    await editor.screenshot('hover');
    await editor.moveMouseAway();
  });

  test('a mistake is marked as it is typed', async () => {
    const squiggle = editor.code.locator('.squiggly-error');
    expect(await squiggle.count()).toBe(0);
    await editor.goToLine(lineOf('.Lround:') - 1);
    await editor.page.keyboard.insertText('v_lshrrev_b64 v1, 5, v[2:3]');
    await squiggle.first().waitFor({ state: 'attached' });
    await editor.hover('v_lshrrev_b64', 'v1', 'v[1:2]');
    await editor.moveMouseAway();
    await editor.command('File: Revert File');
    await squiggle.first().waitFor({ state: 'detached' });
  });

  test('F5 with no launch.json stops at a breakpoint', async () => {
    await editor.goToLine(lineOf('v_add_f32'));
    await editor.press('F9');
    await editor.code.locator('.codicon-debug-breakpoint').first().waitFor();
    await editor.press('F5');
    await editor.button(/Trust .*Continue/).click();
    await editor.stoppedAt(lineOf('v_add_f32'));
    await editor.status('(0,0,0)/0 lane 0').waitFor();
  });

  test('the draft is saved beside what launch.json holds', async () => {
    mkdirSync(join(folder, '.vscode'));
    writeFileSync(launchJson(), '{\n  // Keep me.\n  "version": "0.2.0",\n  "configurations": []\n}\n');
    await editor.command('Notifications: Show Notifications');
    await editor.page.locator('.notifications-center').getByRole('button', { name: 'Save Launch' }).click();
    await editor.line('Keep me').waitFor();
    const text = readFileSync(launchJson(), 'utf8');
    expect(text).toContain('// Keep me.');
    expect(parse(text).configurations).toMatchObject([{ program: '${workspaceFolder}/reduce.s', block: [256, 1, 1] }]);
    await editor.command('View: Close Editor');
  });

  test('the saved launch starts', async () => {
    await editor.stopDebugging();
    await editor.press('F5');
    await editor.stoppedAt(lineOf('v_add_f32'));
    await editor.status('reduce.s (kernels)').waitFor();
  });

  test('a click on the focus moves it to another workgroup', async () => {
    await editor.status('(0,0,0)/0 lane 0').click();
    await editor.input.fill('(9999,0,0)/0');
    await editor.press('Enter');
    await editor.page.locator('.quick-input-message', { hasText: '9999' }).waitFor();
    await editor.input.fill('(1,0,0)/2 lane 5');
    await editor.press('Enter');
    await editor.status('(1,0,0)/2 lane 5').waitFor();
  });

  test('a vector register opens to its lanes', async () => {
    // v0 is the work-item's id: 2 * 32 + the lane.
    await editor.variable(/^v0\b.*\b(69|0x0*45)\b/).click();
    await editor.variable(/^\D*1\D.*\b(65|0x0*41)\b/).waitFor();
    await editor.variable(/^v0\b/).click();
  });

  test('keys move the focus to the next lane and wave', async () => {
    await editor.goToLine(lineOf('v_add_f32'));
    await editor.press('Control+Alt+Period');
    await editor.status('(1,0,0)/2 lane 6').waitFor();
    await editor.press('Control+Shift+Alt+Period');
    await editor.status('(1,0,0)/3 lane 6').waitFor();
    await editor.variable(/^v0\b.*\b102\b/).waitFor();
  });

  test('a debug hover takes a whole register', async () => {
    // v[slot] is four times the work-item's id, 3 * 32 + 6.
    await editor.hover('v_lshl_add_u32 v[temp], s[stride]', 'slot', /\b(408|0x0*198)\b/, '.debug-hover-widget');
    await editor.moveMouseAway();
  });

  test('a step goes to the next instruction', async () => {
    await editor.press('F10');
    await editor.stoppedAt(lineOf('v_add_f32') + 1);
    // The sum of inputs 256 + 102 and 256 + 102 + 128, which the draft fills with their indices.
    await editor.variable(/^v2\b.*\b844\b/).click();
    await editor.button('Watch Section').click();
    await editor.command('View: Toggle Panel Visibility');
    await editor.stopDebugging();
  });

  test("the Run button uses the kernel's launch file and shows the result", async () => {
    await editor.open('saxpy.s');
    // The arrow beside the button has no name in older editors.
    await editor.page.locator('.editor-actions .dropdown-action-container').click();
    await editor.page.getByRole('menuitem', { name: 'Run Kernel' }).waitFor();
    await editor.page.getByRole('menuitem', { name: 'Run Kernel' }).hover();
    await editor.press('Enter');
    await debugConsole('1, 3.5, 6').waitFor();
  });

  test('Run to Cursor stops at the line, where registers show inline', async () => {
    await editor.open('pole.s');
    await editor.command('Lanewise: Debug Kernel');
    await editor.stoppedAt(3);
    await editor.goToLine(6);
    await editor.command('Debug: Run to Cursor');
    await editor.stoppedAt(6);
    await editor
      .line('v_rcp_f32')
      .getByText(/v\[distance]\s=\s-5/)
      .waitFor();
  });

  test("a variable's menu goes back to its write", async () => {
    await editor.command('View: Show Run and Debug');
    await editor.variable(/^v1\b.*f32 -5/).click({ button: 'right' });
    await editor.page.getByRole('menuitem', { name: 'Who Wrote This?' }).hover();
    await editor.press('Enter');
    await editor.stoppedAt(5);
    await editor.stopDebugging();
  });

  test('execution counts stay after the run', async () => {
    await editor.command('Lanewise: Show Execution Counts');
    const labelOf = (line) =>
      editor
        .line(line)
        .evaluate((row) =>
          [...row.querySelectorAll('span')].map((span) => getComputedStyle(span, '::after').content).join(),
        );
    // The draft has four workgroups of two waves, and 8 of each one's 64 lanes get here.
    await eventually(async () => expect(await labelOf('v_rcp_f32')).toContain('8× · 12% of lanes'));
    await editor.command('Lanewise: Hide Execution Counts');
    await eventually(async () => expect(await labelOf('v_rcp_f32')).not.toContain('lanes'));
  });

  test('a launch file is checked against the schema', async () => {
    await editor.open('saxpy.lanewise.json');
    await editor.goToLine(2);
    await editor.page.keyboard.insertText('"gird": [1],');
    await editor.hover('"gird"', '"gird"', 'Property gird is not allowed');
    await editor.moveMouseAway();
    await editor.command('File: Revert File');
  });

  test('a click on the target changes it', async () => {
    await editor.open('bare.s');
    await editor.status(/gfx\w+\? wave/).click();
    await editor.pick('gfx942');
    await editor.status('gfx942 wave64').waitFor();
    // gfx9 has no v_add_nc_u32.
    await editor.code.locator('.squiggly-error').first().waitFor({ state: 'attached' });
  });

  test('an untitled document is recognised and debugged as it stands', async () => {
    await editor.command('File: New Untitled Text File');
    await editor.status('Plain Text').waitFor();
    await editor.page.keyboard.insertText('s_mov_b32 s4, 1\nv_mov_b32 v1, 4242\ns_endpgm\n');
    await editor.status('AMDGPU Assembly').waitFor();
    await editor.command('Lanewise: Debug Kernel');
    await editor.stoppedAt(1);
    await editor.press('F10');
    await editor.stoppedAt(2);
    await editor.press('F10');
    await editor.variable(/^v1\b.*\b(4242|0x0*1092)\b/).waitFor();
  });

  test('a restart takes the text as it is by then', async () => {
    await editor.goToLine(1);
    await editor.page.keyboard.insertText('v_mov_b32 v1, 777\n');
    await editor.press('Control+Shift+F5');
    await editor.stoppedAt(1);
    await editor.press('F10');
    await editor.variable(/^v1\b.*\b777\b/).waitFor();
    await editor.stopDebugging();
  });

  test('a code object opens as its disassembly, with hovers and hints', async () => {
    await editor.open('collatz.hsaco', 'collatz.hsaco.s');
    await editor.status('gfx1201 wave32').waitFor();
    await editor.code
      .getByText(/\d+v\s\d+s/)
      .first()
      .waitFor();
    await editor.hover('s_load_b64', 's_load_b64', 'SMEM');
    await editor.moveMouseAway();
    await editor.page.locator('.tab').getByText('collatz.hsaco', { exact: true }).waitFor({ state: 'detached' });
  });

  test('a breakpoint in the disassembly stops the code object', async () => {
    await editor.token('v_cmpx_ne_u32', 'v1').click();
    await editor.press('F9');
    await editor.code.locator('.codicon-debug-breakpoint').first().waitFor();
    await editor.command('Lanewise: Debug Kernel');
    await editor.code.locator('.codicon-debug-breakpoint.codicon-debug-stackframe').first().waitFor();
    await editor.stopDebugging();
  });

  test('x86 is left alone, while SP3 in a .asm file is recognised', async () => {
    await editor.open('x86.s');
    // The extension handles files in order, so once it has recognised a later one it has seen this one.
    await editor.open('shader.asm');
    await editor.status(/^\s*SP3\s*$/).waitFor();
    await editor.open('x86.s');
    await editor.status('Plain Text').waitFor();
    await editor.status(/gfx/).waitFor({ state: 'detached' });
    expect(await editor.code.locator('.squiggly-error').count()).toBe(0);
  });

  test("F5 on a HIP program, with no launch.json, stops at its comment with each lane's locals", async () => {
    rmSync(launchJson());
    await editor.status(/\(kernels\)/).waitFor({ state: 'detached' });
    await editor.open('prefix-sum.hip');
    await editor.press('F5');
    await editor.stoppedAt(lineOf('Break here', PREFIX_SUM));
    await editor.variable(/^index\b\D*0\b/).waitFor();
    await editor.status('(0,0,0)/0 lane 0').click();
    await editor.input.fill('block (0,0,0) thread (9,0,0)');
    await editor.press('Enter');
    await editor.variable(/^index\b\D*9\b/).waitFor();
    await editor.stopDebugging();
  });

  test('F5 on a broken launch file names the place, and leaves no launch.json behind', async () => {
    await editor.open('typo.lanewise.json');
    await editor.press('F5');
    await editor.notification(/typo.lanewise.json:1:\d+: not valid JSON/).waitFor();
    expect(existsSync(launchJson())).toBe(false);
  });

  test("F5 on HIP in a .cpp file shows clang's errors as problems", async () => {
    await editor.open('x86.s');
    const button = editor.page.locator('.editor-actions').getByRole('button', { name: /(Debug|Run) Kernel/ });
    await button.waitFor({ state: 'detached' });
    await editor.open('broken.cpp');
    // F5 is VS Code's own until the extension has read the file, which also brings the button.
    await button.waitFor();
    await editor.press('F5');
    await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Cancel' }).click();
    await editor.command('Problems: Focus on Problems View');
    await editor.page
      .locator('.markers-panel .monaco-list-row', { hasText: /undeclared identifier 'absent'.*Ln 2/ })
      .waitFor();
  });

  test('the walkthrough copies the examples, and leads to the first two bugs', async () => {
    await editor.command('View: Close All Editor Groups');
    await editor.button("Don't Save").click();
    await editor.command('Lanewise: Get Started');
    const step = editor.page.locator('.getting-started-step', { hasText: 'Find a missing wait' });
    await step.click();
    await editor.page.getByText('Open bugs.s').click();
    await eventually(async () => expect(await editor.input.inputValue()).toContain('kernels'));
    await editor.button('Copy Here').click();
    await editor.status('gfx1201 wave32').waitFor();
    expect(readdirSync(join(folder, 'lanewise-examples'))).toEqual(readdirSync('examples'));
    await step.locator('.complete').waitFor({ state: 'attached' });

    await editor.goToLine(lineOf('ds_store_b32', BUGS));
    await editor.code.locator('.squiggly-warning').first().waitFor({ state: 'attached' });
    await editor.command('Lanewise: Insert Missing Waits');
    await editor.line('s_wait_loadcnt').waitFor();
    await editor.command('Lanewise: Insert Missing Waits');
    await editor.notification('No wait is missing').waitFor();
    await editor.command('Notifications: Clear All Notifications');
    await editor.command('Lanewise: Debug Kernel');
    await editor.stoppedAt(lineOf('ds_load_b32', BUGS) + 1);
    await editor.code.locator('.exception-widget', { hasText: 'nothing in the workgroup has written' }).waitFor();
  });

  test('without the Hex Editor, its button names the extension to install', async () => {
    const view = await editor.showView('GPU Memory', '[aria-label="Show as"]');
    await view.getByRole('button', { name: 'Hex editor' }).click();
    await view.getByText('Install ms-vscode.hexeditor').waitFor();
    await editor.stopDebugging();
  });

  test.each(['gemm.s', 'horner.sp3'])('F5 on the example %s stops at its comment', async (example) => {
    await editor.open(example);
    await editor.status(/gfx942/).waitFor();
    await editor.press('F5');
    await editor.stoppedAt(lineOf('Break here', readFileSync(join('examples', example), 'utf8')));
    await editor.stopDebugging();
  });

  test("with several folders open, a file is checked and run with its own folder's settings", async () => {
    const second = join(folder, 'second');
    for (const name of ['.vscode', 'include']) mkdirSync(join(second, name), { recursive: true });
    const settings = { 'lanewise.target': 'gfx90a', 'lanewise.includePaths': ['include'] };
    writeFileSync(join(second, '.vscode/settings.json'), JSON.stringify(settings));
    writeFileSync(join(second, 'include/answer.inc'), '.set ANSWER, 4242\n');
    writeFileSync(join(second, 'own.s'), '.include "answer.inc"\nv_mov_b32 v1, ANSWER\ns_endpgm\n');
    // In a plain path, since code-server finds no workspace file in one with spaces and accents.
    const both = join(scratchFolder(), 'both.code-workspace');
    writeFileSync(both, JSON.stringify({ folders: [{ path: join(folder, 'lanewise-examples') }, { path: second }] }));
    // Now and then code-server shows a workspace before it can read the file, and then finds no folders in it.
    await eventually(async () => {
      await editor.page.goto(`${new URL(editor.page.url()).origin}/?workspace=${encodeURIComponent(both)}`);
      await editor.page
        .locator('.explorer-folders-view')
        .getByText('second', { exact: true })
        .waitFor({ timeout: 15_000 });
    });

    await editor.open('own.s');
    await editor.status('gfx90a wave64').waitFor();
    // F5 takes "Debug the open kernel" from the first folder.
    await editor.press('F5');
    await editor.button(/Trust .*Continue/).click();
    await editor.stoppedAt(2);
    await editor.press('F10');
    await editor.variable(/^v1\b.*\b(4242|0x0*1092)\b/).waitFor();
    await editor.stopDebugging();
  });
});
