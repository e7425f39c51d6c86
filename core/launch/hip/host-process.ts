/** The native program, and the simulator's end of its connection. core/toolchain/runtime/channel.cpp is the other. */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { Duplex, type Readable } from 'node:stream';
import { integerBytes, viewOf } from '../../object/bytes';
import { UserError } from '../../support/errors';
import { decodeText, describeSystemError } from '../../support/files';
import { signalGroup } from '../../support/process-group';
import { HipError, Status } from './calls';
import { StagingFile } from './staging-file';

export interface HostOptions {
  readonly executable: string;
  /** `argv`, the program's name first. */
  readonly args: readonly string[];
  readonly cwd: string | undefined;
  readonly env: Readonly<Record<string, string>> | undefined;
  /** A file descriptor. */
  readonly stdin: number | undefined;
  /** Takes what the program prints. Without it, the program has this process's own streams. */
  readonly output: ((stream: 'stdout' | 'stderr', text: string) => void) | undefined;
}

export interface Call {
  readonly name: string;
  readonly words: readonly number[];
}

export type Ending = { readonly status: number } | { readonly signal: NodeJS.Signals };

/** The program has closed the connection, almost always by ending. */
export class Disconnection extends Error {}

interface Expectation {
  /** What is still to be filled. */
  rest: Uint8Array;
  resolve(): void;
  reject(error: Error): void;
}

const Operation = { result: 0, read: 1, write: 2, map: 3, unmap: 4, print: 5, flush: 6, stage: 7, unstage: 8 } as const;
const NAME_BYTES = 40;
const REQUEST_WORDS = 15;
const WORD_BYTES = 8;
const CHANNEL = 3;

/** Copies of at least this size go through the staging file, in parts that stay in the processor's cache. */
const LEAST_STAGED_BYTES = 128 << 10;
const STAGED_PART_BYTES = 4 << 20;

/** A daemon that has left the program's group may keep its output open for ever. */
const LAST_OUTPUT_MILLISECONDS = 500;

export class HostProcess {
  /** Kept when the program and its children are gone, and all their output has been passed on. */
  readonly ended: Promise<Ending>;
  private readonly child: ChildProcess;
  private readonly channel: Duplex;
  private readonly received: Uint8Array[] = [];
  private readonly expected: Expectation[] = [];
  private readonly staging = new StagingFile();
  /** Kept when the staging file is free. */
  private staged = Promise.resolve();
  private isConnected = true;

  constructor({ executable, args: [argv0, ...args], cwd, env, stdin, output }: HostOptions) {
    const shown = output === undefined ? 'inherit' : 'pipe';
    const input = stdin ?? (output === undefined ? 'inherit' : 'ignore');
    this.child = spawn(executable, args, {
      argv0,
      cwd,
      env: { ...process.env, ...env, ...(output && { LANEWISE_LINE_BUFFERED: '1' }) },
      stdio: [input, shown, shown, 'pipe', 'pipe', this.staging.descriptor],
      // A process group of its own, so that its children can be ended with it.
      detached: true,
    });
    for (const stream of ['stdout', 'stderr'] as const) {
      this.child[stream]?.setEncoding('utf8').on('data', (text: string) => output?.(stream, text));
    }
    const channel = this.child.stdio[CHANNEL];
    if (!(channel instanceof Duplex)) throw new Error('the program was started without its channel');
    this.channel = channel;
    channel.on('data', (chunk: Buffer) => this.deliver(chunk));
    for (const event of ['close', 'error']) channel.on(event, () => this.disconnect());
    this.ended = this.awaitEnd();
  }

  /** Signals the program and its children. */
  signal(signal: NodeJS.Signals): void {
    const { pid, exitCode, signalCode } = this.child;
    if (exitCode === null && signalCode === null) signalGroup(pid, signal);
  }

  async nextCall(): Promise<Call> {
    const request = new Uint8Array(NAME_BYTES + REQUEST_WORDS * WORD_BYTES);
    await this.expect(request);
    return { name: decodeText(request.subarray(0, request.indexOf(0))), words: wordsIn(request.subarray(NAME_BYTES)) };
  }

  /** Ends the call. The methods below are for use before that. */
  answer(status: number): void {
    this.command(Operation.result, 0, status);
  }

  readInto(target: Uint8Array, address: number): Promise<void> {
    if (target.length >= LEAST_STAGED_BYTES) {
      return this.inParts(target, async (part, offset) => {
        await this.acknowledged(Operation.stage, address + offset, part.length);
        this.staging.readInto(part);
      });
    }
    this.command(Operation.read, address, target.length);
    return this.expect(target);
  }

  async read(address: number, length: number): Promise<Uint8Array> {
    if (address === 0 && length > 0) throw new HipError(Status.invalidValue);
    const bytes = new Uint8Array(length);
    await this.readInto(bytes, address);
    return bytes;
  }

  async readText(address: number, length: number): Promise<string> {
    return decodeText(await this.read(address, length));
  }

  /** The bytes must stay as they are until the program's next call. */
  write(address: number, bytes: Uint8Array): void {
    if (address === 0) throw new HipError(Status.invalidValue);
    this.command(Operation.write, address, bytes.length, bytes);
  }

  /** Like `write`, and quicker for many bytes. */
  async writeMany(address: number, bytes: Uint8Array): Promise<void> {
    if (bytes.length < LEAST_STAGED_BYTES) return this.write(address, bytes);
    await this.inParts(bytes, (part, offset) => {
      this.staging.write(part);
      return this.acknowledged(Operation.unstage, address + offset, part.length);
    });
  }

  writeInt(address: number, value: number): void {
    this.write(address, integerBytes(value, 4));
  }

  /** A pointer, a handle or a size. */
  writeWord(address: number, value: number): void {
    this.write(address, integerBytes(value, WORD_BYTES));
  }

  /** Gives the program zeroed memory at an address of the device, or takes it away. */
  setMapped(address: number, length: number, isMapped: boolean): void {
    this.command(isMapped ? Operation.map : Operation.unmap, address, length);
  }

  print(text: string): void {
    const bytes = Buffer.from(text);
    this.command(Operation.print, 0, bytes.length, bytes);
  }

  /** Kept once the program has printed all that it had buffered or was sent. */
  flush(): Promise<void> {
    return this.acknowledged(Operation.flush, 0, 0);
  }

  private acknowledged(operation: number, address: number, length: number): Promise<void> {
    this.command(operation, address, length);
    return this.expect(new Uint8Array(1));
  }

  private inParts(bytes: Uint8Array, move: (part: Uint8Array, offset: number) => Promise<void>): Promise<void> {
    this.staged = this.staged.then(async () => {
      for (let offset = 0; offset < bytes.length; offset += STAGED_PART_BYTES) {
        if (!this.isConnected) throw new Disconnection();
        await move(bytes.subarray(offset, offset + STAGED_PART_BYTES), offset);
      }
    });
    return this.staged;
  }

  private command(operation: number, address: number, length: number, payload?: Uint8Array): void {
    const { channel } = this;
    if (!this.isConnected) return;
    // The commands of one turn leave in one system call.
    if (channel.writableCorked === 0) {
      channel.cork();
      process.nextTick(() => channel.uncork());
    }
    channel.write(Buffer.from(BigUint64Array.of(BigInt(operation), BigInt(address), BigInt(length)).buffer));
    if (payload !== undefined) channel.write(payload);
  }

  private expect(rest: Uint8Array): Promise<void> {
    return new Promise((resolve, reject) => {
      if (!this.isConnected) return reject(new Disconnection());
      if (rest.length === 0) return resolve();
      this.expected.push({ rest, resolve, reject });
      for (const chunk of this.received.splice(0)) this.deliver(chunk);
    });
  }

  private deliver(chunk: Uint8Array): void {
    let left = chunk;
    for (let first = this.expected[0]; first !== undefined && left.length > 0; first = this.expected[0]) {
      const count = Math.min(left.length, first.rest.length);
      first.rest.set(left.subarray(0, count));
      [first.rest, left] = [first.rest.subarray(count), left.subarray(count)];
      if (first.rest.length === 0) this.expected.shift()?.resolve();
    }
    if (left.length > 0) this.received.push(left);
  }

  private disconnect(): void {
    this.isConnected = false;
    for (const expectation of this.expected.splice(0)) expectation.reject(new Disconnection());
  }

  private async awaitEnd(): Promise<Ending> {
    const { child } = this;
    try {
      await once(child, 'exit');
    } catch (error) {
      throw new UserError(`cannot start the program: ${describeSystemError(error)}`);
    } finally {
      signalGroup(child.pid, 'SIGKILL');
      await Promise.all([child.stdout, child.stderr].map(drained));
      for (const stream of child.stdio) stream?.destroy();
      this.disconnect();
      this.staging.close();
    }
    return child.signalCode === null ? { status: child.exitCode ?? 0 } : { signal: child.signalCode };
  }
}

/** As numbers, which hold every address exactly. */
export function wordsIn(bytes: Uint8Array): number[] {
  const view = viewOf(bytes);
  return Array.from({ length: bytes.length / WORD_BYTES }, (_, index) =>
    Number(view.getBigUint64(index * WORD_BYTES, true)),
  );
}

async function drained(stream: Readable | null): Promise<void> {
  if (stream === null || stream.closed) return;
  await once(stream, 'close', { signal: AbortSignal.timeout(LAST_OUTPUT_MILLISECONDS) }).catch(() => {});
}
