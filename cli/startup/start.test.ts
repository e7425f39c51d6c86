import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCommand } from '../../test-support/command-line';
import { scratchFolder } from '../../test-support/tools';

const RUN = 'run examples/saxpy.lanewise.json';
const RESULT = 'y: f32[250] = 1, 3.5, 6';

const lanewise = (line: string, cache: string) =>
  runCommand(line.split(' '), { env: { ...process.env, LANEWISE_CACHE: cache }, input: '' }).stdout;

function cacheFilledBy(line: string) {
  const folder = scratchFolder();
  lanewise(line, folder);
  const [name, ...others] = readdirSync(join(folder, 'v8-code')).filter((file) => file.includes(line.split(' ')[0]));
  expect(others).toEqual([]);
  return { folder, file: join(folder, 'v8-code', name) };
}

test.each([RUN, 'check examples/saxpy.s', 'lsp', 'dap'])('%s accepts the code that it saved before', (line) => {
  const { folder, file } = cacheFilledBy(line);
  const { ino } = statSync(file);
  lanewise(line, folder);
  expect(statSync(file).ino).toBe(ino);
});

test('a cache that is cut short is replaced', () => {
  const { folder, file } = cacheFilledBy(RUN);
  writeFileSync(file, readFileSync(file).subarray(0, 1000));
  expect(lanewise(RUN, folder)).toContain(RESULT);
  expect(statSync(file).size).toBeGreaterThan(1000);
});

test('a run needs no cache', () => {
  expect(lanewise(RUN, join(scratchFolder({ file: '' }), 'file'))).toContain(RESULT);
});
