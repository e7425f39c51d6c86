/** The header of NumPy's .npy format. The elements follow it as raw bytes. */
import { alignUp, viewOf } from '../../object/bytes';
import { UsageError } from '../../support/errors';
import { ELEMENT_TYPE_NAMES } from './element-type-names';
import { ELEMENT_TYPES, type ElementTypeName } from './element-types';

export interface NpyHeader {
  /** Where the elements start. */
  readonly size: number;
  readonly type: ElementTypeName;
  readonly shape: readonly number[];
}

/** NumPy itself refuses longer headers. */
export const LONGEST_NPY_HEADER = 16 << 10;

const MAGIC = '\x93NUMPY';
const ZIP_MAGIC = 'PK';
const VERSIONS = [1, 2, 3];
const LENGTH_OFFSET = 8;
const VERSION_1_PREFIX_BYTES = 10;
const LATER_PREFIX_BYTES = 12;
const HEADER_ALIGNMENT = 64;

/** Booleans, and the 8-bit floats of ml_dtypes. */
const READ_AS_BYTES = ['b1', 'V1', 'f1'];

export function isNpyPath(path: string): boolean {
  return path.toLowerCase().endsWith('.npy');
}

/** Reads the header from the first bytes of the file at `path`. */
export function parseNpyHeader(bytes: Uint8Array, path: string): NpyHeader {
  const text = Buffer.from(bytes).toString('latin1');
  if (text.startsWith(ZIP_MAGIC)) throw new UsageError(`${path} is an .npz archive; save one array with numpy.save()`);
  if (!text.startsWith(MAGIC) || bytes.length < LATER_PREFIX_BYTES) {
    throw new UsageError(`${path} is not a NumPy file; a file of raw bytes needs a name that does not end in .npy`);
  }
  const size = headerSize(viewOf(bytes), path);
  const header = text.slice(0, size);
  const dimensions = /["']shape["']\s*:\s*\(([\d,\sL]*)\)/.exec(header)?.[1];
  if (dimensions === undefined || size > bytes.length) throw new UsageError(`${path} has a damaged or cut header`);
  const shape = (dimensions.match(/\d+/g) ?? []).map(Number);
  if (/["']fortran_order["']\s*:\s*True/.test(header) && shape.filter((length) => length > 1).length > 1) {
    throw new UsageError(`${path} is in Fortran order; save numpy.ascontiguousarray() of it, or its transpose`);
  }
  return { size, shape, type: typeOf(/["']descr["']\s*:\s*["']([^"']*)/.exec(header)?.[1] ?? 'records', path) };
}

export function encodeNpyHeader(type: ElementTypeName, shape: readonly number[]): Uint8Array {
  const order = ELEMENT_TYPES[type].bytes === 1 ? '|' : '<';
  const tuple = `(${shape.join(', ')}${shape.length === 1 ? ',' : ''})`;
  const dictionary = `{'descr': '${order}${codeOf(type)}', 'fortran_order': False, 'shape': ${tuple}, }`;
  const length = alignUp(VERSION_1_PREFIX_BYTES + dictionary.length + 1, HEADER_ALIGNMENT) - VERSION_1_PREFIX_BYTES;
  const header = Buffer.from(`${MAGIC}\x01\0\0\0${dictionary.padEnd(length - 1)}\n`, 'latin1');
  header.writeUInt16LE(length, LENGTH_OFFSET);
  return header;
}

function headerSize(view: DataView, path: string): number {
  const version = view.getUint8(MAGIC.length);
  if (!VERSIONS.includes(version)) {
    throw new UsageError(`${path} is in the unknown version ${version} of NumPy's format`);
  }
  if (version === 1) return VERSION_1_PREFIX_BYTES + view.getUint16(LENGTH_OFFSET, true);
  return LATER_PREFIX_BYTES + view.getUint32(LENGTH_OFFSET, true);
}

/** NumPy has no bfloat16, and saves the one from ml_dtypes as two opaque bytes. */
function codeOf(type: ElementTypeName): string {
  return type === 'bf16' ? 'V2' : `${type.charAt(0)}${ELEMENT_TYPES[type].bytes}`;
}

function typeOf(description: string, path: string): ElementTypeName {
  if (description.startsWith('>')) throw new UsageError(`${path} is big-endian (${description}), and GPUs are not`);
  const code = description.replace(/^[<|=]/, '');
  const type = READ_AS_BYTES.includes(code) ? 'u8' : ELEMENT_TYPE_NAMES.find((name) => codeOf(name) === code);
  if (type === undefined)
    throw new UsageError(`${path} holds ${description}; only integers and floats of up to 64 bits can be read`);
  return type;
}
