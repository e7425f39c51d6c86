/** The `lanewise` command. Each subcommand imports its work only when it runs, to start quickly. */
import { Command, CommanderError } from 'commander';
import { UsageError, UserError } from '../core/support/errors';
import { describeSystemError } from '../core/support/files';
import { description, version } from '../package.json';
import { addAnalysisCommands } from './analysis-commands';
import { addExamplesToHelp } from './help';
import { addRunCommand } from './run-command';
import { withSourceOptions } from './source-options';

const EXIT_FAULT = 1;
const EXIT_WRONG_CALL = 2;

const program = new Command('lanewise').description(description).version(version).exitOverride();
addRunCommand(program);
addAnalysisCommands(program);

withSourceOptions(program.command('asm'))
  .description('assemble a source file into a loadable code object')
  .argument('<file>', 'LLVM or SP3 assembly')
  .requiredOption('-o, --output <file>', 'the code object to write')
  .action(async (file, flags) => (await import('./asm')).asm(file, flags));

withSourceOptions(program.command('disasm'))
  .description('print a code object as assembly')
  .argument('<file>', 'an .o, .co or .hsaco file, or source for clang')
  .action(async (file, flags) => (await import('./disasm')).disasm(file, flags));

program
  .command('examples')
  .description('copy the example kernels into a folder')
  .argument('[folder]', 'files that are there already are kept', 'lanewise-examples')
  .action(async (folder) => (await import('./examples')).examples(folder));

program
  .command('lsp')
  .description('serve the Language Server Protocol')
  .option('--stdio', 'talk on the standard streams (the default)')
  .option('--node-ipc', 'talk on the channel to a parent Node process')
  .option('--socket <port>', 'connect to a port on this computer')
  .option('--pipe <name>', 'connect to a named pipe')
  .option('--clientProcessId <id>', 'exit when this process is gone')
  .action(async () => (await import('../server/main')).startLanguageServer());

program
  .command('dap')
  .description('serve the Debug Adapter Protocol on the standard streams')
  .action(async () => (await import('../debug-adapter/main')).serveDap());

addExamplesToHelp(program);

// A reader such as `head` may close the pipe early; that is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') process.exit();
  process.exit(report(new UsageError(`cannot write the output: ${describeSystemError(error)}`)));
});

program.parseAsync().catch((error: unknown) => {
  process.exitCode = report(error);
});

function report(error: unknown): number {
  // Commander has already printed its message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_WRONG_CALL;
  if (!(error instanceof UserError)) throw error;
  console.error(`lanewise: ${error.message}`);
  return error instanceof UsageError ? EXIT_WRONG_CALL : EXIT_FAULT;
}
