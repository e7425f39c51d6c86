/** `npm run bench`: prints the tables of docs/performance.md. It needs LLVM 22 and an otherwise idle machine. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { benchActivation } from './activation';
import { benchDebugger } from './debugger';
import { benchDistant } from './distant';
import { benchEditor } from './editor';
import { benchLaunch } from './launch';
import { benchSimulator, type SimulatorOptions } from './simulator';
import { benchSource } from './source';
import { benchViews } from './views';

const folder = mkdtempSync(join(tmpdir(), 'lanewise-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

const program = new Command('npm run bench --');
program
  .command('simulator', { isDefault: true })
  .description('kernels against the same C as a scalar host loop')
  .option('--target <name>', 'the GPU to compile for', 'gfx1201')
  .option('--threads <count>', 'threads for the simulator', '1')
  .option('--held-out', 'the kernels that the translator was not tuned to')
  .option('--only <names...>', 'just these kernels')
  .action((options: SimulatorOptions) => benchSimulator(folder, options));
program
  .command('debugger')
  .description('what a user of the debugger waits for')
  .action(() => benchDebugger(folder));
program
  .command('distant')
  .description('running to a distant breakpoint against a plain run')
  .option('--only <names...>', 'just these kernels')
  .action(({ only }: { only?: string[] }) => benchDistant(folder, only));
program
  .command('source')
  .description('what a user of the debugger waits for in HIP source')
  .action(() => benchSource(folder));
program
  .command('launch')
  .description('start-up, translation, threads and memory')
  .action(() => benchLaunch(folder));
program
  .command('editor')
  .description('the language server against llvm-mc')
  .option('--only <names...>', 'just these inputs')
  .action(({ only }: { only?: string[] }) => benchEditor(folder, only));
program
  .command('views')
  .description('the data behind the graphical views, at their largest')
  .action(() => benchViews(folder));
program
  .command('activation')
  .description("the extension's activation in a real VS Code, and the size of the VSIX")
  .action(() => benchActivation(folder));
await program.parseAsync();
