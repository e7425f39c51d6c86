/** The state of the whole grid, in a size that depends only on the workgroups that are under way. */
import { printInstruction } from '../../isa/print';
import type { Wave } from '../../simulator/wave';
import type { Debuggee } from '../debuggee';
import { isActive } from '../execution/exec-mask';
import type { WaveScope } from '../inspection/wave-scope';
import type { Code } from '../program/code';
import type { Span, WaveRow, Waves, WorkgroupState } from './model';

export function describeWaves({ debuggee, wave, lane }: WaveScope, { first, count }: Span): Waves {
  const { grid, timeline } = debuggee;
  const { resident, state } = timeline.scheduler;
  const exceptions = new Map<number, WorkgroupState>([...state.startedEarly].map((index) => [index, 'finished']));
  for (const group of resident) {
    const isWaiting = group.waves.some((member) => member.state === 'waiting');
    exceptions.set(group.index, group.finished ? 'finished' : isWaiting ? 'waiting' : 'running');
  }
  const counts = { pending: grid.workgroupCount - state.nextGroup, running: 0, waiting: 0, finished: state.nextGroup };
  for (const [index, exception] of exceptions) {
    counts[index < state.nextGroup ? 'finished' : 'pending']--;
    counts[exception]++;
  }
  const waves = resident
    .filter((group) => !group.finished)
    .sort((left, right) => left.index - right.index)
    .flatMap((group) => group.waves);
  return {
    grid: grid.size,
    waveSize: grid.waveSize,
    nextGroup: state.nextGroup,
    exceptions: [...exceptions],
    counts,
    focus: { group: wave.group.index, row: waves.indexOf(wave), lane },
    rowCount: waves.length,
    firstRow: first,
    rows: waves.slice(first, first + count).map((member) => rowOf(debuggee, member)),
  };
}

export function execOf(wave: Wave, waveSize: number): boolean[] {
  return Array.from({ length: waveSize }, (_, lane) => isActive(wave, lane));
}

export function instructionTextAt(code: Code, pc: number): string {
  const instruction = code.lineAt(pc)?.instruction;
  return instruction ? printInstruction(instruction, code.machine) : '';
}

function rowOf(debuggee: Debuggee, wave: Wave): WaveRow {
  const { grid, code } = debuggee;
  const waveId = grid.idOf(wave);
  return {
    waveId,
    position: grid.positionOf(waveId),
    state: wave.state,
    place: debuggee.describePlace(wave.place),
    instruction: instructionTextAt(code, wave.place),
    exec: execOf(wave, grid.waveSize),
  };
}
