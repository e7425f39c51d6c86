/** A dispatch, with all the parts that debugging it takes. */
import { basename } from 'node:path';
import { describeExport, SHOWN_EXPORTS } from '../launch/exports';
import { finishLaunch } from '../launch/finish';
import { type PreparedDispatch, type PrepareOptions, prepareLaunch } from '../launch/prepare';
import type { Program } from '../launch/program';
import type { Launch } from '../launch/schema';
import { deviceAddress } from '../simulator/device/device-memory';
import type { Dispatch } from '../simulator/dispatch';
import type { Wave } from '../simulator/wave';
import { describePlace } from '../support/diagnostic';
import { Executor } from './execution/executor';
import type { Track } from './execution/tracks';
import { FindingFilter } from './execution/finding-filter';
import { Pacer } from './execution/pacer';
import { Timeline } from './execution/timeline';
import { WaveTable } from './execution/wave-table';
import type { ArrayValue } from './expression/value';
import { FloatTrap } from './floats/float-trap';
import { Grid } from './grid';
import type { LaunchRequest, Place } from './model';
import type { Output } from './output';
import { Code } from './program/code';
import { referenceOfPc } from './program/disassembly';
import { ProgramMap } from './program/program-map';
import { type Placement, programTextOf } from './program/program-text';

/** What all dispatches of a program on a device have in common. */
export interface ProgramView {
  readonly code: Code;
  readonly sourceMap: ProgramMap;
  /** The text of a file that `code` names. */
  readonly readSource: (file: string) => string;
}

export interface Debuggee extends ProgramView {
  readonly kernelName: string;
  /** Bare code has none, and so may use any register. */
  readonly hasDescriptor: boolean;
  readonly dispatch: Dispatch;
  readonly grid: Grid;
  readonly buffers: ReadonlyMap<string, ArrayValue>;
  readonly pacer: Pacer;
  readonly executor: Executor;
  readonly timeline: Timeline;
  readonly findings: FindingFilter;
  readonly floatTrap: FloatTrap;
  /** Names an instruction in a message. */
  describePlace(pc: number): string;
}

/** The one dispatch of a launch that has no host part. */
export interface SingleDebuggee extends Debuggee {
  /** Saves the buffers and returns their summary. */
  finish(): Promise<string>;
}

export function createDebuggee(
  launch: Launch,
  program: Program,
  request: LaunchRequest,
  output: Output,
): SingleDebuggee {
  const findings = new FindingFilter();
  const options = debuggingOptions(launch, findings, output, (): Executor => debuggee.executor);
  const prepared = prepareLaunch(launch, program, options);
  const { dispatch, imageStart } = prepared;
  const view = viewOf(program, { machine: dispatch.plan.machine, imageStart }, request);
  const buffers = new Map<string, ArrayValue>();
  for (const [name, { type, count, start }] of prepared.buffers) {
    buffers.set(name, {
      kind: 'array',
      type,
      length: count,
      location: { space: 'global', address: deviceAddress(start) },
    });
  }
  const debuggee = debuggeeOf(prepared, view, { number: 1, findings, timeout: launch.timeout });
  return { ...debuggee, buffers, finish: () => finishLaunch(prepared) };
}

/** The executor is made later, and asked for only when waves run. */
export function debuggingOptions(
  launch: Launch,
  findings: FindingFilter,
  output: Output,
  executor: () => Executor,
): PrepareOptions {
  const listener = listenerOf(output, (wave) => executor().trackOf(wave));
  return { mode: 'debug', listener, sanitizer: launch.sanitize === false ? undefined : findings };
}

export function viewOf(program: Program, placement: Placement, request: LaunchRequest): ProgramView {
  const text = programTextOf(program, placement, request);
  const code = new Code(text.lines, placement.machine);
  return {
    code,
    sourceMap: new ProgramMap(program, code, text, placement.imageStart),
    readSource: (file) => text.read(file),
  };
}

export function debuggeeOf(
  { dispatch, entryPoint }: PreparedDispatch,
  view: ProgramView,
  { number, findings, timeout }: { number: number; findings: FindingFilter; timeout: number | undefined },
): Debuggee {
  const grid = new Grid(dispatch.plan.grid, dispatch.plan.block, dispatch.plan.machine.waveSize, number);
  const pacer = new Pacer();
  const executor = new Executor(dispatch, grid, view.code, pacer);
  return {
    ...view,
    kernelName: entryPoint.plainName,
    hasDescriptor: entryPoint.kernel !== undefined,
    dispatch,
    grid,
    buffers: new Map(),
    pacer,
    executor,
    timeline: new Timeline(dispatch, grid, executor, pacer, findings, timeout),
    findings,
    floatTrap: new FloatTrap(dispatch, view.code, findings),
    describePlace: (pc) => describeBriefly(view.sourceMap.framesAt(pc).at(-1)?.place, pc),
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
