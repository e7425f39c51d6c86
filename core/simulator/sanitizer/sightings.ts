/** Some addresses of one memory. */
export interface Reach {
  /** `GLOBAL`, or a number that stands for one workgroup's LDS. */
  readonly memory: number;
  readonly start: number;
  readonly end: number;
}

/** The signals at these addresses have been seen, up to the one with the stamp `clock`. */
interface Sighting extends Reach {
  readonly clock: number;
}

export const GLOBAL = 0;

/** Beyond this, the oldest sighting counts for all of memory: a race may then be missed, but none is invented. */
const MOST_SIGHTINGS = 16;

/** A vector clock over addresses rather than over waves, so that its size doesn't depend on the grid's. */
export class Sightings {
  static readonly NONE = new Sightings([], 0);

  /** The highest clock anywhere. */
  readonly latest: number;

  private constructor(
    private readonly sightings: readonly Sighting[],
    /** The clock of every address. */
    private readonly everywhere: number,
  ) {
    this.latest = sightings.reduce((latest, { clock }) => Math.max(latest, clock), everywhere);
  }

  /** The highest clock of any of these addresses. */
  clockIn({ memory, start, end }: Reach): number {
    let clock = this.everywhere;
    for (const sighting of this.sightings) {
      const overlaps = sighting.memory === memory && sighting.start < end && start < sighting.end;
      if (overlaps) clock = Math.max(clock, sighting.clock);
    }
    return clock;
  }

  with(added: Sighting): Sightings {
    if (added.clock <= this.everywhere || this.sightings.some((sighting) => includes(sighting, added))) return this;
    const sightings = [...this.sightings.filter((sighting) => !includes(added, sighting)), added];
    const result = new Sightings(sightings, this.everywhere);
    if (sightings.length <= MOST_SIGHTINGS) return result;
    return result.withEverywhere(Math.min(...sightings.map(({ clock }) => clock)));
  }

  merge(other: Sightings): Sightings {
    if (other === this || other.latest === 0) return this;
    if (this.latest === 0) return other;
    return other.sightings.reduce((all, sighting) => all.with(sighting), this.withEverywhere(other.everywhere));
  }

  private withEverywhere(clock: number): Sightings {
    if (clock <= this.everywhere) return this;
    const later = this.sightings.filter((sighting) => sighting.clock > clock);
    return new Sightings(later, clock);
  }
}

function includes(outer: Sighting, inner: Sighting): boolean {
  const isInside = outer.memory === inner.memory && outer.start <= inner.start && inner.end <= outer.end;
  return isInside && inner.clock <= outer.clock;
}
