/** The answers to `info`, laid out like ROCgdb's. */
import type { Wave } from '../../simulator/wave';
import type { InfoTopic } from '../commands';
import { isActive } from '../execution/exec-mask';
import { evaluate } from '../expression/evaluate';
import { formatValue, textOrProblem } from '../expression/format';
import type { Expression } from '../expression/syntax';
import { formatPoint } from '../grid';
import { type ItemGroup, variableGroups } from './items';
import type { WaveScope } from './wave-scope';

type Row = readonly string[];

/** `waves` are those that are listed as threads. */
export function describe(
  topic: InfoTopic,
  scope: WaveScope,
  waves: readonly Wave[],
  groups: readonly ItemGroup[],
): string {
  switch (topic) {
    case 'threads':
      return describeThreads(scope, waves);
    case 'lanes':
      return describeLanes(scope);
    case 'dispatches':
      return describeDispatch(scope);
    case 'locals':
      return describeLocals(scope);
    case 'registers':
      return describeRegisters(scope, groups);
  }
}

/** Neighbours with the same value share a row. */
export function describeInLanes(expression: Expression, scope: WaveScope): string {
  // A mistake in the expression is reported once, not for every lane.
  evaluate(expression, scope);
  const runs: { first: number; last: number; text: string }[] = [];
  for (let lane = 0; lane < scope.debuggee.grid.workItemCount(scope.waveId); lane++) {
    const text = `${textOrError(expression, scope.inLane(lane))}${isActive(scope.wave, lane) ? '' : ' (inactive)'}`;
    const run = runs.at(-1);
    if (run?.text === text) run.last = lane;
    else runs.push({ first: lane, last: lane, text });
  }
  const rows = runs.map(({ first, last, text }) => [first === last ? `${first}` : `${first}-${last}`, text]);
  return table(['Lanes', 'Value'], rows);
}

function describeLocals(scope: WaveScope): string {
  const items = variableGroups(scope).find(({ name }) => name !== 'Globals')?.items ?? [];
  return items.map(({ name, expression }) => `${name} = ${textOrError(expression, scope)}`).join('\n') || 'No locals.';
}

function textOrError(expression: Expression, scope: WaveScope): string {
  return textOrProblem(() => formatValue(evaluate(expression, scope), scope));
}

function describeThreads({ debuggee, wave: focused }: WaveScope, waves: readonly Wave[]): string {
  const { grid } = debuggee;
  const rows = waves.map((wave) => {
    const waveId = grid.idOf(wave);
    const place = `${debuggee.describePlace(wave.place)}${wave.state === 'waiting' ? ', waiting at the barrier' : ''}`;
    return [wave === focused ? '*' : '', String(waveId), grid.waveName(waveId), place];
  });
  const others = grid.waveCount - waves.length;
  const rest = others === 0 ? '' : `\nAny of the ${grid.waveCount} waves of the dispatch can take the focus.`;
  return `${table(['', 'Id', 'Target Id', 'Place'], rows)}${rest}`;
}

function describeLanes({ debuggee: { grid }, wave, waveId, lane: focused }: WaveScope): string {
  const rows = Array.from({ length: grid.workItemCount(waveId) }, (_, lane) => [
    lane === focused ? '*' : '',
    String(lane),
    isActive(wave, lane) ? 'active' : 'inactive',
    grid.laneName({ waveId, lane }),
  ]);
  return table(['', 'Id', 'State', 'Target Id'], rows);
}

function describeDispatch({ debuggee: { grid, timeline, kernelName } }: WaveScope): string {
  const { finishedCount, resident } = timeline.scheduler;
  const pending = grid.workgroupCount - finishedCount - resident.length;
  const progress = `${finishedCount} finished, ${resident.length} running, ${pending} to start`;
  return table(
    ['', 'Id', 'Target Id', 'Grid', 'Block', 'Kernel', 'Workgroups'],
    [
      [
        '*',
        String(grid.dispatchNumber),
        `AMDGPU Dispatch ${grid.dispatchId}`,
        formatPoint(grid.size),
        formatPoint(grid.block),
        kernelName,
        progress,
      ],
    ],
  );
}

function describeRegisters(scope: WaveScope, groups: readonly ItemGroup[]): string {
  const items = groups.filter(({ holdsRegisters }) => holdsRegisters).flatMap((group) => group.items);
  const rows = items.map(({ name, expression }) => [name, formatValue(evaluate(expression, scope), scope)]);
  return table(['Register', `Value in lane ${scope.lane}`], rows);
}

function table(heading: Row, rows: readonly Row[]): string {
  const all = [heading, ...rows];
  const widths = heading.map((_, column) => Math.max(...all.map((row) => row[column]?.length ?? 0)));
  const format = (row: Row): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return all.map((row) => format(row).trimEnd()).join('\n');
}
