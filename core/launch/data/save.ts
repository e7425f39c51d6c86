/** Writes buffers to their files, straight from device memory. No file is replaced until all have been written. */
import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { chmod, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { DeviceMemory } from '../../simulator/device/device-memory';
import { UsageError } from '../../support/errors';
import { describeSystemError } from '../../support/files';
import type { DeviceBuffer } from './buffers';
import { encodeNpyHeader, isNpyPath } from './npy';

interface Destination {
  readonly name: string;
  readonly buffer: DeviceBuffer;
  /** With links followed, so that a link stays one. */
  readonly path: string;
  /** The permissions of the file that is there. */
  readonly mode: number | undefined;
}

/** Refuses files that can't be saved. Called before a run too, so that no long run is wasted. */
export function findDestinations(buffers: ReadonlyMap<string, DeviceBuffer>): Destination[] {
  const destinations: Destination[] = [];
  for (const [name, buffer] of buffers) {
    if (buffer.savePath === undefined) continue;
    const destination = destinationOf(name, buffer, buffer.savePath);
    const rival = destinations.find(({ path }) => path === destination.path);
    if (rival !== undefined) throw cannotSave(destination, `buffer ${rival.name} is saved there too`);
    destinations.push(destination);
  }
  return destinations;
}

export async function saveBuffers(buffers: ReadonlyMap<string, DeviceBuffer>, memory: DeviceMemory): Promise<void> {
  const destinations = findDestinations(buffers);
  const temporaryPath = ({ path }: Destination): string => `${path}.${process.pid}.tmp`;
  const forEach = async (action: (destination: Destination) => Promise<void>): Promise<void> => {
    for (const destination of destinations) {
      await action(destination).catch((error: unknown) => {
        throw cannotSave(destination, describeSystemError(error));
      });
    }
  };
  try {
    await forEach(async (destination) => {
      await writeFile(temporaryPath(destination), partsOf(destination.buffer, memory), { flush: true });
      if (destination.mode !== undefined) await chmod(temporaryPath(destination), destination.mode);
    });
    await forEach((destination) => rename(temporaryPath(destination), destination.path));
  } catch (error) {
    await Promise.allSettled(destinations.map((destination) => rm(temporaryPath(destination), { force: true })));
    throw error;
  }
}

function partsOf({ savePath = '', type, shape, start, end }: DeviceBuffer, memory: DeviceMemory): Uint8Array[] {
  const elements = memory.bytes(start, end - start);
  return isNpyPath(savePath) ? [encodeNpyHeader(type, shape), elements] : [elements];
}

function destinationOf(name: string, buffer: DeviceBuffer, savePath: string): Destination {
  try {
    const status = statSync(savePath, { throwIfNoEntry: false });
    if (status !== undefined && !status.isFile()) throw new Error('it is not a regular file');
    const path = status === undefined ? resolve(savePath) : realpathSync(savePath);
    accessSync(dirname(path), constants.W_OK);
    if (status !== undefined) accessSync(path, constants.W_OK);
    return { name, buffer, path, mode: status?.mode };
  } catch (error) {
    throw cannotSave({ name, buffer }, describeSystemError(error));
  }
}

function cannotSave({ name, buffer }: Pick<Destination, 'name' | 'buffer'>, reason: string): UsageError {
  return new UsageError(`buffers.${name}.save: cannot write ${buffer.savePath}: ${reason}`);
}
