/** A real VS Code with the packed extension in a clean profile, served on the loopback interface. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium, type Page } from 'playwright-core';

export interface RealEditor {
  readonly page: Page;
  readonly vsix: string;
  close(): Promise<void>;
}

const prefix = process.env.CODE_SERVER_PREFIX ?? '';
// The launcher in bin/ would use whichever Node is on PATH, and with an older one no extension activates.
const node = join(prefix, 'bin/node');
const entry = join(prefix, 'share/code-server/out/node/entry.js');

const chromiumPath = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find((path) => existsSync(path));

export function whatTheEditorLacks(): string | undefined {
  if (prefix === '' || !existsSync(entry)) return 'it needs code-server in $CODE_SERVER_PREFIX (see .ci/run)';
  return chromiumPath === undefined ? 'it needs chromium on PATH' : undefined;
}

const SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.reduceMotion': 'on',
  // A stop gives the keyboard to the editor, whenever it comes.
  'workbench.quickOpen.closeOnFocusLost': false,
  // A tooltip would cover what is to be clicked next.
  'workbench.hover.delay': 3_600_000,
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'editor.cursorBlinking': 'solid',
  'editor.stickyScroll.enabled': false,
  'breadcrumbs.enabled': false,
  'debug.toolBarLocation': 'commandCenter',
  // The theme follows the browser's colour scheme, which a test can switch.
  'window.autoDetectColorScheme': true,
  'workbench.preferredDarkColorTheme': 'Dark Modern',
  'workbench.preferredLightColorTheme': 'Light Modern',
};

const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** Packs dist/, installs it and opens `folder`. Everything that it writes goes into `profile`. */
export async function startEditor(profile: string, folder: string): Promise<RealEditor> {
  mkdirSync(join(profile, 'data/User'), { recursive: true });
  const vsix = join(profile, 'lanewise.vsix');
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/package.ts', vsix]);
  const server = await startServer(profile, vsix);
  try {
    const browser = await chromium.launch({ executablePath: chromiumPath, args: OFFLINE });
    const page = await browser.newPage({ viewport: { width: 1400, height: 860 }, colorScheme: 'dark' });
    await page.goto(`${server.url.origin}/?folder=${encodeURIComponent(folder)}`, { timeout: 0 });
    return { page, vsix, close: () => browser.close().finally(server.stop) };
  } catch (error) {
    await server.stop();
    throw error;
  }
}

async function startServer(profile: string, vsix: string): Promise<{ url: URL; stop: () => Promise<void> }> {
  writeFileSync(join(profile, 'data/User/settings.json'), JSON.stringify(SETTINGS));
  const env = {
    // Without Node on PATH, as for most users.
    PATH: '/usr/sbin:/sbin',
    HOME: profile,
    XDG_CONFIG_HOME: profile,
    XDG_DATA_HOME: profile,
    EXTENSIONS_GALLERY: '{}',
    // Ends the server if the test is killed before it can.
    CODE_SERVER_IDLE_TIMEOUT_SECONDS: '300',
  };
  const folders = ['--user-data-dir', join(profile, 'data'), '--extensions-dir', join(profile, 'extensions')];
  const common = [entry, ...folders, '--disable-telemetry', '--disable-update-check'];
  execFileSync(node, [...common, '--install-extension', vsix], { env, stdio: 'pipe' });

  const serving = ['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-proxy'];
  // Detached, so that it leads a process group that can be ended as a whole.
  const server = spawn(node, [...common, ...serving], { env, detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(server, 'exit');
  const stop = async (): Promise<void> => {
    if (server.exitCode === null) process.kill(-Number(server.pid), 'SIGKILL');
    await exited;
  };

  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address === undefined) continue;
    server.stdout.resume();
    return { url: new URL(address), stop };
  }
  throw new Error('code-server ended before it listened');
}
