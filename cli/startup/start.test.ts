import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../test-support/tools';

const RESULT = 'y: f32[250] = 1, 3.5, 6';

const runWithCacheIn = (folder: string) =>
  execFileSync(process.execPath, ['dist/cli.js', 'run', 'examples/saxpy.lanewise.json'], {
    encoding: 'utf8',
    env: { ...process.env, LANEWISE_CACHE: folder },
    stdio: 'pipe',
  });

function filledCache() {
  const folder = scratchFolder();
  runWithCacheIn(folder);
  const [name, ...others] = readdirSync(join(folder, 'v8-code'));
  expect(others).toEqual([]);
  return { folder, file: join(folder, 'v8-code', name) };
}

test('a second run accepts the code that the first one saved', () => {
  const { folder, file } = filledCache();
  const { ino } = statSync(file);
  expect(runWithCacheIn(folder)).toContain(RESULT);
  expect(statSync(file).ino).toBe(ino);
});

test('a cache that is cut short is replaced', () => {
  const { folder, file } = filledCache();
  writeFileSync(file, readFileSync(file).subarray(0, 1000));
  expect(runWithCacheIn(folder)).toContain(RESULT);
  expect(statSync(file).size).toBeGreaterThan(1000);
});

test('a run needs no cache', () => {
  const notAFolder = join(scratchFolder(), 'file');
  writeFileSync(notAFolder, '');
  expect(runWithCacheIn(notAFolder)).toContain(RESULT);
});
