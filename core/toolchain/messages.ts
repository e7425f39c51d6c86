/** What clang says about a program. */
import { UserError } from '../support/errors';

/** Lines and columns count from 1. */
export interface CompilerMessage {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly severity: 'error' | 'warning' | 'note';
  readonly text: string;
}

/** What only this toolchain can say about an error. */
const EXPLANATIONS: readonly (readonly [pattern: RegExp, explain: (names: string) => string])[] = [
  [
    /(?:undeclared identifier|unknown type name) '(hip[A-Z]\w*)'|'((?:hip|roc)\w*\/[^']*)' file not found/g,
    (names) => `the simulator's HIP has no ${names}`,
  ],
  [
    /'(algorithm|cmath|cstdio|cstdlib|type_traits|errno\.h|iostream|stdio\.h|stdlib\.h|string|vector)' file not found/g,
    (names) => `this clang finds no ${names}: install the host's C++ headers (Debian's g++, conda's clangxx)`,
  ],
  [
    /undefined hidden symbol: (.*)/g,
    (names) => `each file's device code is linked on its own, so the file that uses ${names} must define it`,
  ],
];

/** Its message is clang's own output, and then any explanation. */
export class CompileError extends UserError {
  constructor(output: string) {
    const notes = EXPLANATIONS.flatMap(([pattern, explain]) => {
      const names = new Set([...output.matchAll(pattern)].map(([, name, header]) => name ?? header));
      return names.size === 0 ? [] : [`note: ${explain([...names].join(', '))}`];
    });
    super([output, ...notes].join('\n'));
  }
}

/** Those of clang's messages that have a place. A note belongs to the error or warning before it. */
export function parseCompilerMessages(output: string): CompilerMessage[] {
  const messages = output.matchAll(/^(\S.*?):(\d+):(\d+): (?:fatal )?(error|warning|note): (.*)$/gm);
  return [...messages].map(([, file = '', line, column, severity, text = '']) => ({
    file,
    line: Number(line),
    column: Number(column),
    severity: severity === 'error' || severity === 'warning' ? severity : 'note',
    text,
  }));
}
