/** Stands for a lane array of zeros. */
export const NO_ARRAY = -1;

export const MOST_LANES = 64;
const MASK_BITS = 32;

/** Sums up the addresses of a wave's lanes as *runs*, in which each lane's bytes follow those of the lane before. */
export class LaneRuns {
  /** The index in memory of lane 0's low word, and of its high word. */
  lowArray = NO_ARRAY;
  highArray = NO_ARRAY;
  /** Lanes with this high word are left out. */
  skippedHigh: number | undefined;
  /** Whether to leave out a run that repeats the one before it. */
  dropsRepeats = false;

  count = 0;
  readonly lanes = new Uint8Array(MOST_LANES);
  readonly laneCounts = new Uint8Array(MOST_LANES);
  readonly lows = new Int32Array(MOST_LANES);
  readonly highs = new Int32Array(MOST_LANES);

  find(words: Int32Array, maskLow: number, maskHigh: number, bytes: number): void {
    this.count = 0;
    this.findInMask(words, maskLow, 0, bytes);
    this.findInMask(words, maskHigh, MASK_BITS, bytes);
  }

  /** Goes through the stretches of active lanes that have one high word. */
  private findInMask(words: Int32Array, mask: number, firstLane: number, bytes: number): void {
    const { highArray } = this;
    for (let rest = mask; rest !== 0; ) {
      const skipped = lowestBitOf(rest);
      const start = firstLane + skipped;
      let end = start + Math.min(lowestBitOf(~(rest >> skipped)), MASK_BITS - skipped);
      const high = highArray === NO_ARRAY ? 0 : (words[highArray + start] ?? 0);
      if (highArray !== NO_ARRAY) end = endOfSeries(words, highArray + start, highArray + end, 0) - highArray;
      if (high !== this.skippedHigh) this.findInStretch(words, start, end, high, bytes);
      rest = end - firstLane === MASK_BITS ? 0 : rest & (-1 << (end - firstLane));
    }
  }

  private findInStretch(words: Int32Array, start: number, end: number, high: number, bytes: number): void {
    const { lowArray } = this;
    for (let lane = start; lane < end; ) {
      const low = lowArray === NO_ARRAY ? 0 : (words[lowArray + lane] ?? 0);
      let next =
        lowArray === NO_ARRAY ? lane + 1 : endOfSeries(words, lowArray + lane, lowArray + end, bytes) - lowArray;
      const count = next - lane;
      this.add(lane, count, low, high);
      if (count === 1 && this.dropsRepeats) {
        next = lowArray === NO_ARRAY ? end : endOfSeries(words, lowArray + lane, lowArray + end, 0) - lowArray;
      }
      lane = next;
    }
  }

  private add(lane: number, count: number, low: number, high: number): void {
    const last = this.count - 1;
    const isRepeat =
      last >= 0 && low === this.lows[last] && high === this.highs[last] && count === this.laneCounts[last];
    if (isRepeat && this.dropsRepeats) return;
    this.lanes[this.count] = lane;
    this.laneCounts[this.count] = count;
    this.lows[this.count] = low;
    this.highs[this.count++] = high;
  }
}

/** Where words stop going up by `step`. This is the sanitizer's innermost loop. */
function endOfSeries(words: Int32Array, start: number, end: number, step: number): number {
  let expected = words[start] ?? 0;
  let index = start + 1;
  while (index < end && words[index] === (expected = (expected + step) | 0)) index++;
  return index;
}

/** 32 if no bit is set. */
function lowestBitOf(bits: number): number {
  return bits === 0 ? MASK_BITS : MASK_BITS - 1 - Math.clz32(bits & -bits);
}
