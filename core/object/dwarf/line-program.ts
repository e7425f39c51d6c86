/** Runs one unit of `.debug_line`. */
import { isAbsolute, join, normalize, win32 } from 'node:path';
import { ExtendedLineOpcode, LineContent, LineOpcode } from './constants';
import type { Cursor, Sections } from './cursor';
import { type Format, type FormValue, numberOfForm, readForm, textOfForm } from './forms';
import type { LineRow, LineSequence } from './write-lines';

export interface LineProgram {
  /** By file number, each joined to its folder. */
  readonly files: readonly string[];
  readonly sequences: readonly LineSequence[];
}

interface Parameters {
  readonly instructionLength: number;
  readonly defaultIsStatement: boolean;
  readonly lineBase: number;
  readonly lineRange: number;
  readonly opcodeBase: number;
  readonly operandCounts: Uint8Array;
}

type State = { -readonly [Key in keyof LineRow]: LineRow[Key] };

const LAST_OPCODE = 255;

/** Leaves the cursor at the next unit. Before version 5, only the compilation unit knows its folder. */
export function readLineProgram(sections: Sections, cursor: Cursor, compilationFolder: () => string): LineProgram {
  const { body, offsetSize } = cursor.unit();
  const version = body.unsigned(2);
  if (version < 2 || version > 5) body.fail(`line table version ${version} is not supported`);
  const [addressSize = 8] = version === 5 ? body.bytes(2) : [];
  const header = body.part(body.unsigned(offsetSize));
  const parameters = readParameters(header, version);
  const files =
    version === 5
      ? readFiles(sections, header, { version, offsetSize, addressSize })
      : readOldFiles(header, compilationFolder());
  return { files, sequences: readSequences(body, parameters) };
}

function readParameters(header: Cursor, version: number): Parameters {
  const [instructionLength = 1] = header.bytes(version >= 4 ? 2 : 1);
  const [defaultIsStatement, lineBase = 0, lineRange = 0, opcodeBase = 0] = header.bytes(4);
  if (lineRange === 0) header.fail('the line range is 0');
  return {
    instructionLength,
    defaultIsStatement: defaultIsStatement !== 0,
    lineBase: (lineBase << 24) >> 24,
    lineRange,
    opcodeBase,
    operandCounts: header.bytes(opcodeBase - 1),
  };
}

function readFiles(sections: Sections, header: Cursor, format: Format): string[] {
  const pathOf = (fields: Map<number, FormValue>): string => textOfForm(sections, fields.get(LineContent.path)) ?? '';
  const [compilationFolder = '', ...others] = readRecords(header, format).map(pathOf);
  const folders = [compilationFolder, ...others.map((folder) => within(compilationFolder, folder))];
  return readRecords(header, format).map((fields) =>
    within(folders[numberOfForm(fields.get(LineContent.folder)) ?? 0] ?? '', pathOf(fields)),
  );
}

function readRecords(header: Cursor, format: Format): Map<number, FormValue>[] {
  const fields = Array.from({ length: header.byte() }, () => ({ content: header.uleb128(), form: header.uleb128() }));
  const records = [];
  for (let count = header.uleb128(); count > 0; count--) {
    const { offset } = header;
    records.push(new Map(fields.map(({ content, form }) => [content, readForm(header, form, format)])));
    if (header.offset === offset) header.fail('a file has no name');
  }
  return records;
}

function readOldFiles(header: Cursor, compilationFolder: string): string[] {
  const folders = [compilationFolder];
  for (let folder = header.text(); folder !== ''; folder = header.text()) {
    folders.push(within(compilationFolder, folder));
  }
  const files = [''];
  for (let name = header.text(); name !== ''; name = header.text()) {
    const [folder, _time, _size] = [header.uleb128(), header.uleb128(), header.uleb128()];
    files.push(within(folders[folder] ?? '', name));
  }
  return files;
}

/** The code may have been compiled on another system than this one. */
function within(folder: string, path: string): string {
  if (isAbsolute(path)) return normalize(path);
  return win32.isAbsolute(path) ? path : join(folder, path);
}

function readSequences(body: Cursor, parameters: Parameters): LineSequence[] {
  const sequences: LineSequence[] = [];
  while (!body.isAtEnd) sequences.push(readSequence(body, parameters));
  return sequences;
}

function readSequence(body: Cursor, parameters: Parameters): LineSequence {
  const isStatement = parameters.defaultIsStatement;
  const state: State = { address: 0, fileNumber: 1, line: 1, column: 0, isStatement, endsPrologue: false };
  const rows: LineRow[] = [];
  while (!body.isAtEnd) {
    const opcode = body.byte();
    if (opcode === LineOpcode.extended) {
      const length = body.uleb128();
      const operands = body.part(length);
      const extended = operands.byte();
      if (extended === ExtendedLineOpcode.endSequence) break;
      if (extended === ExtendedLineOpcode.setAddress) state.address = operands.unsigned(length - 1);
    } else if (opcode >= parameters.opcodeBase || opcode === LineOpcode.copy) {
      if (opcode >= parameters.opcodeBase) applySpecial(state, opcode, parameters);
      rows.push({ ...state });
      state.endsPrologue = false;
    } else {
      applyStandard(state, opcode, body, parameters);
    }
  }
  return { rows, endAddress: state.address };
}

function applySpecial(state: State, opcode: number, parameters: Parameters): void {
  state.address += addressAdvanceOf(opcode, parameters);
  state.line += parameters.lineBase + ((opcode - parameters.opcodeBase) % parameters.lineRange);
}

function addressAdvanceOf(opcode: number, { opcodeBase, lineRange, instructionLength }: Parameters): number {
  return Math.floor((opcode - opcodeBase) / lineRange) * instructionLength;
}

function applyStandard(state: State, opcode: number, body: Cursor, parameters: Parameters): void {
  switch (opcode) {
    case LineOpcode.advancePc:
      state.address += body.uleb128() * parameters.instructionLength;
      break;
    case LineOpcode.advanceLine:
      state.line += body.sleb128();
      break;
    case LineOpcode.setFile:
      state.fileNumber = body.uleb128();
      break;
    case LineOpcode.setColumn:
      state.column = body.uleb128();
      break;
    case LineOpcode.negateStatement:
      state.isStatement = !state.isStatement;
      break;
    case LineOpcode.constantAddPc:
      state.address += addressAdvanceOf(LAST_OPCODE, parameters);
      break;
    case LineOpcode.fixedAdvancePc:
      state.address += body.unsigned(2);
      break;
    case LineOpcode.setPrologueEnd:
      state.endsPrologue = true;
      break;
    default:
      for (let count = parameters.operandCounts[opcode - 1] ?? 0; count > 0; count--) body.uleb128();
  }
}
