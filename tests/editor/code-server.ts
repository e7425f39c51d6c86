/** A real VS Code with the packed extension in a clean profile, served on the loopback interface. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { buildSync } from 'esbuild';

const prefix = process.env.CODE_SERVER_PREFIX ?? '';
// The launcher in bin/ would use whichever Node is on PATH, and with an older one no extension activates.
const node = join(prefix, 'bin/node');
const entry = join(prefix, 'share/code-server/out/node/entry.js');

export const chromiumPath = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find((path) => existsSync(path));

export function whatTheEditorLacks() {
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

/** Call it before `startCodeServer`, whose first look at the profile takes in all extensions that lie there. */
export function installHexEditorStandIn(profile: string) {
  const folder = join(profile, 'extensions/ms-vscode.hexeditor-0.0.0');
  buildSync({ entryPoints: ['tests/editor/hex-editor-stand-in.ts'], outfile: join(folder, 'main.js'), format: 'cjs' });
  const editor = { viewType: 'hexEditor.hexedit', displayName: 'Hex', selector: [{ filenamePattern: '*.bin' }] };
  const manifest = {
    publisher: 'ms-vscode',
    name: 'hexeditor',
    version: '0.0.0',
    engines: { vscode: '^1.99.0' },
    main: 'main.js',
    capabilities: { untrustedWorkspaces: { supported: true } },
    contributes: { customEditors: [editor] },
  };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
}

/** Everything that it writes goes into `profile`. */
export async function startCodeServer(profile: string, vsix: string) {
  mkdirSync(join(profile, 'data/User'), { recursive: true });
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
  const stop = async () => {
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
