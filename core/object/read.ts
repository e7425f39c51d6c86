/** Reads `.o`, `.co` and `.hsaco` files. */
import type { WaveSize } from '../isa/target';
import { formatTargetId, parseTargetId } from '../isa/targets';
import { UsageError, UserError } from '../support/errors';
import { bundleEntries, isBundle } from './bundle';
import type { CodeObject } from './code-object';
import { describeImage } from './describe';
import { hasElfMagic } from './elf/parse';
import { readImage } from './elf/read-image';

export interface ReadOptions {
  /** Chooses among the entries of a bundle. A code object for another processor is an error. */
  readonly target?: string;
  /** For code whose wave size no descriptor states. */
  readonly waveSize?: WaveSize;
}

/** Whether the bytes start like an ELF file, or like an offload bundle of them. */
export function startsLikeCodeObject(bytes: Uint8Array): boolean {
  return hasElfMagic(bytes) || isBundle(bytes);
}

/** Puts the file's name before any message. */
export function readCodeObjectFile(path: string, bytes: Uint8Array, options: ReadOptions): CodeObject {
  try {
    return readCodeObject(bytes, options);
  } catch (error) {
    if (error instanceof UserError) error.message = `${path}: ${error.message}`;
    throw error;
  }
}

export function readCodeObject(bytes: Uint8Array, options: ReadOptions = {}): CodeObject {
  const wanted = options.target === undefined ? undefined : parseTargetId(options.target);
  if (wanted !== undefined && 'error' in wanted) throw new UsageError(wanted.error);
  const processor = wanted?.target.name;

  const object = describeImage(readImage(isBundle(bytes) ? chooseEntry(bytes, processor) : bytes), options.waveSize);
  if (processor !== undefined && processor !== object.machine.target.name) {
    throw new UsageError(
      `the code object is for ${formatTargetId(object.targetId)}, but the target given is ${processor}`,
    );
  }
  return object;
}

function chooseEntry(bundle: Uint8Array, processor: string | undefined): Uint8Array {
  const entries = bundleEntries(bundle);
  const entry = entries.find(({ target }) => processor === undefined || target.split(':')[0] === processor);
  if (entry !== undefined) return entry.bytes;
  if (entries.length === 0) throw new UserError('the offload bundle holds no AMDGPU code');
  throw new UsageError(
    `the offload bundle has no code for ${processor}, only for ${entries.map(({ target }) => target).join(', ')}`,
  );
}
