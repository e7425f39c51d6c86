/** A file that the simulator and the native program both have open. Large copies pass through it. */
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../support/errors';
import { describeSystemError } from '../../support/files';

export class StagingFile {
  readonly descriptor: number;

  /** It has no name, so nothing is left behind. */
  constructor() {
    const path = join(tmpdir(), `lanewise-${randomUUID()}`);
    try {
      this.descriptor = openSync(path, 'wx+', 0o600);
      unlinkSync(path);
    } catch (error) {
      throw new UserError(`cannot create a file in ${tmpdir()}: ${describeSystemError(error)}`);
    }
  }

  readInto(target: Uint8Array): void {
    readSync(this.descriptor, target, 0, target.length, 0);
  }

  write(bytes: Uint8Array): void {
    try {
      let done = 0;
      while (done < bytes.length) done += writeSync(this.descriptor, bytes, done, bytes.length - done, done);
    } catch (error) {
      throw new UserError(`cannot copy to the host through a file in ${tmpdir()}: ${describeSystemError(error)}`);
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
