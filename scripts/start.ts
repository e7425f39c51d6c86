/** Runs the first example, then opens the examples in VS Code if that is installed. */
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

const EXAMPLE = 'examples/saxpy.lanewise.json';

console.log(`\nRunning y = 2.5 * x + y on a simulated gfx1201:\n\n> lanewise run ${EXAMPLE}\n`);
const run = spawnSync(process.execPath, ['dist/cli.js', 'run', EXAMPLE], { stdio: 'inherit' });
if (run.status !== 0) process.exit(run.status ?? 1);

if (openEditor([`--extensionDevelopmentPath=${resolve('.')}`, resolve('examples'), resolve('examples/saxpy.s')])) {
  console.log('\nThe examples are opening in VS Code, with Lanewise loaded. Press F5 there.');
  console.log('To keep Lanewise: code --install-extension lanewise.vsix');
} else {
  console.log('\nTo debug it, open VS Code, run "Extensions: Install from VSIX..." and choose lanewise.vsix.');
  console.log('Then open the examples folder and saxpy.s, and press F5.');
}

function openEditor(args: readonly string[]): boolean {
  // On Windows `code` is a batch file, which only a shell can start. Paths there can't hold quotes.
  const editor =
    process.platform === 'win32'
      ? spawnSync(`code ${args.map((arg) => `"${arg}"`).join(' ')}`, { shell: true, stdio: 'ignore' })
      : spawnSync('code', args, { stdio: 'ignore' });
  return editor.status === 0;
}
