/** What the simulator says about waves. Places stay addresses until someone who has the source puts them in words. */
import { UserError } from '../support/errors';
import { countOf } from '../support/wording';
import { describeWave, type Wave, type Workgroup } from './wave';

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

const LISTED_PLACES = 12;
const LISTED_WAVES = 4;

export function formatNote({ pc, text }: Note, kind: 'fault' | 'warning', describePlace: DescribePlace): string {
  return `${describePlace(pc)}: ${kind}: ${text}`;
}

/** One indented line for each place at which waves stand that have not ended. */
export function describePositions(groups: readonly Workgroup[], describePlace: DescribePlace): string[] {
  const inOrder = groups.toSorted((left, right) => left.index - right.index).flatMap((group) => group.waves);
  const wavesByPlace = new Map<number, Wave[]>();
  for (const wave of inOrder.filter(({ state }) => state !== 'ended')) {
    // Places are multiples of four, which leaves the lowest bit for the state.
    const key = wave.place + Number(wave.state === 'waiting');
    const waves = wavesByPlace.get(key) ?? [];
    wavesByPlace.set(key, waves);
    waves.push(wave);
  }
  const lines = [...wavesByPlace].slice(0, LISTED_PLACES).map(([key, waves]) => {
    const place = key % 2 === 0 ? describePlace(key) : `${describePlace(key - 1)}, waiting at a barrier`;
    return `  ${place}: ${listWaves(waves.map(describeWave))}`;
  });
  const unlisted = wavesByPlace.size - LISTED_PLACES;
  return unlisted > 0 ? [...lines, `  and ${countOf(unlisted, 'other place')}`] : lines;
}

function listWaves(waves: readonly string[]): string {
  const more = waves.length > LISTED_WAVES ? ` and ${waves.length - LISTED_WAVES} more` : '';
  return `${waves.length === 1 ? 'wave' : 'waves'} ${waves.slice(0, LISTED_WAVES).join(', ')}${more}`;
}
