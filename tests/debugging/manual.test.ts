/**
 * Plays the sessions of the manual, in a copy of examples/. A fenced block that is headed `text session FILE with
 * FILTER` is a transcript of debugging that launch or program, with only that check box ticked.
 */
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../test-support/debug-transcript';
import { scratchFolder } from '../../test-support/tools';

const PAGE = readFileSync('docs/debugging.md', 'utf8');

test('the sessions of docs/debugging.md go as it says', async () => {
  const cwd = scratchFolder();
  cpSync('examples', cwd, { recursive: true });
  for (const [, name, text] of PAGE.matchAll(/^```asm (\S+)\r?\n(.*?)^```/gms)) writeFileSync(join(cwd, name), text);
  const sessions = [...PAGE.matchAll(/^```text session (\S+) with (\w+)\r?\n(.*?)^```/gms)];
  expect(sessions).not.toEqual([]);
  for (const [, file, filter, transcript] of sessions) {
    const bare = { program: file, target: 'gfx1201', registers: {} };
    const launch = file.endsWith('.json') ? JSON.parse(readFileSync(join(cwd, file), 'utf8')) : bare;
    const user = await check({ ...launch, program: join(cwd, launch.program) }, '');
    await user.client.request('setExceptionBreakpoints', { filters: [filter] });
    await user.play(transcript);
  }
});
