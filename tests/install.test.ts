/** The npm package, installed outside the checkout. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { version } from '../package.json';
import { describeUnless, isInstalled, scratchFolder } from '../test-support/tools';

const execute = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** Packing and installing may build, which must not disturb the dist/ that other tests are using. */
function copyOfCheckout() {
  const copy = scratchFolder();
  const files = execute('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((name) => existsSync(name))) cpSync(file, join(copy, file));
  return copy;
}

/** Gives a function that runs the installed command, in a folder that holds the examples. */
function install(source) {
  const folder = join(scratchFolder(), 'my kérnels');
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  // A git URL is built, with the tools that the checkout's own install left in npm's cache.
  execute(folder, 'npm', 'install', '--prefer-offline', '--no-audit', source);
  const lanewise = (...args) => execute(folder, join(folder, 'node_modules/.bin/lanewise'), ...args);
  expect(lanewise('--version')).toBe(`${version}\n`);
  lanewise('examples', '.');
  expect(lanewise('run', 'saxpy.lanewise.json')).toContain('1, 3.5, 6');
  return { folder, lanewise };
}

const canList = isInstalled('git') && existsSync('.git');

describeUnless(canList ? undefined : 'it needs a git checkout', 'npm install', () => {
  test('the tarball gives a command whose --help examples all work', () => {
    const copy = copyOfCheckout();
    cpSync('dist', join(copy, 'dist'), { recursive: true });
    // Older npm runs `prepare` in spite of --ignore-scripts.
    execute(copy, 'npm', 'pkg', 'delete', 'scripts.prepare');
    const [{ filename }] = JSON.parse(execute(copy, 'npm', 'pack', '--json'));
    const { folder, lanewise } = install(join(copy, filename));

    const examplesIn = (help) => [...help.matchAll(/^ {2}lanewise (.+?) +#/gm)].map(([, line]) => line.split(' '));
    const commands = examplesIn(lanewise('--help')).map(([command]) => command);
    expect(commands).toEqual(['examples', 'run', 'check', 'info', 'waits', 'asm', 'disasm']);
    writeFileSync(join(folder, 'horner.lanewise.json'), 'edited');
    for (const example of commands.flatMap((command) => examplesIn(lanewise(command, '--help')))) lanewise(...example);
    expect(readFileSync(join(folder, 'horner.lanewise.json'), 'utf8')).toBe('edited');
  });

  test('a git URL gives a working command', { timeout: 600_000 }, () => {
    const copy = copyOfCheckout();
    const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgSign=false'];
    for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Test']]) execute(copy, 'git', ...args);
    expect(install(`git+${pathToFileURL(copy).href}`).lanewise('info', 'gemm.s')).toContain('gfx942');
  });
});
