/** What the protocol's specification demands, beyond what VS Code happens to need. */
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { connectInProcess } from '../../test-support/dap-client';
import { bare } from '../../test-support/debug-launches';

const CODE = 's_nop 0\ns_nop 1\ns_nop 2\nglobal_store_b32 v[0:1], v0, off\ns_endpgm';

test('a client may name files by URI, count from 0, and give bare lines', async () => {
  const client = connectInProcess();
  const launch = bare(CODE);
  const source = { path: pathToFileURL(launch.program).href };
  await client.initialize({ pathFormat: 'uri', linesStartAt1: false, columnsStartAt1: false });
  await client.request('launch', launch);
  expect(await client.request('setBreakpoints', { source, lines: [1] })).toMatchObject({
    breakpoints: [{ verified: true, source, line: 1 }],
  });
  await client.request('configurationDone');
  const { threadId } = (await client.until('stopped')).at(-1).body;
  expect((await client.request('stackTrace', { threadId })).stackFrames).toMatchObject([
    { source, line: 1, column: 0 },
  ]);
});

test('the response to a motion comes before the stop or the end that it leads to', async () => {
  const client = connectInProcess();
  await client.initialize();
  await client.request('launch', bare(CODE, { stopOnEntry: true }));
  await client.request('configurationDone');
  const { threadId } = (await client.until('stopped')).at(-1).body;
  const ends = [];
  for (const motion of ['next', 'stepIn', 'stepBack', 'reverseContinue', 'continue', 'continue']) {
    await client.request(motion, { threadId });
    expect(client.events.filter(({ event }) => event === 'stopped' || event === 'terminated')).toEqual([]);
    ends.push((await client.until('stopped', 'terminated')).at(-1).event);
  }
  expect(ends.slice(-2)).toEqual(['stopped', 'terminated']);
});

async function stoppedAtEntry(code: string, launch: object, capabilities: object) {
  const client = connectInProcess();
  await client.initialize(capabilities);
  await client.request('launch', bare(code, { stopOnEntry: true, ...launch }));
  await client.request('configurationDone');
  await client.until('stopped');
  return client;
}

test('memory that the client has read is announced after a stop, an edit, and a look at another wave', async () => {
  const code = 'v_mov_b32 v1, 0\nv_add_nc_u32 v2, 5, ttmp9\nds_store_b32 v1, v2\ns_nop 0 ; Break here\ns_endpgm';
  const client = await stoppedAtEntry(code, { grid: [2], block: [32] }, { supportsMemoryEvent: true });
  const view = { memoryReference: 'local#0x0', offset: 0, count: 1 };
  const announcedByte = async () => {
    expect((await client.until('memory')).at(-1).body).toEqual(view);
    return Buffer.from((await client.request('readMemory', view)).data, 'base64')[0];
  };
  await client.request('readMemory', view);
  await client.request('continue', { threadId: 1 });
  expect(await announcedByte()).toBe(5);
  await client.request('writeMemory', { ...view, data: btoa('a') });
  expect(client.events.filter(({ event }) => event === 'memory')).toEqual([]);
  await client.request('setExpression', { expression: 'local#0', value: '9' });
  expect(await announcedByte()).toBe(9);
  const [{ id: frameId }] = (await client.request('stackTrace', { threadId: 2 })).stackFrames;
  await client.request('scopes', { frameId });
  expect(await announcedByte()).toBe(6);
});

test('a write past the end of memory is refused, unless it may be partial', async () => {
  const client = await stoppedAtEntry(CODE, { buffers: { x: { type: 'u8', count: 3 } } }, {});
  const { memoryReference } = await client.request('evaluate', { expression: 'x' });
  const write = { memoryReference, offset: 1, data: btoa('abcd') };
  await expect(client.request('writeMemory', write)).rejects.toThrow('only 2 of 4 bytes');
  expect(await client.request('writeMemory', { ...write, allowPartial: true })).toEqual({ offset: 1, bytesWritten: 2 });
  expect((await client.request('evaluate', { expression: 'x' })).result).toBe('{0, 97, 98}');
});

test('a long run shows its progress until it stops', async () => {
  const client = await stoppedAtEntry(
    'spin: s_add_co_u32 s9, s9, 1\ns_branch spin',
    {},
    { supportsProgressReporting: true },
  );
  await client.request('continue', { threadId: 1 });
  const { progressId, message } = (await client.until('progressStart')).at(-1).body;
  expect(message).toMatch(/^0 of \d+ workgroups? finished$/);
  await client.request('pause', { threadId: 1 });
  expect(await client.until('stopped')).toContainEqual(expect.objectContaining({ body: { progressId } }));
});

test('what the client does not take, or the adapter does not offer, stays out', async () => {
  const client = await stoppedAtEntry(CODE, {}, { supportsVariableType: false, pathFormat: 'uri' });
  expect(await client.request('evaluate', { expression: 'v0' })).not.toHaveProperty('type');
  const { dataId } = await client.request('dataBreakpointInfo', { name: 'v0' });
  expect(await client.request('setDataBreakpoints', { breakpoints: [{ dataId, accessType: 'read' }] })).toMatchObject({
    breakpoints: [{ verified: false, message: 'only writes can be watched' }],
  });
  const missing = { source: { path: 'gone.c' }, sourceReference: 0 };
  await expect(client.request('source', missing)).rejects.toThrow('gone.c cannot be read');
  await expect(client.request('setBreakpoints', { source: { path: 'file:///a%2Fb' } })).rejects.toThrow('not the URI');
});
