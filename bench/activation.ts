/** The extension's activation in a real VS Code, by that editor's own clock, and the size of the VSIX. */
import { cpSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { startEditor, whatTheEditorLacks } from '../test-support/code-server';

const ROUNDS = 5;

/** An SP3 file activates the extension while the window is still starting. */
const OPEN_FILE = 'horner.sp3';

/** A row of Startup Performance: the extension, whether it is eager, three times, and the activating event. */
const ACTIVATION_ROW = /^\| lanewise\.lanewise +\| \w+ +\| (\d+) +\| (\d+) +\| (\d+) +\| (\S+)/m;

export async function benchActivation(folder: string): Promise<void> {
  const lacking = whatTheEditorLacks();
  if (lacking !== undefined) throw new Error(lacking);
  const workspace = join(folder, 'examples');
  cpSync('examples', workspace, { recursive: true });
  const editor = await startEditor(join(folder, 'profile'), workspace);
  try {
    const { page } = editor;
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    console.log('| Window | Event | Loading, ms | Call, ms | Until resolved, ms |\n|---|---|---:|---:|---:|');
    for (let round = 1; round <= ROUNDS; round++) {
      await openWindow(page, workspace);
      const [loading, call, resolved, event] = await activationTimes(page);
      console.log(`| ${round} | ${event} | ${loading} | ${call} | ${resolved} |`);
    }
    console.log(`\nThe VSIX has ${(statSync(editor.vsix).size / 1e6).toFixed(2)} MB.`);
  } finally {
    await editor.close();
  }
}

/** Each load of the page starts an extension host of its own. */
async function openWindow(page: Page, folder: string): Promise<void> {
  const url = new URL(page.url());
  const payload = JSON.stringify([['openFile', `vscode-remote://${url.host}${join(folder, OPEN_FILE)}`]]);
  url.search = new URLSearchParams({ folder, payload }).toString();
  await page.goto(url.href);
  await page.locator('.statusbar-item', { hasText: /wave(32|64)/ }).waitFor();
}

async function activationTimes(page: Page): Promise<string[]> {
  await runCommand(page, 'Developer: Startup Performance');
  await page.locator('.view-line', { hasText: 'System Info' }).click();
  await page.keyboard.press('Control+a');
  await page.keyboard.press('Control+c');
  const row = ACTIVATION_ROW.exec(await page.evaluate<string>('navigator.clipboard.readText()'));
  if (row === null) throw new Error('Startup Performance has no row for Lanewise');
  await runCommand(page, 'View: Close All Editors');
  return row.slice(1);
}

async function runCommand(page: Page, title: string): Promise<void> {
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill(`>${title}`);
  await page.locator('.quick-input-list').getByText(title, { exact: true }).first().click();
}
