import { cpSync, readFileSync, realpathSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { UsageError } from './errors';

/** Reads a whole file, or says in plain words why it can't. */
export function readBytes(path: string): Uint8Array {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new UsageError(`cannot read ${path}: ${describeSystemError(error)}`);
  }
}

/** Decodes UTF-8 and drops a byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** Replaces a file in one step, so that a failure leaves the old content in place. */
export async function replaceFile(path: string, content: Uint8Array | string): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  try {
    await writeFileAtomic(
      path,
      typeof content === 'string' ? content : Buffer.from(content.buffer, content.byteOffset, content.byteLength),
    );
  } catch (error) {
    throw new UsageError(`cannot write ${path}: ${describeSystemError(error)}`);
  }
}

/** Copies a folder's content, and leaves every file that is there already as it is. */
export function copyMissingFiles(source: string, destination: string): void {
  try {
    cpSync(source, destination, { recursive: true, force: false });
  } catch (error) {
    throw new UsageError(`cannot copy to ${destination}: ${describeSystemError(error)}`);
  }
}

export function describeSystemError(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

export function isSameFile(left: string, right: string): boolean {
  try {
    return left === right || realpathSync.native(left) === realpathSync.native(right);
  } catch {
    return false;
  }
}
