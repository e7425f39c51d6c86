import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

/** Call it before `startEditor`, whose first look at the profile takes in all extensions that lie there. */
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
