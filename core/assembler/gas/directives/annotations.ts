/** Directives that add no bytes: source positions, messages, and notes for other tools. */
import { isAbsolute, join } from 'node:path';
import { SourceFault } from '../../builder/reporter';
import type { Directive, Directives, Pass } from '../pass';
import type { Scanner } from '../source/scanner';

const ignore: Directive = (_, scanner) => {
  scanner.rest();
};

export const ANNOTATION_DIRECTIVES: Directives = {
  '.file': nameFile,
  '.loc': setOrigin,
  '.error': (_, scanner) => {
    throw new SourceFault('syntax/error-directive', scanner.atEnd ? '.error was reached' : scanner.rawString());
  },
  '.err': () => {
    throw new SourceFault('syntax/error-directive', '.err was reached');
  },
  '.warning': (pass, scanner) => say(pass, 'warning', scanner.atEnd ? '.warning was reached' : scanner.rawString()),
  '.print': (pass, scanner) => say(pass, 'information', scanner.rawString()),
  '.abort': (pass) => {
    pass.leaving = 'file';
    throw new SourceFault('syntax/error-directive', '.abort was reached');
  },
  '.end': (pass) => {
    pass.leaving = 'file';
  },
  '.ident': ignore,
  '.version': ignore,
  '.line': ignore,
  '.loc_label': ignore,
  '.addrsig': ignore,
  '.addrsig_sym': ignore,
  '.cg_profile': ignore,
  '.lto_discard': ignore,
  '.no_dead_strip': ignore,
};

function say(pass: Pass, severity: 'warning' | 'information', message: string): void {
  pass.builder.reporter.report(pass.place(), 'syntax/message', message, { severity });
}

/** `.file "name"`, or `.file number ["folder"] "name" [md5 ...]`. */
function nameFile(pass: Pass, scanner: Scanner): void {
  const number = scanner.peek() === '"' ? undefined : scanner.match(/\d+/y)?.[0];
  const first = scanner.string();
  const name = scanner.peek() === '"' ? scanner.string() : undefined;
  scanner.rest();
  if (number === undefined) return;
  const path = name === undefined ? first : within(first, name);
  // File 0 states the folder of the compilation, which the other paths count from.
  if (Number(number) === 0 && name !== undefined) pass.compilationFolder = first;
  pass.sourceNames.set(Number(number), Number(number) === 0 ? path : within(pass.compilationFolder, path));
}

function within(folder: string, path: string): string {
  return isAbsolute(path) || folder === '' ? path : join(folder, path);
}

function setOrigin(pass: Pass, scanner: Scanner): void {
  const [, number, line, column = 0] = scanner.match(/(\d+)\s+(\d+)(?:\s+(\d+))?.*/y) ?? [];
  if (number === undefined) throw scanner.expected('a file number and a line');
  const file = pass.sourceNames.get(Number(number));
  if (file === undefined)
    throw new SourceFault('syntax/undefined-file', `no .file gives a name to the number ${number}`);
  pass.builder.origin = { file, line: Number(line), column: Number(column) };
}
