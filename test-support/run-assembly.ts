/** Runs a few lines of assembly, and shows what they left in registers and memory. */
import type { ExportRecord } from '../core/isa/semantics/effect';
import type { WaveSize } from '../core/isa/target';
import { prepareLaunch } from '../core/launch/prepare';
import { loadProgram } from '../core/launch/program';
import { findRegisters } from '../core/launch/registers';
import { type Launch, parseLaunch } from '../core/launch/schema';
import { KernelFault } from '../core/simulator/reports';
import type { SanitizerFault } from '../core/simulator/sanitizer/sanitizer';
import { Scheduler } from '../core/simulator/scheduling/scheduler';
import { Exit } from '../core/simulator/translator/engine';
import type { Wave } from '../core/simulator/wave';

export type Mode = 'fast' | 'debug';

export const MODES: readonly Mode[] = ['debug', 'fast'];

/** Any other key of a launch may be given too. Vector registers take a number or one for each work-item. */
export interface RunSettings<Buffers> extends Partial<Omit<Launch, 'buffers'>> {
  readonly mode?: Mode;
  readonly waveSize?: WaveSize;
  /** Short for `block: [lanes]`. By default there is one full wave. */
  readonly lanes?: number;
  /** These are not changed: the result has copies. */
  readonly buffers?: Buffers;
}

type TypedArray = ArrayBufferView & { slice(): ArrayBufferView };

/** A test that spends this much has hung. */
const MOST_FUEL = 2e9;

/** Prepares a launch of source text, named test.s; without it, of the file `settings.program`. */
export function prepareSource(text: string | undefined, settings: RunSettings<Record<string, TypedArray>> = {}) {
  const { mode = 'debug', lanes, buffers = {}, ...keys } = settings;
  const launch = parseLaunch({
    program: 'test.s',
    fallbackTarget: 'gfx1201',
    ...(lanes !== undefined && { block: [lanes] }),
    ...keys,
    buffers: Object.fromEntries(
      Object.entries(buffers).map(([name, data]) => [name, { type: 'u8', count: data.byteLength }]),
    ),
  });
  const warnings: string[] = [];
  const exports: ExportRecord[] = [];
  const printed: string[] = [];
  const findings: string[] = [];
  const sanitizer = {
    wants: () => true,
    found(fault: SanitizerFault) {
      findings.push(fault.message);
      fault.dismiss();
    },
  };
  const prepared = prepareLaunch(launch, loadProgram(launch, text), {
    mode,
    sanitizer: launch.sanitize ? sanitizer : undefined,
    listener: {
      warning: (warning) => warnings.push(warning),
      export: (_, record) => exports.push(record),
      print: (text) => printed.push(text),
    },
  });
  const bytesOf = (name: string) => {
    const { start, end } = prepared.buffers.get(name)!;
    return prepared.memory.bytes(start, end - start);
  };
  for (const [name, data] of Object.entries(buffers)) bytesOf(name).set(asBytes(data));
  return { ...prepared, findings, warnings, exports, printed, bytesOf };
}

/** Runs the text of a whole source file. Faults and deadlocks are thrown. */
export function runSource<Buffers extends Record<string, TypedArray>>(
  text: string | undefined,
  settings: RunSettings<Buffers> = {},
) {
  const prepared = prepareSource(text, settings);
  runToEnd(new Scheduler(prepared.dispatch));
  return resultOf(prepared, settings);
}

/** Runs a file of assembly or a code object. */
export function runProgram<Buffers extends Record<string, TypedArray>>(
  program: string,
  settings: RunSettings<Buffers> = {},
) {
  return runSource(undefined, { ...settings, program });
}

/**
 * Runs bare code, which needs no `s_endpgm`. Registers are read from the first wave of the last workgroup,
 * unless another wave is named.
 */
export function runAssembly<Buffers extends Record<string, TypedArray>>(
  text: string,
  settings: RunSettings<Buffers> = {},
) {
  // Fast code stores no registers at s_endpgm, but all of them at a trap.
  const prepared = prepareSource(`${text}\n.Ltest_end: s_trap 2\n`, settings);
  const { dispatch, program, imageStart } = prepared;
  const end = imageStart + Number(program.assembly!.symbols.get('.Ltest_end')!.value);
  let last: Wave | undefined;
  const scheduler = new Scheduler(dispatch, (wave, fuel) => {
    last = wave;
    try {
      return dispatch.runWave(wave, fuel);
    } catch (error) {
      if (!(error instanceof KernelFault) || wave.pc !== end) throw error;
      wave.state = 'ended';
      return Exit.ended;
    }
  });
  runToEnd(scheduler);

  const { waves, lds } = last!.group;
  const { machine } = dispatch.plan;
  const indexOf = (name: string) => findRegisters(name, machine)!.index;
  const lanesOf = (name: string, wave: number) =>
    waves[wave]!.vectors.slice(indexOf(name) * machine.waveSize, (indexOf(name) + 1) * machine.waveSize);
  return {
    ...resultOf(prepared, settings),
    lds,
    waves,
    scalar: (name: string, wave = 0) => waves[wave]!.scalars[indexOf(name)]!,
    scalar64(name: string, wave = 0) {
      const [low, high] = waves[wave]!.scalars.subarray(indexOf(name));
      return (BigInt(high!) << 32n) | BigInt(low!);
    },
    vector: (name: string, wave = 0) => [...lanesOf(name, wave)],
    floats: (name: string, wave = 0) => [...new Float32Array(lanesOf(name, wave).buffer)],
  };
}

export function runToEnd(scheduler: Scheduler) {
  const stop = scheduler.run(MOST_FUEL);
  if (stop.kind === 'deadlock') throw new Error(stop.message);
  if (stop.kind !== 'finished') throw new Error('the kernel did not end');
}

function resultOf<Buffers extends Record<string, TypedArray>>(
  { findings, warnings, exports, printed, bytesOf }: ReturnType<typeof prepareSource>,
  settings: RunSettings<Buffers>,
) {
  const copies = Object.entries(settings.buffers ?? {}).map(([name, data]) => {
    const copy = (data as TypedArray).slice();
    asBytes(copy).set(bytesOf(name));
    return [name, copy];
  });
  return { buffers: Object.fromEntries(copies) as Buffers, findings, warnings, exports, printed: printed.join('') };
}

function asBytes({ buffer, byteOffset, byteLength }: ArrayBufferView) {
  return new Uint8Array(buffer, byteOffset, byteLength);
}
