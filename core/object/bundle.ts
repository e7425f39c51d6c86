/** Clang's offload bundles, which hold a code object for each of several targets. */
import { UserError } from '../support/errors';
import { decodeText } from '../support/files';
import { viewOf } from './bytes';
import { RecordLayout } from './elf/format';
import { slice } from './elf/parse';

export interface BundleEntry {
  /** The target id: `gfx90a:xnack-`. */
  readonly target: string;
  readonly bytes: Uint8Array;
}

const MAGIC = '__CLANG_OFFLOAD_BUNDLE__';
const COMPRESSED_MAGIC = 'CCOB';
const COUNT_SIZE = 8;
const ENTRY = new RecordLayout({ offset: 8, size: 8, idSize: 8 });

export function isBundle(bytes: Uint8Array): boolean {
  return startsWith(bytes, MAGIC) || startsWith(bytes, COMPRESSED_MAGIC);
}

/** The GPU entries; the one for the host is left out. */
export function bundleEntries(bytes: Uint8Array): BundleEntry[] {
  if (startsWith(bytes, COMPRESSED_MAGIC)) {
    throw new UserError('a compressed offload bundle is not supported: unpack it with clang-offload-bundler');
  }
  const part = (offset: number, size: number): Uint8Array => slice(bytes, offset, size, 'the bundle');
  const count = viewOf(part(MAGIC.length, COUNT_SIZE)).getUint32(0, true);
  const entries: BundleEntry[] = [];
  let position = MAGIC.length + COUNT_SIZE;
  for (let index = 0; index < count; index++) {
    const { offset, size, idSize } = ENTRY.read(viewOf(part(position, ENTRY.size)), 0);
    const target = /amdgcn-.*?-(gfx.*)/.exec(decodeText(part(position + ENTRY.size, idSize)))?.[1];
    if (target !== undefined) entries.push({ target, bytes: part(offset, size) });
    position += ENTRY.size + idSize;
  }
  return entries;
}

/** How far a bundle reaches, for one that can only be read in parts. */
export async function bundleSize(read: (offset: number, size: number) => Promise<Uint8Array>): Promise<number> {
  const start = await read(0, MAGIC.length + COUNT_SIZE);
  // Reading it says that it is not supported.
  if (startsWith(start, COMPRESSED_MAGIC)) return start.length;
  let [position, end] = [start.length, 0];
  for (let left = viewOf(start).getUint32(MAGIC.length, true); left > 0; left--) {
    const { offset, size, idSize } = ENTRY.read(viewOf(await read(position, ENTRY.size)), 0);
    position += ENTRY.size + idSize;
    end = Math.max(end, offset + size);
  }
  return Math.max(position, end);
}

function startsWith(bytes: Uint8Array, magic: string): boolean {
  return decodeText(bytes.subarray(0, magic.length)) === magic;
}
