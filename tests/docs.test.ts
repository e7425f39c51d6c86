/**
 * Runs the examples of the manual, a page at a time, in a copy of examples/. After the language of a fenced block:
 *
 *     ```c reverse.cl     a name makes it a file; a launch file is then run
 *     ```sh               its `lanewise` and `cd` lines are run, and must exit with 0 or as `# status 1` says
 *     ```text output      the command or launch before it has printed this, but for addresses and line breaks
 */
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../test-support/command-line';
import { describeWithHostClang, scratchFolder } from '../test-support/tools';

const PAGES = [
  'assembly.md',
  'editing.md',
  'sp3.md',
  'command-line.md',
  'hip.md',
  'launch.md',
  'opencl-and-ir.md',
  'sanitizer.md',
];

const LANEWISE = `lanewise() { "${process.execPath}" "${CLI}" "$@"; }`;

function blocksOf(page: string) {
  const fences = readFileSync(join('docs', page), 'utf8').matchAll(/^```(\w*) ?(\S*)\r?\n(.*?)^```/gms);
  return [...fences].map(([, language, label, text]) => ({ language, label, text }));
}

function commandsOf({ language, label, text }) {
  if (label.endsWith('.lanewise.json')) return [`lanewise run ${label}`];
  const lines = language === 'sh' ? text.replaceAll(/\\\r?\n/g, ' ').split(/\r?\n/) : [];
  return lines.filter((line) => /^(lanewise|cd) /.test(line));
}

const comparable = (text: string) =>
  text
    .replaceAll(/0x7f00[\da-f]{8}/g, 'ADDRESS')
    .replaceAll(/\s+/g, ' ')
    .trim();

function check(page: string) {
  let cwd = scratchFolder();
  cpSync('examples', cwd, { recursive: true });
  let printed = '';
  for (const block of blocksOf(page)) {
    if (block.label === 'output') expect(comparable(printed)).toContain(comparable(block.text));
    else if (block.label !== '') writeFileSync(join(cwd, block.label), block.text);
    for (const command of commandsOf(block)) {
      const { status, stdout } = spawnSync('sh', ['-c', `exec 2>&1; ${LANEWISE}; ${command}`], {
        cwd,
        encoding: 'utf8',
      });
      expect(status, `${command}\n${stdout}`).toBe(Number(/#.*status (\d)/.exec(command)?.[1] ?? 0));
      printed = stdout;
      if (command.startsWith('cd ')) cwd = join(cwd, command.split(' ')[1]);
    }
  }
}

describeWithHostClang('the examples', () => {
  test.each(PAGES)('of %s', check);
});
