import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, runCommand } from '../test-support/command-line';
import { gridBarrier } from '../test-support/cooperating-kernels';
import { scratchFolder } from '../test-support/tools';

/** Counts to s2, then stores the workgroup's number plus one, on line 6, in its word of the buffer. */
const NUMBERING = `count: s_sub_u32 s2, s2, 1
  s_cbranch_scc0 count
  s_mov_b32 exec_lo, 1
  v_lshlrev_b32_e64 v1, 2, ttmp9
  v_add_nc_u32_e64 v2, 1, ttmp9
  global_store_b32 v1, v2, s[0:1]
  s_endpgm`;

function afterCounting(rounds: number, code: string) {
  return `count: s_add_u32 s3, s3, 1\ns_cmp_lt_u32 s3, ${rounds}\ns_cbranch_scc1 count\n${code}`;
}

function launchOf(words: number, s2: number, keys: object) {
  const buffers = { words: { type: 'u32', count: words, save: 'saved' } };
  return JSON.stringify({ program: 'k.s', target: 'gfx1201', buffers, registers: { 's[0:1]': '&words', s2 }, ...keys });
}

function folderWith(files: Record<string, string>) {
  return scratchFolder({ saved: 'earlier result', ...files });
}

function run(files: Record<string, string>, ...args: string[]) {
  const cwd = folderWith(files);
  const { status, stdout, stderr } = runCommand(['run', ...args], { cwd });
  return { status, stdout, stderr, saved: readFileSync(join(cwd, 'saved')) };
}

function runKernel(source: string, words: number, s2: number, keys: object) {
  return run({ 'k.s': source, 'k.json': launchOf(words, s2, keys) }, 'k.json');
}

function expectFailure({ status, stderr, saved }: ReturnType<typeof run>, expectedStatus: number, message: RegExp) {
  expect([status, stderr]).toEqual([expectedStatus, expect.stringMatching(message)]);
  expect(saved.toString()).toBe('earlier result');
}

test('a run prints what changed, and saves it', () => {
  const { status, stdout, stderr, saved } = runKernel(NUMBERING, 3, 0, { grid: [3] });
  expect([status, stderr, saved.toString('hex')]).toEqual([0, '', '010000000200000003000000']);
  expect(stdout).toBe('count finished on gfx1201: 3 workgroups of 1 wave\nwords: u32[3] = 1, 2, 3 (saved to saved)\n');
});

test('a launch file may have a byte-order mark and comments, and flags override it', () => {
  const text = `\ufeff// A comment\r\n${launchOf(3, 0, { grid: [3] }).replace(/}$/, ',}')}`;
  const { stdout } = run({ 'in/k.s': NUMBERING, 'in/k.json': text }, 'in/k.json', '--grid', '2', '--block', '33,1');
  expect(stdout).toMatch(/2 workgroups of 2 waves\nwords: u32\[3\] = 1, 2, 0/);
});

test('flags alone make a launch', () => {
  const buffers = ['--buffers', '{"x": {"type": "i32", "count": 1}}'];
  const flags = ['--target', 'gfx1201', ...buffers, '--registers', '{"s[0:1]": "&x"}'];
  expect(run({ 'k.s': NUMBERING }, 'k.s', ...flags).stdout).toContain('x: i32[1] = 1');
});

test("a configuration of VS Code's launch.json starts from the workspace", () => {
  const configuration = (name: string, grid: number[]) =>
    launchOf(2, 0, { type: 'lanewise', request: 'launch', name, grid, program: '${workspaceFolder}/k.s' });
  const files = {
    'k.s': NUMBERING,
    '.vscode/launch.json': `{"configurations": [${configuration('one', [1])}, ${configuration('two', [2])}]}`,
  };
  expect(run(files, '.vscode/launch.json', '--configuration', 'two').saved.toString('hex')).toBe('0100000002000000');
  expectFailure(run(files, '.vscode/launch.json'), 2, /--configuration: "one", "two"/);
});

test('exports are shown', () => {
  const files = { 'k.s': 'exp mrt0 v0, off, off, off done\ns_endpgm' };
  const { stdout } = run(files, 'k.s', '--target', 'gfx1030', '--grid', '1', '--block', '2');
  expect(stdout).toContain('export mrt0 from wave (0,0,0)/0, exec 0x3; x = 0x0, 0x1\n');
});

test.each([
  [['bad.json'], /bad.json:2:11: not valid JSON: colon expected/],
  [['k.json', '--args', '[\u00a0]'], /--args:1:2: not valid JSON: invalid symbol \(U\+00A0\)/],
  [['k.json', '--args', '[{"f32": NaN}]'], /invalid symbol "NaN"; put it in double quotes/],
  [['wide.json'], /wide.json is not UTF-8/],
  [['k.json', '--', 'argument'], /programArgs/],
  [['k.json', '--grid', '4x4'], /grid\[0\]: expected a whole number/],
  [['k.hip'], /cannot read k.hip/],
  [['absent.s'], /cannot read absent.s/],
])('%j is a wrong call', (args, message) => {
  const broken = { 'bad.json': '{\n"program" 1}', 'wide.json': '{\0}\0' };
  expectFailure(run({ 'k.s': NUMBERING, 'k.json': launchOf(1, 0, {}), ...broken }, ...args), 2, message);
});

test('a syntax error stops the launch with its place', () => {
  expectFailure(runKernel('s_nop 0\ns_mvo_b32 s0, 0', 1, 0, {}), 1, /k.s:2:1: error/);
});

describe.each([1, 3])('on %i threads', (threads) => {
  /** Enough work for workers to start, on any machine that there is. */
  const LONG = { count: 400, rounds: 600_000 };

  test('every workgroup runs once', () => {
    const { saved } = runKernel(NUMBERING, LONG.count, LONG.rounds, { grid: [LONG.count], threads });
    expect([...new Uint32Array(Uint8Array.from(saved).buffer)]).toEqual(
      Array.from({ length: LONG.count }, (_, index) => index + 1),
    );
  });

  test('a fault names its place and saves nothing', () => {
    const result = runKernel(NUMBERING, LONG.count - 1, LONG.rounds, { grid: [LONG.count], threads });
    expectFailure(result, 1, /^lanewise: k.s:6: fault: lane 0 of wave \(399,0,0\)\/0 stores .* buffer words/);
  });

  test('a timeout says where the waves were', () => {
    const result = runKernel(NUMBERING, 1000, -1, { grid: [1000], threads, timeout: 0.4 });
    expectFailure(
      result,
      1,
      /timeout: .* after 0.4 s, with 0 of 1000 workgroups finished\n {2}k.s:[12]: waves? \(0,0,0\)\/0/,
    );
  });

  test('no atomic update is lost', () => {
    const source = afterCounting(2000, 's_endpgm').replace('s_cmp', 'global_atomic_add_u32 v1, v2, s[0:1]\ns_cmp');
    const { stdout } = runKernel(`v_mov_b32 v2, 1\n${source}`, 1, 0, { grid: [3000], block: [32], threads });
    expect(stdout).toContain(`= ${2000 * 3000 * 32}`);
  });

  test('workgroups wait for each other', () => {
    const source = afterCounting(LONG.rounds, gridBarrier());
    expect(runKernel(source, 2, 200, { grid: [200], threads }).stdout).toContain('= 200, 200');
  });
});

test('a wait that cannot end is reported as a deadlock', () => {
  const source = afterCounting(3_000_000, gridBarrier('s_sleep 1'));
  expectFailure(
    runKernel(source, 2, 101, { grid: [100], threads: 2 }),
    1,
    /deadlock: .*\n {2}k.s:\d+: waves .* and 96 more\n$/,
  );
});

test.skipIf(process.platform === 'win32')('Ctrl-C says where the waves were', async () => {
  // The warning about the load shows that the kernel has started.
  const source = 's_load_b32 s4, s[0:1], 4\nspin: s_add_u32 s3, s3, 1\ns_branch spin';
  const cwd = folderWith({ 'k.s': source, 'k.json': launchOf(1, 0, {}) });
  const child = spawn(process.execPath, [CLI, 'run', 'k.json'], { cwd });
  let stderr = '';
  child.stderr.on('data', (text) => {
    if (stderr === '') child.kill('SIGINT');
    stderr += text;
  });
  const [status] = await once(child, 'close');
  const result = { status, stdout: '', stderr, saved: readFileSync(join(cwd, 'saved')) };
  expectFailure(result, 1, /interrupted, with 0 of 1 workgroup finished\n {2}k.s:[23]: wave \(0,0,0\)\/0/);
});
