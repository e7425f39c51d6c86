/** The examples that `--help` ends with. A test runs each of them in a copy of the examples folder. */
import type { Command } from 'commander';

type Example = readonly [commandLine: string, purpose: string];

const EXAMPLES: Readonly<Record<string, readonly Example[]>> = {
  examples: [['examples .', 'copy the files that are used below']],
  run: [
    ['run saxpy.lanewise.json', 'run a launch file'],
    ['run saxpy.s', 'draft a launch, print it, run it'],
    ['run reduce.lanewise.json --sanitize', 'look for races as well'],
    ['run collatz.lanewise.json --grid 1', 'a flag overrides the file'],
  ],
  check: [
    ['check saxpy.s horner.sp3', 'find mistakes without running'],
    ['check gemm.s --json --silence style', 'for a script, without style hints'],
  ],
  info: [['info gemm.s', 'see what limits the occupancy']],
  waits: [
    ['waits insert bugs.s', 'print it with its missing wait'],
    ['waits trim reduce.s', 'print it without needless waits'],
  ],
  asm: [['asm gemm.s -o gemm.hsaco', 'make a code object']],
  disasm: [['disasm gemm.hsaco', 'print it as assembly again']],
};

const EXIT_STATUSES = 'Exit status: 0 for success, 1 for a mistake in the kernel, 2 for a wrong call.';

/** Call this once all commands are added. The overview shows the first example of each. */
export function addExamplesToHelp(program: Command): void {
  const firstOfEach = Object.values(EXAMPLES).flatMap((examples) => examples.slice(0, 1));
  program.addHelpText('after', `${formatExamples(firstOfEach)}\n\n${EXIT_STATUSES}`);
  for (const command of program.commands) {
    const examples = EXAMPLES[command.name()];
    if (examples !== undefined) command.addHelpText('after', formatExamples(examples));
  }
}

function formatExamples(examples: readonly Example[]): string {
  const width = Math.max(...examples.map(([commandLine]) => commandLine.length));
  const lines = examples.map(([commandLine, purpose]) => `  lanewise ${commandLine.padEnd(width)}  # ${purpose}`);
  return ['', 'Examples:', ...lines].join('\n');
}
