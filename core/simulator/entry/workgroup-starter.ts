/**
 * Puts a workgroup's storage in its entry state. This is WebAssembly because JavaScript copies and clears shared
 * memory one atomic word at a time, which would cost a short wave more than its instructions do.
 */
import { Scalar } from '../../isa/registers';
import { PACKED_YZ_AXIS } from './entry-state';
import { WaveField } from '../layout';
import type { DispatchPlan } from '../plan';
import type { Code } from '../translator/wasm/code';
import { call } from '../translator/wasm/control';
import { i32 } from '../translator/wasm/instructions';
import type { Local, Locals } from '../translator/wasm/locals';
import { ModuleBuilder } from '../translator/wasm/module';
import { groupLayoutOf } from '../wave';

/** `storage` is the workgroup's. Of its `index`, only the low bits count. */
export type WorkgroupStarter = (storage: number, index: number, x: number, y: number, z: number) => void;

interface GroupParameters {
  readonly index: Local;
  readonly x: Local;
  readonly y: Local;
  readonly z: Local;
}

/** The simulated device, in bits of each hardware id: 4 shader engines of 16 compute units, with 4 SIMDs of 8 slots. */
const SHADER_ENGINE_BITS = 2;
const COMPUTE_UNIT_BITS = 4;
const SIMD_BITS = 2;
const WAVE_SLOT_BITS = 3;
export const COMPUTE_UNITS = 2 ** (SHADER_ENGINE_BITS + COMPUTE_UNIT_BITS);

const copy = (to: Code, from: Code, bytes: number): Code => [to, from, i32.const(bytes), 0xfc, 10, 0, 0];
const clear = (start: Code, bytes: number): Code =>
  bytes === 0 ? [] : [start, i32.const(0), i32.const(bytes), 0xfc, 11, 0];
const plus = (address: Local, offset: number): Code => i32.add(address.get, i32.const(offset));
const bits = (value: Code, low: number, count: number): Code =>
  i32.and(i32.shrU(value, i32.const(low)), i32.const(2 ** count - 1));

export function compileWorkgroupStarter(memory: WebAssembly.Memory, plan: DispatchPlan): WorkgroupStarter {
  const module = new ModuleBuilder();
  const layout = groupLayoutOf(plan);
  const startWave = module.function('startWave', [], (locals) => waveStart(locals, plan));
  const startGroup = module.function('startGroup', [], (locals) => {
    const storage = locals.parameter('i32');
    const { index, x, y, z } = groupParameters(locals);
    const waves = plan.entryState.templates.map((template, wave) => {
      const place = [plus(storage, wave * layout.waveStride), i32.const(template), i32.const(wave)];
      return call(startWave, place, index.get, x.get, y.get, z.get);
    });
    return [clear(plus(storage, layout.lds), plan.ldsBytes), waves];
  });
  return module.instantiate<WorkgroupStarter>(startGroup, memory);
}

function groupParameters(locals: Locals): GroupParameters {
  const next = (): Local => locals.parameter('i32');
  return { index: next(), x: next(), y: next(), z: next() };
}

function waveStart(locals: Locals, plan: DispatchPlan): Code {
  const storage = locals.parameter('i32');
  const template = locals.parameter('i32');
  const wave = locals.parameter('i32');
  const group = groupParameters(locals);
  const { pc, ranges, workgroupIds } = plan.entryState;
  const scalars: [register: number, value: Code][] = [
    ...workgroupIds.map(({ index, axis }): [number, Code] => [index, workgroupId(group, axis)]),
    ...placeOnDevice(group.index.get, wave.get, plan.wavesPerGroup),
  ];
  return [
    ranges.map(({ offset, bytes }) => copy(plus(storage, offset), plus(template, offset), bytes)),
    scalars.map(([register, value]) => i32.store(storage.get, WaveField.scalars + register * 4, value)),
    i32.store(storage.get, WaveField.pc, i32.const(pc)),
    i32.store(storage.get, WaveField.barrierSignals, i32.const(0)),
    // Clearing the dynamic stack would cost more than most waves do, so it keeps what earlier waves left there.
    clear(plus(storage, groupLayoutOf(plan).scratch), plan.fixedScratchBytes * plan.machine.waveSize),
  ];
}

function workgroupId({ x, y, z }: GroupParameters, axis: number): Code {
  if (axis === PACKED_YZ_AXIS) return i32.or(y.get, i32.shl(z.get, i32.const(16)));
  if (axis === 0) return x.get;
  return axis === 1 ? y.get : z.get;
}

/** Workgroups go round the shader engines, then the compute units; a unit's waves go round its SIMDs. */
function placeOnDevice(group: Code, wave: Code, wavesPerGroup: number): [register: number, value: Code][] {
  const earlierGroupsOnUnit = i32.shrU(group, i32.const(SHADER_ENGINE_BITS + COMPUTE_UNIT_BITS));
  const waveOnUnit = i32.add(i32.mul(earlierGroupsOnUnit, i32.const(wavesPerGroup)), wave);
  return [
    [Scalar.shaderEngine, bits(group, 0, SHADER_ENGINE_BITS)],
    [Scalar.computeUnit, bits(group, SHADER_ENGINE_BITS, COMPUTE_UNIT_BITS)],
    [Scalar.simd, bits(waveOnUnit, 0, SIMD_BITS)],
    [Scalar.waveSlot, bits(waveOnUnit, SIMD_BITS, WAVE_SLOT_BITS)],
  ];
}
