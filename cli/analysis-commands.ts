/** The options of `lanewise check`, `info`, `waits` and `lsp`. */
import { Argument, type Command } from 'commander';
import type { Rewrite } from '../core/analysis/waits/rewrite';
import { addSilencedCodes, type SourceFlags, withSourceOptions } from './source-options';

export interface ReportFlags extends SourceFlags {
  readonly json?: boolean;
}

export function addAnalysisCommands(program: Command): void {
  withSourceOptions(program.command('check'))
    .description("print the editor's diagnostics; exit with 1 on any error or warning")
    .argument('<files...>', 'assembly or code objects')
    .option('--json', 'print one array of diagnostics')
    .option('--silence <codes>', 'leave out these codes or kinds, such as hazard/dpp,style', addSilencedCodes)
    .action(async (files: string[], flags: ReportFlags) => (await import('./check')).check(files, flags));

  withSourceOptions(program.command('info'))
    .description('print the resources, peak register pressure and occupancy of each kernel')
    .argument('<file>', 'assembly or a code object')
    .option('--json', 'print one array with an entry for each kernel')
    .action(async (file: string, flags: ReportFlags) => (await import('./info')).info(file, flags));

  withSourceOptions(program.command('waits'))
    .description('print the source with missing waits added, load waits split into steps, or needless waits removed')
    .addArgument(new Argument('<action>').choices(['insert', 'expand', 'trim']))
    .argument('<file>', 'LLVM or SP3 assembly')
    .action(async (action: Rewrite, file: string, flags: SourceFlags) =>
      (await import('./waits')).waits(action, file, flags),
    );

  program
    .command('lsp')
    .description('start the language server')
    .option('--stdio', 'talk on the standard streams (the default)')
    .option('--node-ipc', 'talk on the channel to a parent Node process')
    .option('--socket <port>', 'connect to a port on this computer')
    .option('--pipe <name>', 'connect to a named pipe')
    .option('--clientProcessId <id>', 'exit when this process is gone')
    .action(async () => (await import('../server/main')).startLanguageServer());
}
