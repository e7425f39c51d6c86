/** Whole HIP programs under the debugger. */
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test, vi } from 'vitest';
import { compileKernel } from '../../test-support/compile-kernel';
import { connectInProcess, connectToCommand } from '../../test-support/dap-client';
import { check, programOf } from '../../test-support/debug-transcript';
import { expectGone, processesIn, stateOf } from '../../test-support/processes';
import { describeWithHostClang, scratchFolder } from '../../test-support/tools';

const EXAMPLE = { program: resolve('examples/prefix-sum.hip'), target: 'gfx1201' };
const behaviours = (...programArgs) => ({ program: resolve('test-fixtures/hip/behaviours.hip'), programArgs });

async function start(client, launch) {
  await client.initialize();
  await client.request('launch', launch);
  await client.request('configurationDone');
}

async function outputUntil(client, pattern) {
  let output = '';
  while (!pattern.test(output)) output += (await client.until('output')).at(-1).body.output;
  return output;
}

describeWithHostClang('debugging a whole HIP program', () => {
  test('each launch is debugged, and the focus stays on its work-item', () =>
    check(
      EXAMPLE,
      `
      > break += earlier
      > start
      prefix-sum.hip runs on a simulated gfx1201, with waves of 32 lanes.
      Summing 1 to 256
      breakpoint in (0,0,0)/0 lane 0: output[index] = total
      > focus block (2,0,0) thread (35,0,0)
      focus in (2,0,0)/1 lane 3: output[index] = total
      > total
      ${((129 + 164) * 36) / 2}
      > ignore comments
      > continue
      breakpoint in (2,0,0)/1 lane 3: output[blockIdx.x * BLOCK + threadIdx.x] += earlier
      > earlier
      ${(128 * 129) / 2}
      > focus
      AMDGPU Lane 1:1:2:6/3 (2,0,0)[35,0,0]
      > clear
      > continue
      The total is 32896, and the host agrees
      exited with 0`,
    ));

  test('hit counts run through all launches, and output keeps its order', () =>
    check(
      { ...behaviours('echo', 'x'), env: { GREETING: 'hi' } },
      `
      > break void greet hits 2
      > start
      behaviours.hip runs on a simulated gfx942, with waves of 64 lanes.
      host 0
      device 0
      host 1
      breakpoint in (0,0,0)/0 lane 0: __global__ void greet(int round) { printf("device %d\\n", round)
      > round
      1
      > continue
      device 1
      behaviours x  hi
      exited with 42`,
    ));

  test('a module that is loaded from assembly is debugged in it', async () => {
    const module = compileKernel('__attribute__((amdgpu_kernel)) void mark(int *x, int i) { x[i] = i; }', 'gfx942', [
      '-O2',
      '-S',
    ]);
    const user = await check(behaviours('module', module), '', [module]);
    expect(await user.act('break global_store')).toEqual([expect.stringMatching(/^unverified/)]);
    expect((await user.act('start')).at(-1)).toMatch(/^breakpoint in \(0,0,0\)\/0 lane 0: global_store/);
  });

  test('a breakpoint in host code is unverified', async () => {
    const user = await check(EXAMPLE, '');
    expect(await user.act('break std::iota')).toEqual([expect.stringMatching(/^unverified: .*host/)]);
  });

  test('a fault stops its wave, and then ends the program', async () => {
    const user = await check(behaviours('overrun'), '');
    expect((await user.act('start')).at(-1)).toMatch(/^exception in \(0,0,0\)\/0 lane 0: __global__ void store/);
    expect(await user.value('index')).toBe('4');
    expect((await user.act('continue')).at(-1)).toBe('exited with 1');
  });

  test('the host can be paused, and a step from there stops at the next kernel', async () => {
    const client = connectInProcess();
    const gate = join(scratchFolder(), 'gate');
    await start(client, behaviours('wait', gate));
    await outputUntil(client, /waiting/);
    const { threads } = await client.request('threads');
    expect(threads).toMatchObject([{ name: 'Host' }]);
    const threadId = threads[0].id;
    await client.request('pause', { threadId });
    expect((await client.until('stopped')).at(-1).body).toMatchObject({ reason: 'pause', threadId });
    await expect(client.request('evaluate', { expression: 'v0' })).rejects.toThrow('host code');
    writeFileSync(gate, '');
    await client.request('next', { threadId });
    expect((await client.until('stopped')).at(-1).body).toMatchObject({ reason: 'entry', threadId: 1 });
  });

  test.each([
    ['spin', false],
    ['sleep', false],
    ['spin', true],
  ])('Stop leaves no process during %s (noDebug: %s)', async (mode, noDebug) => {
    const client = connectInProcess();
    await start(client, { ...behaviours(mode), noDebug });
    const pids = processesIn(await outputUntil(client, /processes/));
    await client.request('terminate');
    await expectGone(pids);
  });

  test('a paused program does not outlive a killed adapter', async () => {
    const { client, child } = connectToCommand();
    await start(client, behaviours('sleep'));
    const pids = processesIn(await outputUntil(client, /processes/));
    await client.request('pause', { threadId: 1 });
    await vi.waitFor(() => expect(stateOf(pids[0])).toBe('T'), { timeout: 30_000 });
    child.kill('SIGKILL');
    await once(child, 'exit');
    await expectGone(pids);
  });

  test("the compiler's errors are sent with their places, also for unsaved text", async () => {
    const client = connectInProcess();
    const program = programOf('', 'main.hip');
    await client.initialize();
    await expect(client.request('launch', { program, __text: 'int main() {\n  return absent;\n}' })).rejects.toThrow(
      'absent',
    );
    const { messages } = (await client.until('lanewise/compiled')).at(-1).body;
    expect(messages).toMatchObject([{ file: program, line: 2, column: 10, severity: 'error' }]);
  });
});
