/** The text that a program is debugged in: its assembly source, or the disassembly of a code object. */
import type { Assembly, SourceSymbol } from '../../assembler/assembly';
import { disassemble } from '../../assembler/disassemble';
import { decode } from '../../isa/decode';
import { sizeInBytes } from '../../isa/instruction';
import type { Machine } from '../../isa/target';
import type { Program } from '../../launch/program';
import { wordsOf } from '../../object/bytes';
import type { CodeObject } from '../../object/code-object';
import { plainName } from '../../object/plain-name';
import { decodeText, readBytes } from '../../support/files';
import type { LaunchRequest } from '../model';
import type { CodeLine } from './code';

export interface ProgramText extends Pick<Assembly, 'macros' | 'inactiveLines' | 'visibleSymbols'> {
  /** In address order. */
  readonly lines: readonly CodeLine[];
  /** In address order. */
  readonly functions: readonly { readonly name: string; readonly pc: number }[];
  /** The linear addresses of labels and functions. */
  readonly labels: ReadonlyMap<string, number>;
  /** Assembler variables, whose value may depend on the position in `lines`. */
  readonly variables: ReadonlyMap<string, SourceSymbol>;
  readonly files: readonly string[];
  read(file: string): string;
  /** The disassembly, if only the debugger has it. */
  readonly listing: string | undefined;
}

export interface Placement {
  readonly machine: Machine;
  /** The linear address of the code object's address 0. */
  readonly imageStart: number;
}

/** The trailing comment of an instruction in a disassembly. */
const ADDRESS_COMMENT = /\/\/ ([\dA-F]{12}):/i;

export function programTextOf(program: Program, placement: Placement, request: LaunchRequest): ProgramText {
  const { assembly, generatedPath } = program;
  if (assembly === undefined) return textOfObject(program, placement, request.listingName);
  if (generatedPath !== undefined) return textOfAssembly(generatedPath, assembly, placement);
  return textOfAssembly(program.path, assembly, placement, request.text);
}

function textOfAssembly(path: string, assembly: Assembly, { imageStart }: Placement, unsaved?: string): ProgramText {
  const symbols = [...assembly.symbols];
  const labels = symbols.flatMap(([name, { kind, value }]) =>
    kind === 'label' && value !== undefined ? [[name, imageStart + Number(value)] as const] : [],
  );
  const functions = assembly.functions.map(({ name, address }) => ({ name, pc: imageStart + address }));
  return {
    lines: assembly.instructions.map((placed) => {
      return { pc: imageStart + placed.address, size: placed.size, instruction: placed.instruction, origin: placed };
    }),
    ...withPlainNames(functions, labels),
    variables: new Map(symbols.filter(([, { kind }]) => kind === 'variable')),
    visibleSymbols: assembly.visibleSymbols,
    macros: assembly.macros,
    inactiveLines: assembly.inactiveLines,
    files: [...new Set([path, ...assembly.includes.filter(({ found }) => found).map((include) => include.path)])],
    read: (file) => (file === path ? unsaved : undefined) ?? decodeText(readBytes(file)),
    listing: undefined,
  };
}

function textOfObject({ path, object, kernels }: Program, placement: Placement, listingName?: string): ProgramText {
  const { imageStart } = placement;
  const listing = disassemble(object);
  const file = listingName ?? `${path}.s`;
  const symbols = object.symbols.filter(({ type, name }) => type !== 'section' && name !== '');
  const functions = [
    ...symbols
      .filter(({ type }) => type === 'function')
      .map(({ name, address }) => ({ name, pc: imageStart + address })),
    ...kernels.map(({ name, entry }) => ({ name, pc: imageStart + entry })),
  ].sort((left, right) => left.pc - right.pc);
  return {
    lines: linesOfListing(listing, file, object, placement),
    ...withPlainNames(
      functions,
      symbols.map(({ name, address }) => [name, imageStart + address]),
    ),
    variables: new Map(),
    visibleSymbols: undefined,
    macros: [],
    inactiveLines: [],
    files: [file],
    read: () => listing,
    listing: listingName === undefined ? listing : undefined,
  };
}

/** C++ functions are shown by their plain names, and answer to both. */
function withPlainNames(
  symbolic: ProgramText['functions'],
  labels: readonly (readonly [string, number])[],
): Pick<ProgramText, 'functions' | 'labels'> {
  const functions = symbolic.map(({ name, pc }) => ({ name: plainName(name), pc }));
  const named = functions.filter(({ name }) => name !== '').map(({ name, pc }) => [name, pc] as const);
  return { functions, labels: new Map([...named, ...labels]) };
}

function linesOfListing(
  listing: string,
  file: string,
  object: CodeObject,
  { machine, imageStart }: Placement,
): CodeLine[] {
  const segments = object.segments
    .filter(({ executable }) => executable)
    .map(({ address, bytes }) => ({ address, words: wordsOf(bytes) }));
  return listing.split('\n').flatMap((text, line) => {
    const address = Number.parseInt(ADDRESS_COMMENT.exec(text)?.[1] ?? '', 16);
    const segment = segments.findLast((candidate) => candidate.address <= address);
    if (!segment) return [];
    const instruction = decode(machine, segment.words, (address - segment.address) / 4);
    const size = instruction ? sizeInBytes(instruction) : 4;
    return { pc: imageStart + address, size, instruction, origin: { range: { file, line }, call: undefined } };
  });
}
