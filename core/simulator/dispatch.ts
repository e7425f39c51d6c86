/** One thread's means of running a dispatch: it starts workgroups and runs waves, in whatever order it is told. */
import { Scalar } from '../isa/registers';
import { type BulkMemory, createBulkMemory } from './bulk-memory';
import type { DeviceMemory } from './device-memory';
import { PACKED_YZ_AXIS } from './entry-state';
import { type DispatchListener, Host } from './host';
import type { DispatchPlan } from './plan';
import type { DescribePlace } from './reports';
import { createEngine } from './translator/create-engine';
import { type Engine, type EngineOptions, Exit } from './translator/engine';
import { type Wave, Workgroup } from './wave';

export interface DispatchOptions {
  readonly mode: EngineOptions['mode'];
  readonly listener: DispatchListener;
  readonly describePlace: DescribePlace;
}

/** The simulated device, in bits of each hardware id: 4 shader engines of 16 compute units, with 4 SIMDs of 8 slots. */
const SHADER_ENGINE_BITS = 2;
const COMPUTE_UNIT_BITS = 4;
const SIMD_BITS = 2;
const WAVE_SLOT_BITS = 3;

export class Dispatch {
  readonly engine: Engine;
  readonly host: Host;
  private readonly bulk: BulkMemory;
  private readonly spareGroups: Workgroup[] = [];

  constructor(
    readonly memory: DeviceMemory,
    readonly plan: DispatchPlan,
    readonly options: DispatchOptions,
  ) {
    const { machine, image } = plan;
    this.host = new Host(memory, plan, options.listener, options.describePlace);
    this.bulk = createBulkMemory(memory.wasm);
    this.engine = createEngine({ machine, mode: options.mode, memory: memory.wasm, code: image.code, host: this.host });
  }

  /** Sets up a workgroup at the kernel's entry. Its state depends on its index alone. */
  startWorkgroup(index: number): Workgroup {
    const group = this.spareGroups.pop() ?? this.createWorkgroup();
    const { grid, ldsBytes } = this.plan;
    const row = Math.floor(index / grid[0]);
    group.index = index;
    group.x = index - row * grid[0];
    group.z = Math.floor(row / grid[1]);
    group.y = row - group.z * grid[1];
    if (ldsBytes > 0) this.bulk.fill(group.lds.byteOffset, 0, ldsBytes);
    for (const wave of group.waves) this.startWave(wave);
    return group;
  }

  /** Gives up a workgroup's objects and storage for the next one to start. */
  release(group: Workgroup): void {
    this.spareGroups.push(group);
  }

  /** Runs a ready wave until it ends, waits, stops or has spent its fuel. Throws `KernelFault`. */
  runWave(wave: Wave, fuel: number): Exit {
    wave.fuel = fuel;
    const exit = this.engine.run(wave.storage);
    if (exit === Exit.ended) wave.state = 'ended';
    else if (exit === Exit.barrier) wave.state = 'waiting';
    return exit;
  }

  /** Makes a waiting wave ready if its barrier is complete, and says whether it was. */
  passBarrier(wave: Wave, completed: number = wave.group.barriersCompleted): boolean {
    const awaited = wave.awaitedBarrier;
    // In a workgroup of one wave, barriers do nothing.
    if (completed < awaited && this.plan.wavesPerGroup > 1) return false;
    wave.barriersPassed = awaited;
    wave.state = 'ready';
    return true;
  }

  private createWorkgroup(): Workgroup {
    const group = new Workgroup(this.memory, this.plan);
    for (const wave of group.waves) this.host.register(wave);
    return group;
  }

  private startWave(wave: Wave): void {
    const { pc, templates, ranges, workgroupIds } = this.plan.entryState;
    const { group, scalars, storage } = wave;
    const template = templates[wave.index] ?? 0;
    for (const { offset, bytes } of ranges) this.bulk.copy(storage + offset, template + offset, bytes);
    for (const { index, axis } of workgroupIds) scalars[index] = workgroupId(group, axis);
    this.placeOnDevice(wave);
    if (this.plan.fixedScratchBytes > 0) this.clearScratch(wave);
    wave.pc = pc;
    wave.barrierSignals = 0;
    wave.barriersPassed = 0;
    wave.state = 'ready';
  }

  /** Workgroups go round the shader engines, then the compute units; a unit's waves go round its SIMDs. */
  private placeOnDevice({ group, index, scalars }: Wave): void {
    const earlierGroupsOnUnit = (group.index >>> (SHADER_ENGINE_BITS + COMPUTE_UNIT_BITS)) & 0xff;
    const waveOnUnit = earlierGroupsOnUnit * this.plan.wavesPerGroup + index;
    scalars[Scalar.shaderEngine] = lowBits(group.index, SHADER_ENGINE_BITS);
    scalars[Scalar.computeUnit] = lowBits(group.index >>> SHADER_ENGINE_BITS, COMPUTE_UNIT_BITS);
    scalars[Scalar.simd] = lowBits(waveOnUnit, SIMD_BITS);
    scalars[Scalar.waveSlot] = lowBits(waveOnUnit >>> SIMD_BITS, WAVE_SLOT_BITS);
  }

  /** Clearing the dynamic stack would cost more than most waves do, so it keeps what earlier waves left there. */
  private clearScratch({ scratch }: Wave): void {
    const { scratchBytes, fixedScratchBytes } = this.plan;
    if (scratchBytes === fixedScratchBytes) {
      this.bulk.fill(scratch.byteOffset, 0, scratch.length);
      return;
    }
    for (let offset = 0; offset < scratch.length; offset += scratchBytes) {
      this.bulk.fill(scratch.byteOffset + offset, 0, fixedScratchBytes);
    }
  }
}

function workgroupId({ x, y, z }: Workgroup, axis: number): number {
  if (axis === PACKED_YZ_AXIS) return y | (z << 16);
  if (axis === 0) return x;
  return axis === 1 ? y : z;
}

function lowBits(value: number, count: number): number {
  return value & ((1 << count) - 1);
}
