/** Malformed messages, lost threads and full disks. */
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { ErrorCodes } from 'vscode-languageserver';
import { Adapter } from '../debug-adapter/adapter';
import { CustomRequest } from '../debug-adapter/protocol';
import { AnalysisThread } from '../server/analysis-thread';
import { DapClient } from '../test-support/dap-client';
import { bare, scale } from '../test-support/debug-launches';
import { check } from '../test-support/debug-transcript';
import { at, startEditor } from '../test-support/language-client';
import { scratchFolder } from '../test-support/tools';

describe('the language server', () => {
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

  test('starts another thread for its checks if one is killed', async () => {
    const workers = [];
    const thread = new AnalysisThread(() => {
      workers.push(new Worker('setInterval(() => {}, 1000)', { eval: true }));
      return workers.at(-1);
    });
    const answer = vi.fn();
    for (const round of [1, 2]) {
      thread.analyse({}, answer);
      await workers.at(-1).terminate();
      expect(answer).toHaveBeenNthCalledWith(round, { error: expect.stringContaining('ended unexpectedly') });
    }
    expect([workers.length, thread.isBusy]).toEqual([2, false]);
  });
});

describe('the debug adapter', () => {
  const MOVING = [CustomRequest.moveFocus, CustomRequest.setCounting];
  const COMMANDS = `stackTrace scopes variables evaluate setVariable setExpression completions disassemble source
    readMemory writeMemory dataBreakpointInfo exceptionInfo setBreakpoints setFunctionBreakpoints setDataBreakpoints
    setInstructionBreakpoints setExceptionBreakpoints`
    .split(/\s+/)
    .concat(Object.values(CustomRequest).filter((name) => !MOVING.includes(name)));

  test('answers odd arguments with a result or a message', async () => {
    const user = await check(scale({ stopOnEntry: true }), '');
    await user.act('start');
    await user.act('open Buffers');
    const pc = (await user.value('pc')).split(' ')[0];
    const number = fc.constantFrom(1, 1, 1, 1, 1, 0, 2, 5, -1, 2 ** 31, 2 ** 53 - 1, -(2 ** 53) + 1);
    const text = fc.constantFrom('v0', 'x', '', pc, '0x0', 'local#0', 'AAAA', '1/vector/99999/99/4', '9/local/0/0/0');
    const fields = (names: string, value) => Object.fromEntries(names.split(' ').map((name) => [name, value]));
    const flat = {
      ...fields('threadId frameId variablesReference start count offset line column levels startFrame', number),
      ...fields('instructionOffset instructionCount', number),
      ...fields('name value expression text memoryReference instructionReference data dataId', text),
    };
    const nested = { breakpoints: fc.array(fc.record(flat), { maxLength: 2 }), source: fc.record({ path: text }) };
    const parameters = fc.oneof({ arbitrary: fc.record({ ...flat, ...nested }), weight: 9 }, fc.jsonValue());
    const property = fc.asyncProperty(fc.constantFrom(...COMMANDS), parameters, async (command, given) => {
      const answer = await user.client.request(command, given).catch((error) => error.message);
      expect(JSON.stringify(answer ?? '')).not.toContain('internal error');
    });
    await fc.assert(property, { seed: 1, numRuns: 1500, endOnFailure: true });
    expect(await user.value('blockDim.x')).toBe('64');
  });

  test('ends the session with a message if its thread is killed', async () => {
    const worker = new Worker(resolve('dist/debug-worker.js'));
    const adapter = new Adapter(
      () => worker,
      () => {},
    );
    const client = new DapClient((message) => adapter.handleMessage(message));
    adapter.onDidSendMessage((message) => client.receive(message));
    await client.initialize();
    await client.request('launch', bare('spin: s_branch spin'));
    await client.request('configurationDone');
    await worker.terminate();
    expect(JSON.stringify(await client.until('terminated'))).toContain("the debugger's thread ended unexpectedly");
  });
});

/** A limit on the size of files makes a write fail halfway, as a full disk does. */
describe.skipIf(process.platform === 'win32')('when a file cannot be written to its end', () => {
  test('a run leaves every file as it was', () => {
    const cwd = scratchFolder();
    const buffers = {
      small: { type: 'u8', count: 4, save: 'small' },
      large: { type: 'u8', count: 1e6, save: 'large' },
    };
    const files = {
      'k.json': JSON.stringify({ program: 'k.s', target: 'gfx900', registers: {}, buffers }),
      'k.s': 's_endpgm',
      large: 'earlier',
      small: 'earlier',
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    const limited = [
      '-c',
      'ulimit -f 64 && exec "$@"',
      'sh',
      process.execPath,
      resolve('dist/cli.js'),
      'run',
      'k.json',
    ];
    const { status, stderr } = spawnSync('sh', limited, { cwd, encoding: 'utf8' });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/cannot write \S*large: file too large\n$/)]);
    expect(Object.fromEntries(readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), 'utf8')]))).toEqual(
      files,
    );
  });
});
