import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import type {
  CodeAction,
  CodeLens,
  CompletionList,
  Diagnostic,
  DocumentSymbol,
  Hover,
  InlayHint,
  Location,
  MarkupContent,
  SemanticTokens,
  SignatureHelp,
  WorkspaceEdit,
} from 'vscode-languageserver';
import { Range } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { assemble } from '../core/assembler/assemble';
import { kernelSource } from '../test-support/kernel-source';
import { at, startEditor, WHOLE_FILE } from '../test-support/language-client';
import { kernel } from '../test-support/source-model';
import { scratchFolder } from '../test-support/tools';
import { TOKEN_LEGEND } from './features/structure';
import { DEFAULT_SETTINGS, type Disassembly, Method, type PressurePlot, WaitAction } from './protocol';

const UNTITLED = 'untitled:Untitled-1';
const TARGET = '.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"';
const LDS = '.amdhsa_group_segment_fixed_size 256';
const KERNEL = `${TARGET}\n${kernel('v_mov_b32 v1, 1\ns_nop 0\nds_store_b32 v0, v1\ns_endpgm', LDS)}`;

const linesOf = (diagnostics: { range: { start: { line: number } } }[]) =>
  diagnostics.map(({ range }) => range.start.line);
const textOf = (hover: Hover) => (hover.contents as MarkupContent).value;

function folderWith(files: Record<string, string>) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return { path: (name: string) => join(folder, name), uri: (name: string) => URI.file(join(folder, name)).toString() };
}

describe('diagnostics', () => {
  test('follow each edit, carry its version, and go when the document closes', async () => {
    const editor = await startEditor();
    const document = await editor.open(UNTITLED, KERNEL);
    expect(document.diagnostics).toEqual([]);
    expect(linesOf(await document.edit(2, 'v_lshrrev_b64 v1, 5, v[3:4]'))).toEqual([2]);
    expect(editor.pushes.at(-1)?.version).toBe(2);
    expect(await editor.pushAfter(UNTITLED, document.close)).toEqual([]);
  });

  test('of a burst of edits end with the last version', async () => {
    const editor = await startEditor();
    const document = await editor.open(UNTITLED, KERNEL);
    await Promise.all(['v', 'v_', 'v_n', 'v_no', 'v_nop'].map((text) => document.replaceLine(3, text)));
    await vi.waitFor(() => expect(editor.pushes.at(-1)).toMatchObject({ version: 6, diagnostics: [] }), 30_000);
  });

  test('in a macro stand at the call and link to the body', async () => {
    const editor = await startEditor({ target: 'gfx942' });
    const { diagnostics } = await editor.open(UNTITLED, '.macro bad\nv_mov_b32 v0\n.endm\nbad');
    expect(linesOf(diagnostics)).toEqual([3]);
    expect(diagnostics[0].relatedInformation?.[0].location).toMatchObject({
      uri: UNTITLED,
      range: { start: { line: 1 } },
    });
  });

  test('offer their fix', async () => {
    const editor = await startEditor({ target: 'gfx1201' });
    const document = await editor.open(UNTITLED, 'v_lshrrev_b64 v1, 5, v[3:4]');
    const [action] = await document.ask<CodeAction[]>('codeAction', { ...WHOLE_FILE, context: { diagnostics: [] } });
    expect(action.edit?.changes?.[UNTITLED]).toMatchObject([
      { newText: 'v[1:2]', range: { start: { character: 14 } } },
    ]);
  });

  test('are absent for x86 code', async () => {
    const editor = await startEditor();
    const document = await editor.open(UNTITLED, '.text\nmain:\npushq %rbp\nmovq %rsp, %rbp\nretq\n');
    expect(document.diagnostics).toEqual([]);
    expect(await document.ask('hover', at(0, 2))).toBeNull();
    expect(editor.statuses).toEqual([{ uri: UNTITLED, isAmdgpu: false }]);
  });
});

describe('included files', () => {
  const MAIN = `${TARGET}\n.include "outer.inc"\nv_mov_b32 v[base], 0\n`;

  test('show their errors at the directive, and are watched', async () => {
    const files = folderWith({ 'outer.inc': '.include "inner.inc"\n', 'inner.inc': 'base = 1\ns_oops\n' });
    const editor = await startEditor();
    const { diagnostics, uri } = await editor.open(files.uri('main.s'), MAIN);
    expect(linesOf(diagnostics)).toEqual([1]);
    expect(diagnostics[0].relatedInformation?.[0].location.uri).toBe(files.uri('inner.inc'));
    // The watcher takes its first look in the background, so the file is saved until it notices.
    await vi.waitFor(() => {
      writeFileSync(files.path('inner.inc'), 'base = 1\n');
      expect(editor.pushes.at(-1)).toMatchObject({ uri, diagnostics: [] });
    }, 30_000);
  });

  test('are read from their open buffer, and are seen as part of the file that includes them', async () => {
    const files = folderWith({ 'outer.inc': 'base = 1\n' });
    const editor = await startEditor();
    const main = await editor.open(files.uri('main.s'), MAIN);
    const included = await editor.open(files.uri('outer.inc'), 'base = 1\n');
    const places = await included.ask<Location[]>('references', {
      ...at(0, 1),
      context: { includeDeclaration: false },
    });
    expect(places).toMatchObject([{ uri: main.uri, range: { start: { line: 2 } } }]);
    expect(linesOf(await editor.pushAfter(main.uri, () => included.replaceLine(0, 'base = 256')))).toEqual([2]);
  });

  test('are renamed along with the main file', async () => {
    const files = folderWith({ 'outer.inc': 'base = 1\n' });
    const main = await (await startEditor()).open(files.uri('main.s'), MAIN);
    const { changes } = await main.ask<WorkspaceEdit>('rename', { ...at(2, 13), newName: 'first' });
    expect(Object.keys(changes ?? {})).toEqual([main.uri, files.uri('outer.inc')]);
  });
});

describe('the target', () => {
  test('comes from a choice, else from the setting, and the client is told', async () => {
    const editor = await startEditor({ target: 'gfx900' });
    const document = await editor.open(UNTITLED, 'v_add_nc_u32 v0, v1, v2');
    expect(document.diagnostics).toHaveLength(1);
    const choose = (target: string | null) =>
      editor.connection.sendNotification(Method.chooseTarget, { uri: UNTITLED, target });
    expect(await editor.pushAfter(UNTITLED, () => choose('gfx1030'))).toEqual([]);
    await editor.pushAfter(UNTITLED, () => choose(null));
    await editor.pushAfter(UNTITLED, () => editor.changeSettings({ target: 'gfx1100' }));
    await vi.waitFor(() => expect(editor.serverRequests).toContain('workspace/inlayHint/refresh'));
    await vi.waitFor(() =>
      expect(editor.statuses).toMatchObject([
        { target: 'gfx900', origin: 'setting', waveSize: 64 },
        { target: 'gfx1030', origin: 'choice', waveSize: 32 },
        { target: 'gfx900', origin: 'setting' },
        { target: 'gfx1100', origin: 'setting' },
      ]),
    );
  });

  test('in a wrong setting is named, and other wrong settings are ignored', async () => {
    const editor = await startEditor({ target: 'gfx9000', includePaths: 7 as never });
    expect((await editor.open(UNTITLED, 's_nop 0')).diagnostics[0].message).toContain('gfx9000');
  });

  test('that the file states wins over the wave size of the settings', async () => {
    const editor = await startEditor({ waveSize: 32 });
    expect((await editor.open(UNTITLED, '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\ns_nop 0')).diagnostics).toEqual(
      [],
    );
  });
});

test('docs/editing.md has each setting with its default', () => {
  const rows = readFileSync('docs/editing.md', 'utf8').matchAll(/^\| `lanewise\.(\w+)` \| `(.*?)`/gm);
  expect(Object.fromEntries([...rows].map(([, name, value]) => [name, JSON.parse(value)]))).toEqual(DEFAULT_SETTINGS);
});

describe('hovers', () => {
  test('are Markdown, with links to lines', async () => {
    const document = await (await startEditor()).open(UNTITLED, KERNEL);
    expect(textOf(await document.ask('hover', at(2, 3)))).toMatch(
      /^\*\*`v_mov_b32`\*\* · VOP1[^]*`7e020281`[^]*```text/,
    );
    expect(textOf(await document.ask('hover', at(4, 18)))).toContain(`[line 3](<${UNTITLED}#L3>)`);
  });

  test('are plain text for a client without Markdown', async () => {
    const document = await (await startEditor({}, {})).open(UNTITLED, KERNEL);
    const hover = await document.ask<Hover>('hover', at(2, 3));
    expect(hover.contents).toMatchObject({ kind: 'plaintext' });
    expect(textOf(hover)).toMatch(/^v_mov_b32 · VOP1[^`]*$/);
  });

  test("keep the user's text as text", async () => {
    const text = '; ``` [run](command:quit)\nsize = 4\ns_nop size';
    const document = await (await startEditor({ target: 'gfx942' })).open(UNTITLED, text);
    expect(textOf(await document.ask('hover', at(2, 7)))).toContain(
      '````amdgpu\n; ``` [run](command:quit)\nsize = 4\n````',
    );
  });

  test("keep an argument's name as text, even if it has an empty line", async () => {
    const name = 'a\n\n[run](command:quit)';
    const argument = { '.name': name, '.offset': 0, '.size': 4, '.value_kind': 'by_value' };
    const fields = { kernarg_size: 4, user_sgpr_kernarg_segment_ptr: 1 };
    const text = kernelSource('s_load_b32 s2, s[0:1], 0', 'gfx1201', fields, { '.args': [argument] });
    const document = await (await startEditor()).open(UNTITLED, text);
    expect(textOf(await document.ask('hover', at(1, 5)))).toContain('`a [run](command:quit)`');
  });

  test("work on an LLVM test's check lines, with the target of their RUN line", async () => {
    const text = [
      '; RUN: llc -mcpu=gfx900 < %s | FileCheck -check-prefixes=ALL,OLD %s',
      '; RUN: llc -mcpu=gfx1200 < %s \\',
      '; RUN:   | FileCheck --check-prefix NEW %s',
      '; OLD-NEXT: s_endpgm',
      '; NEW: s_endpgm',
      'define void @f() { ret void }',
    ].join('\n');
    const document = await (await startEditor()).open('untitled:test.ll', text, 'llvm');
    expect(document.diagnostics).toEqual([]);
    expect(textOf(await document.ask('hover', at(3, 14)))).toContain('bf810000');
    expect(textOf(await document.ask('hover', at(4, 9)))).toContain('bfb00000');
    expect(await document.ask('hover', at(5, 2))).toBeNull();
  });
});

describe('register pressure', () => {
  test.each([
    ['all', ['2: · 2v 0s ▲ peak', '3: · 2v 0s', '4: · 2v 0s', '5: · 0v 0s']],
    ['changes', ['2: · 2v 0s ▲ peak', '5: · 0v 0s']],
    ['peak', ['2: · 2v 0s ▲ peak']],
    ['off', []],
  ] as const)('hints: %s', async (pressureHints, expected) => {
    const document = await (await startEditor({ pressureHints })).open(UNTITLED, KERNEL);
    const hints = await document.ask<InlayHint[]>('inlayHint', WHOLE_FILE);
    expect(hints.map(({ position, label }) => `${position.line}: ${label as string}`)).toEqual(expected);
  });

  test('lenses give the peak, a way to it, and the occupancy', async () => {
    const document = await (await startEditor()).open(UNTITLED, KERNEL);
    const lenses = await document.ask<CodeLens[]>('codeLens');
    expect(linesOf(lenses)).toEqual([1, 1]);
    expect(lenses.map(({ command }) => command)).toMatchObject([
      { title: 'Peak: 2 VGPRs, 0 SGPRs live', command: 'lanewise.revealLine', arguments: [UNTITLED, 2] },
      { title: 'Occupancy: 16 of 16 waves per SIMD' },
    ]);
  });

  test("a code object's disassembly has it too", async () => {
    const files = folderWith({});
    writeFileSync(files.path('k.hsaco'), assemble({ path: 'k.s', text: KERNEL }).elf());
    const { connection, open } = await startEditor();
    const { text } = await connection.sendRequest<Disassembly>(Method.disassemble, { uri: files.uri('k.hsaco') });
    const { uri, diagnostics } = await open('lanewise-disassembly:/k.hsaco', text);
    const plot = await connection.sendRequest<PressurePlot>(Method.pressurePlot, { uri, line: 0 });
    expect(diagnostics).toEqual([]);
    expect(plot).toMatchObject({ routines: [{ name: 'k' }], occupancy: '16 of 16 waves per SIMD' });
    expect(plot.live.vgprs).toEqual([2, 2, 2, 0]);
  });
});

test('the outline, completion, signatures and tokens arrive in the shape of the protocol', async () => {
  const text = 'size = 4\n.if 0\ns_nop 1\n.endif\ns_add_u32 s0, size, 1';
  const document = await (await startEditor({ target: 'gfx942' })).open(UNTITLED, text);
  expect(await document.ask<DocumentSymbol[]>('documentSymbol')).toMatchObject([{ name: 'size', detail: '4' }]);

  const { items } = await document.ask<CompletionList>('completion', at(4, 16));
  expect(items.find(({ label }) => label === 'size')?.textEdit).toMatchObject({ range: { start: { character: 14 } } });

  const { signatures, activeParameter } = await document.ask<SignatureHelp>('signatureHelp', at(4, 16));
  const [start, end] = (signatures[0].parameters ?? [])[activeParameter ?? 0].label as [number, number];
  expect(signatures[0].label.slice(start, end)).toBe('src0:b32');

  const { data } = await document.ask<SemanticTokens>('semanticTokens/range', WHOLE_FILE);
  const types = data.filter((_, index) => index % 5 === 3).map((type) => TOKEN_LEGEND.tokenTypes[type]);
  expect(types).toEqual(['variable', 'comment', 'variable']);
});

test("a register's references are the operands that overlap it", async () => {
  const document = await (await startEditor({ target: 'gfx942' })).open(
    UNTITLED,
    'v_mov_b32 v1, 0\nv_mov_b32 v2, 0\nds_write_b64 v3, v[0:1]',
  );
  const places = await document.ask<Location[]>('references', { ...at(0, 11), context: {} });
  expect(places.map(({ range }) => range)).toEqual([Range.create(0, 10, 0, 12), Range.create(2, 17, 2, 23)]);
});

test('a request that fails says why, and the server goes on', async () => {
  const { connection, open } = await startEditor();
  const document = await open(UNTITLED, KERNEL);
  await expect(connection.sendRequest(Method.disassemble, { uri: folderWith({}).uri('absent.co') })).rejects.toThrow(
    /cannot read/,
  );
  await expect(document.ask('hover', { position: null })).rejects.toThrow();
  await expect(document.ask('prepareRename', at(2, 3))).rejects.toThrow(/can be renamed/);
  expect(await document.ask('hover', at(900, 900))).toBeNull();
  expect(await document.ask('hover', at(2, 3))).not.toBeNull();
});

test('a long file gets fresh errors at once, with its findings moved along, and new findings afterwards', async () => {
  const editor = await startEditor({ target: 'gfx900', silence: ['style'] });
  const text = `${'s_nop 0\n'.repeat(6000)}s_load_dword s2, s[0:1], 0\ns_mov_b32 s3, s2\ns_endpgm\n`;
  const places = (found: Diagnostic[]) => found.map(({ code, range }) => `${range.start.line} ${code}`);
  const document = await editor.open('untitled:long', text);
  expect(places(document.diagnostics)).toEqual(['6001 wait/missing']);

  await document.replaceLine(0, 'v_nonsense\nds_read_b32 v1, v0\nv_mov_b32 v2, v1');
  await vi.waitUntil(() => editor.pushes.length === 3, { timeout: 30_000 });
  expect(editor.pushes.slice(1).map(({ version, diagnostics }) => [version, ...places(diagnostics)])).toEqual([
    [2, '0 syntax/unknown-mnemonic', '6003 wait/missing'],
    [2, '0 syntax/unknown-mnemonic', '2 wait/missing', '6003 wait/missing'],
  ]);

  await document.replaceLine(0, 's_nop 0');
  const hints = await document.ask<InlayHint[]>('inlayHint', { range: Range.create(0, 0, 0, 0) });
  expect(hints).toMatchObject([{ label: '· 1v 2s ▲ peak' }]);
});

test('a fix for a missing wait keeps the indentation and the line endings', async () => {
  const editor = await startEditor({ target: 'gfx900', silence: ['style'] });
  const document = await editor.open('untitled:k', '\tds_read_b32 v1, v0\r\n\tv_mov_b32 v2, v1\r\n\ts_endpgm\r\n');
  const actionsFor = (context: object) => document.ask<CodeAction[]>('codeAction', { ...WHOLE_FILE, context });
  const edit = {
    changes: { 'untitled:k': [{ range: Range.create(1, 1, 1, 1), newText: 's_waitcnt lgkmcnt(0)\r\n\t' }] },
  };
  expect(await actionsFor({ diagnostics: [], triggerKind: 2 })).toMatchObject([{ kind: 'quickfix', edit }]);
  expect((await actionsFor({ diagnostics: [], only: ['source'] })).slice(-3)).toMatchObject([
    { kind: WaitAction.insert, edit },
    { kind: WaitAction.expand, disabled: {} },
    { kind: WaitAction.trim, disabled: {} },
  ]);
});
