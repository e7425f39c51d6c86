/** Waves and workgroups. Both are reused: when a workgroup ends, its objects and storage serve a later one. */
import { SCALAR_REGISTER_COUNT, VECTOR_REGISTER_COUNT } from '../isa/registers';
import type { DeviceMemory } from './device/device-memory';
import { WaveField, waveStorageBytes } from './layout';
import type { DispatchPlan } from './plan';
import { type Dimensions, positionIn } from './request';

export type WaveState = 'ready' | 'waiting' | 'ended';

/** All that it takes to say which wave is meant. */
export interface WaveName {
  readonly group: Pick<Workgroup, 'x' | 'y' | 'z'>;
  readonly index: number;
}

/** A workgroup's storage holds each wave's own with its scratch behind it, and then the LDS. All are in bytes. */
export interface GroupLayout {
  readonly waveStride: number;
  /** From the start of a wave's storage. */
  readonly scratch: number;
  readonly lds: number;
  readonly bytes: number;
}

/** Every instruction that waits at a barrier is one word long. */
const BARRIER_BYTES = 4;

export class Wave {
  state: WaveState = 'ready';
  barriersPassed = 0;
  /** Numbered as in isa/registers.ts. */
  readonly scalars: Uint32Array;
  /** Register R of lane L is at `R * waveSize + L`. */
  readonly vectors: Uint32Array;
  /** The private memory of all lanes, interleaved as `interleavedOffset` says. */
  readonly scratch: Uint8Array;
  /** The linear address of the wave's storage, laid out as layout.ts says. */
  readonly storage: number;
  private readonly fields: Int32Array;

  constructor(
    readonly group: Workgroup,
    readonly index: number,
    memory: DeviceMemory,
    plan: DispatchPlan,
  ) {
    const { waveSize } = plan.machine;
    const layout = groupLayoutOf(plan);
    this.storage = group.storage + index * layout.waveStride;
    this.scratch = memory.bytes(this.storage + layout.scratch, plan.scratchBytes * waveSize);
    this.scalars = memory.words(this.storage + WaveField.scalars, SCALAR_REGISTER_COUNT);
    this.vectors = memory.words(this.storage + WaveField.vectors, VECTOR_REGISTER_COUNT * waveSize);
    this.fields = new Int32Array(memory.wasm.buffer, this.storage, WaveField.scalars / 4);
    this.fields[WaveField.ldsBase / 4] = group.lds.byteOffset;
    this.fields[WaveField.ldsBytes / 4] = group.lds.length;
    this.fields[WaveField.scratchBase / 4] = this.scratch.byteOffset;
    this.fields[WaveField.scratchBytes / 4] = plan.scratchBytes;
  }

  /** The linear address of the next instruction, or of the last one if the wave has ended. */
  get pc(): number {
    return (this.fields[WaveField.pc >> 2] ?? 0) >>> 0;
  }

  set pc(address: number) {
    this.fields[WaveField.pc >> 2] = address;
  }

  /** Where to show the wave: at its `pc`, or at the barrier for as long as it waits there. */
  get place(): number {
    return this.state === 'waiting' ? this.pc - BARRIER_BYTES : this.pc;
  }

  /** What the last run left of its fuel; negative if it overdrew. */
  get fuel(): number {
    return this.fields[WaveField.fuel >> 2] ?? 0;
  }

  set fuel(fuel: number) {
    this.fields[WaveField.fuel >> 2] = fuel;
  }

  get barrierSignals(): number {
    return this.fields[WaveField.barrierSignals >> 2] ?? 0;
  }

  set barrierSignals(count: number) {
    this.fields[WaveField.barrierSignals >> 2] = count;
  }

  set watchedRegisters(mask: number) {
    this.fields[WaveField.watchedRegisters >> 2] = mask;
  }

  /** Counted from 1. A wave that waits without having signalled waits for itself. */
  get awaitedBarrier(): number {
    return Math.max(this.barrierSignals, this.barriersPassed + 1);
  }
}

export class Workgroup {
  y = 0;
  z = 0;
  /** The linear address of its `GroupLayout`. */
  readonly storage: number;
  readonly lds: Uint8Array;
  readonly waves: readonly Wave[];
  private firstIndex = 0;
  private firstX = 0;
  private readonly successorCount: Uint32Array;

  constructor(memory: DeviceMemory, plan: DispatchPlan) {
    const layout = groupLayoutOf(plan);
    this.storage = memory.reserve("a workgroup's registers, scratch and LDS", layout.bytes);
    this.lds = memory.bytes(this.storage + layout.lds, plan.ldsBytes);
    this.waves = Array.from({ length: plan.wavesPerGroup }, (_, index) => new Wave(this, index, memory, plan));
    this.successorCount = memory.words(this.storage + WaveField.successorCount, 1);
  }

  /** Its number in the grid, in which x counts fastest. */
  get index(): number {
    return this.firstIndex + (this.successorCount[0] ?? 0);
  }

  get x(): number {
    return this.firstX + (this.successorCount[0] ?? 0);
  }

  moveTo(index: number, grid: Dimensions): void {
    this.firstIndex = index;
    [this.firstX, this.y, this.z] = positionIn(grid, index);
    this.successorCount[0] = 0;
  }

  get finished(): boolean {
    return this.waves.every((wave) => wave.state === 'ended');
  }

  /** How many barriers have been signalled by every wave that has not ended. */
  get barriersCompleted(): number {
    let completed = 0x3fff_ffff;
    for (const wave of this.waves) {
      if (wave.state !== 'ended' && wave.barrierSignals < completed) completed = wave.barrierSignals;
    }
    return completed;
  }
}

export function groupLayoutOf({ machine, wavesPerGroup, scratchBytes, ldsBytes }: DispatchPlan): GroupLayout {
  const scratch = waveStorageBytes(machine.waveSize);
  const waveStride = scratch + scratchBytes * machine.waveSize;
  const lds = wavesPerGroup * waveStride;
  return { waveStride, scratch, lds, bytes: lds + ldsBytes };
}

/** As ROCgdb writes it: the workgroup, then the wave's number in it. */
export function describeWave({ group, index }: WaveName): string {
  return `(${group.x},${group.y},${group.z})/${index}`;
}
