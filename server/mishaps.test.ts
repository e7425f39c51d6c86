/** What goes wrong in a long session: malformed messages, edits during an analysis, and a thread that dies. */
import { EventEmitter } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, test, vi } from 'vitest';
import { CancellationTokenSource, ErrorCodes, LSPErrorCodes } from 'vscode-languageserver';
import { at, startEditor, WHOLE_FILE } from '../test-support/language-client';
import { answerAnalyses } from './thread/analyse';

const FEATURES = `hover definition references documentHighlight prepareRename rename completion signatureHelp
    inlayHint codeAction semanticTokens/range`.split(/\s+/);

test('names what is wrong with a request', async () => {
  const { open, connection } = await startEditor();
  const document = await open('untitled:1', 's_nop 0\ns_endpgm\n');
  for (const feature of FEATURES) {
    await expect(document.ask(feature)).rejects.toMatchObject({
      code: ErrorCodes.InvalidParams,
      message: expect.stringMatching(/^malformed request: (position|range) is missing$/),
    });
  }
  await expect(document.ask('hover', at(-1, 0))).rejects.toThrow('position.line must be >=0, not -1');
  await expect(connection.sendRequest('textDocument/codeLens', {})).rejects.toThrow('textDocument is missing');
});

test('applies no part of a malformed edit', async () => {
  const { open, connection } = await startEditor();
  const { uri, ask } = await open('untitled:1', 's_nop 0\ns_endpgm\n');
  const contentChanges = [{ text: 'lost' }, { text: null }];
  await connection.sendNotification('textDocument/didChange', { textDocument: { uri, version: 2 }, contentChanges });
  expect(JSON.stringify(await ask('hover', at(1, 2)))).toContain('s_endpgm');
});

test('keeps nothing of a thousand edits', async () => {
  const { open, pushes } = await startEditor({ target: 'gfx1201' });
  const document = await open('untitled:1', 'start:\ns_nop 0\nv_mov_b32 v1, v0\ns_endpgm\n');
  const heapAfterEdits = async (first: number, count: number) => {
    for (let edit = first; edit < first + count; edit++) {
      await document.replaceLine(1, `label${edit}: v_add_nc_u32 v${edit % 200}, ${edit}, v0 ; ${'x'.repeat(10_000)}`);
      await document.ask('hover', at(1, 14));
    }
    pushes.length = 0;
    setFlagsFromString('--expose-gc');
    runInNewContext('gc')();
    return process.memoryUsage().heapUsed;
  };
  const warm = await heapAfterEdits(0, 100);
  // Keeping each version of the text would take 10 MB.
  expect((await heapAfterEdits(100, 1000)) - warm).toBeLessThan(4e6);
});

describe('the analysis of a long file', () => {
  const LONG = `${'s_nop 0\n'.repeat(6000)}s_load_dword s2, s[0:1], 0\ns_mov_b32 s3, s2\ns_endpgm\n`;
  const placesIn = ({ diagnostics }) => diagnostics.map(({ code, range }) => `${range.start.line} ${code}`);

  /** A thread that works only when it is told to. */
  class SteppedThread extends EventEmitter {
    readonly requests = [];
    private readonly inside = new EventEmitter();
    private reply;

    constructor() {
      super();
      answerAnalyses(Object.assign(this.inside, { postMessage: (reply) => (this.reply = reply), unref() {} }));
    }

    postMessage(request) {
      this.requests.push(request);
    }

    unref() {}

    async whenAsked() {
      await vi.waitUntil(() => this.requests.length > 0, { timeout: 30_000 });
    }

    async work() {
      await this.whenAsked();
      this.inside.emit('message', this.requests.shift());
      this.emit('message', this.reply);
      return this.reply.kind;
    }
  }

  /** Opens the file, and goes on once the first thread has been asked to check it. */
  async function start() {
    const threads: SteppedThread[] = [];
    const startThread = () => threads[threads.push(new SteppedThread()) - 1];
    const editor = await startEditor({ target: 'gfx900', silence: ['style'] }, undefined, startThread);
    const document = await editor.open('untitled:long', `v_nonsense\n${LONG}`);
    await vi.waitUntil(() => threads.length > 0, { timeout: 30_000 });
    const nextPush = async (action) => ({ diagnostics: await editor.pushAfter(document.uri, action) });
    return { editor, document, threads, nextPush };
  }

  test('is cancelled by an edit, and then done for the new text', async () => {
    const { document, threads, nextPush } = await start();
    await document.edit(0, 'v_nonsense\ns_nop 0');
    expect(await threads[0].work()).toBe('cancelled');
    expect(placesIn(await nextPush(() => threads[0].work()))).toEqual([
      '0 syntax/unknown-mnemonic',
      '6003 wait/missing',
    ]);
  });

  test('is cancelled when the file closes, and the thread forgets the file', async () => {
    const { document, threads, nextPush } = await start();
    await nextPush(document.close);
    expect(await threads[0].work()).toBe('cancelled');
    expect(threads[0].requests).toEqual([{ kind: 'forget', path: document.uri }]);
  });

  test('holds up no request that is cancelled or out of date', async () => {
    const { editor, document } = await start();
    const source = new CancellationTokenSource();
    const params = { textDocument: { uri: document.uri }, ...WHOLE_FILE };
    const cancelled = editor.connection.sendRequest('textDocument/inlayHint', params, source.token);
    const outdated = document.ask('codeLens').catch(({ code }) => code);
    await document.ask('hover', at(1, 2));
    source.cancel();
    await expect(cancelled).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });
    await document.replaceLine(1, 's_nop 1');
    expect(await outdated).toBe(LSPErrorCodes.ContentModified);
  });

  test('goes to a new thread if its own is killed', async () => {
    const { threads, nextPush } = await start();
    threads[0].emit('exit', 1);
    expect(placesIn(await nextPush(() => threads[1].work()))).toEqual([
      '0 syntax/unknown-mnemonic',
      '6002 wait/missing',
    ]);
  });

  test('says so if the second thread dies too, and tries again after an edit', async () => {
    const { document, threads, nextPush } = await start();
    threads[0].emit('exit', 1);
    const { diagnostics } = await nextPush(() => threads[1].emit('error', new Error('out of memory')));
    expect(diagnostics).toMatchObject([
      { message: expect.stringMatching(/^Only the syntax.*out of memory/) },
      { code: 'syntax/unknown-mnemonic' },
    ]);
    expect(await document.ask('inlayHint', WHOLE_FILE)).toEqual([]);
    await document.edit(0, 's_nop 0');
    await vi.waitUntil(() => threads.length > 2, { timeout: 30_000 });
    expect(placesIn(await nextPush(() => threads[2].work()))).toEqual(['6002 wait/missing']);
  });

  test('keeps its findings on their lines for a client that sends the whole text', async () => {
    const { editor, document, threads, nextPush } = await start();
    await nextPush(() => threads[0].work());
    const change = { textDocument: { uri: document.uri, version: 2 }, contentChanges: [{ text: `\n\n\n${LONG}` }] };
    const push = await nextPush(() => editor.connection.sendNotification('textDocument/didChange', change));
    expect(placesIn(push)).toEqual(['6004 wait/missing']);
  });
});
