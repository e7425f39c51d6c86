/** An expression's value in every lane of a wave, now and before the wave last moved. */
import { UserError } from '../../support/errors';
import { evaluate } from '../expression/evaluate';
import { formatValue } from '../expression/format';
import { type Expression, parseExpression } from '../expression/syntax';
import { bytesOfNumber, extentOf, isRegister, type Location, type TypedValue, type Value } from '../expression/value';
import type { WaveScope } from '../inspection/wave-scope';

export type Sample =
  | {
      readonly kind: 'bits';
      readonly value: Value;
      readonly bytes: Uint8Array;
      readonly location?: Location;
      readonly variable?: TypedValue;
    }
  | { readonly kind: 'text' | 'problem'; readonly text: string };

export interface LaneValues {
  readonly samples: readonly Sample[];
  readonly dependsOnLane: boolean;
}

export function sampleLanes(text: string, scope: WaveScope): LaneValues {
  let expression: Expression | undefined;
  const parsed = (): Expression => (expression ??= parseExpression(text));
  let dependsOnLane = false;
  const samples = Array.from({ length: scope.debuggee.grid.waveSize }, (_, lane) => {
    const own = scope.inLane(lane);
    const sample = sampleOf(parsed, own);
    dependsOnLane ||= own.dependsOnLane;
    return sample;
  });
  return { samples, dependsOnLane };
}

function sampleOf(parsed: () => Expression, scope: WaveScope): Sample {
  try {
    const value = evaluate(parsed(), scope);
    if (value.kind === 'number') return { kind: 'bits', value, bytes: bytesOfNumber(value), location: value.location };
    const extent = extentOf(value);
    if (value.kind === 'typed' && value.numberType !== undefined && !value.target) {
      const number = { ...value.toNumber(), role: undefined };
      return { kind: 'bits', value: number, bytes: bytesOfNumber(number), location: extent?.location, variable: value };
    }
    if (value.kind !== 'array' || !extent || !isRegister(extent.location))
      return { kind: 'text', text: formatValue(value, scope, 'brief') };
    return { kind: 'bits', value, bytes: scope.read(extent.location, extent.bytes), location: extent.location };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { kind: 'problem', text: error.message };
  }
}

/** A wave as it was before a motion: all its registers, and the other rows in sight, which may read memory too. */
export class Baseline {
  readonly waveId: number;
  private readonly scalars: Uint32Array;
  private readonly vectors: Uint32Array;
  private readonly waveSize: number;
  private readonly watched: ReadonlyMap<string, LaneValues>;

  constructor(scope: WaveScope, watches: readonly string[]) {
    this.waveId = scope.waveId;
    this.scalars = scope.wave.scalars.slice();
    this.vectors = scope.wave.vectors.slice();
    this.waveSize = scope.debuggee.grid.waveSize;
    this.watched = new Map(watches.map((text) => [text, sampleLanes(text, scope)]));
  }

  vectorWord(register: number, lane: number): number {
    return this.vectors[register * this.waveSize + lane] ?? 0;
  }

  /** What the expression gave in a lane where it now gives `current`, if that is known. */
  sampleBefore(text: string, lane: number, current: Sample): Sample | undefined {
    const watched = this.watched.get(text)?.samples[lane];
    const isWidened =
      watched?.kind === 'bits' && current.kind === 'bits' && watched.bytes.length < current.bytes.length;
    if (watched && !isWidened) return watched;
    if (current.kind !== 'bits' || !current.location || !isRegister(current.location)) return watched;
    const { space, address, lane: home = lane } = current.location;
    const bytes = current.bytes.map((_, offset) => {
      const position = Number(address) + offset;
      const word = space === 'vector' ? this.vectorWord(position >> 2, home) : (this.scalars[position >> 2] ?? 0);
      return word >>> ((position & 3) * 8);
    });
    return { ...current, bytes };
  }
}
