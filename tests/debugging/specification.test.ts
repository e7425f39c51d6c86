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
