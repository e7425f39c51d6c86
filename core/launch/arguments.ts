/** Lays out a launch's `args`, and checks them against what the kernel declares. */
import { alignUp } from '../object/bytes';
import type { KernelArgument } from '../object/metadata';
import { HIDDEN_ARGUMENT_BYTES, isHiddenArgument } from '../simulator/entry/kernarg';
import { UsageError, UserError } from '../support/errors';
import { countOf } from '../support/wording';
import { ELEMENT_TYPES } from './data/element-types';
import type { EntryPoint } from './entry-points';
import type { Argument, Launch } from './schema';
import { ADDRESS_BYTES, type BufferAddresses, encodeElements, encodeTypedValue, isAddress } from './data/values';

export interface ArgumentBlock {
  readonly bytes: Uint8Array;
  /** `sharedMemory`, and what arguments that point to LDS add to it. */
  readonly dynamicLdsBytes: number;
  readonly warning: string | undefined;
}

interface EncodedArgument {
  readonly bytes: Uint8Array;
  readonly alignment: number;
}

/** Enough for any vector type that a kernel may keep there. */
const LDS_ALIGNMENT = 16;

/** The sizes that the hidden arguments have: none, those of code objects up to version 4, and that of later ones. */
const HIDDEN_SIZES = [0, 24, 32, 48, 56, HIDDEN_ARGUMENT_BYTES];

/** Far more than any runtime allows. */
const MOST_ARGUMENT_BYTES = 1 << 24;

/** Hidden arguments included. Metadata that lists none for a kernel that has some is of no use. */
export function declaredArgumentsOf({ kernel, plainName }: EntryPoint): readonly KernelArgument[] | undefined {
  const declared = kernel?.metadata?.args;
  checkPlaces(declared ?? [], plainName);
  return declared?.length === 0 && kernel?.descriptor.kernargSize !== 0 ? undefined : declared;
}

export function explicitArgumentsOf(entryPoint: EntryPoint): readonly KernelArgument[] | undefined {
  return declaredArgumentsOf(entryPoint)?.filter((argument) => !isHiddenArgument(argument));
}

export function layOutArguments(launch: Launch, entryPoint: EntryPoint, addresses: BufferAddresses): ArgumentBlock {
  const declared = explicitArgumentsOf(entryPoint);
  const given = launch.args ?? [];
  if (declared !== undefined) checkCount(given.length, declared, entryPoint);

  const staticLdsBytes = entryPoint.kernel?.descriptor.groupSegmentSize ?? 0;
  let ldsEnd = staticLdsBytes + (launch.sharedMemory ?? 0);
  const takeLds = (bytes: number): number => {
    const start = alignUp(ldsEnd, LDS_ALIGNMENT);
    ldsEnd = start + bytes;
    return start;
  };

  let end = 0;
  const placed = given.map((argument, index) => {
    const where = `args[${index}]`;
    const { bytes, alignment } = encodeArgument(argument, addresses, takeLds, where);
    const declaration = declared?.[index];
    if (declaration !== undefined) checkAgainst(declaration, argument, bytes.length, where);
    const offset = declaration?.offset ?? alignUp(end, alignment);
    end = Math.max(end, offset + bytes.length);
    return { bytes, offset };
  });
  const block = new Uint8Array(end);
  for (const { bytes, offset } of placed) block.set(bytes, offset);
  const warning = declared === undefined ? checkTotalSize(end, entryPoint) : undefined;
  return { bytes: block, dynamicLdsBytes: ldsEnd - staticLdsBytes, warning };
}

function encodeArgument(
  argument: Argument,
  addresses: BufferAddresses,
  takeLds: (bytes: number) => number,
  where: string,
): EncodedArgument {
  if (typeof argument === 'string') {
    if (isAddress(argument))
      return { bytes: encodeElements('u64', argument, addresses, where), alignment: ADDRESS_BYTES };
    const meant = addresses.has(argument)
      ? `"&${argument}"`
      : '"&buffer" or a value with its type, such as {"u32": 256}';
    throw new UsageError(`${where}: expected ${meant}, not "${argument}"`);
  }
  const isAlone = Object.keys(argument).length === 1;
  if (isAlone && argument.lds !== undefined) {
    return { bytes: encodeElements('u32', takeLds(argument.lds), addresses, where), alignment: 4 };
  }
  if (isAlone && argument.bytes !== undefined) {
    const bytes = parseHexBytes(argument.bytes, `${where}.bytes`);
    // A struct's size is a multiple of its alignment, which is all that can be known of it.
    return { bytes, alignment: [8, 4, 2].find((alignment) => bytes.length % alignment === 0) ?? 1 };
  }
  const { bytes, type } = encodeTypedValue(argument, addresses, where);
  return { bytes, alignment: ELEMENT_TYPES[type].bytes };
}

function parseHexBytes(text: string, where: string): Uint8Array {
  const digits = text.replaceAll(/\s/g, '');
  if (digits.length % 2 === 0 && /^[\da-f]*$/i.test(digits)) return Buffer.from(digits, 'hex');
  throw new UsageError(`${where}: expected two hex digits for each byte, such as "00ff"`);
}

function checkPlaces(declared: readonly KernelArgument[], kernelName: string): void {
  const isCount = (bytes: number): boolean => Number.isInteger(bytes) && bytes >= 0 && bytes <= MOST_ARGUMENT_BYTES;
  const wrong = declared.find(({ offset, size }) => !isCount(offset) || !isCount(size));
  if (wrong === undefined) return;
  const place = `offset ${wrong.offset} and size ${wrong.size}`;
  throw new UserError(`the metadata of ${kernelName} has an impossible argument, with ${place}`);
}

function checkCount(count: number, declared: readonly KernelArgument[], { plainName }: EntryPoint): void {
  if (count === declared.length) return;
  const list = declared.length === 0 ? '' : `: ${declared.map(describeArgument).join(', ')}`;
  throw new UsageError(
    `args: the launch gives ${count}, but ${plainName} takes ${countOf(declared.length, 'argument')}${list}`,
  );
}

function checkAgainst(declaration: KernelArgument, argument: Argument, size: number, where: string): void {
  const wanted = `the kernel takes ${describeArgument(declaration)}`;
  if (declaration.valueKind === 'dynamic_shared_pointer' && isAddress(argument)) {
    throw new UsageError(`${where}: ${wanted} here; give it memory with {"lds": BYTES}`);
  }
  if (size !== declaration.size) throw new UsageError(`${where}: it has ${countOf(size, 'byte')}, but ${wanted} here`);
}

function describeArgument({ name, typeName, size, valueKind }: KernelArgument): string {
  const kinds = new Map([
    ['global_buffer', 'a pointer'],
    ['dynamic_shared_pointer', 'a pointer to LDS'],
  ]);
  const kind = kinds.get(valueKind) ?? `a value of ${countOf(size, 'byte')}`;
  const declaration = [typeName, name].filter((part) => part !== undefined).join(' ');
  return declaration === '' ? kind : `${kind} (${declaration})`;
}

/** Without metadata only the total is known, and hand-written descriptors often round it up. */
function checkTotalSize(size: number, { kernel, plainName }: EntryPoint): string | undefined {
  const stated = kernel?.descriptor.kernargSize ?? 0;
  const hiddenStart = alignUp(size, 8);
  if (stated === 0) return undefined;
  if (size === 0 && stated !== HIDDEN_ARGUMENT_BYTES) {
    throw new UsageError(`args: the launch gives none, but ${plainName} takes ${countOf(stated, 'byte')} of arguments`);
  }
  if (size <= stated && HIDDEN_SIZES.includes(Math.max(0, stated - hiddenStart))) return undefined;
  return `warning: args has ${countOf(size, 'byte')}, but the descriptor of ${plainName} states ${stated}`;
}
