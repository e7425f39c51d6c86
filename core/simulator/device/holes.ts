import { partitionPoint } from '../../support/partition-point';

export interface Range {
  readonly start: number;
  readonly end: number;
}

/** Ranges of addresses that were given back. Neighbours merge. */
export class Holes {
  bytes = 0;
  /** In address order. */
  private readonly ranges: Range[] = [];

  /** The start of the lowest hole that is large enough. */
  take(size: number): number | undefined {
    const index = this.ranges.findIndex(({ start, end }) => end - start >= size);
    const hole = this.ranges[index];
    if (hole === undefined) return undefined;
    if (hole.start + size === hole.end) this.ranges.splice(index, 1);
    else this.ranges[index] = { start: hole.start + size, end: hole.end };
    this.bytes -= size;
    return hole.start;
  }

  add({ start, end }: Range): void {
    const { ranges } = this;
    const index = partitionPoint(ranges.length, (position) => (ranges[position]?.start ?? 0) < start);
    const [before, after] = [ranges[index - 1], ranges[index]];
    const joinsBefore = before !== undefined && before.end === start;
    const joinsAfter = after !== undefined && after.start === end;
    const merged = { start: joinsBefore ? before.start : start, end: joinsAfter ? after.end : end };
    ranges.splice(index - Number(joinsBefore), Number(joinsBefore) + Number(joinsAfter), merged);
    this.bytes += end - start;
  }

  /** Removes the last hole if `accept` does. */
  giveUpLast(accept: (hole: Range) => boolean): void {
    const last = this.ranges.at(-1);
    if (last === undefined || !accept(last)) return;
    this.ranges.pop();
    this.bytes -= last.end - last.start;
  }
}
