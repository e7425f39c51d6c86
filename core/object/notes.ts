/** AMD's ELF notes: the metadata in its three forms, and the processor of a version 2 code object. */
import { decode, encode } from '@msgpack/msgpack';
import { parse, stringify } from 'yaml';
import type { Target } from '../isa/target';
import { findTarget } from '../isa/targets';
import { messageOf, UserError } from '../support/errors';
import { decodeText } from '../support/files';
import { viewOf, wordsOf } from './bytes';
import { isMetadataMap, type MetadataValue, palRegisterDocument } from './metadata';
import type { Note } from './module';

const MESSAGE_PACK_METADATA = { owner: 'AMDGPU', type: 32 };
const YAML_METADATA = { owner: 'AMD', type: 10 };
const PAL_REGISTER_PAIRS = { owner: 'AMD', type: 12 };
const ISA_VERSION = { owner: 'AMD', type: 3 };

const MessagePackTag = { fixedMap: 0x80, fixedArray: 0x90, array16: 0xdc, map16: 0xde } as const;

export function metadataNote(document: MetadataValue, version: number): Note {
  if (version > 2) return { ...MESSAGE_PACK_METADATA, bytes: Buffer.concat(packedParts(document)) };
  return { ...YAML_METADATA, bytes: Buffer.from(`---\n${stringify(document)}...\n`) };
}

/** The metadata documents, in order. A file linked from several objects may have one from each. */
export function documentsInNotes(notes: readonly Note[]): MetadataValue[] {
  try {
    return notes.flatMap((note): MetadataValue[] => {
      if (isKind(note, MESSAGE_PACK_METADATA)) return [decode(note.bytes, { useBigInt64: true }) as MetadataValue];
      if (isKind(note, YAML_METADATA)) return [parseYaml(note.bytes)];
      return isKind(note, PAL_REGISTER_PAIRS) ? [palRegisterDocument([...wordsOf(note.bytes)])] : [];
    });
  } catch (error) {
    throw new UserError(`the code object's metadata is damaged: ${messageOf(error)}`);
  }
}

export function targetInNotes(notes: readonly Note[]): Target | undefined {
  const note = notes.find((candidate) => isKind(candidate, ISA_VERSION));
  const [, major, minor, stepping] = wordsOf(note?.bytes ?? new Uint8Array());
  return stepping === undefined ? undefined : findTarget(`gfx${major}${minor}${stepping.toString(16)}`);
}

function parseYaml(bytes: Uint8Array): MetadataValue {
  return parse(decodeText(bytes).replace(/\0+$/, ''), { logLevel: 'error' });
}

function isKind(note: Note, kind: Omit<Note, 'bytes'>): boolean {
  return note.owner === kind.owner && note.type === kind.type;
}

/** Containers are framed here: PAL's registers need integer keys, and the library writes only strings. */
function packedParts(value: MetadataValue): Uint8Array[] {
  if (Array.isArray(value)) {
    const header = containerHeader(value.length, MessagePackTag.fixedArray, MessagePackTag.array16);
    return [header, ...value.flatMap(packedParts)];
  }
  if (!isMetadataMap(value)) return [encode(value, { useBigInt64: typeof value === 'bigint' })];
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return [
    containerHeader(entries.length, MessagePackTag.fixedMap, MessagePackTag.map16),
    ...entries.flatMap(([key, member]) => [encode(/^\d+$/.test(key) ? Number(key) : key), ...packedParts(member)]),
  ];
}

/** The tag for a 32-bit count follows the one for a 16-bit count. */
function containerHeader(count: number, fixedTag: number, tag16: number): Uint8Array {
  if (count < 16) return Uint8Array.of(fixedTag | count);
  if (count <= 0xffff) return Uint8Array.of(tag16, count >> 8, count);
  const header = Uint8Array.of(tag16 + 1, 0, 0, 0, 0);
  viewOf(header).setUint32(1, count);
  return header;
}
