/** Where instructions lie along the pressure plot. */
import type { Span } from '../../../../core/debugger/views/model';
import { partitionPoint } from '../../../../core/support/partition-point';
import { clamp } from '../scrolling';

const FEWEST_SHOWN = 16;

/** The first instruction of the line, or of the nearest line with code after it, or else the last one. */
export function instructionAtLine(lines: readonly number[], line: number): number {
  let best = lines.length - 1;
  let bestLine = Number.POSITIVE_INFINITY;
  for (const [index, candidate] of lines.entries()) {
    if (candidate >= line && candidate < bestLine) [best, bestLine] = [index, candidate];
  }
  return best;
}

/** `pivot` stays where it is. */
export function zoomed(shown: Span, factor: number, pivot: number, total: number): Span {
  const count = Math.min(total, Math.max(FEWEST_SHOWN, Math.round(shown.count / factor)));
  const first = Math.round(pivot - ((pivot - shown.first) * count) / shown.count);
  return { first: clamp(first, 0, total - count), count };
}

/** Centres an instruction that is out of sight. */
export function including(shown: Span, index: number, total: number): Span {
  if (index >= shown.first && index < shown.first + shown.count) return shown;
  return { ...shown, first: clamp(index - Math.floor(shown.count / 2), 0, total - shown.count) };
}

/** The largest value in each of at most `pixels` equal parts, so that no peak is lost. */
export function peaksOf(values: readonly number[], { first, count }: Span, pixels: number): number[] {
  const parts = Math.min(count, Math.floor(pixels));
  const peaks = Array.from({ length: parts }, () => 0);
  for (let offset = 0; offset < count; offset++) {
    const part = Math.floor((offset * parts) / count);
    peaks[part] = Math.max(peaks[part] ?? 0, values[first + offset] ?? 0);
  }
  return peaks;
}

/** The position, among a register's pairs of bounds, of the first pair that ends at `index` or later. */
export function firstRangeFrom(ranges: readonly number[], index: number): number {
  return 2 * partitionPoint(ranges.length / 2, (pair) => (ranges[2 * pair + 1] ?? 0) < index);
}

export function rangeAround(ranges: readonly number[], index: number): readonly [number, number] | undefined {
  const position = firstRangeFrom(ranges, index);
  const [first, last] = ranges.slice(position, position + 2);
  return first !== undefined && last !== undefined && first <= index ? [first, last] : undefined;
}
