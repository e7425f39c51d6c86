import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { assemble } from '../../core/assembler/assemble';
import { loadProgram } from '../../core/launch/program';
import { connectInProcess, connectToCommand } from '../../test-support/dap-client';
import { bare, scale } from '../../test-support/debug-launches';
import { check, fixture, programOf } from '../../test-support/debug-transcript';
import { scratchFolder } from '../../test-support/tools';

const ENDLESS = 'main:\ns_add_co_u32 s0, s0, 1\ns_add_co_ci_u32 s1, s1, 0\ns_branch main';

async function firstStop(launch, ...actions: string[]) {
  const user = await check(launch, actions.map((action) => `> ${action}`).join('\n'));
  return (await user.act('start')).join('\n');
}

describe('a launch with only a program', () => {
  const program = fixture('scale.s');

  test('is drafted for the first kernel and stops on entry', async () => {
    const seen = await firstStop({ program });
    expect(seen).toContain('Of 2 kernels, scale runs, because it is the first.');
    expect(seen).toContain('args: &x, &y, u32 16, u32 256');
    expect(seen).toMatch(/drafted a launch of scale\nentry in \(0,0,0\)\/0 lane 0: s_load_b128/);
  });

  test('takes the kernel at the cursor', async () => {
    expect(await firstStop({ program, __cursorLine: 33 })).toMatch(
      /clear runs, because it is at the cursor[^]*\nentry in/,
    );
  });

  test('prefers the kernel that holds a breakpoint, and runs to it', async () => {
    const seen = await firstStop({ program, __cursorLine: 12 }, 'break v_mov_b32 v1, 0');
    expect(seen).toMatch(/clear runs, because it holds a breakpoint[^]*\nbreakpoint in .*v_mov_b32 v1, 0$/);
  });

  test('sends a draft that runs as it is', async () => {
    const { client } = await check({ program, type: 'lanewise', name: 'F5' }, '');
    await client.request('configurationDone');
    const { configuration } = (await client.until('lanewise/draft')).at(-1).body;
    expect(Object.keys(configuration).sort()).toEqual(['args', 'block', 'buffers', 'grid', 'kernel']);
    expect(await firstStop({ program, ...configuration })).toMatch(/^scale finished[^]*exited with 0$/);
  });
});

test('a fault stops on its lane; going on ends the run, and nothing is saved', async () => {
  const save = join(scratchFolder(), 'y.bin');
  const buffers = { x: { type: 'f32', count: 192 }, y: { type: 'f32', count: 100, save } };
  const fault =
    'scale.s:23: fault: lane 4 of wave (1,0,0)/1 stores 4 bytes at ADDRESS, just past the end of buffer y (400 bytes)';
  await check(
    scale({ buffers }),
    `> start
    ${fault}
    exception in (1,0,0)/1 lane 4: global_store_b32 v3, v[vgprValue], s[6:7]
    > exception
    Fault: ${fault.replace(/^.*fault: /, '')}
    > step back
    step in (1,0,0)/1 lane 4: v_mul_f32 v[vgprValue], s8, v[vgprValue]
    > continue
    ${fault}
    exception in (1,0,0)/1 lane 4: global_store_b32 v3, v[vgprValue], s[6:7]
    > continue
    exited with 1`,
  );
  expect(existsSync(save)).toBe(false);
});

test('after an edit, the instruction at fault is tried again', async () => {
  const user = await check(
    bare('main:\nglobal_store_b32 v0, v0, s[0:1]\ns_endpgm', {
      block: [1],
      buffers: { y: { type: 'u32', count: 1, fill: 9 } },
    }),
    '',
  );
  expect((await user.act('start')).join()).toContain('through a null pointer');
  await user.play(`> s[0:1] = &y
    ADDRESS (y)
    > continue
    main finished on gfx1201: 1 workgroup of 1 wave
    y: u32[1] = 0
    exited with 0`);
});

test('a wait that can never end is reported as a deadlock', async () => {
  expect(await firstStop(bare('main:\ns_branch main'))).toMatch(/^deadlock: [^]*exception in .*: s_branch main$/);
});

test('the timeout stops a long run, and does not count pauses', async () => {
  expect(await firstStop(bare(ENDLESS, { timeout: 0.05 }))).toMatch(/^timeout: .* 0.05 s\s+exception in/);
  const user = await check(bare(ENDLESS, { timeout: 1, stopOnEntry: true }), '> break s_branch if s0 == 20000');
  await user.act('start');
  await setTimeout(1100);
  expect(await user.act('continue')).toEqual(['breakpoint in (0,0,0)/0 lane 0: s_branch main']);
});

test.each([{}, { noDebug: true }])('with %j, buffers are saved and summarised after the run', async (mode) => {
  const cwd = scratchFolder();
  const buffers = { x: { type: 'f32', count: 192, fill: 'iota' }, y: { type: 'f32', count: 192, save: 'y.bin' } };
  expect(await firstStop(scale({ cwd, buffers, ...mode }))).toMatch(
    /y: f32\[192\] = 0, 2.5, .*saved[^]*exited with 0$/,
  );
  expect(readFileSync(join(cwd, 'y.bin')).readFloatLE(149 * 4)).toBe(372.5);
});

test('without debugging, breakpoints are passed and a fault ends the run', async () => {
  const user = await check(bare('; Break here\nglobal_store_b32 v0, v0, s[0:1]\ns_endpgm', { noDebug: true }), '');
  expect((await user.act('start')).join('')).toMatch(/kernel.s:2: fault: [^]*exited with 1$/);
});

test('a restart reads the source again and keeps the breakpoints', async () => {
  const launch = bare('s_mov_b32 s0, 1\ns_endpgm');
  const user = await check(launch, '> break s_endpgm\n> start\nbreakpoint in (0,0,0)/0 lane 0: s_endpgm');
  writeFileSync(launch.program, 's_mov_b32 s0, 2\ns_endpgm');
  await user.play(`> restart
    breakpoint in (0,0,0)/0 lane 0: s_endpgm
    > s0
    2`);
});

test('a code object is debugged in its disassembly', async () => {
  const path = fixture('scale.s');
  const program = join(scratchFolder(), 'scale.hsaco');
  writeFileSync(program, assemble({ path, text: readFileSync(path, 'utf8') }).elf());
  const user = await check(scale({ program }), '> break function scale\nbound to: s_load_b128 s[4:7], s[0:1], 0x0');
  await user.act('start');
  const [{ source, line }] = (await user.client.request('stackTrace', { threadId: 1 })).stackFrames;
  await user.client.request('setBreakpoints', { source, breakpoints: [{ line: line + 3 }] });
  await user.play(`> continue
    breakpoint in (0,0,0)/0 lane 0: s_wait_kmcnt 0x0
    > stack
    scale: s_wait_kmcnt 0x0`);
});

test('unsaved text is debugged under its own name, with lines counted as the client counts them', async () => {
  const client = connectInProcess();
  const source = { path: 'untitled:Untitled-1' };
  await client.initialize({ linesStartAt1: false });
  const early = await client.request('setBreakpoints', { source, breakpoints: [{ line: 1 }] });
  expect(early.breakpoints).toMatchObject([{ verified: false, reason: 'pending' }]);
  await client.request('configurationDone');
  await client.request('launch', {
    program: source.path,
    __text: 's_nop 0\r\n\r\ns_endpgm',
    target: 'gfx900',
    registers: {},
  });
  const bound = (await client.until('stopped')).find(({ event }) => event === 'breakpoint');
  expect(bound.body.breakpoint).toMatchObject({ id: early.breakpoints[0].id, verified: true, line: 2 });
  expect((await client.request('stackTrace', { threadId: 1 })).stackFrames).toMatchObject([{ source, line: 2 }]);
});

test.each([
  [() => bare('s_nop 0\nv_mov_b32 v0'), /kernel\.s:2:\d+: error/],
  [() => scale({ gird: [1] }), /gird.*did you mean grid/],
  [() => ({ program: join(scratchFolder(), 'absent.s') }), /cannot read .*absent\.s/],
  [() => ({ program: programOf('') }), /holds no code/],
  [() => bare('s_endpgm', { grid: [65536, 65536] }), /at most 2147483646 can be debugged/],
])('a launch that cannot run fails with the cause (%#)', async (launch, message) => {
  await expect(check(launch(), '')).rejects.toThrow(message);
});

test('all errors of a file go to the console', async () => {
  const client = connectInProcess();
  await client.initialize();
  await expect(client.request('launch', bare('v_mov_b32 v0\ns_nop 0\ns_mov_b32 s0'))).rejects.toThrow('kernel.s:1:');
  expect((await client.until('output')).at(-1).body.output).toMatch(/kernel\.s:1:.*\n.*kernel\.s:3:/);
});

test.each([
  ['stackTrace', undefined, 'malformed request: threadId is missing'],
  ['next', { threadId: 'one' }, 'malformed request: threadId must be number, not "one"'],
  ['next', { threadId: 99 }, 'there is no thread 99'],
  ['setBreakpoints', { source: { path: 'a.s' }, breakpoints: [{}] }, 'breakpoints.0.line is missing'],
  ['variables', { variablesReference: 99 }, 'variables reference 99 is not one of this stop'],
  ['scopes', { frameId: 99 }, 'there is no frame 99'],
  ['readMemory', { memoryReference: 'x', count: 1 }, "'x' is not an address"],
  ['launch', { program: 'b.s' }, 'launched already'],
  ['constructor', {}, "the request 'constructor' is not supported"],
])('%s with %j gets an error, and the session goes on', async (command, parameters, message) => {
  const user = await check(
    bare('s_nop 0\ns_endpgm', { stopOnEntry: true }),
    '> start\nentry in (0,0,0)/0 lane 0: s_nop 0',
  );
  await expect(user.client.request(command, parameters)).rejects.toThrow(message);
  await user.play('> next\nstep in (0,0,0)/0 lane 0: s_endpgm');
});

describe('the dap command', () => {
  async function startEndless(mode = {}) {
    const { client, child } = connectToCommand();
    await client.initialize();
    await client.request('launch', bare(ENDLESS, mode));
    await client.request('configurationDone');
    return { client, child, exit: once(child, 'exit') };
  }

  test('survives a message that is no JSON, pauses, and exits on disconnect', async () => {
    const { client, child, exit } = await startEndless();
    child.stdin.write('Content-Length: 3\r\n\r\n{{{');
    await client.request('pause', { threadId: 1 });
    expect((await client.until('stopped')).at(-1).body).toMatchObject({ reason: 'pause', allThreadsStopped: true });
    await client.request('disconnect');
    expect(await exit).toEqual([0, null]);
  });

  test('terminates a run without debugging, and exits when its client goes away', async () => {
    const { client, child, exit } = await startEndless({ noDebug: true });
    await client.request('terminate');
    await client.until('terminated');
    child.stdin.end();
    expect(await exit).toEqual([0, null]);
  });
});

test("the editor's wave size gives way to the file's own", () => {
  const waveSizeOf = (launch) => loadProgram({ ...launch, fallbackWaveSize: 64 }).object.machine.waveSize;
  expect([scale(), bare('s_endpgm')].map(waveSizeOf)).toEqual([32, 64]);
});

test('the adapter ends with its input, also when that is a file', () => {
  const { status } = spawnSync(process.execPath, ['dist/cli.js', 'dap'], { stdio: 'ignore', timeout: 30_000 });
  expect(status).toBe(0);
});
