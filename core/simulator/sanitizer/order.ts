/**
 * Which accesses are ordered before which. A workgroup's life is cut into *segments* at its barriers.
 * An atomic *releases* the segments of its workgroup so far, and a workgroup that sees another's write
 * through an atomic *acquires* all that anyone has released until then.
 *
 * That is more order than the memory model promises, so a race may be missed, but none is invented. In
 * return it needs no vector clocks: a few numbers for each segment serve any grid.
 */
import type { Wave } from '../wave';

/** A segment's number, and in its low bits the number of a wave in the workgroup. */
export type Stamp = number;

const WAVE_BITS = 5;
export const MOST_SEGMENTS = 2 ** (31 - WAVE_BITS) - 1;

const NEVER = 2 ** 31 - 1;

const SegmentField = { group: 0, epoch: 1, previous: 2, releasedAt: 3 } as const;
const SEGMENT_WORDS = 4;

export const segmentOf = (stamp: Stamp): number => stamp >>> WAVE_BITS;

export const waveIndexOf = (stamp: Stamp): number => stamp & ((1 << WAVE_BITS) - 1);

/** What a workgroup has done and knows. */
export class GroupOrder {
  /** Its earliest and latest segments; 0 is none. */
  first = 0;
  latest = 0;
  /** When it last saw another wave's write through an atomic, and how much of that a fence has made visible to plain loads. */
  observedAt = 0;
  acquiredAt = 0;
}

export class Order {
  segmentCount = 0;
  private clock = 0;
  private segments = new Int32Array(1024 * SEGMENT_WORDS);

  /** An access between a barrier's signal and its wait belongs after the barrier, though it isn't yet ordered after it. */
  stampOf(wave: Wave, group: GroupOrder): Stamp {
    const epoch = Math.max(wave.barrierSignals, wave.barriersPassed);
    let segment = group.latest;
    while (segment !== 0 && this.field(segment, SegmentField.epoch) > epoch)
      segment = this.field(segment, SegmentField.previous);
    if (segment === 0 || this.field(segment, SegmentField.epoch) < epoch)
      segment = this.addSegment(wave, group, epoch, segment);
    return (segment << WAVE_BITS) | wave.index;
  }

  groupIndexOf(stamp: Stamp): number {
    return this.field(segmentOf(stamp), SegmentField.group);
  }

  isSameWave(stamp: Stamp, wave: Wave): boolean {
    return waveIndexOf(stamp) === wave.index && this.groupIndexOf(stamp) === wave.group.index;
  }

  /** Whether an earlier access is ordered before what the wave does now. A plain global load `needsFence`. */
  precedes(stamp: Stamp, wave: Wave, group: GroupOrder, needsFence: boolean): boolean {
    const segment = segmentOf(stamp);
    const releasedAt = this.field(segment, SegmentField.releasedAt);
    if (this.groupIndexOf(stamp) !== wave.group.index)
      return releasedAt <= (needsFence ? group.acquiredAt : group.observedAt);
    return (
      waveIndexOf(stamp) === wave.index ||
      this.field(segment, SegmentField.epoch) < wave.barriersPassed ||
      releasedAt <= group.observedAt
    );
  }

  /** Releases a segment with all earlier ones of its workgroup, or only those if it isn't `inclusive`. */
  release(stamp: Stamp, inclusive: boolean): void {
    let segment = inclusive ? segmentOf(stamp) : this.field(segmentOf(stamp), SegmentField.previous);
    for (
      ;
      segment !== 0 && this.field(segment, SegmentField.releasedAt) === NEVER;
      segment = this.field(segment, SegmentField.previous)
    ) {
      this.segments[segment * SEGMENT_WORDS + SegmentField.releasedAt] = ++this.clock;
    }
  }

  observe(group: GroupOrder): void {
    group.observedAt = this.clock;
  }

  private field(segment: number, field: number): number {
    return this.segments[segment * SEGMENT_WORDS + field] ?? 0;
  }

  private addSegment(wave: Wave, group: GroupOrder, epoch: number, previous: number): number {
    const segment = ++this.segmentCount;
    if (segment * SEGMENT_WORDS === this.segments.length) {
      const larger = new Int32Array(this.segments.length * 2);
      larger.set(this.segments);
      this.segments = larger;
    }
    this.segments.set([wave.group.index, epoch, previous, NEVER], segment * SEGMENT_WORDS);
    // A wave that lags behind gets a segment that no later one leads back to, unless it is linked in here.
    let next = group.latest;
    while (next !== previous && this.field(next, SegmentField.previous) !== previous)
      next = this.field(next, SegmentField.previous);
    if (next === previous) group.latest = segment;
    else this.segments[next * SEGMENT_WORDS + SegmentField.previous] = segment;
    group.first ||= segment;
    return segment;
  }
}
