/** What the protocol's specification demands, beyond what VS Code happens to need. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { type CompletionList, Range, type SignatureHelp } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { at, connectToServer, startEditor, WHOLE_FILE } from '../test-support/language-client';
import { scratchFolder } from '../test-support/tools';
import { isInside } from './convert';
import { Method } from './protocol';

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

  test('gets diagnostics without links and tags', async () => {
    const text = '.macro bad\nv_bad\n.endm\ns_waitcnt 0\nbad';
    const { diagnostics } = await (await startEditor({}, {})).open('untitled:k', text);
    expect(diagnostics.map(({ code }) => code)).toEqual(['syntax/unknown-mnemonic', 'wait/needless']);
    expect(diagnostics.filter(({ relatedInformation, tags }) => relatedInformation ?? tags)).toEqual([]);
  });

  test('gets no disabled action', async () => {
    const context = { diagnostics: [], only: ['source'] };
    expect(await (await open()).ask('codeAction', { ...WHOLE_FILE, context })).toEqual([]);
  });
});

test('only the greeting is taken before it, and only once', async () => {
  const connection = connectToServer();
  const pushed = vi.fn();
  connection.onNotification('textDocument/publishDiagnostics', pushed);
  connection.listen();
  const textDocument = { uri: 'untitled:k', languageId: 'amdgpu', version: 1, text: TEXT };
  await connection.sendNotification('textDocument/didOpen', { textDocument });
  for (const method of ['textDocument/hover', Method.listTargets, 'shutdown']) {
    await expect(connection.sendRequest(method, {})).rejects.toMatchObject({ code: -32002 });
  }
  await expect(connection.sendRequest('initialize', { capabilities: {}, rootUri: 7 })).rejects.toThrow('rootUri');
  await connection.sendRequest('initialize', { capabilities: {} });
  await expect(connection.sendRequest('initialize', { capabilities: {} })).rejects.toMatchObject({ code: -32600 });
  expect(await connection.sendRequest('textDocument/hover', { textDocument, ...at(3, 1) })).toBeNull();
  expect(pushed).not.toHaveBeenCalled();
});

test('a request after the shutdown is invalid', async () => {
  const editor = await startEditor();
  const document = await editor.open('untitled:k', TEXT);
  await editor.connection.sendRequest('shutdown');
  await expect(document.ask('hover', at(3, 1))).rejects.toMatchObject({ code: -32600 });
  await expect(editor.connection.sendRequest(Method.listTargets)).rejects.toMatchObject({ code: -32600 });
});

test('a position past the end of its line means that end', async () => {
  const document = await (await startEditor()).open('untitled:k', TEXT);
  expect(JSON.stringify(await document.ask('hover', at(4, 99)))).toContain('s_endpgm');
  const { items } = await document.ask<CompletionList>('completion', at(4, 99));
  expect(items[0].textEdit).toMatchObject({ range: Range.create(4, 0, 4, 8) });
});

test('hovers come in the format that the client lists first', async () => {
  const editor = await startEditor({}, { textDocument: { hover: { contentFormat: ['plaintext', 'markdown'] } } });
  const document = await editor.open('untitled:k', TEXT);
  expect(await document.ask('hover', at(4, 1))).toMatchObject({ contents: { kind: 'plaintext' } });
});

test('completions share their range where the client allows that', async () => {
  const editor = await startEditor(
    {},
    { textDocument: { completion: { completionList: { itemDefaults: ['editRange'] } } } },
  );
  const { itemDefaults, items } = await (await editor.open('untitled:k', TEXT)).ask<CompletionList>(
    'completion',
    at(4, 3),
  );
  expect(itemDefaults).toEqual({ editRange: Range.create(4, 0, 4, 3) });
  expect(items.filter(({ textEdit }) => textEdit)).toEqual([]);
});

test("a document that is no file finds its includes in the workspace's folder", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'end.inc'), 's_endpgm');
  const { connection, open } = await startEditor();
  const added = [{ uri: URI.file(folder).toString(), name: '' }];
  await connection.sendNotification('workspace/didChangeWorkspaceFolders', { event: { added, removed: [] } });
  const document = await open('untitled:k', '.include "end.inc"');
  expect(await document.ask('definition', at(0, 12))).toMatchObject({
    uri: URI.file(join(folder, 'end.inc')).toString(),
  });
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
  ['/kernels/', '/kernels/k.s', true],
  ['/kernels', '/kernels/..k.s', true],
  ['/kernels', '/kernels-old/k.s', false],
])('whether %s holds %s', (folder, path, expected) => expect(isInside(folder, path)).toBe(expected));
