/** What the protocol's specification demands, beyond what VS Code happens to need. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { CompletionList, SignatureHelp } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { at, startEditor, WHOLE_FILE } from '../test-support/language-client';
import { scratchFolder } from '../test-support/tools';
import { isInside } from './convert';

const TEXT = '.set size, 4\n.macro twice\n.endm\nv_mov_b32 v1, size\ns_endpgm';

describe('a client that announces nothing', () => {
  const open = async () => (await startEditor({}, {})).open('untitled:k', TEXT);

  test('is offered no options that it would have had to announce', async () => {
    expect((await startEditor({}, {})).offered).toMatchObject({ renameProvider: true, codeActionProvider: false });
    expect((await startEditor()).offered.renameProvider).toEqual({ prepareProvider: true });
  });

  test('gets a flat outline, with the first 18 kinds', async () => {
    expect(await (await open()).ask('documentSymbol')).toMatchObject([
      { name: 'size', kind: 14, location: { uri: 'untitled:k' } },
      { name: 'twice', kind: 13, location: { range: { start: { line: 1 }, end: { line: 2 } } } },
    ]);
  });

  test('gets completions of the first 18 kinds', async () => {
    const { items } = await (await open()).ask<CompletionList>('completion', at(3, 16));
    expect(items.find(({ label }) => label === 'size').kind).toBe(12);
  });

  test('gets parameters as text', async () => {
    const [signature] = (await (await open()).ask<SignatureHelp>('signatureHelp', at(3, 14))).signatures;
    expect(signature.label).toContain(signature.parameters.map(({ label }) => label).join(', '));
  });

  test('gets no disabled action', async () => {
    const context = { diagnostics: [], only: ['source'] };
    expect(await (await open()).ask('codeAction', { ...WHOLE_FILE, context })).toEqual([]);
  });
});

test('a request after the shutdown is invalid', async () => {
  const editor = await startEditor();
  const document = await editor.open('untitled:k', TEXT);
  await editor.connection.sendRequest('shutdown');
  await expect(document.ask('hover', at(3, 1))).rejects.toMatchObject({ code: -32600 });
});

test('columns count UTF-16 units, and a lone CR ends a line', async () => {
  const editor = await startEditor({ target: 'gfx900', silence: ['style'] });
  const { diagnostics } = await editor.open('untitled:k', 's_nop 0\r/* 😀 */ v_bogus v0\rs_endpgm');
  expect(diagnostics).toMatchObject([{ range: { start: { line: 1, character: 9 } } }]);
});

test('include paths start at the folder of each file, also one that is added later', async () => {
  const [first, second] = [scratchFolder(), join(scratchFolder(), 'é x')];
  mkdirSync(join(second, 'include'), { recursive: true });
  writeFileSync(join(second, 'include', 'end.inc'), 's_endpgm');
  const editor = await startEditor({ includePaths: ['${workspaceFolder}/include'] });
  const add = (folder) =>
    editor.connection.sendNotification('workspace/didChangeWorkspaceFolders', {
      event: { added: [{ uri: URI.file(folder).toString(), name: '' }], removed: [] },
    });
  await add(first);
  const { uri, diagnostics } = await editor.open(URI.file(join(second, 'k.s')).toString(), '.include "end.inc"');
  expect(diagnostics).toMatchObject([{ code: 'syntax/include' }]);
  expect(await editor.pushAfter(uri, () => add(second))).toEqual([]);
});

test.each([
  ['/', '/k.s', true],
  ['/work/', '/work/k.s', true],
  ['/work', '/work/..k.s', true],
  ['/work', '/workshop/k.s', false],
])('whether %s holds %s', (folder, path, expected) => expect(isInside(folder, path)).toBe(expected));
