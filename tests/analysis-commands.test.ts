import { fork } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, runCommand } from '../test-support/command-line';
import { kernel } from '../test-support/source-model';
import { describeWithLlvm, scratchFolder } from '../test-support/tools';

const BODY = 's_nop 0\nv_mov_b32 v53, v0\nds_write_b32 v0, v53\ns_endpgm';
const LDS = '.amdhsa_group_segment_fixed_size 256';

const FILES = {
  'good.s': `.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\n${kernel(BODY, LDS).replace('vgpr 8', 'vgpr 54')}`,
  'bare.s': 's_endpgm',
  'bad.s': 's_nop 0\n  v_lshrrev_b64 v1, 5, v[3:4]\n',
};

/** Runs the command in a new folder that holds FILES. */
function commandInFolder() {
  const cwd = scratchFolder(FILES);
  return (line: string) => runCommand(line.split(' '), { cwd });
}

describe('check', () => {
  test('is silent on a good file, and gives places counted from 1 for a bad one', () => {
    const lanewise = commandInFolder();
    expect(lanewise('check good.s')).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(lanewise('check bad.s')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^bad\.s:2:17: error: /),
    });
    expect(JSON.parse(lanewise('check --json good.s bad.s').stdout)).toMatchObject([
      { file: 'bad.s', line: 2, column: 17, endLine: 2, endColumn: 19, severity: 'error' },
    ]);
  });

  test('leaves out the codes and kinds that --silence names', () => {
    const lanewise = commandInFolder();
    expect(lanewise('check bad.s --silence style,syntax/width')).toMatchObject({ status: 0, stdout: '' });
    expect(lanewise('check bad.s --silence hazard').status).toBe(1);
    expect(lanewise('check bad.s --silence dpp')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('hazard/dpp'),
    });
  });

  test('goes on after a file that is missing, and then fails as a wrong call', () => {
    const { status, stdout, stderr } = commandInFolder()('check absent.s bad.s');
    expect([status, stdout, stderr]).toEqual([
      2,
      expect.stringContaining('bad.s:2'),
      expect.stringContaining('absent.s'),
    ]);
  });
});

describe('info', () => {
  test('gives the same figures for a source and for its code object', () => {
    const lanewise = commandInFolder();
    const figures = { name: 'k', target: 'gfx900', vgprs: 54, codeBytes: 20, occupancy: 4, peakLiveVgprs: 2 };
    expect(JSON.parse(lanewise('info --json good.s').stdout)).toMatchObject([{ ...figures, peakLine: 4 }]);
    expect(lanewise('info good.s').stdout).toContain('limited by VGPRs: free 6 VGPRs for 5 waves');

    lanewise('asm good.s -o good.hsaco');
    const [entry] = JSON.parse(lanewise('info --json good.hsaco').stdout);
    expect(entry).toMatchObject(figures);
    expect(lanewise('disasm good.hsaco').stdout.split('\n')[entry.peakLine - 1]).toContain('v53, v0');
  });

  test('says so if it has to guess the target', () => {
    expect(commandInFolder()('info bare.s').stderr).toContain('bare.s names no target');
  });

  test('gives no figures for code that does not assemble', () => {
    expect(commandInFolder()('info bad.s')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('bad.s:2'),
    });
  });
});

describeWithLlvm('source for clang', () => {
  const cwd = () => scratchFolder({ 'k.cl': '__kernel void fill(__global int *out) { *out = VALUE; }' });
  const lanewise = (...args: string[]) => runCommand([...args, 'k.cl', '--target=gfx942', '-DVALUE=7'], { cwd: cwd() });

  test('is compiled for info and disasm', () => {
    expect(JSON.parse(lanewise('info', '--json').stdout)).toMatchObject([{ name: 'fill', target: 'gfx942' }]);
    expect(lanewise('disasm').stdout).toMatch(/v_mov_b32_e32 v\d, 7/);
  });

  test('is not taken for assembly', () => {
    expect(lanewise('waits', 'trim')).toMatchObject({ status: 2, stderr: expect.stringContaining('is not assembly') });
  });
});

test("lsp answers on the channel that VS Code's client opens", async () => {
  const server = fork(CLI, ['lsp', '--node-ipc', `--clientProcessId=${process.pid}`], { execArgv: [] });
  onTestFinished(() => void server.kill());
  server.send({ jsonrpc: '2.0', id: 1, method: 'initialize', params: { processId: null, capabilities: {} } });
  const [reply] = await once(server, 'message');
  expect(reply).toMatchObject({ id: 1, result: { serverInfo: { name: 'lanewise' } } });
});
