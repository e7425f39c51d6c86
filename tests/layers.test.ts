import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

/** From the bottom up. Code may import from its own folder and from earlier rows. */
const LAYERS = [
  ['core/support'],
  ['core/isa'],
  ['core/object'],
  ['core/assembler'],
  ['core/analysis'],
  ['core/simulator'],
  ['core/toolchain'],
  ['core/launch'],
  ['core/debugger'],
  ['server', 'debug-adapter'],
  ['cli'],
  ['client'],
];

/** Libraries that tie code to an editor or a protocol, and the only folders that may use them. */
const CONFINED_LIBRARIES = [
  [/^vscode$|^vscode-languageclient/, ['client']],
  [/^vscode-languageserver/, ['server']],
  [/^@vscode\/debug/, ['debug-adapter', 'client']],
] as const;

const folderOf = (path: string) => LAYERS.flat().find((folder) => path.startsWith(`${folder}/`));
const rank = (folder?: string) => LAYERS.findIndex((row) => row.includes(folder ?? ''));

function isAllowed(file: string, specifier: string) {
  const from = folderOf(file) ?? '';
  if (!specifier.startsWith('.')) {
    return CONFINED_LIBRARIES.every(([name, folders]) => !name.test(specifier) || folders.some((f) => f === from));
  }
  const path = posix.join(posix.dirname(file), specifier);
  const to = folderOf(path);
  return path === 'package.json' || to === from || (to !== undefined && rank(to) < rank(from));
}

const sources = readdirSync('.')
  .filter((top) => LAYERS.flat().some((folder) => folder.split('/')[0] === top))
  .flatMap((top) => readdirSync(top, { recursive: true, encoding: 'utf8' }).map((path) => `${top}/${path}`))
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /\.tsx?$/.test(path) && !path.endsWith('.test.ts'));

test('the rule tells upward imports from downward ones', () => {
  expect(isAllowed('core/assembler/a.ts', '../isa/target')).toBe(true);
  expect(isAllowed('core/isa/a.ts', '../assembler/assemble')).toBe(false);
  expect(isAllowed('server/a.ts', '../debug-adapter/session')).toBe(false);
  expect(isAllowed('server/a.ts', 'vscode')).toBe(false);
});

test('every source file belongs to a layer', () => {
  expect(sources.filter((file) => folderOf(file) === undefined)).toEqual([]);
});

test('imports point down', () => {
  const wrong = sources.flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(/(?:\bfrom |\bimport\(|^import )'([^']+)'/gm)]
      .filter(([, specifier]) => !isAllowed(file, specifier))
      .map(([, specifier]) => `${file} imports ${specifier}`),
  );
  expect(wrong).toEqual([]);
});
