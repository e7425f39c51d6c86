/** Noticing the instructions that write some bytes. */
import type { WatchedAccess } from '../../simulator/translator/engine';
import type { Wave } from '../../simulator/wave';
import { UserError } from '../../support/errors';
import type { Debuggee } from '../debuggee';
import { FREELY } from '../execution/executor';
import type { Track } from '../execution/tracks';
import { readStorage } from '../execution/storage';
import { isRegister, type Location, MEMORY_SPACES } from '../expression/value';
import { lastLaneReaching, writesRegister } from './writes';

/** Bytes as one wave sees them. */
export interface Watched {
  readonly waveId: number;
  readonly location: Location;
  readonly bytes: number;
}

/** They are compared around every instruction that could change them. */
export const MOST_WATCHED_BYTES = 64 << 10;

const SPACES = [...MEMORY_SPACES, 'scalar', 'vector'] as const;

export class Watch {
  /** Where waves must be asked; a wave whose register is watched goes one instruction at a time instead. */
  readonly marks: readonly number[];
  /** After an instruction that wrote the bytes: the lane that did, where that is known. */
  lane: number | undefined;
  private readonly marked: ReadonlySet<number>;
  private earlier: Uint8Array | undefined;
  private isWritten = false;

  constructor(
    private readonly debuggee: Debuggee,
    readonly watched: Watched,
  ) {
    this.marks = isRegister(watched.location) ? [] : debuggee.code.memoryInstructions();
    this.marked = new Set(this.marks);
  }

  /** Says how far the wave may run before `wasWritten` is asked. */
  before(wave: Wave, track: Track): number {
    const mayChange = this.canReach(wave, track) && (isRegister(this.watched.location) || this.marked.has(wave.pc));
    this.earlier = mayChange ? this.read(wave) : undefined;
    this.isWritten = mayChange && writesRegister(this.debuggee.code, wave, this.watched);
    this.lane = this.watched.location.lane;
    return mayChange ? 1 : FREELY;
  }

  /** An atomic that leaves the value as it was, such as a compare-and-swap that fails, is no write. */
  notice(access: WatchedAccess): void {
    if (this.earlier === undefined || access.kind !== 'store') return;
    const lane = lastLaneReaching(access, this.watched, this.debuggee.grid.waveSize);
    if (lane === undefined) return;
    this.isWritten = true;
    const isScalar = this.debuggee.code.accessesAt(access.pc)?.memory?.space === 'scalar';
    this.lane = isScalar ? undefined : Math.max(lane, this.lane ?? 0);
  }

  wasWritten(wave: Wave): boolean {
    return this.isWritten || (this.earlier !== undefined && Buffer.compare(this.earlier, this.read(wave)) !== 0);
  }

  private read(wave: Wave): Uint8Array {
    return readStorage(this.debuggee.dispatch, wave, this.watched.location, this.watched.bytes);
  }

  private canReach(wave: Wave, track: Track): boolean {
    const { location, waveId } = this.watched;
    if (location.space === 'local') return wave.group.index === this.debuggee.grid.groupIndexOf(waveId);
    return location.space === 'global' || track.waveId === waveId;
  }
}

/** A front end holds on to this text between asking what can be watched and setting the breakpoint. */
export function dataIdOf({ waveId, location, bytes }: Watched): string {
  return [waveId, location.space, location.address, location.lane ?? 0, bytes].join('/');
}

export function parseDataId(dataId: string): Watched {
  const [, waveId, spaceName, address = '', lane, bytes] = /^(\d+)\/(\w+)\/(\d+)\/(\d+)\/(\d+)$/.exec(dataId) ?? [];
  const space = SPACES.find((candidate) => candidate === spaceName);
  if (!space || Number(bytes) > MOST_WATCHED_BYTES)
    throw new UserError(`'${dataId}' names nothing that can be watched`);
  const location = { space, address: BigInt(address), lane: Number(lane) };
  return { waveId: Number(waveId), location, bytes: Number(bytes) };
}
