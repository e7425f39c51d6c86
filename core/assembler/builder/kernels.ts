/** Completes the kernels once every symbol has its value. */
import { viewOf } from '../../object/bytes';
import { DESCRIPTOR_SUFFIX, withMetadata } from '../../object/describe';
import { decodeDescriptor } from '../../object/descriptor';
import { DESCRIPTOR_SIZE, DescriptorOffset } from '../../object/descriptor-fields';
import { decodeKernelCode, KERNEL_CODE_SIZE } from '../../object/kernel-code';
import { isExecutable } from '../../object/layout';
import { interpretMetadata, mergeDocuments } from '../../object/metadata';
import { CONFIG_SECTION, descriptorsFromRegisters } from '../../object/program-registers';
import type { SourceKernel, StatedFields, StatedValue } from '../assembly';
import { type FieldValues, requiredFields, writeDescriptor } from './descriptor';
import { type Place, siteOf } from './place';
import type { PendingField, PendingKernel, ProgramBuilder } from './program-builder';
import { constantOf, type ProgramSymbol } from './symbol';

type KernelDraft = Omit<SourceKernel, 'plainName' | 'metadata' | 'metadataFields'>;

/** By the kernel's name. */
export function completeKernels(builder: ProgramBuilder): Map<string, SourceKernel> {
  const document = mergeDocuments(builder.metadata.map((block) => block.document));
  const drafts = builder.kernels.flatMap((kernel) => completeKernel(builder, kernel) ?? []);

  const config = [...builder.sections.values()].find((section) => section.name === CONFIG_SECTION);
  if (config !== undefined || builder.abi === 'pal') {
    const functions = [...builder.symbols.values()].filter(isFunctionLabel).sort((a, b) => a.address - b.address);
    const names = functions.map((symbol) => symbol.name);
    const descriptors = descriptorsFromRegisters(builder.machine, names, config?.bytes, document);
    for (const { name, address, place } of functions) {
      const descriptor = descriptors.get(name);
      if (descriptor === undefined || place === undefined) continue;
      drafts.push({
        name,
        entry: address,
        descriptorAddress: undefined,
        descriptor,
        range: siteOf(place),
        fields: new Map(),
      });
    }
  }

  const stated = new Map(builder.metadata.flatMap((block) => [...block.fields]));
  const kernels = withMetadata(drafts, document === undefined ? undefined : interpretMetadata(document));
  return new Map(
    kernels.map((kernel) => [
      kernel.name,
      { ...kernel, metadataFields: stated.get(kernel.name + DESCRIPTOR_SUFFIX) ?? new Map() },
    ]),
  );
}

export function statedValue(value: number, place: Place): StatedValue {
  return { value, range: siteOf(place), inMacro: place.call !== undefined };
}

function isFunctionLabel(symbol: ProgramSymbol): boolean {
  return symbol.type === 'function' && symbol.section !== undefined && !symbol.isTemporary;
}

function completeKernel(builder: ProgramBuilder, kernel: PendingKernel): KernelDraft | undefined {
  const { symbol, section, offset, place } = kernel;
  const { target } = builder.machine;
  const numberOf = resolveFields(builder, kernel.fields);
  // A file may have thousands of descriptors, and few of their fields are ever asked for.
  const fields: StatedFields = {
    get(name) {
      const [value, field] = [numberOf(name), kernel.fields.get(name)];
      return value === undefined ? undefined : field && statedValue(value, field.place);
    },
  };
  const descriptorAddress = section.address + offset;
  const known = { name: symbol.name, descriptorAddress, range: siteOf(place), fields };
  if (kernel.form === 'header') {
    const header = section.bytes.subarray(offset, offset + KERNEL_CODE_SIZE);
    const entry = descriptorAddress + Number(viewOf(header).getBigInt64(DescriptorOffset.entry, true));
    return { ...known, entry, descriptor: decodeKernelCode(header, target) };
  }

  const bytes = section.bytes.subarray(offset, offset + DESCRIPTOR_SIZE);
  fillDescriptor(builder, kernel, bytes, numberOf);
  if (symbol.section === undefined || !isExecutable(symbol.section)) {
    builder.reporter.report(place, 'syntax/descriptor', `the kernel ${symbol.name} has no label in a code section`);
    return undefined;
  }
  viewOf(bytes).setBigInt64(DescriptorOffset.entry, BigInt(symbol.address - descriptorAddress), true);

  // The descriptor is found under the same rules as its kernel, whose code no other file may replace.
  const descriptorSymbol = builder.symbolNamed(symbol.name + DESCRIPTOR_SUFFIX);
  descriptorSymbol.binding ??= symbol.binding;
  descriptorSymbol.visibility = symbol.visibility;
  if (symbol.visibility === 'default') symbol.visibility = 'protected';
  return { ...known, entry: symbol.address, descriptor: decodeDescriptor(bytes, target) };
}

/** Reports the values that are no numbers, and gives a way to the others. */
function resolveFields(builder: ProgramBuilder, fields: ReadonlyMap<string, PendingField>): FieldValues {
  const late = new Map<string, bigint | undefined>();
  fields.forEach(({ value, place }, name) => {
    if (typeof value !== 'bigint')
      late.set(
        name,
        builder.reporter.attempt(place, () => constantOf(value)),
      );
  });
  return (name) => {
    const value = fields.get(name)?.value;
    const constant = typeof value === 'bigint' ? value : late.get(name);
    return constant === undefined ? undefined : Number(constant);
  };
}

function fillDescriptor(
  builder: ProgramBuilder,
  kernel: PendingKernel,
  bytes: Uint8Array,
  numberOf: FieldValues,
): void {
  const { machine, targetId, reporter } = builder;
  const complain = (field: string, message: string): void =>
    reporter.report(kernel.fields.get(field)?.place ?? kernel.place, 'syntax/descriptor', message);

  const missing = requiredFields(machine.target).filter((name) => !kernel.fields.has(name));
  if (missing.length > 0) {
    complain(
      '',
      `a descriptor for ${machine.target.name} needs ${missing.map((name) => `.amdhsa_${name}`).join(' and ')}`,
    );
  }
  writeDescriptor(bytes, { machine, targetId, numberOf, complain });
}
