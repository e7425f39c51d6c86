/** A launch's buffers in device memory. */
import { type DeviceMemory, deviceAddress } from '../../simulator/device/device-memory';
import { UsageError } from '../../support/errors';
import { countOf } from '../../support/wording';
import { type Content, fileContent, fillContent, sizeOfFile, startingWith } from './content';
import { ELEMENT_TYPES, type ElementTypeName } from './element-types';
import { isNpyPath, LONGEST_NPY_HEADER, parseNpyHeader } from './npy';
import { resolvePath } from '../paths';
import type { BufferSettings, Launch } from '../schema';
import { type BufferAddresses, encodeElements, sizeOfElements } from './values';

export interface DeviceBuffer {
  readonly type: ElementTypeName;
  readonly count: number;
  /** That of the .npy file that it came from, or else `[count]`. */
  readonly shape: readonly number[];
  /** Linear addresses. */
  readonly start: number;
  readonly end: number;
  readonly savePath: string | undefined;
  readonly initialContent: Content;
}

/** What is known of a buffer before any has an address. */
interface Layout extends Pick<DeviceBuffer, 'type' | 'count' | 'shape'> {
  readonly fromFile?: Content;
}

const COMPARED_PIECE_BYTES = 1 << 20;

export function createBuffers(launch: Launch, memory: DeviceMemory): Map<string, DeviceBuffer> {
  const placed = Object.entries(launch.buffers ?? {}).map(([name, settings]) => {
    const layout = layoutOf(settings, launch, `buffers.${name}`);
    const { start, end } = memory.allocate(`buffer ${name}`, layout.count * ELEMENT_TYPES[layout.type].bytes);
    return { name, settings, layout, start, end };
  });
  const addresses = addressesOf(new Map(placed.map((buffer) => [buffer.name, buffer])));

  const buffers = new Map<string, DeviceBuffer>();
  for (const { name, settings, layout, start, end } of placed) {
    const { type, count, shape, fromFile } = layout;
    const where = `buffers.${name}`;
    const first = encodeElements(type, settings.values ?? [], addresses, `${where}.values`);
    const rest = fillContent(type, settings.fill, `${launch.seed ?? 0} ${name}`, addresses, `${where}.fill`);
    const initialContent = fromFile ?? startingWith(first, rest);
    initialContent(memory.bytes(start, end - start), 0);
    const savePath = settings.save === undefined ? undefined : resolvePath(launch, settings.save);
    buffers.set(name, { type, count, shape, start, end, savePath, initialContent });
  }
  return buffers;
}

export function addressesOf(buffers: ReadonlyMap<string, { readonly start: number }>): BufferAddresses {
  return new Map([...buffers].map(([name, { start }]) => [name, deviceAddress(start)]));
}

/** The index of the first element that is not what the buffer started with. */
export function firstChangeIn(buffer: DeviceBuffer, memory: DeviceMemory): number | undefined {
  const size = buffer.end - buffer.start;
  const storage = new Uint8Array(Math.min(size, COMPARED_PIECE_BYTES));
  for (let offset = 0; offset < size; offset += storage.length) {
    const before = storage.subarray(0, size - offset).fill(0);
    buffer.initialContent(before, offset);
    const after = memory.bytes(buffer.start + offset, before.length);
    if (Buffer.compare(before, after) === 0) continue;
    const byte = offset + after.findIndex((value, index) => value !== before[index]);
    return Math.floor(byte / ELEMENT_TYPES[buffer.type].bytes);
  }
  return undefined;
}

function layoutOf(settings: BufferSettings, launch: Launch, where: string): Layout {
  const { file, values, fill } = settings;
  if (file !== undefined) {
    if (values !== undefined || fill !== undefined) {
      throw new UsageError(`${where}: a buffer that is read from a file takes neither "values" nor "fill"`);
    }
    const path = resolvePath(launch, file);
    if (/\.npz$/i.test(path)) {
      throw new UsageError(`${where}.file: ${path} is an archive of arrays; save the one you need with numpy.save`);
    }
    const layout = isNpyPath(path) ? npyLayout(settings, path, where) : rawLayout(settings, path, where);
    if (settings.count !== undefined && settings.count !== layout.count) {
      throw new UsageError(`${where}.count: it is ${settings.count}, but ${path} holds ${layout.count} ${layout.type}`);
    }
    return layout;
  }
  const type = statedType(settings, where);
  const given = values && sizeOfElements(type, values) / ELEMENT_TYPES[type].bytes;
  const count = settings.count ?? given;
  if (count === undefined) throw new UsageError(`${where}: give it a "count", "values" or a "file"`);
  if (given !== undefined && given > count) {
    throw new UsageError(`${where}.values: they take ${countOf(given, 'element')}, but the count is ${count}`);
  }
  return { type, count, shape: [count] };
}

function rawLayout(settings: BufferSettings, path: string, where: string): Layout {
  const type = statedType(settings, where);
  const size = sizeOfFile(path);
  const count = size / ELEMENT_TYPES[type].bytes;
  if (!Number.isInteger(count)) {
    throw new UsageError(`${where}.file: ${path} has ${countOf(size, 'byte')}, which is no whole number of ${type}`);
  }
  return { type, count, shape: [count], fromFile: fileContent(path, 0) };
}

function npyLayout(settings: BufferSettings, path: string, where: string): Layout {
  const size = sizeOfFile(path);
  const firstBytes = new Uint8Array(Math.min(size, LONGEST_NPY_HEADER));
  fileContent(path, 0)(firstBytes, 0);
  const header = parseNpyHeader(firstBytes, path);
  const type = settings.type ?? header.type;
  // NumPy has no bfloat16, so its bits often travel as integers.
  const holdsBits = type === 'bf16' && (header.type === 'u16' || header.type === 'i16');
  if (type !== header.type && !holdsBits) {
    throw new UsageError(`${where}.type: it is ${type}, but ${path} holds ${header.type}`);
  }
  const count = header.shape.reduce((product, length) => product * length, 1);
  if (size < header.size + count * ELEMENT_TYPES[type].bytes) {
    throw new UsageError(`${where}.file: ${path} is cut short; its header promises ${countOf(count, 'element')}`);
  }
  return { type, count, shape: header.shape, fromFile: fileContent(path, header.size) };
}

function statedType({ type }: BufferSettings, where: string): ElementTypeName {
  if (type === undefined) throw new UsageError(`${where}.type: is missing`);
  return type;
}
