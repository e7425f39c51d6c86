/** Finds the kernels, symbols and metadata of a linked image. */
import { defaultWaveSize, type Machine, type WaveSize } from '../isa/target';
import { UserError } from '../support/errors';
import { viewOf } from './bytes';
import type { CodeObject, Kernel, ObjectSymbol, Segment } from './code-object';
import { decodeDescriptor } from './descriptor';
import { DESCRIPTOR_SIZE, DescriptorOffset } from './descriptor-fields';
import { decodeKernelCode, KERNEL_CODE_SIZE } from './kernel-code';
import { endOfImage, isExecutable, isLoaded, isWritable } from './layout';
import { interpretMetadata, type Metadata, mergeDocuments } from './metadata';
import { addressOfSymbol, type LinkedImage, type ModuleSymbol, type Section } from './module';
import { documentsInNotes } from './notes';
import { plainName } from './plain-name';
import { CONFIG_SECTION, descriptorsFromRegisters } from './program-registers';

export type KernelSettings = Omit<Kernel, 'plainName' | 'metadata'>;

export const DESCRIPTOR_SUFFIX = '.kd';

/** `waveSize` applies where no descriptor states one. */
export function describeImage(image: LinkedImage, waveSize?: WaveSize): CodeObject {
  const { target } = image.identity.targetId;
  const assumed: Machine = {
    target,
    waveSize: target.features.has('wave32') && waveSize ? waveSize : defaultWaveSize(target),
  };
  const document = mergeDocuments(documentsInNotes(image.notes));
  const metadata = document === undefined ? undefined : interpretMetadata(document);
  const otherSections = joinByName(image.sections.filter((section) => !isLoaded(section)));
  const symbols = image.symbols.filter(isInImage).map(describeSymbol).sort(byAddress);

  const settings = image.symbols.flatMap((symbol) => settingsAt(symbol, assumed));
  const functions = symbols.filter((symbol) => symbol.type === 'function');
  const names = functions.map((symbol) => symbol.name);
  const fromRegisters = descriptorsFromRegisters(assumed, names, otherSections.get(CONFIG_SECTION), document);
  for (const { name, address } of functions) {
    const descriptor = fromRegisters.get(name);
    if (descriptor !== undefined) settings.push({ name, entry: address, descriptorAddress: undefined, descriptor });
  }
  const kernels = withMetadata(settings, metadata).sort((a, b) => a.entry - b.entry);

  return {
    ...image.identity,
    machine: { target, waveSize: kernels[0]?.descriptor.waveSize ?? assumed.waveSize },
    imageSize: endOfImage(image.sections),
    segments: image.sections.filter(isLoaded).map(describeSegment).sort(byAddress),
    otherSections,
    symbols,
    relocations: image.relocations,
    kernels,
    metadata,
  };
}

export function withMetadata<Settings extends KernelSettings>(
  kernels: readonly Settings[],
  metadata: Metadata | undefined,
): (Settings & Kernel)[] {
  const bySymbol = new Map(metadata?.kernels.map((kernel) => [kernel.symbol, kernel]));
  return kernels.map((kernel) => ({
    ...kernel,
    plainName: plainName(kernel.name),
    metadata: bySymbol.get(kernel.name + DESCRIPTOR_SUFFIX),
  }));
}

/** The kernel that a symbol stands for, if it marks a descriptor or a version 2 header. */
function settingsAt(symbol: ModuleSymbol, { target }: Machine): KernelSettings[] {
  const isHeader = symbol.type === 'kernelCode';
  if (typeof symbol.section === 'string' || !(isHeader || symbol.name.endsWith(DESCRIPTOR_SUFFIX))) return [];
  const size = isHeader ? KERNEL_CODE_SIZE : DESCRIPTOR_SIZE;
  const bytes = symbol.section.bytes.subarray(Number(symbol.value), Number(symbol.value) + size);
  if (symbol.value < 0n || bytes.length < size) {
    if (!isHeader && symbol.type !== 'object') return [];
    throw new UserError(`the code object is damaged: the descriptor ${symbol.name} is cut short`);
  }
  const descriptorAddress = Number(addressOfSymbol(symbol));
  return [
    {
      name: isHeader ? symbol.name : symbol.name.slice(0, -DESCRIPTOR_SUFFIX.length),
      entry: descriptorAddress + Number(viewOf(bytes).getBigInt64(DescriptorOffset.entry, true)),
      descriptorAddress,
      descriptor: isHeader ? decodeKernelCode(bytes, target) : decodeDescriptor(bytes, target),
    },
  ];
}

function isInImage({ name, section, type }: ModuleSymbol): boolean {
  return name !== '' && type !== 'section' && typeof section !== 'string' && isLoaded(section);
}

function describeSymbol(symbol: ModuleSymbol): ObjectSymbol {
  const { name, size, type, binding } = symbol;
  return { name, address: Number(addressOfSymbol(symbol)), size, type, binding };
}

function describeSegment(section: Section): Segment {
  const { name, address, size, bytes, alignment } = section;
  return { name, address, size, bytes, alignment, executable: isExecutable(section), writable: isWritable(section) };
}

function joinByName(sections: readonly Section[]): Map<string, Uint8Array> {
  const joined = new Map<string, Uint8Array>();
  for (const { name, bytes } of sections) {
    const earlier = joined.get(name);
    joined.set(name, earlier === undefined ? bytes : Buffer.concat([earlier, bytes]));
  }
  return joined;
}

function byAddress(a: { address: number }, b: { address: number }): number {
  return a.address - b.address;
}
