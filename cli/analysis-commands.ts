/** The options of `lanewise check`, `info` and `waits`. */
import { Argument, type Command } from 'commander';
import type { Rewrite } from '../core/analysis/waits/rewrite';
import { addSilencedCodes, type SourceFlags, withSourceOptions } from './source-options';

export interface ReportFlags extends SourceFlags {
  readonly json?: boolean;
}

export function addAnalysisCommands(program: Command): void {
  withSourceOptions(program.command('check'))
    .description("print the editor's diagnostics; exit with 1 on any error or warning")
    .argument('<files...>', 'assembly, code objects or source for clang')
    .option('--json', 'print one array of diagnostics')
    .option('--silence <codes>', 'leave out these codes or kinds, such as hazard/dpp,style', addSilencedCodes)
    .action(async (files: string[], flags: ReportFlags) => (await import('./check')).check(files, flags));

  withSourceOptions(program.command('info'))
    .description('print the resources, peak register pressure and occupancy of each kernel')
    .argument('<file>', 'assembly, a code object or source for clang')
    .option('--json', 'print one array with an entry for each kernel')
    .action(async (file: string, flags: ReportFlags) => (await import('./info')).info(file, flags));

  withSourceOptions(program.command('waits'))
    .description('print the source with missing waits added, load waits split into steps, or needless waits removed')
    .addArgument(new Argument('<action>', 'what to do').choices(['insert', 'expand', 'trim']))
    .argument('<file>', 'LLVM or SP3 assembly')
    .action(async (action: Rewrite, file: string, flags: SourceFlags) =>
      (await import('./waits')).waits(action, file, flags),
    );
}
