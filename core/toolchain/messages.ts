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

/** Its message is clang's own output. */
export class CompileError extends UserError {}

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
