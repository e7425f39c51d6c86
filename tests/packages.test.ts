import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { listFiles, PackageManager } from '@vscode/vsce';
import { expect, test } from 'vitest';
import { contributes, icon, main } from '../package.json';
import { scratchFolder } from '../test-support/tools';

const builtFiles = readdirSync('dist', { recursive: true, encoding: 'utf8' })
  .map((file) => `dist/${file}`)
  .filter((path) => statSync(path).isFile());

test('the VSIX holds the build and what the manifest names, and no sources', async () => {
  const named = [
    main,
    icon,
    ...contributes.grammars.map(({ path }) => path),
    ...contributes.languages.flatMap(({ configuration }) => configuration ?? []),
    ...contributes.walkthroughs.flatMap(({ steps }) => steps.map(({ media }) => media.markdown)),
    'examples/.vscode/launch.json',
    ...contributes.jsonValidation.map(({ url }) => url),
  ].map((path) => posix.normalize(path));
  const packed = await listFiles({ packageManager: PackageManager.None });
  expect(packed).toEqual(expect.arrayContaining([...builtFiles, ...named, 'LICENSE']));
  expect(packed.filter((file) => /\.ts$|node_modules/.test(file))).toEqual([]);
});

test('the VSIX is under 3 MB', () => {
  const vsix = join(scratchFolder(), 'lanewise.vsix');
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/package.ts', vsix], { stdio: 'pipe' });
  expect(statSync(vsix).size).toBeLessThan(3_000_000);
});

test('the licences are those of the bundled libraries', () => {
  const notices = readFileSync('dist/third-party-licenses.txt', 'utf8');
  const names = [...notices.matchAll(/^(\S+) \S+ \(.+\)\n=+\n/gm)].map(([, name]) => name);
  // The last one arrives inside minimatch's own bundle.
  expect(names).toEqual(expect.arrayContaining(['commander', 'vscode-languageclient', 'yaml', 'brace-expansion']));
  expect(names).not.toContain('vitest');
  expect(notices).toContain('Permission is hereby granted');
});
