/** Prints a code object as source that assembles to the same code, descriptors and metadata. */
import { sizeInBytes } from '../isa/instruction';
import { formatTargetId } from '../isa/targets';
import type { CodeObject, Kernel, ObjectSymbol, Segment } from '../object/code-object';
import { DESCRIPTOR_SUFFIX } from '../object/describe';
import { DESCRIPTOR_SIZE } from '../object/descriptor-fields';
import { KERNEL_CODE_SIZE } from '../object/kernel-code';
import { CONFIG_SECTION } from '../object/program-registers';
import { relocationRule } from '../object/relocations';
import { hexDigits } from '../support/wording';
import { between, segmentAt } from './disassembler/addresses';
import { type DecodedLine, decodeCode, InstructionPrinter, type Range } from './disassembler/code';
import { printData, repeatedWord } from './disassembler/data';
import { printDescriptor, printKernelCode, printMetadata } from './disassembler/descriptors';
import { Labels, quoted } from './disassembler/labels';
import { findReferences } from './disassembler/references';
import { includeRegisters } from './register-extents';

/** Something with a form of its own. What lies between pieces is printed as data. */
interface Piece extends Range {
  readonly print: () => string[];
}

const SYSTEMS = { hsa: 'amd-amdhsa', pal: 'amd-amdpal', plain: '-' };

export function disassemble(object: CodeObject): string {
  const descriptorNames = new Set(object.kernels.map((kernel) => kernel.name + DESCRIPTOR_SUFFIX));
  const labels = new Labels(object, (symbol) => descriptorNames.has(symbol.name));
  const code = object.segments.filter((segment) => segment.executable);
  const padding = code.flatMap((segment) => paddingPieces(object, segment));
  const descriptors = object.kernels.flatMap((kernel, index) => descriptorPiece(object, kernel, index, () => lines));
  const lines: DecodedLine[] = decodeCode(object, [...padding, ...descriptors]);

  const starts = new Set(lines.map((line) => line.address));
  const canLabel = (address: number): boolean =>
    starts.has(address) || segmentAt(object, address)?.executable === false;
  const { substitutions, dependsOnLayout } = findReferences(object, lines, labels, canLabel);
  const printer = new InstructionPrinter();
  const instructions = lines.map((line) => ({
    start: line.address,
    end: line.address + sizeInBytes(line.instruction),
    print: () => [printer.print(line, substitutions.get(line) ?? {})],
  }));
  const pieces = [...descriptors, ...padding, ...instructions, ...pointerPieces(object, labels)].sort(
    (a, b) => a.start - b.start,
  );

  const config = object.otherSections.get(CONFIG_SECTION);
  return [
    ...printHeader(object),
    ...(dependsOnLayout
      ? ['\t.print "This code reaches other sections by fixed distances: use their labels before running it."']
      : []),
    ...printSegments(object, pieces, labels),
    ...(config === undefined ? [] : ['', `\t.section ${CONFIG_SECTION}`, ...printData(config, config.length)]),
    ...printMetadata(object),
    '',
  ].join('\n');
}

function printHeader({ machine, targetId, abi, version, kernels, relocations }: CodeObject): string[] {
  const statesWaveSize = kernels.some((kernel) => kernel.descriptorAddress !== undefined);
  const needsWaveSize = machine.target.features.has('wave32') && machine.waveSize === 64 && !statesWaveSize;
  const externals = new Set(relocations.flatMap((relocation) => relocation.undefinedSymbol ?? []));
  return [
    ...(needsWaveSize ? [`// RUN: llvm-mc -mcpu=${machine.target.name} -mattr=+wavefrontsize64`] : []),
    `\t.amdgcn_target "amdgcn-${SYSTEMS[abi]}--${formatTargetId(targetId)}"`,
    ...(abi === 'hsa' ? [`\t.amdhsa_code_object_version ${version}`] : []),
    ...[...externals].map((name) => `\t.extern ${quoted(name)}`),
  ];
}

function printSegments(object: CodeObject, pieces: readonly Piece[], labels: Labels): string[] {
  const labelled = labels.addresses();
  const names = new Set<string>();
  const lines: string[] = [];
  let nextPiece = 0;
  let nextLabel = 0;
  object.segments.forEach((segment, index) => {
    if (segment.size === 0 && segment.name !== '.text') return;
    lines.push(
      '',
      sectionDirective(segment, names.has(segment.name) ? index : undefined),
      `\t.p2align ${Math.floor(Math.log2(segment.alignment))}`,
    );
    names.add(segment.name);
    const end = segment.address + segment.size;
    for (let address = segment.address; address < end; ) {
      lines.push(...labels.define(address));
      while ((pieces[nextPiece]?.start ?? Infinity) < address) nextPiece++;
      while ((labelled[nextLabel] ?? Infinity) <= address) nextLabel++;
      const piece = pieces[nextPiece];
      const isAtPiece = piece?.start === address;
      const stop = isAtPiece ? piece.end : Math.min(end, piece?.start ?? end, labelled[nextLabel] ?? end);
      for (const line of isAtPiece ? piece.print() : printData(bytesBetween(segment, address, stop), stop - address))
        lines.push(line);
      address = stop;
    }
    if (segmentAt(object, end) === undefined && segment.size > 0) lines.push(...labels.define(end));
  });
  return lines;
}

function sectionDirective({ name, executable, writable, bytes, size }: Segment, unique: number | undefined): string {
  if (name === '.text' && executable && unique === undefined) return '\t.text';
  const flags = `a${writable ? 'w' : ''}${executable ? 'x' : ''}`;
  const type = bytes.length < size ? 'nobits' : 'progbits';
  return `\t.section ${quoted(name)},"${flags}",@${type}${unique === undefined ? '' : `,unique,${unique}`}`;
}

function bytesBetween(segment: Segment, start: number, end: number): Uint8Array {
  return segment.bytes.subarray(start - segment.address, end - segment.address);
}

/** What follows a function of known size, if it is one word over and over. */
function paddingPieces(object: CodeObject, segment: Segment): Piece[] {
  const end = segment.address + segment.size;
  const symbols = between(object.symbols, segment.address, end);
  return symbols.flatMap(({ address, size, type }, index) => {
    const start = address + size;
    const stop = symbols[index + 1]?.address ?? end;
    const word =
      type === 'function' && size > 0 && start < stop && size % 4 === 0
        ? repeatedWord(bytesBetween(segment, start, stop))
        : undefined;
    if (word === undefined) return [];
    // After an alignment, the assembler takes a fill for padding rather than for code.
    return {
      start,
      end: stop,
      print: () => ['\t.p2align 2', `\t.fill ${(stop - start) / 4}, 4, 0x${hexDigits(word, 8)}`],
    };
  });
}

function descriptorPiece(
  object: CodeObject,
  kernel: Kernel,
  index: number,
  allLines: () => readonly DecodedLine[],
): Piece[] {
  const start = kernel.descriptorAddress;
  const segment = start === undefined ? undefined : segmentAt(object, start);
  if (start === undefined || segment === undefined) return [];
  const symbolAt = (address: number): ObjectSymbol | undefined =>
    between(object.symbols, address, address + 1).find((symbol) => symbol.name === kernel.name);
  const isHeader = symbolAt(start)?.type === 'kernelCode';
  const end = start + (isHeader ? KERNEL_CODE_SIZE : DESCRIPTOR_SIZE);
  const bytes = bytesBetween(segment, start, end);
  // Only where a damaged file's sections overlap.
  if (bytes.length < end - start) return [];
  if (isHeader) return [{ start, end, print: () => printKernelCode(bytes) }];
  const print = (): string[] => {
    const counts = { sgprs: 0, vgprs: 0 };
    const nextEntry = object.kernels[index + 1]?.entry ?? Infinity;
    for (const { instruction } of between(
      allLines(),
      kernel.entry,
      kernel.entry + (symbolAt(kernel.entry)?.size || nextEntry - kernel.entry),
    )) {
      includeRegisters(counts, instruction, object.machine.target);
    }
    return printDescriptor(object, kernel, bytes, counts.sgprs);
  };
  return [{ start, end, print }];
}

/** Addresses in data, which the loader fills in. */
function pointerPieces(object: CodeObject, labels: Labels): Piece[] {
  return object.relocations
    .filter(({ address }) => segmentAt(object, address)?.executable === false)
    .map((relocation) => {
      const { size } = relocationRule(relocation.type);
      const line = `\t${size === 8 ? '.quad' : '.long'} ${labels.describe(relocation)}`;
      return { start: relocation.address, end: relocation.address + size, print: () => [line] };
    });
}
