import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { describeWithLlvm, llvm, scratchFolder } from '../test-support/tools';

const KERNELS = readdirSync('examples').filter((file) => file.endsWith('.s'));

const lanewise = (...args) =>
  execFileSync(process.execPath, ['dist/cli.js', ...args], { encoding: 'utf8', stdio: 'pipe' });

const readJson = (name) => parse(readFileSync(join('examples', name), 'utf8'));

/** Runs a launch, and returns the elements that it leaves in a buffer. */
function run(launch, buffer, ElementArray) {
  const folder = scratchFolder();
  const save = join(folder, 'result.bin');
  const buffers = { ...launch.buffers, [buffer]: { ...launch.buffers[buffer], save } };
  writeFileSync(join(folder, 'launch.json'), JSON.stringify({ ...launch, buffers, cwd: resolve('examples') }));
  lanewise('run', join(folder, 'launch.json'));
  return [...new ElementArray(Uint8Array.from(readFileSync(save)).buffer)];
}

const tabulate = (length, element) => Array.from({ length }, (_, index) => element(index));

test('saxpy gives 2.5 x + y', () => {
  expect(run(readJson('saxpy.lanewise.json'), 'y', Float32Array)).toEqual(tabulate(250, (i) => 2.5 * i + 1));
});

test("so does launch.json's large launch", () => {
  const launch = readJson('.vscode/launch.json').configurations.find(({ grid }) => grid !== undefined);
  const y = run({ ...launch, program: launch.program.replace('${workspaceFolder}', '.') }, 'y', Float32Array);
  expect(y.length).toBe(1_000_000);
  expect(y.findIndex((value, i) => value !== 2.5 * i + 1)).toBe(-1);
});

test("reduce gives each workgroup's sum", () => {
  const sumOf = (group) => tabulate(256, (item) => group * 256 + item).reduce((sum, value) => sum + value);
  expect(run(readJson('reduce.lanewise.json'), 'sums', Float32Array)).toEqual(tabulate(4, sumOf));
});

test('collatz counts the steps to 1', () => {
  const steps = (n) => (n === 1 ? 0 : 1 + steps(n % 2 === 1 ? 3 * n + 1 : n / 2));
  expect(run(readJson('collatz.lanewise.json'), 'steps', Uint32Array)).toEqual(tabulate(128, (i) => steps(i + 1)));
});

test('horner evaluates its polynomial', () => {
  const polynomial = (x) => 5 - 3 * x + 0.5 * x ** 2 + 2 * x ** 3;
  expect(run(readJson('horner.lanewise.json'), 'y', Float32Array)).toEqual(tabulate(128, polynomial));
});

test('gemm gives A times the transpose of B, with nothing for the sanitizer to find', () => {
  const [m, n, k] = [64, 96, 128];
  const [a, b] = [tabulate(m * k, (i) => (i % 13) - 6), tabulate(n * k, (i) => ((i * i) % 11) - 4)];
  const launch = readJson('gemm.lanewise.json');
  const buffers = { ...launch.buffers, a: { type: 'f16', values: a }, b: { type: 'f16', values: b } };
  const dot = (row, column) => tabulate(k, (i) => a[row * k + i] * b[column * k + i]).reduce((sum, x) => sum + x, 0);
  expect(run({ ...launch, buffers, sanitize: true }, 'c', Float32Array)).toEqual(
    tabulate(m * n, (i) => dot(Math.floor(i / n), i % n)),
  );
});

test('bugs.s shows its bugs one at a time, as the walkthrough mends them', () => {
  const program = join(scratchFolder(), 'bugs.s');
  const launch = { ...readJson('bugs.lanewise.json'), program, sanitize: true };
  let text = readFileSync('examples/bugs.s', 'utf8');
  const mend = (from, to) => {
    text = text.replace(from, to);
    writeFileSync(program, text);
  };
  const advice = (step) => /```amdgpu\n(.*?)\n```/s.exec(readFileSync(`client/walkthrough/${step}.md`, 'utf8'))[1];
  const output = () => run(launch, 'output', Float32Array);

  writeFileSync(program, text);
  expect(output).toThrow(/wait\/missing/);
  mend('ds_store_b32', 's_wait_loadcnt 0\nds_store_b32');
  expect(lanewise('check', program)).toBe('');
  expect(output).toThrow(/wave \(0,0,0\)\/0 reads .* nothing in the workgroup has written/);
  mend('ds_load_b32', `${advice('missing-barrier')}\nds_load_b32`);
  expect(output).toThrow(/\nlanewise: .* just past the end of buffer output/);
  mend(/v_cmpx_le_u32.*/, advice('off-by-one'));
  expect(output()).toEqual(tabulate(100, (i) => 127 - i));
});

test('the other examples draw no diagnostic', () => {
  const files = [...KERNELS.filter((file) => file !== 'bugs.s'), 'horner.sp3'];
  expect(JSON.parse(lanewise('check', '--json', ...files.map((file) => join('examples', file))))).toEqual([]);
});

describeWithLlvm('the examples in LLVM', () => {
  test.each(KERNELS)('%s assembles to the same code', (file) => {
    const folder = scratchFolder();
    const [source, ours, theirs] = [join('examples', file), join(folder, 'ours.hsaco'), join(folder, 'theirs.o')];
    lanewise('asm', source, '-o', ours);
    const target = /amdhsa--(\w+)/.exec(readFileSync(source, 'utf8'))[1];
    llvm('llvm-mc', ['-triple=amdgcn-amd-amdhsa', `-mcpu=${target}`, '-filetype=obj', source, '-o', theirs]);
    const codeOf = (object) => {
      llvm('llvm-objcopy', [`--dump-section=.text=${object}.text`, object]);
      return readFileSync(`${object}.text`);
    };
    expect(codeOf(ours)).toEqual(codeOf(theirs));
  });
});
