/** A launch on a fresh device, with all the parts that debugging it takes. */
import { basename } from 'node:path';
import { describeExport, SHOWN_EXPORTS } from '../launch/exports';
import { finishLaunch } from '../launch/finish';
import { type PrepareOptions, prepareLaunch } from '../launch/prepare';
import type { Program } from '../launch/program';
import type { Launch } from '../launch/schema';
import { deviceAddress } from '../simulator/device-memory';
import type { Dispatch } from '../simulator/dispatch';
import type { Wave } from '../simulator/wave';
import { describePlace } from '../support/diagnostic';
import { Executor, type Track } from './execution/executor';
import { FindingFilter } from './execution/finding-filter';
import { Pacer } from './execution/pacer';
import { Timeline } from './execution/timeline';
import { WaveTable } from './execution/wave-table';
import type { ArrayValue } from './expression/value';
import { Grid } from './grid';
import type { LaunchRequest, Place } from './model';
import type { Output } from './output';
import { AssemblyMap } from './program/assembly-map';
import { Code } from './program/code';
import { referenceOfPc } from './program/disassembly';
import { programTextOf } from './program/program-text';
import type { SourceMap } from './program/source-map';

export interface Debuggee {
  readonly kernelName: string;
  /** Bare code has none, and so may use any register. */
  readonly hasDescriptor: boolean;
  readonly dispatch: Dispatch;
  readonly grid: Grid;
  readonly buffers: ReadonlyMap<string, ArrayValue>;
  readonly code: Code;
  readonly sourceMap: SourceMap;
  readonly pacer: Pacer;
  readonly executor: Executor;
  readonly timeline: Timeline;
  readonly findings: FindingFilter;
  /** Names an instruction in a message. */
  describePlace(pc: number): string;
  /** Saves the buffers and returns their summary. */
  finish(): Promise<string>;
}

export function createDebuggee(launch: Launch, program: Program, request: LaunchRequest, output: Output): Debuggee {
  const findings = new FindingFilter();
  const sanitizer = launch.sanitize === false ? undefined : findings;
  const listener = listenerOf(output, (wave): Track => executor.trackOf(wave));
  const prepared = prepareLaunch(launch, program, { mode: 'debug', listener, sanitizer });
  const { dispatch, entryPoint, imageStart } = prepared;
  const { machine } = dispatch.plan;
  const grid = new Grid(dispatch.plan.grid, dispatch.plan.block, machine.waveSize);
  const text = programTextOf(program, { machine, imageStart }, request);
  const code = new Code(text.lines, machine);
  const sourceMap = new AssemblyMap(code, text);
  const pacer = new Pacer();
  const executor = new Executor(dispatch, grid, code);
  const buffers = new Map<string, ArrayValue>();
  for (const [name, { type, count, start }] of prepared.buffers) {
    buffers.set(name, {
      kind: 'array',
      type,
      length: count,
      location: { space: 'global', address: deviceAddress(start) },
    });
  }
  return {
    kernelName: entryPoint.plainName,
    hasDescriptor: entryPoint.kernel !== undefined,
    dispatch,
    grid,
    buffers,
    code,
    sourceMap,
    pacer,
    executor,
    timeline: new Timeline(dispatch, grid, executor, pacer, findings, launch.timeout),
    findings,
    describePlace: (pc) => describeBriefly(sourceMap.framesAt(pc).at(-1)?.place, pc),
    finish: () => finishLaunch(prepared),
  };
}

function describeBriefly(place: Place | undefined, pc: number): string {
  return place ? describePlace({ file: basename(place.file), line: place.line }) : referenceOfPc(pc);
}

/** A replay does everything again, but says nothing twice. */
function listenerOf(output: Output, trackOf: (wave: Wave) => Track): PrepareOptions['listener'] {
  const exports = new Set<string>();
  const printsShown = new WaveTable();
  return {
    print(text, wave) {
      if (wave !== undefined) {
        const track = trackOf(wave);
        if (++track.prints <= (printsShown.get(track.waveId) ?? 0)) return;
        printsShown.set(track.waveId, track.prints);
      }
      output.write('stdout', text);
    },
    warning: (text) => output.print('stderr', text),
    export(wave, record) {
      if (exports.size > SHOWN_EXPORTS) return;
      const text = describeExport(wave, record);
      if (exports.has(text)) return;
      output.print('stdout', exports.add(text).size > SHOWN_EXPORTS ? 'further exports are not shown' : text);
    },
  };
}
