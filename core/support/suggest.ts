import { closest, distance } from 'fastest-levenshtein';

/** Comparing takes time in proportion to the length, and nothing longer is a slip of the finger. */
const LONGEST_NAME = 200;

/** The candidate that `name` is most likely a misspelling of, if any is near enough. */
export function nearestName(name: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0 || name.length > LONGEST_NAME) return undefined;
  const nearest = closest(name, candidates);
  return distance(name, nearest) <= Math.max(2, name.length / 5) ? nearest : undefined;
}

/** A sentence to append to an "unknown name" message, or nothing. */
export function didYouMean(name: string, candidates: readonly string[]): string {
  const nearest = nearestName(name, candidates);
  return nearest === undefined ? '' : `; did you mean ${nearest}?`;
}
