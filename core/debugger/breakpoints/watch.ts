/** Noticing the instructions that change some bytes. */
import type { Wave } from '../../simulator/wave';
import { UserError } from '../../support/errors';
import type { Debuggee } from '../debuggee';
import { FREELY, type Track } from '../execution/executor';
import { readStorage } from '../execution/storage';
import { isRegister, type Location, MEMORY_SPACES } from '../expression/value';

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
  private readonly marked: ReadonlySet<number>;
  private earlier: Uint8Array | undefined;

  constructor(
    private readonly debuggee: Debuggee,
    readonly watched: Watched,
  ) {
    this.marks = isRegister(watched.location) ? [] : debuggee.code.memoryInstructions();
    this.marked = new Set(this.marks);
  }

  /** Says how far the wave may run before `hasChanged` is asked. */
  before(wave: Wave, track: Track): number {
    const mayChange = this.canReach(wave, track) && (isRegister(this.watched.location) || this.marked.has(wave.pc));
    this.earlier = mayChange ? this.read(wave) : undefined;
    return mayChange ? 1 : FREELY;
  }

  hasChanged(wave: Wave): boolean {
    return this.earlier !== undefined && Buffer.compare(this.earlier, this.read(wave)) !== 0;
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
