/** What the simulator says about waves. Places stay addresses until someone who has the source puts them in words. */
import { UserError } from '../support/errors';
import { countOf } from '../support/wording';
import { describeWave, type Wave, type WaveState, type Workgroup } from './wave';

/** Names the instruction at a linear address, as in `saxpy.s:12`. */
export type DescribePlace = (pc: number) => string;

export interface Note {
  readonly pc: number;
  readonly text: string;
}

/** Ends a run. The wave's `pc` is that of the instruction at fault. */
export class KernelFault extends UserError {
  constructor(
    readonly wave: Wave,
    readonly lane: number | undefined,
    readonly note: Note,
    describePlace: DescribePlace,
  ) {
    super(formatNote(note, 'fault', describePlace));
  }
}

export interface WavePosition {
  readonly wave: string;
  readonly state: WaveState;
  readonly place: number;
}

const LISTED_PLACES = 12;
const LISTED_WAVES = 4;

export function formatNote({ pc, text }: Note, kind: 'fault' | 'warning', describePlace: DescribePlace): string {
  return `${describePlace(pc)}: ${kind}: ${text}`;
}

/** Where each wave stands that has not ended. */
export function positionsOf(groups: readonly Workgroup[]): WavePosition[] {
  return groups
    .toSorted((left, right) => left.index - right.index)
    .flatMap((group) => group.waves.filter((wave) => wave.state !== 'ended'))
    .map((wave) => ({ wave: describeWave(wave), state: wave.state, place: wave.place }));
}

/** One indented line for each place at which waves stand. */
export function describePositions(positions: readonly WavePosition[], describePlace: DescribePlace): string[] {
  const wavesByPlace = new Map<string, string[]>();
  for (const { wave, state, place } of positions) {
    const heading = `${describePlace(place)}${state === 'waiting' ? ', waiting at a barrier' : ''}`;
    const waves = wavesByPlace.get(heading) ?? [];
    wavesByPlace.set(heading, waves);
    waves.push(wave);
  }
  const lines = [...wavesByPlace]
    .slice(0, LISTED_PLACES)
    .map(([heading, waves]) => `  ${heading}: ${listWaves(waves)}`);
  const unlisted = wavesByPlace.size - LISTED_PLACES;
  return unlisted > 0 ? [...lines, `  and ${countOf(unlisted, 'other place')}`] : lines;
}

function listWaves(waves: readonly string[]): string {
  const more = waves.length > LISTED_WAVES ? ` and ${waves.length - LISTED_WAVES} more` : '';
  return `${waves.length === 1 ? 'wave' : 'waves'} ${waves.slice(0, LISTED_WAVES).join(', ')}${more}`;
}
