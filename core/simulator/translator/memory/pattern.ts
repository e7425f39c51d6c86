/** Most accesses spread their lanes in the same way every time: only the address of the whole moves. */

/** How far each lane's address is from the lowest. */
export interface Pattern {
  readonly offsets: readonly number[];
  /** The greatest offset. */
  readonly spread: number;
  /** The distance between neighbours, if it is the same within every four lanes and not negative. */
  readonly step: number | undefined;
}

/** The low words of one access's addresses, by lane. Inactive lanes have none. */
export type LaneAddresses = readonly (number | undefined)[];

/** A pattern can be read at address 0 of the smallest memory, which is where an access with no active lane goes. */
const SPREAD_LIMIT = 1 << 23;

/** The waves at the edges of an image, say, may differ. */
const AGREEING_SHARE = 0.8;

export function patternFrom(addresses: readonly number[]): Pattern {
  const lowest = Math.min(...addresses);
  const offsets = addresses.map((address) => address - lowest);
  const steps = new Set(offsets.flatMap((offset, lane) => (lane % 4 === 0 ? [] : offset - (offsets[lane - 1] ?? 0))));
  const [step = -1] = steps;
  return { offsets, spread: Math.max(...offsets), step: steps.size === 1 && step >= 0 ? step : undefined };
}

export function evenPattern(lanes: number, step: number): Pattern {
  return patternFrom(Array.from({ length: lanes }, (_, lane) => lane * step));
}

/** The pattern that nearly all samples follow, if there is one. */
export function commonPattern(samples: readonly LaneAddresses[]): Pattern | undefined {
  return samples
    .toSorted((first, second) => activeLanes(second).length - activeLanes(first).length)
    .map(completed)
    .find(
      (pattern) =>
        pattern.spread < SPREAD_LIMIT &&
        samples.filter((sample) => follows(sample, pattern)).length >= AGREEING_SHARE * samples.length,
    );
}

function activeLanes(sample: LaneAddresses): { lane: number; address: number }[] {
  return sample.flatMap((address, lane) => (address === undefined ? [] : { lane, address }));
}

/** Where lanes are missing, supposes that all go on as the first two do. */
function completed(sample: LaneAddresses): Pattern {
  const active = activeLanes(sample);
  if (active.length === sample.length) return patternFrom(active.map(({ address }) => address));
  const [first, second] = active;
  const step = first && second ? (second.address - first.address) / (second.lane - first.lane) : 0;
  return evenPattern(sample.length, Math.trunc(step));
}

function follows(sample: LaneAddresses, { offsets }: Pattern): boolean {
  return new Set(activeLanes(sample).map(({ lane, address }) => address - (offsets[lane] ?? 0))).size === 1;
}
