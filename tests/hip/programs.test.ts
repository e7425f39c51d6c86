/** Whole HIP programs on the command line. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, runCommand } from '../../test-support/command-line';
import { compileKernel } from '../../test-support/compile-kernel';
import { expectGone, processesIn } from '../../test-support/processes';
import { describeWithHostClang, llvm, scratchFolder } from '../../test-support/tools';

const BEHAVIOURS = resolve('test-fixtures/hip/behaviours.hip');

const placeOf = (text) => `behaviours.hip:${readFileSync(BEHAVIOURS, 'utf8').split(text)[0].split('\n').length}`;
const ALLOCATION = `the device memory allocated at ${placeOf('// the allocation')}`;

const run = (args, options = {}) => runCommand(['run', ...args], options);
const runFiles = (files, args) => run(args, { cwd: scratchFolder(files) });

describeWithHostClang('a whole HIP program', () => {
  // 20,000 bytes of LDS fit three times in a compute unit's 64 KiB, and six times in those of a pair.
  test.each([
    ['gfx942', 'gfx942 9.4, 64 lanes, 3 blocks, of at most 64'],
    ['gfx1201', 'gfx1201 12.0, 32 lanes, 6 blocks, of at most 64'],
  ])('gets the right results from the runtime on %s', (target, properties) => {
    const parts = ['launches', 'copies', 'sharedMemory', 'symbols', 'streams', 'threads', 'reuse'];
    const stdout = `${[...parts, properties].join('\n')}\n`;
    expect(run(['test-fixtures/hip/runtime.hip', '--target', target])).toMatchObject({ stdout, stderr: '', status: 0 });
  });

  test('the example sums its numbers', () => {
    expect(run(['examples/prefix-sum.hip']).stdout).toContain(`The total is ${(256 * 257) / 2}, and the host agrees`);
  });

  test('has its arguments, input, environment and status, and prints in order with its kernels', () => {
    const options = { input: 'typed', env: { ...process.env, GREETING: 'hello' } };
    expect(run([BEHAVIOURS, '--', 'echo', '--a b'], options)).toMatchObject({
      stdout: 'host 0\ndevice 0\nhost 1\ndevice 1\n',
      stderr: 'behaviours --a b typed hello\n',
      status: 42,
    });
  });

  test('a launch file can give the same', () => {
    const launch = { program: BEHAVIOURS, programArgs: ['echo', 'x'], stdin: 'input', env: { GREETING: 'hi' } };
    const { stderr } = runFiles({ 'launch.json': JSON.stringify(launch), input: 'filed' }, ['launch.json']);
    expect(stderr).toBe('behaviours x filed hi\n');
  });

  test('gets errors back, while the user is told why', () => {
    const { stdout, stderr, status } = run([BEHAVIOURS, '--', 'errors']);
    expect(stdout.replaceAll('hipError', '').split('\n')).toEqual([
      'InvalidConfiguration',
      'InvalidConfiguration',
      'hipSuccess',
      'InvalidValue',
      'OutOfMemory',
      'InvalidValue',
      'InvalidDevice',
      'InvalidHandle',
      '',
    ]);
    expect(stderr).toContain('store was not launched: block [2048, 1, 1] has 2048 work-items');
    expect(stderr).toMatch(/hipMemcpy fails: the destination has no room for 32 bytes.*\(16 bytes\)/);
    expect(status).toBe(0);
  });

  test('ends at a fault, which names the line and the allocation', () => {
    const { stdout, stderr, status } = run([BEHAVIOURS, '--', 'overrun']);
    expect(stderr).toContain(placeOf('void store'));
    expect(stderr).toContain(`just past the end of ${ALLOCATION} (16 bytes)`);
    expect({ stdout, status }).toEqual({ stdout: 'before\n', status: 1 });
  });

  test('cannot use freed memory', () => {
    expect(run([BEHAVIOURS, '--', 'freed']).stderr).toContain(`at offset 4 of ${ALLOCATION} and since freed`);
  });

  test('crashes with an explanation if the host reads device memory', () => {
    const { stderr, status } = run([BEHAVIOURS, '--', 'dereference']);
    expect(stderr).toMatch(/which is device memory.*\n.*ended by the signal SIGSEGV/);
    expect(status).toBe(139);
  });

  test('is told of a race once, however often the kernel runs', () => {
    const { stderr, status } = run([BEHAVIOURS, '--sanitize', '--', 'race']);
    expect(stderr).toContain('the sanitizer has 1 finding');
    expect(status).toBe(1);
  });

  test('loads modules from files and from memory', () => {
    const module = compileKernel(
      '__attribute__((amdgpu_kernel)) void mark(int *x, int i) { x[i] = 10 * i; }',
      'gfx942',
    );
    const { stdout } = run([BEHAVIOURS, '--', 'module', module]);
    expect(stdout).toBe('hipErrorFileNotFound\nhipErrorNotFound\nhipErrorInvalidDeviceFunction\n20 30\n');
  });

  test('may have several files', () => {
    const kernel = (value) => `static __global__ void say() { printf("${value}\\n"); }`;
    const files = {
      'main.hip': `${kernel(1)} void other(); extern "C" int plain();
        int main() { say<<<1, 1>>>(); other(); return plain(); }`,
      'other.cpp': `${kernel(2)} void other() { say<<<1, 1>>>(); }`,
      'plain.c': 'int plain(void) { return 3; }',
    };
    expect(runFiles(files, ['main.hip', '--sources', '["other.cpp", "plain.c"]'])).toMatchObject({
      stdout: '1\n2\n',
      status: 3,
    });
  });

  test("compiler flags start from the launch's folder, and may name libraries", () => {
    const folder = scratchFolder();
    const launch = { program: 'main.hip', compilerFlags: ['-include', 'extra.h', 'plain.o', '-lm'] };
    writeFileSync(join(folder, 'launch.json'), JSON.stringify(launch));
    writeFileSync(join(folder, 'extra.h'), 'extern "C" int plain();');
    writeFileSync(join(folder, 'main.hip'), 'int main() { return plain(); }');
    llvm('clang', ['-x', 'c', '-c', '-', '-o', join(folder, 'plain.o')], 'int plain(void) { return 5; }');
    expect(run([join(folder, 'launch.json')])).toMatchObject({ stderr: '', status: 5 });
  });

  test('may ask for hipLaunchKernelGGL as a template', () => {
    const source = `#define HIP_TEMPLATE_KERNEL_LAUNCH
      #include <hip/hip_runtime.h>
      template <int A, int B> __global__ void say(long c) { printf("%ld\\n", A + B + c); }
      int main() { hipLaunchKernelGGL(say<1, 2>, 1, 1, 0, 0, 4); }`;
    expect(runFiles({ 'main.hip': source }, ['main.hip'])).toMatchObject({ stdout: '7\n', stderr: '' });
  });

  test('is refused by the name of a function that is not simulated', () => {
    const { stderr, status } = runFiles({ 'main.hip': '\nint main() { hipIpcCloseMemHandle(0); }' }, ['main.hip']);
    expect(stderr).toMatch(/main\.hip:2:\d+: error[^]*the simulator's HIP has no hipIpcCloseMemHandle/);
    expect(status).toBe(1);
  });

  test.each([
    ['spin', /the kernel was still running after 1 s/],
    ['sleep', /the program was still running after 1 s, in host code/],
  ])('times out in %s, and leaves no process', async (mode, message) => {
    const { stdout, stderr, status } = run([BEHAVIOURS, '--timeout', '1', '--', mode]);
    expect(stderr).toMatch(message);
    expect(status).toBe(1);
    await expectGone(processesIn(stdout));
  });

  test.each([
    ['spin', 'simulator', 'SIGKILL', null],
    ['sleep', 'simulator', 'SIGKILL', null],
    ['spin', 'simulator', 'SIGINT', 1],
    ['sleep', 'simulator', 'SIGINT', 1],
    ['spin', 'program', 'SIGKILL', 137],
  ])('leaves no process if, during %s, the %s gets %s', async (mode, victim, signal, expected) => {
    const child = spawn(process.execPath, [CLI, 'run', BEHAVIOURS, '--', mode], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const pids = processesIn(String(await once(child.stdout, 'data')));
    process.kill(victim === 'program' ? pids[0] : child.pid, signal);
    expect((await once(child, 'exit'))[0]).toBe(expected);
    await expectGone(pids);
  });
});
