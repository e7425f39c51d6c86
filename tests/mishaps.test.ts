/** Malformed messages, lost threads and full disks. */
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Adapter } from '../debug-adapter/adapter';
import { CustomRequest } from '../debug-adapter/protocol';
import { DapClient } from '../test-support/dap-client';
import { bare, scale } from '../test-support/debug-launches';
import { check } from '../test-support/debug-transcript';
import { scratchFolder } from '../test-support/tools';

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
