/** The simulator's answers to compiled code. */
import type { ExportRecord, WaveAccess } from '../isa/semantics/effect';
import { countOf } from '../support/wording';
import { describeAddress, type Location, resolveAddress, isNearMiss, undefinedSymbolAt } from './device/addresses';
import { type DeviceMemory, linearAddress } from './device/device-memory';
import { interleavedOffset } from './layout';
import type { DispatchPlan } from './plan';
import { type DescribePlace, formatNote, KernelFault, type Note } from './reports';
import type { EngineHost, LaneAccess, Monitor, WatchedAccess } from './translator/engine';
import { describeWave, type Wave, type WaveName } from './wave';

export interface DispatchListener {
  /** `text` is the note with its place in words. */
  warning(text: string, note: Note): void;
  export(wave: WaveName, record: ExportRecord): void;
  /** What a wave's `printf` says, which may be part of a line. The wave is absent if another thread runs it. */
  print(text: string, wave?: Wave): void;
}

const VERBS = { load: 'loads', store: 'stores', atomic: 'atomically updates' } as const;

export class Host implements EngineHost {
  private readonly waves = new Map<number, { readonly wave: Wave; readonly access: WaveAccess }>();
  private hasWarnedOfOverRead = false;
  /** Stands in for what lies outside memory. */
  private standIn: Uint8Array = new Uint8Array();

  constructor(
    private readonly memory: DeviceMemory,
    private readonly plan: DispatchPlan,
    private readonly listener: DispatchListener,
    private readonly describePlace: DescribePlace,
    private readonly monitor?: Monitor,
  ) {}

  /** Makes a wave known by the address of its storage. */
  register(wave: Wave): void {
    const access: WaveAccess = {
      scalars: wave.scalars,
      vectors: wave.vectors,
      memory: (kind, space, lane, address, bytes) => {
        const access = { kind, space, lane, address, bytes };
        this.monitor?.access(wave.storage, watchedAccessOf(wave.pc, access));
        return this.memory.bytes(this.locate(wave.storage, access), bytes);
      },
      isFirstAtBarrier: () =>
        wave.group.waves.every((other) => other === wave || other.barrierSignals <= wave.barrierSignals),
      signalBarrier: () => {
        wave.barrierSignals++;
      },
      barrierState() {
        const members = wave.group.waves.filter(({ state }) => state !== 'ended');
        const completed = wave.group.barriersCompleted;
        return { members: members.length, signals: members.filter((other) => other.barrierSignals > completed).length };
      },
      recordExport: (record) => this.listener.export(wave, record),
      print: (text) => this.listener.print(text, wave),
      fail: (lane, action) => {
        throw this.faultOf(wave, lane, `lane ${lane} of wave ${describeWave(wave)} ${action}`);
      },
    };
    this.waves.set(wave.storage, { wave, access });
  }

  reserve(bytes: number): number {
    return this.memory.reserve('translated code', bytes);
  }

  waveAccess(storage: number): WaveAccess {
    return this.lookUp(storage).access;
  }

  fault(storage: number, message: string): never {
    const { wave } = this.lookUp(storage);
    throw this.faultOf(wave, undefined, `${message}, in wave ${describeWave(wave)}`);
  }

  badJump(storage: number, target: bigint): never {
    const { wave } = this.lookUp(storage);
    const symbol = undefinedSymbolAt(this.plan, target);
    const action =
      symbol === undefined
        ? `jumps out of the code, to ${describeAddress(this.memory, this.plan, target)}`
        : `calls ${symbol}, which the program does not define`;
    throw this.faultOf(wave, undefined, `wave ${describeWave(wave)} ${action}`);
  }

  locate(storage: number, access: LaneAccess): number {
    const { wave } = this.lookUp(storage);
    const { kind, bytes } = access;
    const location = resolveAddress(access.space, access.address, access.lane ?? 0, this.plan.machine.waveSize);
    const { start, end } = this.restOfMemoryAt(wave, location);
    if (start + bytes <= end) return start;
    // Out of range, LDS reads as zero and drops what is written, as in hardware.
    if (location.space !== 'lds') this.allowOverRead(wave, access, location);
    if (this.standIn.length < bytes) this.standIn = this.memory.bytes(this.reserve(bytes), bytes);
    this.standIn.fill(0);
    if (kind === 'load' && start < end) this.standIn.set(this.memory.bytes(start, end - start));
    return this.standIn.byteOffset;
  }

  /** Only the first is reported. */
  warnOfOverRead(describe: () => Note): void {
    if (this.hasWarnedOfOverRead) return;
    this.hasWarnedOfOverRead = true;
    const note = describe();
    this.listener.warning(formatNote(note, 'warning', this.describePlace), note);
  }

  /** The linear addresses from a location to the end of the memory that it lies in. */
  private restOfMemoryAt({ group, scratch }: Wave, location: Location): { start: number; end: number } {
    if (location.space === 'global') {
      const start = linearAddress(location.address);
      const end = this.memory.allocationAt(start)?.end;
      // A wild address may be so large a number that adding a size to it changes nothing.
      return end === undefined ? { start: 0, end: 0 } : { start, end };
    }
    if (location.space === 'lds') {
      return { start: group.lds.byteOffset + location.offset, end: group.lds.byteOffset + group.lds.length };
    }
    const start =
      scratch.byteOffset + location.lane * 4 + interleavedOffset(location.offset, this.plan.machine.waveSize);
    return { start, end: start + this.plan.scratchBytes - location.offset };
  }

  /** Faults on any other access that is out of range. */
  private allowOverRead(wave: Wave, access: LaneAccess, location: Location): void {
    const isOverRead =
      access.kind === 'load' && location.space === 'global' && isNearMiss(this.memory, location.address, access.bytes);
    if (!isOverRead) throw this.faultOf(wave, access.lane, this.describeAccess(wave, access, location));
    const consequence = 'what lies outside reads as zero, and later loads like this are not reported';
    this.warnOfOverRead(() => ({
      pc: wave.pc,
      text: `${this.describeAccess(wave, access, location)}; ${consequence}`,
    }));
  }

  private describeAccess(wave: Wave, { kind, lane, bytes }: LaneAccess, location: Location): string {
    const actor = `${lane === undefined ? '' : `lane ${lane} of `}wave ${describeWave(wave)}`;
    return `${actor} ${VERBS[kind]} ${countOf(bytes, 'byte')} at ${this.describeLocation(location)}`;
  }

  private describeLocation(location: Location): string {
    if (location.space === 'global') return describeAddress(this.memory, this.plan, location.address);
    const { ldsBytes, scratchBytes, fixedScratchBytes } = this.plan;
    if (location.space === 'lds') return `LDS offset ${location.offset}, but the workgroup has ${ldsBytes} bytes`;
    const remedy = scratchBytes > fixedScratchBytes ? "the launch's stackSize" : 'the private segment size';
    return `scratch offset ${location.offset | 0}, but a work-item has ${scratchBytes} bytes (see ${remedy})`;
  }

  private faultOf(wave: Wave, lane: number | undefined, text: string): KernelFault {
    return new KernelFault(wave, lane, { pc: wave.pc, text }, this.describePlace);
  }

  private lookUp(storage: number): { readonly wave: Wave; readonly access: WaveAccess } {
    // WebAssembly passes addresses as signed numbers.
    const entry = this.waves.get(storage >>> 0);
    if (entry === undefined) throw new Error(`no wave has its storage at ${storage}`);
    return entry;
  }
}

/** One lane's access from TypeScript, rather than from compiled code. */
function watchedAccessOf(pc: number, { kind, space, lane = 0, address, bytes }: LaneAccess): WatchedAccess {
  const arrays = {
    lanes: Uint8Array.of(lane),
    laneCounts: Uint8Array.of(1),
    lowWords: Uint32Array.of(Number(BigInt.asUintN(32, address))),
    highWords: Uint32Array.of(Number(address >> 32n)),
  };
  return { pc, kind, space, bytes, runCount: 1, ...arrays, storedWord: () => undefined };
}
