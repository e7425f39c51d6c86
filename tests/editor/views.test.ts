/** The four views in a real VS Code. Each test goes on from where the last one ended. */
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, lineIn } from './editor';
import { installHexEditorStandIn } from './install-stand-in';
import { describeSitting } from './sitting';

const REDUCE = readFileSync('examples/reduce.s', 'utf8');
const lineOf = (text) => lineIn(REDUCE, text);

/** A product of matrices, in a wave with all 512 registers. */
const TILES = `.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
v_cvt_f32_u32 v1, v0
v_and_b32 v2, 15, v0
v_cvt_f32_u32 v2, v2
v_accvgpr_write_b32 a255, v2
v_mov_b32 v255, v1
s_nop 4
v_mfma_f32_16x16x4_f32 a[0:3], v1, v2, 0 // Break here
s_nop 15
s_endpgm
`;

const lines = (count, lineAt) => Array.from({ length: count }, (_, index) => lineAt(index)).join('\n');
const quad = (file, first) => `${file}[${first}:${first + 3}]`;

function roundOfProducts(round) {
  const load = (index) =>
    `  global_load_dwordx4 ${quad('v', 4 + 4 * index)}, v0, s[0:1] offset:${256 * round + 16 * index}`;
  const product = (index) => {
    const sum = quad('a', 4 * (index % 8));
    return `  v_mfma_f32_16x16x4_f32 ${sum}, v${4 + 2 * index}, v${5 + 2 * index}, ${sum}`;
  };
  return `${lines(16, load)}\n  s_waitcnt vmcnt(0)\n${lines(32, product)}`;
}

/** Two rounds of loads and products, in 68 VGPRs and 32 AGPRs. */
const ACCUMULATE = `.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
accumulate:
${lines(32, (index) => `  v_accvgpr_write_b32 a${index}, 0`)}
${lines(2, roundOfProducts)}
  s_nop 15
${lines(8, (index) => `  global_store_dwordx4 v0, ${quad('a', 4 * index)}, s[2:3] offset:${16 * index}`)}
  s_endpgm
`;

const TILES_LAUNCH = {
  program: 'tiles.s',
  grid: [1000, 1000],
  block: [64],
  registers: {},
  buffers: { image: { type: 'f32', file: 'rings.bin' } },
};

/** 1024 × 1024 floats, with the greatest in the middle. */
const RINGS = new Float32Array(1 << 20).map((_, index) => {
  const radius = Math.hypot((index % 1024) - 512, (index >> 10) - 512);
  return Math.cos(radius / 16) / (1 + radius / 128);
});

function prepare(folder, profile) {
  installHexEditorStandIn(profile);
  mkdirSync(folder);
  for (const name of ['reduce.s', 'reduce.lanewise.json']) copyFileSync(join('examples', name), join(folder, name));
  writeFileSync(join(folder, 'accumulate.s'), ACCUMULATE);
  writeFileSync(join(folder, 'rings.bin'), RINGS);
  writeFileSync(join(folder, 'tiles.s'), TILES);
  writeFileSync(join(folder, 'tiles.lanewise.json'), JSON.stringify(TILES_LAUNCH));
}

describeSitting('the views in VS Code', prepare, (sitting) => {
  let view;
  const show = async (title: string, marker: string) => {
    view = await sitting.editor.showView(title, marker);
  };
  const row = (label: string | RegExp) =>
    view.locator('.row', { has: view.locator('.label', { hasText: label }) }).first();
  const cell = (label: string | RegExp, column: number) => row(label).locator(`[aria-colindex="${column + 2}"]`);
  const reads = (locator, text: string) => eventually(async () => expect(await locator.textContent()).toBe(text));
  const button = (name: string | RegExp) => view.getByRole('button', { name });
  const enter = async (label: string, text: string) => {
    await view.getByLabel(label, { exact: true }).fill(text);
    await view.getByLabel(label, { exact: true }).press('Enter');
  };

  test('the pressure plot and the editor follow each other', async () => {
    const { editor } = sitting;
    await editor.open('reduce.s');
    await editor.status('gfx1201 wave32').waitFor();
    await show('Register Pressure', '.plot');
    await editor.resizePanel(520);
    await editor.code.click();
    await editor.goToLine(lineOf('s_wait_loadcnt'));
    await view.locator(`[aria-valuetext="Line ${lineOf('s_wait_loadcnt')}: 3 VGPRs, 4 SGPRs"]`).waitFor();
    await button(/^Peak/).click();
    await editor.status(`Ln ${lineOf('v_lshl_add_u32 v[temp], s[stride]')},`).waitFor();
    await view.getByRole('slider').press('ArrowRight');
    await editor.status(`Ln ${lineOf('ds_load_b32')},`).waitFor();
  });

  test('the plot shows how far the next occupancy step is', async () => {
    const { editor } = sitting;
    await editor.open('accumulate.s');
    await view.getByText('free 4 vector registers for 5 waves').waitFor();
    await button(/^Peak/).click();
    await view.locator('[aria-valuetext*="32 AGPRs"]').waitFor();
    await editor.screenshot('pressure');
    await editor.open('reduce.s');
  });

  test('the Lanes view invites to debug, and then shows the operands', async () => {
    const { editor } = sitting;
    await show('Lanes', 'text=in every lane');
    await editor.code.click();
    await editor.press('F5');
    await editor.button(/Trust .*Continue/).click();
    await editor.stoppedAt(lineOf('v_add_f32'));
    await show('Lanes', '[aria-label="Lanes"]');
    await reads(cell('v2 sum', 3), '3');
    await reads(cell('v3 temp', 3), '131');
  });

  test('a click focuses a lane, and the keyboard stays in the view', async () => {
    const { editor } = sitting;
    await cell('v3 temp', 4).click();
    await editor.status('(0,0,0)/0 lane 4').waitFor();
    await editor.press('ArrowRight');
    await editor.press('Enter');
    await editor.status('(0,0,0)/0 lane 5').waitFor();
    await editor.variable(/^v0\b.*\b5\b/).waitFor();
  });

  test('a value is edited, and a step marks what it changes', async () => {
    const { editor } = sitting;
    await cell('v3 temp', 6).dblclick();
    await editor.status('(0,0,0)/0 lane 6').waitFor();
    await enter('New value', '0.5');
    await editor.variable(/^v3\b.*f32 0\.5/).waitFor();
    await editor.press('F10');
    await editor.stoppedAt(lineOf('v_add_f32') + 1);
    await reads(row('v2 sum').locator('.changed[aria-colindex="8"]'), '6.5');
  });

  test('a watch takes a format, and its text stays text', async () => {
    await enter('Add a watch', '<img src=x>');
    await row('<img src=x>').locator('.problem').waitFor();
    expect(await view.locator('img').count()).toBe(0);
    await button('Remove <img src=x>').click();
    await enter('Add a watch', 'input[v0]');
    await view.getByLabel('Format of input[v0]').selectOption('hex');
    await reads(cell('input[v0]', 2), '0x40000000');
    await row('input[v0]').locator('.name').click();
    await sitting.editor.press('f');
    await reads(cell('input[v0]', 2), String(0x40000000));
    await view.getByLabel('Format of input[v0]').selectOption('automatic');
    await reads(cell('input[v0]', 2), '2');
  });

  test('rows are copied as CSV, where no name can run as a formula', async () => {
    const { page } = sitting.editor;
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await enter('Add a watch', '-1+v0');
    await row('-1+v0').waitFor();
    await row('input[v0]').locator('.name').click();
    await page.keyboard.press('Shift+ArrowDown');
    await page.keyboard.press('Control+c');
    await view.getByText('Copied 2 rows as CSV.').waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
      /^name,format,lane 0,.*\s+input\[v0\],f32,0,1,2,.*\s+'-1\+v0,/,
    );
    await page.keyboard.press('Delete');
    await row('-1+v0').waitFor({ state: 'detached' });
  });

  test('inactive lanes are dimmed', async () => {
    const { editor } = sitting;
    await editor.code.click();
    // The first wave's fifth round has eight lanes at work.
    for (let round = 2; round <= 5; round++) {
      await editor.press('F5');
      await editor.stoppedAt(lineOf('v_add_f32'));
      await editor.press('F10');
      await editor.stoppedAt(lineOf('v_add_f32') + 1);
    }
    await view.getByText('8 of 32 active').waitFor();
    await row('v2 sum').locator('.inactive[aria-colindex="10"]').waitFor();
    await button('Heat map').click();
    await view.locator('.heated').first().waitFor();
    await editor.code.click();
    await editor.goToLine(lineOf('s_endpgm'));
    await editor.goToLine(lineOf('v_add_f32') + 1);
    await view.getByRole('status').waitFor({ state: 'hidden' });
    await editor.screenshot('debugging');
    await button('Fit').click();
    await cell('v2 sum', 31).waitFor();
    await button('Fit').click();
  });

  test('LDS shows as a table', async () => {
    await show('GPU Memory', '[aria-label="Show as"]');
    await reads(cell(/^16$/, 1), '17');
    await view.getByRole('combobox', { name: 'Memory' }).selectOption('LDS');
    // Element 128 is never added to, and element 64 only once.
    await reads(cell(/^128$/, 0), '128');
    await reads(cell(/^64$/, 0), '256');
    await button('Heat map').click();
    await sitting.editor.screenshot('memory');
  });

  test.each([
    ['input[64:127]', '64'],
    ['(f32*)s[4:5] + 3', '3'],
    ['local#512', '128'],
  ])('so does %s', async (expression, first) => {
    await enter('Expression', expression);
    await reads(cell(/^0$/, 0), first);
  });

  test('a click on a wave or a workgroup moves the focus', async () => {
    const { editor } = sitting;
    await show('Waves', '.map');
    await view.locator('.map [title^="(2,0,0)"]').click();
    await editor.status('(2,0,0)/0').waitFor();
    await view.locator('.map .current[title^="(2,0,0)"]').waitFor();
    // VS Code gave the keyboard to the editor at that stop, and the view took it back.
    await editor.press('ArrowRight');
    await editor.press('Enter');
    await view.locator('.map .current[title^="(3,0,0)"]').waitFor();
    await cell('(3,0,0)/0', 9).click();
    await editor.status('(3,0,0)/0 lane 9').waitFor();
    await view.locator('.wave.current .tile.current[title^="(3,0,0)/0 lane 9"]').waitFor();
    await editor.screenshot('waves');
    for (const wave of ['(3,0,0)/1', '(3,0,0)/2']) {
      await editor.press('ArrowDown');
      await editor.press('Enter');
      await view.locator('.wave.current', { hasText: wave }).waitFor();
    }
    await editor.stopDebugging();
    await view.getByText('Debug a kernel').waitFor();
  });

  test('the map reaches the last of a million workgroups', async () => {
    const { editor } = sitting;
    await editor.open('tiles.s');
    await editor.command('Lanewise: Debug Kernel');
    await editor.stoppedAt(8);
    await show('Waves', '.map');
    await editor.press('Control+End');
    await editor.press('Enter');
    await view.locator('.map .current[title^="(999,999,0)"]').waitFor();
    await editor.status('(999,999,0)/0').waitFor();
    expect(await view.locator('.map .cell').count()).toBeLessThan(2000);
  });

  test('a buffer shows as an image, where a click leads to the table', async () => {
    await show('GPU Memory', '[aria-label="Show as"]');
    await view.getByRole('combobox', { name: 'Memory' }).selectOption('image');
    await view.getByLabel('Show as').selectOption('Image');
    await view.getByText('1024 × 1024').waitFor();
    await sitting.editor.screenshot('image');
    await view.getByRole('img').click();
    await eventually(async () => expect(Number(await view.locator('.cursor').textContent())).toBeGreaterThan(0.8));
  });

  test('512 registers scroll to their end, and an MFMA shows its matrices', async () => {
    const { editor } = sitting;
    await show('Lanes', 'text=64 of 64 active');
    await view.getByRole('grid').press('Control+End');
    await reads(cell('a255', 63), '15');
    expect(await view.locator('.cell').count()).toBeLessThan(1000);
    await button('Matrix').click();
    await reads(cell(/^5$/, 1), '21');
    await editor.press('F10');
    // Row 5 of A adds up to 116, and column 2 of B is all 2.
    await reads(cell(/^5$/, 2), '232');
    await editor.screenshot('matrix');
    await editor.stopDebugging();
  });

  test("a buffer opens in VS Code's memory inspector, from the Variables view", async () => {
    const { editor } = sitting;
    await editor.open('reduce.s');
    await editor.press('F5');
    await editor.stoppedAt(lineOf('v_add_f32'));
    await editor.variable(/^v3\b.*f32 128/).waitFor();
    await editor.variable('Vector registers').click();
    await editor.variable('Buffers').click();
    const buffer = editor.variable(/^input/);
    await buffer.hover();
    await buffer.getByLabel('View Binary Data').click();
    await editor.status('Floats: 0, 1, 2.').waitFor();
  });

  test('so does LDS, from its table, and it follows the steps until the session ends', async () => {
    const { editor } = sitting;
    await editor.button(/^Step Over/).click();
    await editor.stoppedAt(lineOf('v_add_f32') + 1);
    await editor.press('F10');
    await editor.stoppedAt(lineOf('.Lnext_round:') + 1);
    await show('GPU Memory', '[aria-label="Show as"]');
    await view.getByRole('combobox', { name: 'Memory' }).selectOption('LDS');
    await view.getByText('256 elements').waitFor();
    await button('Hex editor').click();
    // Each element has gained the one 128 further on.
    await editor.status('Floats: 128, 130, 132.').waitFor();
    await editor.button(/^Step Back/).click();
    await editor.status('Floats: 0, 1, 2.').waitFor();
    await editor.stoppedAt(lineOf('v_add_f32') + 1);
    await editor.stopDebugging();
    await eventually(async () => expect(await editor.page.locator('.tab', { hasText: 'memory.bin' }).count()).toBe(0));
  });
});
