/** Writes DWARF's `.debug_line`, which leads from addresses to the lines of a high-level source. */
import { integerBytes, signedLeb128, unsignedLeb128 } from '../bytes';
import { ExtendedLineOpcode, LineContent, LineOpcode } from './constants';

/** Files are numbered by their place in `files`. Only version 5 has a file 0; before, that place is unused. */
export interface LineTable {
  readonly version: 4 | 5;
  readonly compilationFolder: string;
  readonly files: readonly string[];
  readonly sequences: readonly LineSequence[];
}

/** The rows of one stretch of code, in address order. */
export interface LineSequence {
  readonly rows: readonly LineRow[];
  readonly endAddress: number;
}

export interface LineRow {
  readonly address: number;
  readonly fileNumber: number;
  readonly line: number;
  readonly column: number;
  /** A good place for a breakpoint on this line. */
  readonly isStatement: boolean;
  readonly endsPrologue: boolean;
}

const STANDARD_OPERAND_COUNTS = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
const ADDRESS_SIZE = 8;
const FORM_STRING = 8;

/** Only standard opcodes are used, so the parameters of the special ones are merely valid. */
const PARAMETERS = { minInstructionLength: 1, maxOperations: 1, defaultIsStatement: 1, lineBase: 0, lineRange: 1 };

export function writeLineTable(table: LineTable): Uint8Array {
  const header = Buffer.concat([
    Uint8Array.of(...Object.values(PARAMETERS), STANDARD_OPERAND_COUNTS.length + 1, ...STANDARD_OPERAND_COUNTS),
    ...(table.version === 5
      ? [pathList([table.compilationFolder]), pathList(table.files)]
      : [oldFileList(table.files.slice(1))]),
  ]);
  const unit = Buffer.concat([
    integerBytes(table.version, 2),
    Uint8Array.from(table.version === 5 ? [ADDRESS_SIZE, 0] : []),
    integerBytes(header.length, 4),
    header,
    ...table.sequences.map(writeSequence),
  ]);
  return Buffer.concat([integerBytes(unit.length, 4), unit]);
}

function pathList(paths: readonly string[]): Uint8Array {
  const format = [1, LineContent.path, FORM_STRING];
  return Buffer.concat([
    Uint8Array.of(...format, ...unsignedLeb128(paths.length)),
    ...paths.map((path) => Buffer.from(`${path}\0`)),
  ]);
}

/** No folders, and then each name with a folder number, a time and a size of 0. */
function oldFileList(paths: readonly string[]): Uint8Array {
  return Buffer.from(`\0${paths.map((path) => `${path}\0\0\0\0`).join('')}\0`);
}

function writeSequence({ rows, endAddress }: LineSequence): Uint8Array {
  let last = { address: rows[0]?.address ?? endAddress, fileNumber: 1, line: 1, column: 0, isStatement: true };
  const program = [
    LineOpcode.extended,
    1 + ADDRESS_SIZE,
    ExtendedLineOpcode.setAddress,
    ...integerBytes(last.address, ADDRESS_SIZE),
  ];
  for (const row of rows) {
    if (row.address !== last.address) program.push(LineOpcode.advancePc, ...unsignedLeb128(row.address - last.address));
    if (row.fileNumber !== last.fileNumber) program.push(LineOpcode.setFile, ...unsignedLeb128(row.fileNumber));
    if (row.line !== last.line) program.push(LineOpcode.advanceLine, ...signedLeb128(row.line - last.line));
    if (row.column !== last.column) program.push(LineOpcode.setColumn, ...unsignedLeb128(row.column));
    if (row.isStatement !== last.isStatement) program.push(LineOpcode.negateStatement);
    if (row.endsPrologue) program.push(LineOpcode.setPrologueEnd);
    program.push(LineOpcode.copy);
    last = row;
  }
  program.push(LineOpcode.advancePc, ...unsignedLeb128(endAddress - last.address));
  program.push(LineOpcode.extended, 1, ExtendedLineOpcode.endSequence);
  return Uint8Array.from(program);
}
