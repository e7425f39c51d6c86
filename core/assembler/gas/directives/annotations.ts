/** Directives that add no bytes: source positions, messages, and notes for other tools. */
import { SourceFault } from '../../builder/fault';
import type { Directive, Directives, Pass } from '../pass';
import type { Scanner } from '../source/scanner';

const MAX_FILE_NUMBER = 100_000;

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
  const { builder } = pass;
  const number = scanner.peek() === '"' ? undefined : pass.number(scanner, "a file's number", 0, MAX_FILE_NUMBER);
  const first = scanner.string();
  const name = scanner.peek() === '"' ? scanner.string() : undefined;
  scanner.rest();
  if (number === undefined) return;
  const path = name === undefined ? first : within(first, name);
  // File 0 states the folder of the compilation, which the other paths count from.
  if (number === 0 && name !== undefined) builder.compilationFolder = first;
  builder.sourceFiles.set(number, number === 0 ? path : within(builder.compilationFolder, path));
}

/** The paths are those of the machine that compiled the file, so they are joined as text. */
function within(folder: string, path: string): string {
  return folder === '' || /^(?:[A-Za-z]:)?[\\/]/.test(path) ? path : `${folder}/${path}`;
}

/** `.loc file line [column] [options]`. Of the options, `is_stmt` stays in force. */
function setOrigin({ builder }: Pass, scanner: Scanner): void {
  const [, number, line, column = 0, options = ''] =
    scanner.match(/(\d{1,9})\s+(\d{1,10})\b(?:\s+(\d{1,10})\b)?(.*)/y) ?? [];
  if (number === undefined) throw scanner.expected('a file number and a line');
  const file = builder.sourceFiles.get(Number(number));
  if (file === undefined)
    throw new SourceFault('syntax/undefined-file', `no .file gives a name to the number ${number}`);
  const statementFlag = /\bis_stmt\s+(\d)/.exec(options)?.[1];
  builder.origin = {
    file,
    fileNumber: Number(number),
    line: Number(line),
    column: Number(column),
    isStatement: statementFlag === undefined ? (builder.origin?.isStatement ?? true) : statementFlag !== '0',
    endsPrologue: options.includes('prologue_end'),
  };
}
